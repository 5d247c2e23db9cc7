/* The layout command. */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "dump.h"
#include "report.h"
#include "svg.h"

static struct tg_extent tile_of(const struct tg_surface *surface)
{
    return tg_pattern_tile(surface->level[0].grid.pattern);
}

struct image {
    uint32_t level, slice, width_px, height_px;
    struct tg_origin origin;
};

static void print_images(const struct tg_surface *surface, void (*print)(const struct image *image))
{
    for (uint32_t index = 0; index < surface->levels; index++) {
        const struct tg_level *level = &surface->level[index];
        for (uint32_t slice = 0; slice < level->slices && !ferror(stdout); slice++) {
            struct image image = { index, slice, level->width_px, level->height_px };
            tg_surface_origin(surface, index, slice, &image.origin);
            print(&image);
        }
    }
}

static void print_image_row(const struct image *image)
{
    char size[32] = "";
    append(size, sizeof size, "%" PRIu32 "x%" PRIu32, image->width_px, image->height_px);
    printf("%5" PRIu32 "  %5" PRIu32 "  %12" PRIu64 "  %11s", image->level, image->slice,
           image->origin.offset_B, size);
    struct tg_origin origin = image->origin;
    if (origin.x_B || origin.y_el || origin.z)
        printf("  byte %" PRIu32 ", row %" PRIu32, origin.x_B, origin.y_el);
    if (origin.z)
        printf(", slice %" PRIu32, origin.z);
    putchar('\n');
}

static void print_tiling(const struct tg_surface *surface)
{
    struct tg_extent tile = tile_of(surface);
    printf("tiling       %s", tg_tiling_name(surface->tiling));
    if (surface->tiling != TG_TILING_LINEAR)
        printf(", tiles of %" PRIu64 " bytes x %" PRIu32 " rows", tile.width_B, tile.rows);
    if (tile.slices > 1)
        printf(" x %" PRIu32 " slices", tile.slices);
    if (surface->swizzle != TG_SWIZZLE_NONE)
        printf(", swizzle %s", tg_swizzle_name(surface->swizzle));
    putchar('\n');
}

static const char *const plane_kinds[] = { [TG_PLANE_PIXELS] = "pixels",
                                           [TG_PLANE_CONTROL] = "control",
                                           [TG_PLANE_CLEAR_COLOR] = "clear_color" };

static void print_frame_table(const struct dump *dump)
{
    const struct tg_frame *frame = &dump->frame;
    printf("frame        %s\n", frame_label(frame).text);
    print_tiling(&frame->planes[0].surface);
    if (frame->modifier != TG_MODIFIER_INVALID)
        printf("modifier     %s\n", tg_modifier_label(frame->modifier).text);
    if (frame->is_compressed)
        puts("compressed   the GPU must resolve it before its pixels can be read");
    printf("size         %" PRIu64 " bytes\n", dump->size_B);
    puts("\nplane        offset   row pitch         size  holds");
    for (uint32_t i = 0; i < frame->plane_count; i++) {
        const struct tg_plane *plane = &frame->planes[i];
        const struct tg_surface *surface = &plane->surface;
        char size[32] = "";
        append(size, sizeof size, "%" PRIu32 "x%" PRIu32, surface->level[0].width_px,
               surface->level[0].height_px);
        printf("%5" PRIu32 "  %12" PRIu64 "  %10" PRIu64 "  %11s  %s\n", i,
               dump->header_B + plane->offset_B, surface->row_pitch_B, size,
               plane->kind == TG_PLANE_PIXELS ? tg_format_info(surface->format)->name
                                              : plane_kinds[plane->kind]);
    }
}

static void print_table(const struct tg_surface *surface)
{
    printf("format       %s, %" PRIu32 " bytes per %" PRIu32 "x%" PRIu32 " element\n",
           tg_format_info(surface->format)->name, surface->element_B, surface->block_width_px,
           surface->block_height_px);
    printf("surface      %s %s, gen %s\n", tg_dim_name(surface->dim), tg_usage_name(surface->usage),
           tg_gen_name(surface->gen));
    print_tiling(surface);
    printf("row pitch    %" PRIu64 " bytes\n", surface->row_pitch_B);
    printf("array pitch  %" PRIu64 " rows\n", surface->array_pitch_rows);
    printf("size         %" PRIu64 " bytes\n", surface->size_B);
    printf("alignment    base %" PRIu32 " bytes, images %" PRIu32 "x%" PRIu32 "x%" PRIu32
           " elements\n",
           surface->base_align_B, surface->align_width_el, surface->align_height_el,
           surface->align_depth_el);

    printf("\nlevel  %s        offset       pixels%s\n",
           surface->dim == TG_DIM_3D ? "slice" : "layer",
           surface->tiling == TG_TILING_LINEAR ? "" : "  start within that tile");
    print_images(surface, print_image_row);
}

static void print_image_json(const struct image *image)
{
    printf("%s\n    { \"level\": %" PRIu32 ", \"slice\": %" PRIu32 ", \"width\": %" PRIu32
           ", \"height\": %" PRIu32 ", \"offset\": %" PRIu64 ", \"in_tile\": [%" PRIu32 ", %" PRIu32
           ", %" PRIu32 "] }",
           image->level || image->slice ? "," : "", image->level, image->slice, image->width_px,
           image->height_px, image->origin.offset_B, image->origin.x_B, image->origin.y_el,
           image->origin.z);
}

