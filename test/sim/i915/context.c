/* Hardware contexts, and their record of resets. */
#include "i915.h"

#include <errno.h>
#include <stdlib.h>

struct context *context_new(void)
{
    struct context *context = allocate(1, sizeof *context);
    context->references = 1;
    return context;
}

struct context *context_find(const struct node *node, uint32_t id)
{
    return id ? table_get(&node->contexts, id) : node->default_context;
}

void context_release(struct context *context)
{
    if (--context->references == 0)
        free(context);
}

static int set_parameter(struct context *context, const struct drm_i915_gem_context_param *param)
{
    switch (param->param) {
    case I915_CONTEXT_PARAM_RECOVERABLE:
        context->unrecoverable = !param->value;
        return 0;
    case I915_CONTEXT_PARAM_NO_ERROR_CAPTURE:
    case I915_CONTEXT_PARAM_PERSISTENCE:
        return 0;
    case I915_CONTEXT_PARAM_PRIORITY:
        return ENODEV; /* there is no scheduler */
    default:
        return EINVAL;
    }
}

int context_create(struct node *node, void *argument)
{
    struct drm_i915_gem_context_create_ext *create = argument;
    if (create->flags & I915_CONTEXT_CREATE_FLAGS_UNKNOWN)
        return EINVAL;
    struct context *context = context_new();
    uint64_t next =
        create->flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS ? create->extensions : 0;
    while (next) {
        const struct drm_i915_gem_context_create_ext_setparam *extension = (void *)(uintptr_t)next;
        int error = extension->base.name == I915_CONTEXT_CREATE_EXT_SETPARAM
                        ? set_parameter(context, &extension->param)
                        : EINVAL;
        if (error) {
            context_release(context);
            return error;
        }
        next = extension->base.next_extension;
    }
    create->ctx_id = table_add(&node->contexts, context);
    return 0;
}

int context_destroy(struct node *node, void *argument)
{
    const struct drm_i915_gem_context_destroy *destroy = argument;
    struct context *context = table_take(&node->contexts, destroy->ctx_id);
    if (!context)
        return ENOENT;
    context_release(context);
    return 0;
}

int context_setparam(struct node *node, void *argument)
{
    const struct drm_i915_gem_context_param *param = argument;
    struct context *context = context_find(node, param->ctx_id);
    return context ? set_parameter(context, param) : ENOENT;
}

int context_getparam(struct node *node, void *argument)
{
    struct drm_i915_gem_context_param *param = argument;
    const struct context *context = context_find(node, param->ctx_id);
    if (!context)
        return ENOENT;
    switch (param->param) {
    case I915_CONTEXT_PARAM_GTT_SIZE:
        param->value = 1ULL << node->chip->address_bits;
        return 0;
    case I915_CONTEXT_PARAM_RECOVERABLE:
        param->value = !context->unrecoverable;
        return 0;
    default:
        return EINVAL;
    }
}

int get_reset_stats(struct node *node, void *argument)
{
    struct drm_i915_reset_stats *stats = argument;
    if (stats->flags || stats->pad)
        return EINVAL;
    const struct context *context = context_find(node, stats->ctx_id);
    if (!context)
        return ENOENT;
    stats->reset_count = 0; /* only an administrator is told */
    stats->batch_active = context->guilty_batches;
    stats->batch_pending = 0;
    return 0;
}
