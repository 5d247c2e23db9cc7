/* Lengths with no unit are the drawing's pixels. Every text is ours, and needs no escapes. */
#include "svg.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "picture.h"
#include "report.h"
#include "svg_plan.h"

enum {
    MARGIN = 12,
    LINE = 18,  /* of text */
    LETTER = 7, /* no narrower than the mean */
    LEFT = 124, /* room for offsets */
    MOST_WIDTH = 520,
    LEAST_WIDTH = 260,
    PAGE_WIDTH = LEFT + MOST_WIDTH + 240, /* with the legend */
    MOST_HEIGHT = 720,
    LEAST_HEIGHT = 96,
    LEAST_CELL = 8, /* of the grid */
    CUT_HEIGHT = 24,
};

static const char *const level_colors[] = { "#8ecae6", "#ffc971", "#a7d8a0", "#f4a6a3",
                                            "#c9b6e4", "#f2e394", "#88d8c9", "#e8b4d4" };
#define PADDING "url(#padding)"

/* One plane's drawing. */
struct panel {
    FILE *to;
    const struct tg_surface *surface;
    struct tg_extent tile;
    uint64_t offset_B;
    struct plan plan;
    double top, per_byte, per_row;
    uint64_t grid_B, grid_rows; /* between lines */
};

[[gnu::format(printf, 5, 6)]] static void text(FILE *to, double x, double y, const char *anchor,
                                               const char *format, ...)
{
    fprintf(to, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y + 4, anchor);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(to, format, arguments);
    va_end(arguments);
    fputs("</text>\n", to);
}

struct rectangle {
    double x, y, width, height;
};

static void rectangle(FILE *to, struct rectangle at, const char *fill)
{
    fprintf(to, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"", at.x,
            at.y, MAX(at.width, 1), MAX(at.height, 1), fill);
    fputs(" stroke=\"#333\" stroke-width=\".7\"/>\n", to);
}

static double x_of(const struct panel *panel, uint64_t x_B)
{
    return LEFT + (double)x_B * panel->per_byte;
}

/* Of a row that is shown, or of either end of a cut. */
static double y_of(const struct panel *panel, uint64_t y)
{
    uint64_t shown = y;
    double gaps = 0;
    for (uint32_t i = 0; i < panel->plan.cut_count && panel->plan.cuts[i].y < y; i++) {
        shown -= panel->plan.cuts[i].rows;
        gaps += CUT_HEIGHT;
    }
    return panel->top + gaps + (double)shown * panel->per_row;
}

static uint64_t grid_step(uint64_t tile, double scale)
{
    while ((double)tile * scale < LEAST_CELL)
        tile *= 2;
    return tile;
}

/* Elements are square, unless that would make a sliver. Returns whether they are. */
static bool choose_scale(struct panel *panel)
{
    const struct plan *plan = &panel->plan;
    uint64_t shown = plan->rows;
    for (uint32_t i = 0; i < plan->cut_count; i++)
        shown -= plan->cuts[i].rows;
    double columns = (double)plan->width_B / panel->surface->element_B, rows = (double)shown;
    double room = MOST_HEIGHT + 2.0 * LINE * plan->cut_count;
    double scale = MIN(MOST_WIDTH / columns, room / rows);
    double width = MAX(columns * scale, LEAST_WIDTH), height = MAX(rows * scale, LEAST_HEIGHT);
    panel->per_byte = width / (double)plan->width_B;
    panel->per_row = height / rows;
    panel->grid_B = grid_step(panel->tile.width_B, panel->per_byte);
    panel->grid_rows = grid_step(panel->tile.rows, panel->per_row);
    return columns * scale >= LEAST_WIDTH && rows * scale >= LEAST_HEIGHT;
}

static bool is_tiled(const struct panel *panel)
{
    return panel->surface->tiling != TG_TILING_LINEAR;
}