/* The texts are the library's names, which need no escapes. */
static void json_text(const char *key, const char *text)
{
    printf("  \"%s\": \"%s\",\n", key, text);
}

static void json_number(const char *key, uint64_t number)
{
    printf("  \"%s\": %" PRIu64 ",\n", key, number);
}

static void json_triple(const char *key, uint64_t x, uint64_t y, uint64_t z)
{
    printf("  \"%s\": [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "],\n", key, x, y, z);
}

/* In text, since JSON's numbers are often doubles. */
static void json_modifier(uint64_t modifier)
{
    if (modifier == TG_MODIFIER_INVALID)
        puts("  \"modifier\": null,");
    else
        printf("  \"modifier\": \"0x%016" PRIx64 "\",\n", modifier);
}

static void json_planes(const struct dump *dump)
{
    fputs("  \"planes\": [", stdout);
    for (uint32_t i = 0; i < dump->frame.plane_count; i++) {
        const struct tg_plane *plane = &dump->frame.planes[i];
        const struct tg_surface *surface = &plane->surface;
        printf("%s\n    { \"offset\": %" PRIu64 ", \"row_pitch\": %" PRIu64 ", \"width\": %" PRIu32
               ", \"height\": %" PRIu32 ", \"kind\": \"%s\" }",
               i ? "," : "", dump->header_B + plane->offset_B, surface->row_pitch_B,
               surface->level[0].width_px, surface->level[0].height_px, plane_kinds[plane->kind]);
    }
    puts("\n  ],");
}

/* What is not said of the whole frame is said of its first plane. */
static void print_json(const struct dump *dump)
{
    const struct tg_frame *frame = &dump->frame;
    const struct tg_surface *surface = &frame->planes[0].surface;
    puts("{");
    json_text("format", frame->yuv ? frame->yuv->name : tg_format_info(surface->format)->name);
    json_text("tiling", tg_tiling_name(surface->tiling));
    json_modifier(frame->modifier);
    json_text("swizzle", tg_swizzle_name(surface->swizzle));
    json_text("gen", tg_gen_name(surface->gen));
    json_text("dim", tg_dim_name(surface->dim));
    json_text("usage", tg_usage_name(surface->usage));
    json_number("width", frame->width_px);
    json_number("height", frame->height_px);
    json_number("slices", surface->level[0].slices);
    json_number("levels", surface->levels);
    json_number("element_size", surface->element_B);
    json_number("row_pitch", surface->row_pitch_B);
    json_number("array_pitch_rows", surface->array_pitch_rows);
    json_number("size", dump->size_B);
    json_number("base_align", surface->base_align_B);
    json_triple("image_align", surface->align_width_el, surface->align_height_el,
                surface->align_depth_el);
    struct tg_extent tile = tile_of(surface);
    json_triple("tile", tile.width_B, tile.rows, tile.slices);
    json_planes(dump);
    fputs("  \"images\": [", stdout);
    print_images(surface, print_image_json);
    puts("\n  ]\n}");
}

static bool lay_out_planes(struct dump *dump, const struct request *request)
{
    const struct tg_surface_desc *desc = &request->desc;
    if (desc->dim != TG_DIM_2D || desc->layers > 1 || desc->levels > 1)
        return fail("YUV, --modifier and planes describe one 2D image, without levels or layers");
    return lay_out_dump(dump, desc, request);
}

/* A surface is shown as a frame's only plane, although it may have levels and layers. */
static bool lay_out_surface(struct dump *dump, const struct request *request)
{
    struct tg_surface_desc desc = request->desc;
    const struct tg_format_info *format = tg_format_info(desc.format);
    if (!request->given[OPTION_GEN] && format->drm_fourcc && format->hw_number == TG_NO_HW_NUMBER)
        desc.gen = TG_GEN_NONE;
    *dump = (struct dump){ .frame = { .modifier = TG_MODIFIER_INVALID,
                                      .width_px = desc.width_px,
                                      .height_px = desc.height_px,
                                      .plane_count = 1 } };
    struct tg_surface *surface = &dump->frame.planes[0].surface;
    if (!lay_out(surface, &desc, request))
        return false;
    tg_modifier_from_tiling(surface->tiling, &dump->frame.modifier);
    dump->size_B = surface->size_B;
    return true;
}

bool run_layout(const struct request *request)
{
    bool is_frame = request->yuv || request->given[OPTION_MODIFIER] || request->offset_count ||
                    request->row_pitch_B[1];
    const char *svg = request->given[OPTION_SVG];
    bool only_draws = svg && strcmp(svg, "-") == 0;
    if (only_draws && request->given[OPTION_JSON])
        return fail("--svg - and --json would share standard output: name a file for the drawing");
    struct dump dump;
    if (!(is_frame ? lay_out_planes : lay_out_surface)(&dump, request) ||
        (svg && !svg_write(svg, &dump)))
        return false;
    if (only_draws)
        return true;
    if (request->given[OPTION_JSON])
        print_json(&dump);
    else if (is_frame)
        print_frame_table(&dump);
    else
        print_table(&dump.frame.planes[0].surface);
    return true;
}
