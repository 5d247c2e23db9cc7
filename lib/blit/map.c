#include <tegula/job.h>

#include <stdatomic.h>
#include <stdlib.h>

#include "blit/check.h"
#include "blit/engine.h"
#include "blit/fence.h"
#include "blit/options.h"

struct tg_map_state {
    struct tg_engine *engine;
    struct tg_job write_back; /* of no rows if there is nothing to write */
    struct tg_fence *filled;  /* of an asynchronous map, until it is unmapped */
    struct tg_buffer buffer;  /* no data if the mapping is the image's own memory */
    /* The mapping and its unfinished transfers each keep the buffer. */
    atomic_uint references;
    struct tg_listener mapped, unmapped;
};

static void release(void *data, enum tg_status status)
{
    (void)status;
    struct tg_map_state *state = data;
    if (atomic_fetch_sub(&state->references, 1) > 1)
        return;
    tg_buffer_return(state->engine, &state->buffer);
    free(state);
}

static void keep_until_done(struct tg_map_state *state, const struct tg_options *options,
                            struct tg_listener *listener)
{
    if (!options || !options->fence)
        return;
    atomic_fetch_add(&state->references, 1);
    *listener = (struct tg_listener){ release, state };
    tg_fence_listen(*options->fence, listener);
}

/* Takes a buffer for the box, and makes it the source of the write-back. */
static enum tg_status view_in_buffer(struct tg_map_state *state, enum tg_map_access access,
                                     struct tg_linear *pixels)
{
    struct tg_job *job = &state->write_back;
    bool for_device = !tg_memory_is_host(job->to.memory);
    struct tg_grid packed = tg_grid_packed(job->extent);
    uint64_t size_B = packed.group_B * job->extent.slices;
    enum tg_status status = tg_buffer_take(state->engine, size_B, for_device, &state->buffer);
    if (status != TG_OK)
        return status;

    job->from = (struct tg_side){ state->buffer.memory, packed };
    *pixels = (struct tg_linear){ .data = state->buffer.data,
                                  .size_B = size_B,
                                  .row_pitch_B = packed.band_pitch_B,
                                  .slice_pitch_B = packed.group_B };
    /* Refuse now, and not when there are edits to lose, memory that the engine cannot write. */
    struct tg_plan plan = {};
    return for_device && access != TG_MAP_READ
               ? state->engine->ops->plan(state->engine->device, job, TG_ROUTE_AUTO, &plan)
               : TG_OK;
}

enum tg_status tg_map_with(struct tg_engine *engine, const struct tg_image *image,
                           const struct tg_box *box, enum tg_map_access access,
                           struct tg_mapping *mapping, const struct tg_options *options)
{
    struct tg_region region;
    enum tg_status status = mapping ? tg_check_region(image, box, &region) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    if ((unsigned)access > TG_MAP_DISCARD)
        return TG_ERROR_ENUM;
    struct tg_map_state *state = malloc(sizeof *state);
    if (!state)
        return TG_ERROR_OUT_OF_MEMORY;
    *state = (struct tg_map_state){
        .engine = engine,
        .write_back = { .to = tg_region_side(image, &region),
                        .extent = region.extent,
                        .element_B = image->surface->element_B },
        .references = 1,
    };

    struct tg_linear pixels = tg_side_view(&state->write_back.to, region.extent);
    bool in_place = pixels.data;
    if (!in_place)
        status = view_in_buffer(state, access, &pixels);

    struct tg_job read = state->write_back;
    read.from = state->write_back.to;
    read.to = state->write_back.from;
    if (in_place || access == TG_MAP_DISCARD)
        read.extent.rows = 0;
    if (in_place || access == TG_MAP_READ)
        state->write_back.extent.rows = 0;

    if (status != TG_OK || (status = tg_engine_dispatch(engine, &read, options)) != TG_OK) {
        release(state, status);
        return status;
    }
    keep_until_done(state, options, &state->mapped);
    if (options && options->fence)
        state->filled = tg_fence_retain(*options->fence);
    *mapping = (struct tg_mapping){ pixels, state };
    return TG_OK;
}

void tg_mapping_abandon(struct tg_mapping *mapping)
{
    if (!mapping || !mapping->state)
        return;
    tg_fence_release(mapping->state->filled);
    release(mapping->state, TG_OK);
    *mapping = (struct tg_mapping){};
}

/* A buffer that the map has not filled holds other pixels, which must never reach the image. */
static enum tg_status write_back(struct tg_map_state *state, const struct tg_options *options)
{
    if (state->filled && options && options->fence) {
        struct tg_options later;
        enum tg_status status = tg_options_also_after(options, state->filled, &later);
        if (status == TG_OK)
            status = tg_engine_dispatch(state->engine, &state->write_back, &later);
        free((void *)later.after);
        return status;
    }
    if (state->filled && tg_fence_wait(state->filled, TG_FOREVER) != TG_OK)
        return TG_OK;
    return tg_engine_dispatch(state->engine, &state->write_back, options);
}

enum tg_status tg_unmap_with(struct tg_mapping *mapping, const struct tg_options *options)
{
    if (!mapping)
        return TG_ERROR_NULL;
    if (!mapping->state)
        return TG_ERROR_NOT_MAPPED;
    enum tg_status status = write_back(mapping->state, options);
    if (status == TG_OK) {
        keep_until_done(mapping->state, options, &mapping->state->unmapped);
        tg_mapping_abandon(mapping);
    }
    return status;
}

enum tg_status tg_map(struct tg_engine *engine, const struct tg_image *image,
                      const struct tg_box *box, enum tg_map_access access,
                      struct tg_mapping *mapping)
{
    return tg_map_with(engine, image, box, access, mapping, nullptr);
}

enum tg_status tg_unmap(struct tg_mapping *mapping)
{
    return tg_unmap_with(mapping, nullptr);
}
