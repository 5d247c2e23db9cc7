/* Random images and boxes, and the reference that says what transfers should do to them. */
#include <stdlib.h>
#include <string.h>

#include "blit/rig.h"

void test_image_init(struct test_image *image, const struct test_rig *rig, struct tg_engine *engine,
                     const struct tg_surface_desc *desc, uint64_t *seed)
{
    *image = (struct test_image){ .rig = rig, .engine = engine };
    struct tg_surface_desc adjusted = *desc;
    if (rig->adjust)
        rig->adjust(&adjusted);
    ASSERT_OK(tg_surface_init(&image->surface, &adjusted));
    image->model = malloc(image->surface.min_size_B);
    ck_assert_ptr_nonnull(image->model);
    test_scramble(seed, image->model, image->surface.min_size_B);
    image->image =
        (struct tg_image){ &image->surface, rig->upload(engine, &image->surface, image->model) };
}

void test_image_check(const struct test_image *image)
{
    uint8_t *got = malloc(image->image.memory.size_B);
    ck_assert_ptr_nonnull(got);
    image->rig->download(image->engine, image->image.memory, got);
    test_same_bytes(got, image->model, image->surface.min_size_B,
                    tg_tiling_name(image->surface.tiling));
    free(got);
}

void test_image_finish(struct test_image *image)
{
    test_image_check(image);
    image->rig->release(image->engine, image->image.memory);
    free(image->model);
}

enum tg_format test_random_format(uint64_t *seed)
{
    static const enum tg_format formats[] = {
        TG_FORMAT_R8_UINT,
        TG_FORMAT_R8G8_UNORM,
        TG_FORMAT_R8G8B8_UNORM,
        TG_FORMAT_R8G8B8A8_UNORM,
        TG_FORMAT_B8G8R8A8_UNORM,
        TG_FORMAT_R16G16B16A16_FLOAT,
        TG_FORMAT_R32G32B32_FLOAT,
        TG_FORMAT_R32G32B32A32_FLOAT,
        TG_FORMAT_R16G16B16_UNORM,
        TG_FORMAT_BC1_UNORM,
        TG_FORMAT_ASTC_LDR_2D_10X6_FLT16,
    };
    return formats[test_between(seed, 0, COUNT(formats) - 1)];
}

struct tg_surface_desc test_random_desc(uint64_t *seed, const struct test_rig *rig,
                                        enum tg_format format, uint32_t side_px)
{
    static const enum tg_gen gens[] = { TG_GEN_NONE, TG_GEN_NONE, TG_GEN_7, TG_GEN_9, TG_GEN_12_5 };
    for (;;) {
        struct tg_surface_desc desc = { .format = format };
        desc.tiling = test_between(seed, TG_TILING_LINEAR, TG_TILING_64);
        desc.swizzle = test_between(seed, 0, 2) ? 0 : test_between(seed, 1, TG_SWIZZLE_9_10_11);
        desc.gen = gens[test_between(seed, 0, COUNT(gens) - 1)];
        desc.dim = test_between(seed, 0, 1) ? TG_DIM_2D : test_between(seed, 0, TG_DIM_CUBE);
        desc.width_px = test_between(seed, 1, side_px);
        desc.height_px = desc.dim == TG_DIM_1D     ? 1
                         : desc.dim == TG_DIM_CUBE ? desc.width_px
                                                   : test_between(seed, 1, side_px);
        desc.levels = test_between(seed, 0, 1) ? 1 : test_between(seed, 1, 5);
        if (desc.dim == TG_DIM_3D)
            desc.depth_px = test_between(seed, 1, side_px > 200 ? 3 : 20);
        else if (desc.dim != TG_DIM_CUBE)
            desc.layers = test_between(seed, 1, 3);
        if (rig->adjust)
            rig->adjust(&desc);

        struct tg_surface surface;
        if (tg_surface_init(&surface, &desc) == TG_OK &&
            tg_surface_offset_B(&surface, (struct tg_point){}, &(uint64_t){}) == TG_OK)
            return desc;
    }
}

/* Often the whole length, and always on block edges. */
static void random_range(uint64_t *seed, uint32_t size, uint32_t block, uint32_t *start,
                         uint32_t *length)
{
    uint32_t blocks = (size + block - 1) / block;
    uint32_t first = test_between(seed, 0, 2) ? test_between(seed, 0, blocks / 2) % blocks : 0;
    uint32_t end = test_between(seed, 0, 2) ? test_between(seed, first + 1, blocks) : blocks;
    *start = first * block;
    *length = (end == blocks ? size : end * block) - *start;
}

