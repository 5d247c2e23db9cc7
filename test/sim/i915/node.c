/* The render node: opening it, what it says of itself, and the table of its ioctls. */
#include "i915.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static LIST_HEAD(, node) nodes;

int node_open(int flags)
{
    /* Each buffer takes a descriptor. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    node_collect();

    struct memory_file file;
    if (memory_file_create(&file, "tegula-sim-node", 0))
        return -1;
    struct node *node = allocate(1, sizeof *node);
    *node = (struct node){ .file = file,
                           .pci_id = settings.pci_id,
                           .chip = chip_find(settings.pci_id),
                           .swizzle = settings.swizzle,
                           .default_context = context_new() };
    LIST_INSERT_HEAD(&nodes, node, link);
    return memory_file_share(&file, flags & (O_ACCMODE | O_CLOEXEC));
}

struct node *node_find(int fd)
{
    struct node *node = LIST_FIRST(&nodes);
    while (node && !memory_file_is(&node->file, fd))
        node = LIST_NEXT(node, link);
    return node;
}

static void node_free(struct node *node)
{
    queue_close_node(node);
    for (uint32_t id = 1; id <= node->buffers.size; id++)
        gem_close(node, &(struct drm_gem_close){ .handle = id });
    for (uint32_t id = 1; id <= node->contexts.size; id++)
        context_destroy(node, &(struct drm_i915_gem_context_destroy){ .ctx_id = id });
    context_release(node->default_context);
    free(node->buffers.slots);
    free(node->contexts.slots);
    close(node->file.fd);
    LIST_REMOVE(node, link);
    free(node);
}

void node_collect(void)
{
    for (struct node *node = LIST_FIRST(&nodes), *next; node; node = next) {
        next = LIST_NEXT(node, link);
        if (!memory_file_shared(&node->file))
            node_free(node);
    }
    buffer_collect_exported();
}

static void give_text(char *to, __kernel_size_t *length, const char *text)
{
    for (size_t i = 0; to && i < *length && text[i]; i++)
        to[i] = text[i];
    *length = strlen(text);
}

static int version(struct node *node, void *argument)
{
    (void)node;
    struct drm_version *version = argument;
    version->version_major = 1;
    version->version_minor = 6;
    version->version_patchlevel = 0;
    give_text(version->name, &version->name_len, "i915");
    give_text(version->date, &version->date_len, "20201103");
    give_text(version->desc, &version->desc_len, "Intel Graphics (simulated)");
    return 0;
}

static int get_cap(struct node *node, void *argument)
{
    (void)node;
    struct drm_get_cap *cap = argument;
    cap->value = cap->capability == DRM_CAP_PRIME ? DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT : 0;
    return 0;
}

static int getparam(struct node *node, void *argument)
{
    const struct chip *chip = node->chip;
    const struct {
        int param, value;
    } answers[] = {
        { I915_PARAM_CHIPSET_ID, node->pci_id },
        { I915_PARAM_REVISION, 6 },
        { I915_PARAM_HAS_LLC, chip->llc },
        /* Never 3, which libdrm_intel wants before it asks for 48-bit addresses. */
        { I915_PARAM_HAS_ALIASING_PPGTT,
          chip->gen >= 80 ? I915_GEM_PPGTT_FULL : I915_GEM_PPGTT_ALIASING },
        { I915_PARAM_NUM_FENCES_AVAIL, chip->gen > 120 ? 0 : 32 },
        { I915_PARAM_CMD_PARSER_VERSION, chip->gen / 10 == 7 || chip->gen == 90 ? 10 : 0 },
        { I915_PARAM_MMAP_VERSION, 1 },
        { I915_PARAM_MMAP_GTT_VERSION, 4 },
        { I915_PARAM_SUBSLICE_TOTAL, 3 },
        { I915_PARAM_EU_TOTAL, 24 },
        { I915_PARAM_CS_TIMESTAMP_FREQUENCY, 12000000 },
        { I915_PARAM_HAS_GEM, 1 },
        { I915_PARAM_HAS_EXECBUF2, 1 },
        { I915_PARAM_HAS_BLT, 1 },
        { I915_PARAM_HAS_RELAXED_FENCING, 1 },
        { I915_PARAM_HAS_RELAXED_DELTA, 1 },
        { I915_PARAM_HAS_WAIT_TIMEOUT, 1 },
        { I915_PARAM_HAS_GPU_RESET, 1 },
        { I915_PARAM_HAS_EXEC_NO_RELOC, 1 },
        { I915_PARAM_HAS_EXEC_HANDLE_LUT, 1 },
        { I915_PARAM_HAS_EXEC_SOFTPIN, 1 },
        { I915_PARAM_HAS_EXEC_BATCH_FIRST, 1 },
        { I915_PARAM_HAS_USERPTR_PROBE, 1 },
        { I915_PARAM_HAS_POOLED_EU, 0 },
        { I915_PARAM_HAS_SCHEDULER, 0 },
    };
    const struct drm_i915_getparam *query = argument;
    for (size_t i = 0; i < LENGTH(answers); i++)
        if (answers[i].param == query->param) {
            *query->value = answers[i].value;
            return 0;
        }
    return EINVAL;
}

