#include "gen/memory.h"

#include <intel_bufmgr.h>

enum tg_status rt_gen_buffer_init(struct rt_gen_buffer *buffer, struct tg_engine *engine,
                                  uint64_t size_B)
{
    struct tg_memory memory = {};
    struct tg_i915_memory_info info;
    uint8_t *data = nullptr;
    enum tg_status status = tg_i915_alloc(engine, size_B, &memory);
    if (status == TG_OK)
        status = tg_i915_memory_info(memory, &info);
    /* The mapping lasts as long as the buffer. */
    if (status == TG_OK && !(data = drm_intel_gem_bo_map__cpu(info.bo)))
        status = TG_ERROR_OUT_OF_MEMORY;
    if (status == TG_OK)
        *buffer = (struct rt_gen_buffer){ memory, data, info.address };
    else
        tg_i915_release(memory);
    return status;
}