struct tg_box test_random_box(uint64_t *seed, const struct tg_surface *surface)
{
    struct tg_box box = { .level = test_between(seed, 0, 1) *
                                   test_between(seed, 0, surface->levels - 1) };
    const struct tg_level *level = &surface->level[box.level];
    random_range(seed, level->width_px, surface->block_width_px, &box.x_px, &box.width_px);
    random_range(seed, level->height_px, surface->block_height_px, &box.y_px, &box.height_px);
    random_range(seed, level->slices, 1, &box.z, &box.slices);
    return box;
}

static struct tg_extent extent_of(const struct tg_surface *surface, const struct tg_box *box)
{
    return (struct tg_extent){
        (uint64_t)((box->width_px - 1) / surface->block_width_px + 1) * surface->element_B,
        (box->height_px - 1) / surface->block_height_px + 1,
        box->slices ? box->slices : 1,
    };
}

struct tg_linear test_random_linear(uint64_t *seed, const struct tg_surface *surface,
                                    const struct tg_box *box)
{
    struct tg_extent extent = extent_of(surface, box);
    bool packed = test_between(seed, 0, 1);
    struct tg_linear linear = { .row_pitch_B = extent.width_B };
    linear.row_pitch_B += packed ? 0 : test_between(seed, 0, 70);
    linear.slice_pitch_B = linear.row_pitch_B * extent.rows;
    linear.slice_pitch_B += packed ? 0 : test_between(seed, 0, 70);
    linear.size_B = (extent.slices - 1) * linear.slice_pitch_B +
                    (extent.rows - 1) * linear.row_pitch_B + extent.width_B;
    linear.data = test_guarded_alloc(linear.size_B, test_between(seed, 0, 1));
    test_scramble(seed, linear.data, linear.size_B);
    return linear;
}

static void move_bytes(const struct test_image *image, const struct tg_box *box,
                       const struct tg_linear *linear, bool writes)
{
    const struct tg_surface *surface = &image->surface;
    const struct tg_grid *grid = &surface->level[box->level].grid;
    struct tg_extent extent = extent_of(surface, box);
    uint64_t left_B = (uint64_t)box->x_px / surface->block_width_px * surface->element_B;
    uint64_t top = box->y_px / surface->block_height_px;
    for (uint32_t z = 0; z < extent.slices; z++) {
        for (uint64_t y = 0; y < extent.rows; y++) {
            uint8_t *row =
                (uint8_t *)linear->data + z * linear->slice_pitch_B + y * linear->row_pitch_B;
            for (uint64_t x = 0; x < extent.width_B; x++) {
                uint8_t *tiled =
                    image->model + tg_grid_offset_B(grid, left_B + x, top + y, box->z + z);
                *(writes ? tiled : row + x) = *(writes ? row + x : tiled);
            }
        }
    }
}

void test_model_read(const struct test_image *image, const struct tg_box *box,
                     const struct tg_linear *to)
{
    move_bytes(image, box, to, false);
}

void test_model_write(struct test_image *image, const struct tg_box *box,
                      const struct tg_linear *from)
{
    move_bytes(image, box, from, true);
}

void test_model_expect(const struct test_image *image, const struct tg_box *box,
                       const struct tg_linear *got)
{
    struct tg_linear want = *got;
    want.data = test_duplicate(got->data, got->size_B);
    test_model_read(image, box, &want);
    test_same_bytes(got->data, want.data, got->size_B, tg_tiling_name(image->surface.tiling));
    free(want.data);
}

/* The library's conversion of single rows, which a suite of its own checks, is the reference. */
static void convert_rows(const struct tg_linear *to, const struct tg_linear *from,
                         struct tg_box box, bool flip)
{
    struct tg_surface row;
    ASSERT_OK(tg_surface_init(&row, &(struct tg_surface_desc){ .format = from->format,
                                                               .gen = TG_GEN_NONE,
                                                               .width_px = box.width_px }));
    for (uint32_t z = 0; z < (box.slices ? box.slices : 1); z++) {
        for (uint32_t y = 0; y < box.height_px; y++) {
            uint8_t *in = (uint8_t *)from->data + z * from->slice_pitch_B + y * from->row_pitch_B;
            uint8_t *out = (uint8_t *)to->data + z * to->slice_pitch_B +
                           (flip ? box.height_px - 1 - y : y) * to->row_pitch_B;
            struct tg_linear linear = { .data = out,
                                        .size_B = to->row_pitch_B,
                                        .format = to->format };
            if (tg_read(nullptr, &(struct tg_image){ &row, tg_host_memory(in, row.size_B) },
                        nullptr, &linear) != TG_OK)
                ck_abort_msg("a row was not converted");
        }
    }
}