static int get_aperture(struct node *node, void *argument)
{
    struct drm_i915_gem_get_aperture *aperture = argument;
    aperture->aper_size = 1ULL << MIN(node->chip->address_bits, 32);
    aperture->aper_available_size = aperture->aper_size - (16 << 20);
    return 0;
}

/* For what programs probe and then do without, as on an older kernel. */
static int absent(struct node *node, void *argument)
{
    (void)node;
    (void)argument;
    return EINVAL;
}

static int not_for_render_nodes(struct node *node, void *argument)
{
    (void)node;
    (void)argument;
    return EACCES;
}

static const struct {
    unsigned long request;
    ioctl_handler *handler;
} ioctls[] = {
    { DRM_IOCTL_VERSION, version },
    { DRM_IOCTL_GET_CAP, get_cap },
    { DRM_IOCTL_GEM_CLOSE, gem_close },
    { DRM_IOCTL_GEM_FLINK, not_for_render_nodes },
    { DRM_IOCTL_GEM_OPEN, not_for_render_nodes },
    { DRM_IOCTL_PRIME_HANDLE_TO_FD, prime_handle_to_fd },
    { DRM_IOCTL_PRIME_FD_TO_HANDLE, prime_fd_to_handle },
    { DRM_IOCTL_I915_GETPARAM, getparam },
    { DRM_IOCTL_I915_GEM_GET_APERTURE, get_aperture },
    { DRM_IOCTL_I915_GEM_CREATE, gem_create },
    { DRM_IOCTL_I915_GEM_USERPTR, gem_userptr },
    { DRM_IOCTL_I915_GEM_SET_TILING, gem_set_tiling },
    { DRM_IOCTL_I915_GEM_GET_TILING, gem_get_tiling },
    { DRM_IOCTL_I915_GEM_SET_CACHING, gem_set_caching },
    { DRM_IOCTL_I915_GEM_GET_CACHING, gem_get_caching },
    { DRM_IOCTL_I915_GEM_MADVISE, gem_madvise },
    { DRM_IOCTL_I915_GEM_MMAP, gem_mmap },
    { DRM_IOCTL_I915_GEM_MMAP_OFFSET, gem_mmap_offset }, /* and MMAP_GTT, its first half */
    { DRM_IOCTL_I915_GEM_SET_DOMAIN, gem_set_domain },
    { DRM_IOCTL_I915_GEM_SW_FINISH, gem_sw_finish },
    { DRM_IOCTL_I915_GEM_PREAD, gem_pread },
    { DRM_IOCTL_I915_GEM_PWRITE, gem_pwrite },
    { DRM_IOCTL_I915_GEM_EXECBUFFER2_WR, gem_execbuffer },
    { DRM_IOCTL_I915_GEM_WAIT, gem_wait },
    { DRM_IOCTL_I915_GEM_BUSY, gem_busy },
    { DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT, context_create },
    { DRM_IOCTL_I915_GEM_CONTEXT_DESTROY, context_destroy },
    { DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM, context_getparam },
    { DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, context_setparam },
    { DRM_IOCTL_I915_GET_RESET_STATS, get_reset_stats },
    { DRM_IOCTL_I915_GEM_VM_CREATE, absent },
    { DRM_IOCTL_I915_QUERY, absent },
    { DRM_IOCTL_I915_REG_READ, absent },
};

int node_ioctl(struct node *node, unsigned long request, void *argument)
{
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return ENOTTY;
    for (size_t i = 0; i < LENGTH(ioctls); i++) {
        if (_IOC_NR(request) != _IOC_NR(ioctls[i].request))
            continue;
        union {
            uint64_t aligned;
            uint8_t bytes[128];
        } copy = { .bytes = {} };
        size_t size_B = MIN(_IOC_SIZE(request), _IOC_SIZE(ioctls[i].request));
        if (!argument)
            return EFAULT;
        if (_IOC_DIR(request) & _IOC_WRITE)
            memcpy(&copy, argument, size_B);
        int error = ioctls[i].handler(node, &copy);
        if (_IOC_DIR(request) & _IOC_READ)
            memcpy(argument, &copy, size_B);
        return error;
    }
    violation("unknown-ioctl", "DRM ioctl 0x%02lx is not simulated", _IOC_NR(request));
}
