/*
 * The blitter's batches, field by field. XY_SRC_COPY_BLT and XY_COLOR_BLT are as Mesa's genxml lays
 * them out. Their 64-bit forms, XY_FAST_COPY_BLT and the sequence around BCS_SWCTRL are as IGT's
 * intel_batchbuffer.c and intel_reg.h have them. Every bit that no field names must be 0.
 */
#include <string.h>

#include "blit/i915/rig.h"

enum {
    WIDTH_PX = 1024, /* so the pitch is 4096 in every tiling */
    HEIGHT_PX = 256,
};

/* Bits count from the packet's start. */
struct field {
    const char *name;
    unsigned first, last;
    uint64_t value;
};

static uint32_t batch[64];
static const uint32_t *next;

static void take_batch(void)
{
    memset(batch, 0xff, sizeof batch);
    size_t length = gpu.sim->last_batch(batch, COUNT(batch));
    ck_assert(length <= COUNT(batch) && length % 2 == 0);
    next = batch;
}

static uint64_t bits(const uint32_t *dwords, unsigned first, unsigned last)
{
    uint64_t value = 0;
    for (unsigned bit = first; bit <= last; bit++)
        value |= (uint64_t)(dwords[bit / 32] >> bit % 32 & 1) << (bit - first);
    return value;
}

static void expect_fields(const char *packet, unsigned length, const struct field *fields)
{
    uint32_t rest[16];
    memcpy(rest, next, length * sizeof *next);
    for (const struct field *field = fields; field->name; field++) {
        uint64_t got = bits(next, field->first, field->last);
        ck_assert_msg(got == field->value, "%s, %s: %#llx, not %#llx", packet, field->name,
                      (unsigned long long)got, (unsigned long long)field->value);
        for (unsigned bit = field->first; bit <= field->last; bit++)
            rest[bit / 32] &= ~(1U << bit % 32);
    }
    for (unsigned i = 0; i < length; i++)
        ck_assert_msg(rest[i] == 0, "%s, dword %u: stray bits %#x", packet, i, rest[i]);
    next += length;
}
#define EXPECT(packet, length, ...) \
    expect_fields(packet, length, (const struct field[]){ __VA_ARGS__, { nullptr } })

/* The dwords that an address gains from Gen8. */
static unsigned wide(void)
{
    return gpu.info.chip.gen >= TG_GEN_8;
}

static void expect_swctrl(bool source_y, bool target_y)
{
    EXPECT("MI_LOAD_REGISTER_IMM", 3, { "length", 0, 7, 1 }, { "opcode", 23, 28, 0x22 },
           { "register", 32, 63, 0x22200 }, { "source Y", 64, 64, source_y },
           { "destination Y", 65, 65, target_y }, { "mask", 80, 81, 3 });
}

static void expect_end(bool clears_swctrl)
{
    EXPECT("MI_FLUSH_DW", 4 + wide(), { "length", 0, 5, 2 + wide() }, { "opcode", 23, 28, 0x26 });
    if (clears_swctrl)
        expect_swctrl(false, false);
    unsigned address = wide() ? 32 : 64; /* of the engine's own mark */
    EXPECT("MI_STORE_DATA_IMM", 4, { "length", 0, 5, 2 }, { "opcode", 23, 28, 0x20 },
           { "address", address, 95, bits(next, address, 95) }, { "data", 96, 127, 1 });
    EXPECT("MI_BATCH_BUFFER_END", 1, { "opcode", 23, 28, 0x0a });
}

/* Where the kernel places a buffer, it shows in a blit of the first pixel. */
static uint64_t address_of(struct test_image *image)
{
    struct tg_i915_memory_info info;
    ASSERT_OK(tg_i915_memory_info(image->image.memory, &info));
    if (info.address)
        return info.address;
    struct tg_box first = { 0, 0, 1, 1 };
    ASSERT_ROUTE(test_copy(image, first, image, (struct tg_point){ 1 }, TG_ROUTE_BLITTER),
                 TG_ROUTE_BLITTER);
    take_batch();
    return next[image->surface.tiling == TG_TILING_Y ? 7 : 4];
}

