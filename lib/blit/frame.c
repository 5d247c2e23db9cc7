/* Transfers of whole frames: a box becomes a part of each plane, and each part a transfer. */
#include "surface/frame.h"

#include "blit/check.h"
#include "blit/overlap.h"

/* The pixels that a box may not separate. */
struct block {
    uint32_t width_px, height_px;
};

static struct block block_of(const struct tg_frame *frame)
{
    const struct tg_surface *first = &frame->planes[0].surface;
    return frame->yuv ? (struct block){ frame->yuv->chroma_width_px, frame->yuv->chroma_height_px }
                      : (struct block){ first->block_width_px, first->block_height_px };
}

/* Gives the same box in blocks, which for YUV are the pixels of the chroma planes. */
static enum tg_status check_box(const struct tg_frame *frame, struct tg_box box,
                                struct tg_box *blocks)
{
    if (box.level)
        return TG_ERROR_LEVEL;
    if (!box.width_px || !box.height_px)
        return TG_ERROR_BOX_EMPTY;
    if (!tg_range_fits(box.x_px, box.width_px, frame->width_px) ||
        !tg_range_fits(box.y_px, box.height_px, frame->height_px) || box.z || box.slices > 1)
        return TG_ERROR_BOX_OUTSIDE;
    struct block block = block_of(frame);
    if (!tg_in_blocks(&box.x_px, &box.width_px, block.width_px, frame->width_px) ||
        !tg_in_blocks(&box.y_px, &box.height_px, block.height_px, frame->height_px))
        return frame->yuv ? TG_ERROR_BOX_SPLITS_CHROMA : TG_ERROR_BOX_SPLITS_BLOCK;
    *blocks = box;
    return TG_OK;
}

enum tg_status tg_frame_parts(const struct tg_frame *frame, const struct tg_box *box,
                              struct tg_frame_parts *parts)
{
    if (!frame || !parts)
        return TG_ERROR_NULL;
    struct tg_box whole = { .width_px = frame->width_px, .height_px = frame->height_px };
    struct tg_box pixels = box ? *box : whole, blocks;
    enum tg_status status = check_box(frame, pixels, &blocks);
    if (status != TG_OK)
        return status;
    if (frame->yuv && frame->pixel_plane_count == 1)
        pixels.width_px = blocks.width_px * frame->yuv->chroma_width_px;

    *parts = (struct tg_frame_parts){};
    for (uint32_t i = 0; i < frame->pixel_plane_count; i++) {
        const struct tg_surface *surface = &frame->planes[i].surface;
        struct tg_plane_part *part = &parts->planes[i];
        part->box = i ? blocks : pixels;
        part->row_B = tg_div_up(part->box.width_px, surface->block_width_px) * surface->element_B;
        part->rows = tg_div_up(part->box.height_px, surface->block_height_px);
        part->packed_offset_B = parts->packed_size_B;
        parts->packed_size_B += part->row_B * part->rows;
    }
    return TG_OK;
}

enum tg_status tg_frame_plane(const struct tg_frame_image *image, uint32_t index,
                              struct tg_image *plane)
{
    if (!image || !image->frame || !plane)
        return TG_ERROR_NULL;
    if (image->frame->is_compressed)
        return TG_ERROR_COMPRESSED;
    if (index >= image->frame->pixel_plane_count)
        return TG_ERROR_PLANE_COUNT;
    const struct tg_plane *layout = &image->frame->planes[index];
    struct tg_memory memory = image->buffers[layout->buffer];
    if (!memory.handle)
        return TG_ERROR_NULL;
    if (!tg_range_fits(memory.offset_B, memory.size_B, UINT64_MAX))
        return TG_ERROR_OVERFLOW;
    if (!tg_range_fits(layout->offset_B, layout->surface.min_size_B, memory.size_B))
        return TG_ERROR_PLANE_PAST_END;
    memory.offset_B += layout->offset_B;
    memory.size_B = tg_min(memory.size_B - layout->offset_B, layout->surface.size_B);
    *plane = (struct tg_image){ &layout->surface, memory };
    return TG_OK;
}

/* The arguments of one plane's tg_read or tg_write, and the bytes that it will reach. */
struct move {
    struct tg_image image;
    struct tg_linear linear;
    struct tg_side own, rows;
    struct tg_extent extent;
};

