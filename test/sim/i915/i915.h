/*
 * The kernel driver, after Linux 6.1's i915. Everything here is called with the lock held.
 * Functions that return int give 0 or an errno.
 */
#pragma once

#include "gpu/gpu.h"

#include <i915_drm.h>
#include <sys/queue.h>
#include <sys/types.h>

void sim_lock(void);
void sim_unlock(void);

/* What the test has chosen. */
extern struct settings {
    uint16_t pci_id;
    uint32_t swizzle;
    struct sim_failure failure;
    bool refuse_userptr;
    uint64_t memory_limit_B;
    enum sim_hang hang;
} settings;

/*
 * Nodes and buffers are memory files. The descriptors that a program gets for them carry a file
 * lock, so that the simulator can tell when it has closed the last, however it has copied them.
 */
struct memory_file {
    int fd;
    dev_t device;
    ino_t inode;
};

int memory_file_create(struct memory_file *file, const char *name, uint64_t size_B);
/* Returns a new descriptor, or -1 with errno set. */
int memory_file_share(const struct memory_file *file, int open_flags);
bool memory_file_shared(const struct memory_file *file);
bool memory_file_is(const struct memory_file *file, int fd);

/* Maps small numbers, from 1, to objects. */
struct table {
    void **slots;
    uint32_t size;
};

uint32_t table_add(struct table *table, void *object);
void *table_get(const struct table *table, uint32_t id);
void *table_take(struct table *table, uint32_t id);

struct buffer {
    LIST_ENTRY(buffer) link;
    unsigned references; /* handles, batches, and one for all its dma-bufs */
    uint64_t size_B;
    uint8_t *memory;
    struct memory_file file; /* not for a userptr */
    bool userptr, read_only, exported, purgeable, gtt_mapped;
    uint32_t tiling, caching;
    uint64_t address; /* where it was last bound, or 0 */

    /* Without an LLC, CPU mappings see this copy, which only domain changes keep in step. */
    struct memory_file cache_file;
    uint8_t *cache;
    bool cache_valid, cache_dirty;
};

struct context {
    unsigned references;
    struct gpu_state state;
    uint32_t guilty_batches;
    bool unrecoverable, banned;
};

/* One open() of the render node. */
struct node {
    LIST_ENTRY(node) link;
    struct memory_file file;
    uint16_t pci_id;
    const struct chip *chip;
    uint32_t swizzle;
    struct table buffers, contexts;
    struct context *default_context;
    uint64_t next_address;
};

struct use {
    struct buffer *buffer;
    bool write;
};

struct batch {
    TAILQ_ENTRY(batch) link;
    const struct node *node;
    struct context *context;
    struct gpu gpu;
    struct use *uses; /* one for each of the GPU's bindings */
    bool polled_in_memory, due;
    unsigned polls;
};

/* node.c */
int node_open(int flags);
struct node *node_find(int fd);
/* Frees what only closed descriptors kept alive. */
void node_collect(void);
int node_ioctl(struct node *node, unsigned long request, void *argument);
/* Counts an ioctl, and returns the error that the test wants from it. */
int injected_error(unsigned long request);

/* context.c */
struct context *context_new(void);
struct context *context_find(const struct node *node, uint32_t id);
void context_release(struct context *context);

/* buffer.c */
void buffer_release(struct buffer *buffer);
struct buffer *buffer_find_exported(int fd);
void buffer_collect_exported(void);
/* Whether the pages of a userptr are there, and writable unless it is read-only. */
bool buffer_pages_present(const struct buffer *buffer);

/* mapping.c */
#define MAP_OFFSET_SHIFT 40 /* lower mmap offsets are not the simulator's */
/* Writes the CPU's cache back. After a write behind the cache's back, it is stale. */
void buffer_leave_cpu(struct buffer *buffer, enum access access);
/* Turns a node's mmap offset into a descriptor to map from its start. */
int mapping_resolve(struct node *node, uint64_t offset, size_t size_B, int *fd);
int dma_buf_ioctl(struct buffer *buffer, unsigned long request, void *argument);

/* queue.c */
void queue_add(struct batch *batch);
void batch_free(struct batch *batch);
/* Runs what must end before the CPU may access the buffer in this way. */
void queue_wait(const struct buffer *buffer, enum access access, const char *waiter);
/* Runs the batches whose end a program can only learn of by watching memory. */
void queue_yield(void);
void queue_close_node(const struct node *node);
void queue_set_hang(enum sim_hang hang);

/* execbuffer.c */
size_t execbuffer_last_batch(uint32_t *dwords, size_t capacity);

/* The ioctls of a node. Each gets a copy of the argument, padded with zeroes. */
typedef int ioctl_handler(struct node *node, void *argument);
ioctl_handler gem_create, gem_userptr, gem_close, gem_set_tiling, gem_get_tiling, gem_set_caching,
    gem_get_caching, gem_madvise, prime_handle_to_fd, prime_fd_to_handle;
ioctl_handler gem_mmap, gem_mmap_offset, gem_set_domain, gem_sw_finish, gem_pread, gem_pwrite;
ioctl_handler gem_execbuffer, gem_wait, gem_busy;
ioctl_handler context_create, context_destroy, context_getparam, context_setparam, get_reset_stats;