static void draw_heading(struct panel *panel, const char *name, bool is_to_scale)
{
    const struct tg_surface *surface = panel->surface;
    text(panel->to, MARGIN, panel->top, "start",
         "<tspan font-weight=\"bold\">%s</tspan>: %s %s, tiling %s, row pitch %" PRIu64 ", %" PRIu64
         " bytes",
         name, tg_dim_name(surface->dim), tg_format_info(surface->format)->name,
         tg_tiling_name(surface->tiling), surface->row_pitch_B, surface->size_B);

    char notes[256] = "";
    struct tg_extent tile = panel->tile;
    if (is_tiled(panel)) {
        append(notes, sizeof notes, "A tile is %" PRIu64 " bytes x %" PRIu32 " rows", tile.width_B,
               tile.rows);
        if (tile.slices > 1)
            append(notes, sizeof notes, " x %" PRIu32 " slices", tile.slices);
        if (panel->grid_B > tile.width_B || panel->grid_rows > tile.rows)
            append(notes, sizeof notes,
                   ", and a cell of the grid is %" PRIu64 " x %" PRIu64 " tiles",
                   panel->grid_B / tile.width_B, panel->grid_rows / tile.rows);
        append(notes, sizeof notes, ". ");
    }
    text(panel->to, MARGIN, panel->top + LINE, "start", "%sByte offsets are on the left.%s", notes,
         is_to_scale ? "" : " Width and height are not to one scale.");
    panel->top += 2.5 * LINE;
}

/* Calls draw for each stretch of rows between the cuts. */
static void each_stretch(const struct panel *panel,
                         void (*draw)(const struct panel *panel, uint64_t y, uint64_t end))
{
    uint64_t y = 0;
    for (uint32_t i = 0; i < panel->plan.cut_count; i++) {
        draw(panel, y, panel->plan.cuts[i].y);
        y = panel->plan.cuts[i].y + panel->plan.cuts[i].rows;
    }
    draw(panel, y, panel->plan.rows);
}

static struct rectangle place(const struct panel *panel, struct patch patch)
{
    return (struct rectangle){ x_of(panel, patch.x_B), y_of(panel, patch.y),
                               (double)patch.width_B * panel->per_byte,
                               (double)patch.rows * panel->per_row };
}

static void draw_memory(const struct panel *panel, uint64_t y, uint64_t end)
{
    struct patch all = { .y = y, .width_B = panel->plan.width_B, .rows = end - y };
    rectangle(panel->to, place(panel, all), PADDING);

    uint64_t step = panel->grid_rows, band_B = panel->surface->level[0].grid.band_pitch_B;
    while ((double)step * panel->per_row < LINE * (is_tiled(panel) ? 1 : 3))
        step *= 2;
    for (uint64_t row = roundup(y, step); row < end; row += step)
        text(panel->to, LEFT - 6, y_of(panel, row), "end", "%" PRIu64,
             panel->offset_B + row / panel->tile.rows * band_B);
    if (end == panel->plan.rows)
        return;
    const struct cut *cut = panel->plan.cuts;
    while (cut->y != end)
        cut++;
    text(panel->to, x_of(panel, panel->plan.width_B / 2), y_of(panel, end) + CUT_HEIGHT / 2.0,
         "middle", "%" PRIu64 " rows left out", cut->rows);
}

static void draw_grid(const struct panel *panel, uint64_t y, uint64_t end)
{
    fputs("<path class=\"tiles\" stroke=\"#000\" stroke-opacity=\".22\" d=\"", panel->to);
    for (uint64_t x_B = 0; x_B < panel->plan.width_B; x_B += panel->grid_B)
        fprintf(panel->to, "M%.1f %.1fV%.1f", x_of(panel, x_B), y_of(panel, y), y_of(panel, end));
    for (uint64_t row = roundup(y, panel->grid_rows); row < end; row += panel->grid_rows)
        fprintf(panel->to, "M%d %.1fH%.1f", LEFT, y_of(panel, row),
                x_of(panel, panel->plan.width_B));
    fputs("\"/>\n", panel->to);
}

/* The longest name that fits, if any does. The colour gives the level. */
static void label_patch(const struct panel *panel, struct patch patch)
{
    const struct tg_surface *surface = panel->surface;
    const char *kind = surface->dim == TG_DIM_3D     ? "slice"
                       : surface->dim == TG_DIM_CUBE ? "face"
                                                     : "layer";
    char names[3][64] = { "" }, *full = names[0], *slices = names[1], *numbers = names[2];
    size_t size_B = sizeof names[0];
    append(full, size_B, "level %" PRIu32, patch.level);
    if (surface->level[0].slices > 1) {
        bool is_run = patch.last_slice > patch.first_slice;
        append(numbers, size_B, "%" PRIu32, patch.first_slice);
        if (is_run)
            append(numbers, size_B, "-%" PRIu32, patch.last_slice);
        append(slices, size_B, "%s%s %s", kind, is_run ? "s" : "", numbers);
        append(full, size_B, ", %s", slices);
    }
    struct rectangle at = place(panel, patch);
    for (size_t i = 0; i < COUNT(names) && names[i][0] && at.height >= 11; i++) {
        if ((double)(strlen(names[i]) * LETTER + 2) <= at.width) {
            text(panel->to, at.x + at.width / 2, at.y + at.height / 2, "middle", "%s", names[i]);
            return;
        }
    }
}

