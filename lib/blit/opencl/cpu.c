/* Transfers in which the CPU does the tiling, or is all there is to wait for. */
#include "blit/opencl/device.h"
#include "tiling/pattern.h"

/* The tiles that a box of one slice touches, as rows of bytes in its buffer. */
struct cover {
    size_t origin[3], region[3];
    struct tg_grid grid; /* of the box, within those rows packed */
    bool exact;
};

static struct cover cover_of(const struct tg_side *side, struct tg_extent extent)
{
    const struct tg_grid *grid = &side->grid;
    struct tg_extent tile = tg_pattern_tile(grid->pattern);
    struct tg_slice slice = tg_grid_slice(grid, 0);
    struct cover cover = { .grid = { grid->pattern, 0, slice.x_B % tile.width_B,
                                     slice.y % tile.rows, slice.z % tile.slices } };
    cover.region[0] = tg_div_up(cover.grid.x_B + extent.width_B, tile.width_B) * tg_extent_B(tile);
    cover.region[1] = tg_div_up(cover.grid.y + extent.rows, tile.rows);
    cover.region[2] = 1;
    cover.grid.band_pitch_B = cover.region[0];
    cover.exact = cover.region[0] * cover.region[1] == tg_extent_B(extent);

    uint64_t start_B = side->memory.offset_B + tg_grid_span(grid, extent).start_B;
    cover.origin[0] = start_B % grid->band_pitch_B;
    cover.origin[1] = start_B / grid->band_pitch_B;
    return cover;
}

/* No kernel may write such a buffer, and a map would undo what others wrote meanwhile. */
static bool is_written_by_maps(cl_mem buffer)
{
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, nullptr);
    return flags & CL_MEM_READ_ONLY;
}

/* One command, where the kernel route takes two. A write must own every byte of its tiles. */
bool tg_cl_moves_as_tiles(const struct tg_job *job)
{
    const struct tg_side *side = tg_job_device_side(job);
    if (job->extent.slices > 1 || tg_extent_B(job->extent) > TG_CL_SMALL_B)
        return false;
    struct cover cover = cover_of(side, job->extent);
    /* NVIDIA's driver wants a rectangle's last row to have its whole pitch inside the buffer. */
    uint64_t pitch_B = side->grid.band_pitch_B;
    bool fits = cover.origin[0] + cover.region[0] <= pitch_B &&
                cover.origin[0] + (cover.origin[1] + cover.region[1]) * pitch_B <=
                    side->memory.offset_B + side->memory.size_B;
    return fits && cover.region[0] * cover.region[1] <= TG_CL_SMALL_B &&
           (side == &job->from || (cover.exact && !is_written_by_maps(side->memory.handle)));
}

static cl_int move_tiles(struct tg_cl_lane *lane, const struct tg_side *side,
                         const struct cover *cover, bool uploads, cl_event *event)
{
    const size_t zero[3] = {};
    size_t pitch_B = side->grid.band_pitch_B;
    return uploads ? clEnqueueWriteBufferRect(lane->queue, side->memory.handle, CL_FALSE,
                                              cover->origin, zero, cover->region, pitch_B, 0, 0, 0,
                                              lane->small.data, 0, nullptr, event)
                   : clEnqueueReadBufferRect(lane->queue, side->memory.handle, CL_FALSE,
                                             cover->origin, zero, cover->region, pitch_B, 0, 0, 0,
                                             lane->small.data, 0, nullptr, event);
}

enum tg_status tg_cl_run_small(struct tg_cl_device *device, struct tg_cl_lane *lane,
                               const struct tg_job *job, enum tg_route route)
{
    enum tg_status status =
        lane->small.data ? TG_OK : tg_cl_alloc(device, TG_CL_SMALL_B, &lane->small);
    if (status != TG_OK)
        return status;
    const struct tg_side *side = tg_job_device_side(job);
    bool uploads = side == &job->to;
    struct cover cover = cover_of(side, job->extent);
    struct tg_side staged = { lane->small.memory,
                              route == TG_ROUTE_CPU ? cover.grid : tg_grid_packed(job->extent) };
    struct tg_job on_host = *job, on_device = *job;
    *(uploads ? &on_host.to : &on_host.from) = staged;
    *(uploads ? &on_device.from : &on_device.to) = staged;

    if (uploads)
        tg_engine_run_on_host(device->engine, &on_host);
    cl_event event;
    cl_int error = route == TG_ROUTE_CPU
                       ? move_tiles(lane, side, &cover, uploads, &event)
                       : tg_cl_send_part(device, lane, &on_device, nullptr, &event);
    if (!error)
        error = tg_cl_finish(event);
    if (!error && !uploads)
        tg_engine_run_on_host(device->engine, &on_host);
    return tg_cl_status(error);
}

static cl_int run_mapped_part(struct tg_cl_device *device, struct tg_job part)
{
    bool uploads = tg_job_device_side(&part) == &part.to;
    struct tg_side *side = uploads ? &part.to : &part.from;
    cl_mem buffer = side->memory.handle;
    struct tg_span span = tg_grid_span(&side->grid, part.extent);

    cl_int error;
    pthread_mutex_lock(&device->map_lock);
    void *mapped = clEnqueueMapBuffer(device->lanes[0].queue, buffer, CL_TRUE,
                                      uploads ? CL_MAP_WRITE : CL_MAP_READ,
                                      side->memory.offset_B + span.start_B,
                                      span.end_B - span.start_B, 0, nullptr, nullptr, &error);
    if (!error) {
        side->memory = tg_host_memory((void *)((uintptr_t)mapped - span.start_B), span.end_B);
        tg_engine_run_on_host(device->engine, &part);
        error = tg_cl_unmap(device, buffer, mapped);
    }
    pthread_mutex_unlock(&device->map_lock);
    return error;
}

/* Where the device shares the host's memory, a map costs nothing. Elsewhere it is a copy. */
enum tg_status tg_cl_run_mapped(struct tg_cl_device *device, const struct tg_job *job)
{
    struct tg_span span = tg_grid_span(&tg_job_device_side(job)->grid, job->extent);
    uint64_t parts =
        device->shares_memory ? 1 : tg_div_up(span.end_B - span.start_B, TG_CL_BOUNCE_B);
    struct tg_cut cut = tg_job_cut(job, tg_max(tg_extent_B(job->extent) / parts, 64 << 10));
    cl_int error = CL_SUCCESS;
    for (uint64_t i = 0; i < cut.count && !error; i++)
        error = run_mapped_part(device, tg_cut_part(job, &cut, i));
    return tg_cl_status(error);
}