/* A side of a blit whose corner is pixel (296, 140), rebased by hand. */
static const struct side {
    enum tg_tiling tiling;
    uint32_t pitch, base_B, x, y;
    uint32_t fast_tiling, fast_yf;
} linear = { TG_TILING_LINEAR, 4096, 140 * 4096 + 18 * 64, 8, 0, 0 },
  x_tiled = { TG_TILING_X, 1024, 136 * 4096 + 2 * 4096, 40, 4 },
  y_tiled = { TG_TILING_Y, 1024, 128 * 4096 + 9 * 4096, 8, 12, 2 },
  yf_tiled = { TG_TILING_YF, 1024, 128 * 4096 + 9 * 4096, 8, 12, 2, 1 },
  ys_tiled = { TG_TILING_YS, 1024, 128 * 4096 + 2 * 65536, 40, 12, 3 };

static const struct tg_box box = { 296, 140, 100, 50 };

static const struct copy {
    const struct side *from, *to;
    uint16_t chip;
    bool is_fast;
} copies[] = {
    { &linear, &linear, SIM_IVY_BRIDGE },         { &linear, &y_tiled, SIM_IVY_BRIDGE },
    { &y_tiled, &x_tiled, SIM_HASWELL },          { &y_tiled, &y_tiled, SIM_BROADWELL },
    { &x_tiled, &y_tiled, SIM_SKYLAKE },          { &x_tiled, &linear, SIM_TIGER_LAKE },
    { &y_tiled, &linear, SIM_SKYLAKE, true },     { &yf_tiled, &ys_tiled, SIM_SKYLAKE, true },
    { &ys_tiled, &yf_tiled, SIM_ICE_LAKE, true }, { &linear, &y_tiled, SIM_ALDER_LAKE, true },
};

#define TARGET_FIELDS(side, address)                                                             \
    { "client", 29, 31, 2 }, { "destination pitch", 32, 47, (side)->pitch },                     \
        { "colour depth", 56, 58, 3 }, { "x1", 64, 79, (side)->x }, { "y1", 80, 95, (side)->y }, \
        { "x2", 96, 111, (side)->x + box.width_px },                                             \
        { "y2", 112, 127, (side)->y + box.height_px },                                           \
    {                                                                                            \
        "destination address", 128, 159 + 32 * wide(), (address) + (side)->base_B                \
    }

static void expect_src_copy(const struct copy *copy, uint64_t from_address, uint64_t to_address)
{
    const struct side *from = copy->from, *to = copy->to;
    bool has_y = from == &y_tiled || to == &y_tiled;
    unsigned at = 160 + 32 * wide();
    if (has_y)
        expect_swctrl(from == &y_tiled, to == &y_tiled);
    EXPECT("XY_SRC_COPY_BLT", 8 + 2 * wide(), { "length", 0, 7, 6 + 2 * wide() },
           { "destination tiled", 11, 11, to != &linear },
           { "source tiled", 15, 15, from != &linear }, { "byte mask", 20, 21, 3 },
           { "opcode", 22, 28, 0x53 }, { "raster operation", 48, 55, 0xcc },
           TARGET_FIELDS(to, to_address), { "source x", at, at + 15, from->x },
           { "source y", at + 16, at + 31, from->y },
           { "source pitch", at + 32, at + 47, from->pitch },
           { "source address", at + 64, at + 95 + 32 * wide(), from_address + from->base_B });
    expect_end(has_y);
}

static void expect_fast_copy(const struct copy *copy, uint64_t from_address, uint64_t to_address)
{
    const struct side *from = copy->from, *to = copy->to;
    EXPECT("XY_FAST_COPY_BLT", 10, { "length", 0, 7, 8 },
           { "destination tiling", 13, 14, to->fast_tiling },
           { "source tiling", 20, 21, from->fast_tiling }, { "opcode", 22, 28, 0x42 },
           { "destination Yf", 62, 62, to->fast_yf }, { "source Yf", 63, 63, from->fast_yf },
           TARGET_FIELDS(to, to_address), { "source x", 192, 207, from->x },
           { "source y", 208, 223, from->y }, { "source pitch", 224, 239, from->pitch },
           { "source address", 256, 319, from_address + from->base_B });
    expect_end(false);
}