static const char *level_color(uint32_t level)
{
    return level_colors[level % COUNT(level_colors)];
}

/* Returns where it ends. */
static double draw_legend(const struct panel *panel)
{
    const struct tg_surface *surface = panel->surface;
    struct rectangle swatch = { x_of(panel, panel->plan.width_B) + 2 * MARGIN, panel->top, MARGIN,
                                MARGIN };
    for (uint32_t i = 0; i <= surface->levels; i++) {
        char name[96] = "padding";
        if (i < surface->levels) {
            const struct tg_level *level = &surface->level[i];
            snprintf(name, sizeof name, "level %" PRIu32 ": %" PRIu32 "x%" PRIu32, i,
                     level->width_px, level->height_px);
            if (surface->level[0].slices > 1)
                append(name, sizeof name, " x %" PRIu32, level->slices);
        }
        rectangle(panel->to, swatch, i < surface->levels ? level_color(i) : PADDING);
        text(panel->to, swatch.x + LINE, swatch.y + MARGIN / 2.0, "start", "%s", name);
        swatch.y += LINE;
    }
    return swatch.y;
}

/* Returns where it ends. */
static double draw_plane(FILE *to, const struct dump *dump, uint32_t index, double top)
{
    const struct tg_frame *frame = &dump->frame;
    const struct tg_plane *plane = &frame->planes[index];
    struct panel panel = { to, &plane->surface,
                           tg_pattern_tile(plane->surface.level[0].grid.pattern),
                           dump->header_B + plane->offset_B, .top = top };
    plan_init(&panel.plan, panel.surface);

    struct tg_label name = frame_label(frame);
    if (!frame->yuv)
        snprintf(name.text, sizeof name.text, "%" PRIu32 "x%" PRIu32, frame->width_px,
                 frame->height_px);
    if (frame->plane_count > 1)
        append(name.text, sizeof name.text, ", plane %" PRIu32 "%s", index,
               plane->kind == TG_PLANE_PIXELS ? "" : " (compression data)");
    draw_heading(&panel, name.text, choose_scale(&panel));

    const struct patch *patches = panel.plan.patches;
    each_stretch(&panel, draw_memory);
    for (uint32_t i = 0; i < panel.plan.patch_count; i++)
        rectangle(to, place(&panel, patches[i]), level_color(patches[i].level));
    if (is_tiled(&panel))
        each_stretch(&panel, draw_grid);
    for (uint32_t i = 0; i < panel.plan.patch_count; i++)
        label_patch(&panel, patches[i]);
    double legend_end = draw_legend(&panel);
    return MAX(legend_end, y_of(&panel, panel.plan.rows));
}

static bool write_page(const char *path, const char *body, size_t body_B, double height)
{
    char head[768] = "";
    append(head, sizeof head,
           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
           "viewBox=\"0 0 %d %.0f\" font-family=\"sans-serif\" font-size=\"12\">\n"
           "<defs><pattern id=\"padding\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\">"
           "<path d=\"M0 0h6v6H0z\" fill=\"#eee\"/><path d=\"M0 6L6 0\" stroke=\"#bbb\"/>"
           "</pattern></defs>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
           PAGE_WIDTH, height, PAGE_WIDTH, height);
    struct output output;
    return output_open(&output, path) &&
           output_close(&output, output_write(&output, head, strlen(head)) &&
                                     output_write(&output, body, body_B));
}

bool svg_write(const char *path, const struct dump *dump)
{
    if (is_picture(path))
        return fail("--svg '%s' is the name of a PNG, and the drawing is SVG", path);
    char *body = nullptr;
    size_t body_B = 0;
    FILE *to = open_memstream(&body, &body_B);
    if (!to)
        return fail("cannot draw %s: %s", path, strerror(errno));
    double top = LINE;
    for (uint32_t i = 0; i < dump->frame.plane_count; i++)
        top = draw_plane(to, dump, i, top) + 2 * LINE;
    fputs("</svg>\n", to);
    bool ok = (fclose(to) == 0 || fail("cannot draw %s: %s", path, strerror(errno))) &&
              write_page(path, body, body_B, top - LINE);
    free(body);
    return ok;
}
