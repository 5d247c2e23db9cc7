/* EXECBUFFER2: checks a submission, gives its buffers addresses, relocates it and queues it. */
#include "i915.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LOW_4_GIB ((1ULL << 32) - PAGE_B)

struct submission {
    struct node *node;
    const struct drm_i915_gem_execbuffer2 *request;
    struct drm_i915_gem_exec_object2 *objects;
    unsigned count;
    struct batch *batch;
    struct use *uses;
    struct binding *bindings; /* a size of 0 means not yet placed */
};

static struct {
    uint32_t *dwords;
    size_t length;
} last;

size_t execbuffer_last_batch(uint32_t *dwords, size_t capacity)
{
    if (capacity && last.length)
        memcpy(dwords, last.dwords, MIN(capacity, last.length) * sizeof *dwords);
    return last.length;
}

static uint64_t canonical(uint64_t address)
{
    return address >> 47 & 1 ? address | ~0ULL << 48 : address & ~(~0ULL << 48);
}

static bool pinned(const struct submission *submission, unsigned index)
{
    return submission->objects[index].flags & EXEC_OBJECT_PINNED;
}

static int look_up_buffers(struct submission *submission)
{
    for (unsigned i = 0; i < submission->count; i++) {
        const struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
        struct buffer *buffer = table_get(&submission->node->buffers, object->handle);
        if (!buffer)
            return ENOENT;
        if (object->flags & __EXEC_OBJECT_UNKNOWN_FLAGS ||
            object->alignment & (object->alignment - 1) ||
            (object->relocation_count && !submission->node->chip->relocations))
            return EINVAL;
        for (unsigned other = 0; other < i; other++)
            if (submission->uses[other].buffer == buffer)
                return EINVAL;
        if (buffer->purgeable || !buffer_pages_present(buffer))
            return EFAULT;
        submission->uses[i] = (struct use){ buffer, object->flags & EXEC_OBJECT_WRITE };
        buffer->references++;
        submission->batch->gpu.binding_count++;
    }
    return 0;
}

static uint64_t address_limit(const struct submission *submission, unsigned index)
{
    uint64_t limit = 1ULL << submission->node->chip->address_bits;
    return submission->objects[index].flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS
               ? limit
               : MIN(limit, LOW_4_GIB);
}

/* Binds a buffer at the first free address from `from`, or only there if exact. */
static bool place(struct submission *submission, unsigned index, uint64_t from, bool exact)
{
    struct buffer *buffer = submission->uses[index].buffer;
    uint64_t alignment = MAX(submission->objects[index].alignment, PAGE_B);
    uint64_t address = round_up(from, alignment);
    for (bool moved = true; moved;) {
        moved = false;
        for (unsigned i = 0; i < submission->count; i++) {
            const struct binding *other = &submission->bindings[i];
            if (address < other->address + other->size_B &&
                other->address < address + buffer->size_B) {
                address = round_up(other->address + other->size_B, alignment);
                moved = true;
            }
        }
    }
    if ((exact && address != from) ||
        !fits(address, buffer->size_B, address_limit(submission, index)))
        return false;
    submission->bindings[index] =
        (struct binding){ address, buffer->size_B, buffer->memory, buffer->userptr };
    return true;
}

/*
 * A buffer keeps its address if it can. A new one goes where mistakes show: after a gap, aligned
 * no more than was asked, and above 4 GiB if it allows that.
 */
static bool place_apart(struct submission *submission, unsigned index)
{
    struct node *node = submission->node;
    const struct buffer *buffer = submission->uses[index].buffer;
    if (buffer->address && place(submission, index, buffer->address, true))
        return true;
    uint64_t zone = address_limit(submission, index) > 1ULL << 33 ? 1ULL << 32 : 0;
    uint64_t from = round_up(node->next_address + PAGE_B, 16 * (uint64_t)PAGE_B) + PAGE_B;
    node->next_address = (from + buffer->size_B) % (1 << 30);
    return place(submission, index, zone + from, false);
}

static int place_buffers(struct submission *submission, bool packed)
{
    memset(submission->bindings, 0, submission->count * sizeof *submission->bindings);
    for (unsigned i = 0; i < submission->count; i++) {
        uint64_t offset = submission->objects[i].offset;
        if (pinned(submission, i) &&
            (offset != canonical(offset) || !place(submission, i, offset & ~(~0ULL << 48), true)))
            return EINVAL;
    }
    for (unsigned i = 0; i < submission->count; i++)
        if (!pinned(submission, i) &&
            !(packed ? place(submission, i, PAGE_B, false) : place_apart(submission, i)))
            return packed ? ENOSPC : place_buffers(submission, true);
    return 0;
}

static int relocate(struct submission *submission, struct buffer *buffer,
                    struct drm_i915_gem_relocation_entry *entry)
{
    unsigned target = 0;
    if (submission->request->flags & I915_EXEC_HANDLE_LUT)
        target = entry->target_handle;
    else
        while (target < submission->count &&
               submission->objects[target].handle != entry->target_handle)
            target++;
    if (target >= submission->count)
        return ENOENT;
    const uint32_t gpu_domains = I915_GEM_DOMAIN_RENDER | I915_GEM_DOMAIN_SAMPLER |
                                 I915_GEM_DOMAIN_COMMAND | I915_GEM_DOMAIN_INSTRUCTION |
                                 I915_GEM_DOMAIN_VERTEX;
    if (entry->write_domain & (entry->write_domain - 1) ||
        (entry->write_domain | entry->read_domains) & ~gpu_domains)
        return EINVAL;
    submission->uses[target].write |= entry->write_domain != 0;

