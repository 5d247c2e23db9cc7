#include "blit/i915/context.h"

static enum tg_status create(struct tg_gpu *gpu)
{
    struct drm_i915_gem_context_create made = {};
    enum tg_status status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &made);
    if (status != TG_OK)
        return status;
    gpu->context = made.ctx_id;
    gpu->contexts_made++;
    /* Older kernels, and GPUs that cannot reset one ring, refuse this and let the work finish. */
    struct drm_i915_gem_context_param cancel_on_close = {
        .ctx_id = made.ctx_id,
        .param = I915_CONTEXT_PARAM_PERSISTENCE,
    };
    tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &cancel_on_close);
    return TG_OK;
}

static void destroy(struct tg_gpu *gpu)
{
    if (gpu->context)
        tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY,
                 &(struct drm_i915_gem_context_destroy){ gpu->context });
    gpu->context = 0;
}

/* The lock is held throughout, or a retired context's id might by then be one of the caller's. */
enum tg_status tg_context_execute(struct tg_gpu *gpu, struct drm_i915_gem_execbuffer2 *request,
                                  uint64_t *number)
{
    pthread_mutex_lock(&gpu->context_lock);
    enum tg_status status = gpu->context ? TG_OK : create(gpu);
    if (status == TG_OK) {
        i915_execbuffer2_set_context_id(*request, gpu->context);
        status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_EXECBUFFER2, request);
    }
    if (tg_status_errno(status) == EIO) /* the context is banned */
        destroy(gpu);
    *number = gpu->contexts_made;
    pthread_mutex_unlock(&gpu->context_lock);
    return status;
}

void tg_context_retire(struct tg_gpu *gpu, uint64_t number)
{
    pthread_mutex_lock(&gpu->context_lock);
    if (number == gpu->contexts_made)
        destroy(gpu);
    pthread_mutex_unlock(&gpu->context_lock);
}
