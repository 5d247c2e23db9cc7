/* Boxes, pitches and memory sizes. A transfer stays within both memories, or writes nothing. */
#include "requests.h"

static struct tg_memory take_memory(struct fuzz *in, const struct tg_surface *surface)
{
    uint8_t shape = fuzz_byte(in);
    uint64_t size_B = tg_min(surface->min_size_B - (shape & 1 ? fuzz_number(in) : 0), FUZZ_MAX_B);
    uint64_t offset_B = shape >> 2;
    return (struct tg_memory){ shape & 2 ? TG_MEMORY_WRITE_COMBINED : TG_MEMORY_HOST,
                               fuzz_alloc(offset_B + size_B, 0), offset_B, size_B };
}

static bool is_untouched(const struct tg_image *image)
{
    return fuzz_is_filled(image->memory.handle, image->memory.offset_B + image->memory.size_B, 0);
}

static void write_and_read(struct fuzz *in, struct tg_engine *engine, const struct tg_image *image,
                           const struct tg_box *box)
{
    struct tg_linear rows = fuzz_rows(in);
    rows.size_B = tg_min(fuzz_number(in), FUZZ_MAX_B);
    rows.data = fuzz_alloc(rows.size_B, FUZZ_FILLER);
    bool was_written = tg_write(engine, image, box, &rows) == TG_OK;
    REQUIRE(was_written || is_untouched(image));
    REQUIRE((tg_read(engine, image, box, &rows) == TG_OK) == was_written);
    REQUIRE((was_written && rows.format) || fuzz_is_filled(rows.data, rows.size_B, FUZZ_FILLER));
    free(rows.data);
}

static void fill_and_map(struct fuzz *in, struct tg_engine *engine, const struct tg_image *image,
                         const struct tg_box *box)
{
    union tg_color color;
    for (size_t i = 0; i < TG_COUNT(color.u); i++)
        color.u[i] = (uint32_t)fuzz_number(in);
    bool was_filled = tg_fill(engine, image, box, &color) == TG_OK;
    REQUIRE(was_filled || is_untouched(image));

    struct tg_mapping mapping;
    uint8_t element[16];
    enum tg_map_access access = fuzz_enum(in, TG_MAP_DISCARD + 1);
    if (tg_map(engine, image, box, access, &mapping) != TG_OK)
        return;
    REQUIRE(was_filled && tg_format_pack(image->surface->format, &color, element) == TG_OK);
    uint32_t element_B = image->surface->element_B;
    const uint8_t *last = (uint8_t *)mapping.pixels.data + mapping.pixels.size_B - element_B;
    REQUIRE(access == TG_MAP_DISCARD || memcmp(last, element, element_B) == 0);
    REQUIRE(tg_unmap(&mapping) == TG_OK);
}

static void copy(struct fuzz *in, struct tg_engine *engine, const struct tg_image *from,
                 const struct tg_box *box)
{
    struct tg_box place;
    fuzz_box(in, &place);
    struct tg_point corner = { place.x_px, place.y_px, place.z, place.level };
    tg_copy(engine, from, box, from, &corner);

    struct tg_surface_desc desc = fuzz_surface_desc(in);
    struct tg_surface surface;
    if (!desc.format)
        desc.format = from->surface->format;
    if (tg_surface_init(&surface, &desc) != TG_OK)
        return;
    struct tg_image to = { &surface, take_memory(in, &surface) };
    memset(from->memory.handle, FUZZ_FILLER, from->memory.offset_B + from->memory.size_B);
    REQUIRE((tg_copy(engine, from, box, &to, &corner) == TG_OK) != is_untouched(&to));
    free(to.memory.handle);
}

/* As the driver's rectangles of buffers. */
static void copy_rows(struct fuzz *in, struct tg_engine *engine, struct tg_memory memory)
{
    struct tg_job job = { .extent.width_B = fuzz_number(in), .element_B = 1 };
    job.extent.rows = (uint32_t)fuzz_number(in);
    job.extent.slices = (uint32_t)fuzz_number(in);
    for (int side = 0; side < 2; side++) {
        struct tg_rows rows = { memory };
        uint64_t *fields[] = { &rows.x_B, &rows.y, &rows.z, &rows.row_pitch_B,
                               &rows.slice_pitch_B };
        for (size_t i = 0; i < TG_COUNT(fields); i++)
            *fields[i] = fuzz_number(in);
        if (tg_side_in_rows(&rows, job.extent, side ? &job.to : &job.from) != TG_OK)
            return;
    }
    if (!tg_job_rows_overlap(&job))
        REQUIRE(tg_job_run(engine, &job, nullptr) == TG_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    struct fuzz in = { data, size_B };
    struct tg_surface_desc desc = fuzz_surface_desc(&in);
    struct tg_surface surface;
    struct tg_host_desc host = { .threads = 1, .isa = fuzz_enum(&in, TG_ISA_COUNT) };
    struct tg_engine *engine;
    if (tg_surface_init(&surface, &desc) != TG_OK || tg_host_engine_create(&host, &engine) != TG_OK)
        return 0;
    struct tg_image image = { &surface, take_memory(&in, &surface) };
    struct tg_box storage;
    const struct tg_box *box = fuzz_box(&in, &storage);
    switch (fuzz_byte(&in) % 4) {
    case 0:
        write_and_read(&in, engine, &image, box);
        break;
    case 1:
        fill_and_map(&in, engine, &image, box);
        break;
    case 2:
        copy(&in, engine, &image, box);
        break;
    default:
        copy_rows(&in, engine, image.memory);
    }
    tg_engine_destroy(engine);
    free(image.memory.handle);
    return 0;
}