/* Cuts one linear buffer into a piece for each plane. */
static enum tg_status share_out(const struct tg_frame *frame, const struct tg_frame_parts *parts,
                                struct tg_linear rest, struct move *moves)
{
    for (uint32_t i = 0; i < frame->pixel_plane_count; i++) {
        const struct tg_plane_part *part = &parts->planes[i];
        struct tg_linear *linear = &moves[i].linear;
        *linear = rest;
        if (i > 0) /* an odd width makes a row of chroma pairs longer than its luma */
            linear->row_pitch_B =
                tg_max(tg_following_pitch_B(frame, i, rest.row_pitch_B), part->row_B);
        if (i + 1 == frame->pixel_plane_count)
            break;
        uint64_t pitch_B = linear->row_pitch_B ? linear->row_pitch_B : part->row_B;
        if (!rest.data)
            return TG_ERROR_NULL;
        if (pitch_B > rest.size_B / part->rows)
            return TG_ERROR_LINEAR_MEMORY_TOO_SMALL;
        rest.data = (uint8_t *)rest.data + pitch_B * part->rows;
        rest.size_B -= pitch_B * part->rows;
    }
    return TG_OK;
}

static enum tg_status check_move(struct move *move, const struct tg_box *box)
{
    if (move->linear.format)
        return TG_ERROR_NO_CONVERSION;
    struct tg_region region;
    enum tg_status status = tg_check_region(&move->image, box, &region);
    if (status != TG_OK)
        return status;
    move->own = tg_region_side(&move->image, &region);
    move->extent = region.extent;
    return tg_check_linear(&move->linear, move->extent, &move->rows);
}

static enum tg_status check_pair(const struct move *a, const struct move *b, bool reads)
{
    /* Or an engine could take the first plane and refuse the second. */
    if (a->own.memory.kind != b->own.memory.kind &&
        !(tg_memory_is_host(a->own.memory) && tg_memory_is_host(b->own.memory)))
        return TG_ERROR_MEMORY_KIND;
    if (a != b && tg_spans_meet(&a->own, a->extent, &b->own, b->extent))
        return TG_ERROR_PLANES_OVERLAP;
    if (tg_spans_meet(&a->own, a->extent, &b->rows, b->extent) ||
        (a != b && reads && tg_spans_meet(&a->rows, a->extent, &b->rows, b->extent)))
        return TG_ERROR_OVERLAP;
    return TG_OK;
}

/* A transfer checks itself, but a later plane's refusal would come after an earlier one moved. */
static enum tg_status check_together(struct move *moves, const struct tg_frame_parts *parts,
                                     uint32_t count, bool reads)
{
    enum tg_status status = TG_OK;
    for (uint32_t i = 0; status == TG_OK && i < count; i++)
        status = check_move(&moves[i], &parts->planes[i].box);
    for (uint32_t i = 0; status == TG_OK && i < count * count; i++)
        status = check_pair(&moves[i / count], &moves[i % count], reads);
    return status;
}

struct linears {
    const struct tg_linear *each;
    uint32_t count;
};

static enum tg_status move_frame(struct tg_engine *engine, const struct tg_frame_image *image,
                                 const struct tg_box *box, struct linears linears, bool reads)
{
    struct tg_frame_parts parts;
    enum tg_status status =
        image && linears.each ? tg_frame_parts(image->frame, box, &parts) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    uint32_t count = image->frame->pixel_plane_count;
    struct move moves[TG_MAX_PLANES];
    for (uint32_t i = 0; status == TG_OK && i < count; i++)
        status = tg_frame_plane(image, i, &moves[i].image);
    if (status != TG_OK)
        return status;

    if (linears.count == count)
        for (uint32_t i = 0; i < count; i++)
            moves[i].linear = linears.each[i];
    else if (linears.count == 1)
        status = share_out(image->frame, &parts, *linears.each, moves);
    else
        status = TG_ERROR_PLANE_COUNT;
    if (status == TG_OK && image->frame->yuv)
        status = check_together(moves, &parts, count, reads);

    for (uint32_t i = 0; status == TG_OK && i < count; i++)
        status = (reads ? tg_read : tg_write)(engine, &moves[i].image, &parts.planes[i].box,
                                              &moves[i].linear);
    return status;
}

enum tg_status tg_frame_read(struct tg_engine *engine, const struct tg_frame_image *image,
                             const struct tg_box *box, const struct tg_linear *to, uint32_t count)
{
    return move_frame(engine, image, box, (struct linears){ to, count }, true);
}

enum tg_status tg_frame_write(struct tg_engine *engine, const struct tg_frame_image *image,
                              const struct tg_box *box, const struct tg_linear *from,
                              uint32_t count)
{
    return move_frame(engine, image, box, (struct linears){ from, count }, false);
}