void test_converting_transfer(struct test_image *image, struct tg_box box, enum tg_format format,
                              bool writes, uint64_t *seed)
{
    struct tg_surface as_rows = image->surface;
    as_rows.element_B = tg_format_info(format)->element_B;
    struct tg_linear plain = test_random_linear(seed, &image->surface, &box);
    struct tg_linear rows = test_random_linear(seed, &as_rows, &box);
    plain.format = image->surface.format;
    rows.format = format;
    rows.flip = test_between(seed, 0, 1);
    rows.kind = test_between(seed, 0, 3) ? TG_MEMORY_HOST : TG_MEMORY_WRITE_COMBINED;
    const struct tg_options options = { .route = image->rig->route_is_partial ? TG_ROUTE_AUTO
                                                                              : image->rig->route };
    if (writes) {
        convert_rows(&plain, &rows, box, rows.flip);
        test_model_write(image, &box, &plain);
        ASSERT_OK(tg_write_with(image->engine, &image->image, &box, &rows, &options));
    } else {
        struct tg_linear want = rows;
        want.data = test_duplicate(rows.data, rows.size_B);
        test_model_read(image, &box, &plain);
        convert_rows(&want, &plain, box, rows.flip);
        ASSERT_OK(tg_read_with(image->engine, &image->image, &box, &rows, &options));
        test_same_bytes(rows.data, want.data, rows.size_B, tg_format_info(format)->name);
        free(want.data);
    }
    test_guarded_free(plain.data, plain.size_B);
    test_guarded_free(rows.data, rows.size_B);
}

/* Each word holds its own position, so that an offset cut to 32 bits shows. */
void test_huge_round_trip(struct tg_engine *engine, const struct tg_surface *surface,
                          struct tg_memory memory)
{
    const struct tg_image image = { surface, memory };
    const struct tg_level *level = &surface->level[0];
    struct tg_box box = { .width_px = level->width_px, .height_px = 1024 };
    ck_assert(surface->size_B > UINT32_MAX && level->height_px % box.height_px == 0);
    uint64_t words = (uint64_t)box.width_px * box.height_px * surface->element_B / 8;
    uint64_t *window = (uint64_t *)test_guarded_alloc(8 * words, true);
    const struct tg_linear linear = { .data = window, .size_B = 8 * words };

    for (uint64_t first = 0; box.y_px < level->height_px; box.y_px += box.height_px) {
        for (uint64_t i = 0; i < words; i++)
            window[i] = first++;
        ASSERT_OK(tg_write(engine, &image, &box, &linear));
    }
    uint64_t wrong = 0, first = 0;
    for (box.y_px = 0; box.y_px < level->height_px; box.y_px += box.height_px) {
        ASSERT_OK(tg_read(engine, &image, &box, &linear));
        for (uint64_t i = 0; i < words; i++)
            wrong += window[i] != first++;
    }
    ck_assert_uint_eq(wrong, 0);
    test_guarded_free(window, 8 * words);
}

static struct tg_memory host_upload(struct tg_engine *engine, const struct tg_surface *surface,
                                    const uint8_t *bytes)
{
    (void)engine;
    uint8_t *data = test_guarded_alloc(surface->min_size_B, bytes[0] & 1);
    memcpy(data, bytes, surface->min_size_B);
    return bytes[0] & 6 ? tg_host_memory(data, surface->min_size_B)
                        : tg_write_combined_memory(data, surface->min_size_B);
}

static void host_download(struct tg_engine *engine, struct tg_memory memory, uint8_t *bytes)
{
    (void)engine;
    memcpy(bytes, memory.handle, memory.size_B);
}

static void host_release(struct tg_engine *engine, struct tg_memory memory)
{
    (void)engine;
    test_guarded_free(memory.handle, memory.size_B);
}

struct test_rig test_host_rig(const char *name, struct tg_engine *(*create)(void))
{
    return (struct test_rig){ name,          create,       tg_engine_destroy,    host_upload,
                              host_download, host_release, .route = TG_ROUTE_CPU };
}