START_TEST(copies_have_the_fields_of_igt_and_mesa)
{
    const struct copy *copy = &copies[_i];
    test_gpu_open(copy->chip);
    struct test_image from, to;
    test_gem_image_at_start(&from, test_frame(copy->from->tiling, WIDTH_PX, HEIGHT_PX));
    test_gem_image_at_start(&to, test_frame(copy->to->tiling, WIDTH_PX, HEIGHT_PX));
    uint64_t from_address = address_of(&from), to_address = address_of(&to);
    struct tg_point corner = { box.x_px, box.y_px };
    ASSERT_ROUTE(test_copy(&from, box, &to, corner, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    take_batch();
    (copy->is_fast ? expect_fast_copy : expect_src_copy)(copy, from_address, to_address);
    test_image_finish(&from);
    test_image_finish(&to);
    test_gpu_close(gpu.engine);
}
END_TEST

static const struct copy fills[] = {
    { nullptr, &x_tiled, SIM_IVY_BRIDGE },
    { nullptr, &y_tiled, SIM_IVY_BRIDGE },
    { nullptr, &y_tiled, SIM_SKYLAKE },
    { nullptr, &linear, SIM_ALDER_LAKE },
};

START_TEST(fills_have_the_fields_of_igt_and_mesa)
{
    const struct side *to = fills[_i].to;
    test_gpu_open(fills[_i].chip);
    struct test_image image;
    test_gem_image_at_start(&image, test_frame(to->tiling, WIDTH_PX, HEIGHT_PX));
    uint64_t address = address_of(&image);
    ASSERT_OK(tg_fill_with(gpu.engine, &image.image, &box,
                           &(union tg_color){ { 1, 0.2F, 0, 0.6F } },
                           &(struct tg_options){ .route = TG_ROUTE_BLITTER }));
    take_batch();
    if (to == &y_tiled)
        expect_swctrl(false, true);
    unsigned at = 160 + 32 * wide();
    EXPECT("XY_COLOR_BLT", 6 + wide(), { "length", 0, 7, 4 + wide() },
           { "tiled", 11, 11, to != &linear }, { "byte mask", 20, 21, 3 },
           { "opcode", 22, 28, 0x50 }, { "raster operation", 48, 55, 0xf0 },
           TARGET_FIELDS(to, address), { "colour", at, at + 31, 0x990033ff });
    expect_end(to == &y_tiled);

    uint32_t row[100];
    for (size_t i = 0; i < COUNT(row); i++)
        row[i] = 0x990033ff;
    test_model_write(&image, &box, &(struct tg_linear){ .data = row });
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

static const struct {
    enum tg_format format;
    enum tg_tiling tiling;
    uint32_t opcode, byte_mask, depth, x2;
} sizes[] = {
    { TG_FORMAT_R8_UINT, TG_TILING_X, 0x53, 0, 0, 5 },
    { TG_FORMAT_R8G8_UNORM, TG_TILING_X, 0x53, 0, 1, 5 },
    { TG_FORMAT_R16G16B16_UNORM, TG_TILING_X, 0x53, 0, 1, 15 },
    { TG_FORMAT_R32G32B32A32_FLOAT, TG_TILING_X, 0x53, 3, 3, 20 },
    { TG_FORMAT_R8_UINT, TG_TILING_YF, 0x42, 2, 0, 5 },
    { TG_FORMAT_R8G8_UNORM, TG_TILING_YF, 0x42, 2, 1, 5 },
    { TG_FORMAT_R16G16B16A16_FLOAT, TG_TILING_YF, 0x42, 2, 4, 5 },
    { TG_FORMAT_R32G32B32A32_FLOAT, TG_TILING_YS, 0x42, 3, 5, 5 },
};

/* In a fast copy, the bits of the byte mask hold the source's tiling. */
START_TEST(each_size_of_pixel_has_its_depth)
{
    test_gpu_open(SIM_SKYLAKE);
    struct test_image image;
    struct tg_surface_desc desc = test_frame(sizes[_i].tiling, 64, 64);
    desc.format = sizes[_i].format;
    test_gem_image(&image, desc);
    ASSERT_ROUTE(test_copy(&image, (struct tg_box){ 0, 9, 5, 2 }, &image, (struct tg_point){},
                           TG_ROUTE_BLITTER),
                 TG_ROUTE_BLITTER);
    take_batch();
    ck_assert_uint_eq(bits(batch, 22, 28), sizes[_i].opcode);
    ck_assert_uint_eq(bits(batch, 20, 21), sizes[_i].byte_mask);
    ck_assert_uint_eq(bits(batch, 56, 58), sizes[_i].depth);
    ck_assert_uint_eq(bits(batch, 96, 111), sizes[_i].x2);
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 packets");
    TCase *tcase = test_case(suite, "packets");
    tcase_add_loop_test(tcase, copies_have_the_fields_of_igt_and_mesa, 0, COUNT(copies));
    tcase_add_loop_test(tcase, fills_have_the_fields_of_igt_and_mesa, 0, COUNT(fills));
    tcase_add_loop_test(tcase, each_size_of_pixel_has_its_depth, 0, COUNT(sizes));
    return suite;
}