    /* The kernel trusts that a right guess is already in the buffer. */
    uint64_t address = canonical(submission->bindings[target].address);
    if (entry->presumed_offset == address)
        return 0;
    size_t size_B = submission->node->chip->gen >= 80 ? 8 : 4;
    if (entry->offset % 4 || !fits(entry->offset, size_B, buffer->size_B) || buffer->read_only)
        return EINVAL;
    queue_wait(buffer, WRITE, "a relocation");
    buffer_leave_cpu(buffer, WRITE);
    /* The delta is signed, so 2 GiB and more reach backwards. */
    uint64_t value = canonical(address + (uint64_t)(int64_t)(int32_t)entry->delta);
    memcpy(buffer->memory + entry->offset, &value, size_B);
    entry->presumed_offset = address;
    return 0;
}

static int relocate_buffers(struct submission *submission)
{
    bool needed = !(submission->request->flags & I915_EXEC_NO_RELOC);
    for (unsigned i = 0; i < submission->count; i++)
        needed |= submission->objects[i].offset != canonical(submission->bindings[i].address);

    for (unsigned i = 0; needed && i < submission->count; i++) {
        const struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
        struct drm_i915_gem_relocation_entry *entries = (void *)(uintptr_t)object->relocs_ptr;
        for (unsigned n = 0; n < object->relocation_count; n++) {
            int error = relocate(submission, submission->uses[i].buffer, &entries[n]);
            if (error)
                return error;
        }
    }
    return 0;
}

static int find_commands(struct submission *submission)
{
    const struct drm_i915_gem_execbuffer2 *request = submission->request;
    unsigned index = request->flags & I915_EXEC_BATCH_FIRST ? 0 : submission->count - 1;
    const struct binding *binding = &submission->bindings[index];
    if (submission->objects[index].flags & EXEC_OBJECT_WRITE ||
        (request->batch_start_offset | request->batch_len) % 8 ||
        request->batch_start_offset >= binding->size_B ||
        !fits(request->batch_start_offset, request->batch_len, binding->size_B))
        return EINVAL;
    struct gpu *gpu = &submission->batch->gpu;
    gpu->start = binding->address + request->batch_start_offset;
    gpu->length_B =
        request->batch_len ? request->batch_len : binding->size_B - request->batch_start_offset;
    return 0;
}

static void commit(struct submission *submission)
{
    struct batch *batch = submission->batch;
    batch->polled_in_memory = batch->gpu.ring == RING_RENDER;
    for (unsigned i = 0; i < submission->count; i++) {
        const struct use *use = &submission->uses[i];
        struct binding *binding = &submission->bindings[i];
        /* A program that pins its buffers may also keep track of their writers by itself. */
        bool tracked = use->write || !pinned(submission, i);
        batch->polled_in_memory &= !tracked;
        if (use->buffer->read_only)
            binding->read_only = "made with I915_USERPTR_READ_ONLY";
        else if (tracked && !use->write)
            binding->read_only = "submitted with no write domain";
        buffer_leave_cpu(use->buffer, WRITE);
        use->buffer->address = binding->address;
        submission->objects[i].offset = canonical(binding->address);
    }

    const struct gpu *gpu = &batch->gpu;
    free(last.dwords);
    last.length = gpu->length_B / sizeof *last.dwords;
    last.dwords = memcpy(allocate(gpu->length_B, 1),
                         gpu_memory(gpu, gpu->start, gpu->length_B, READ, "batch"), gpu->length_B);
    queue_add(batch);
}

static int check_request(const struct drm_i915_gem_execbuffer2 *request)
{
    const uint64_t simulated =
        I915_EXEC_RING_MASK | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT | I915_EXEC_BATCH_FIRST;
    uint64_t ring = request->flags & I915_EXEC_RING_MASK;
    if (request->flags & ~simulated || !request->buffer_count || request->num_cliprects ||
        (ring != I915_EXEC_DEFAULT && ring != I915_EXEC_RENDER && ring != I915_EXEC_BLT))
        return EINVAL;
    return request->buffers_ptr ? 0 : EFAULT;
}

int gem_execbuffer(struct node *node, void *argument)
{
    const struct drm_i915_gem_execbuffer2 *request = argument;
    int error = check_request(request);
    if (error)
        return error;
    struct context *context = context_find(node, i915_execbuffer2_get_context_id(*request));
    if (!context)
        return ENOENT;
    if (context->banned)
        return EIO;

    unsigned count = request->buffer_count;
    bool blits = (request->flags & I915_EXEC_RING_MASK) == I915_EXEC_BLT;
    struct batch *batch = allocate(1, sizeof *batch);
    *batch = (struct batch){ .node = node,
                             .context = context,
                             .uses = allocate(count, sizeof(struct use)),
                             .gpu = { .chip = node->chip,
                                      .swizzle = node->swizzle,
                                      .ring = blits ? RING_BLITTER : RING_RENDER,
                                      .state = &context->state,
                                      .bindings = allocate(count, sizeof(struct binding)) } };
    context->references++;
    struct submission submission = {
        node,
        request,
        (void *)(uintptr_t)request->buffers_ptr,
        count,
        batch,
        batch->uses,
        batch->gpu.bindings,
    };
    error = look_up_buffers(&submission);
    error = error ? error : place_buffers(&submission, false);
    error = error ? error : find_commands(&submission);
    error = error ? error : relocate_buffers(&submission);
    if (error)
        batch_free(batch);
    else
        commit(&submission);
    return error;
}
