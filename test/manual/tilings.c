/* Prints docs/tilings.svg, from the library's patterns. */
#include <stdio.h>
#include <tegula/tiling.h>

enum {
    SIDE = 176,
    STEP_X = 200,
    STEP_Y = 240,
    MARGIN = 16,
    COLUMNS = 4,
};

static const struct panel {
    const char *title;
    enum tg_tiling tiling;
    uint32_t element_B, part_B;
} panels[] = {
    { "X", TG_TILING_X, 4, 64 },         { "Y", TG_TILING_Y, 4, 64 },
    { "W", TG_TILING_W, 1, 64 },         { "Tile4", TG_TILING_4, 4, 64 },
    { "Yf", TG_TILING_YF, 4, 64 },       { "Ys", TG_TILING_YS, 4, 4096 },
    { "Tile64", TG_TILING_64, 4, 4096 },
};

static void draw(const struct panel *panel)
{
    struct tg_grid grid = {};
    tg_pattern_init(&grid.pattern, panel->tiling, TG_SWIZZLE_NONE, panel->element_B, false);
    struct tg_extent tile = tg_pattern_tile(grid.pattern);
    uint32_t within = panel->part_B - 1, count = tg_extent_B(tile) / panel->part_B;
    struct tg_extent part =
        tg_pattern_tile((struct tg_pattern){ grid.pattern.x & within, grid.pattern.y & within });
    uint32_t across = tile.width_B / part.width_B, down = tile.rows / part.rows;
    uint32_t width = SIDE / across, height = SIDE / down;

    printf("<text y=\"14\" font-size=\"14\">%s: %u B x %u rows</text>\n", panel->title,
           (unsigned)tile.width_B, tile.rows);
    printf("<text y=\"30\">a cell is %u B x %u</text>\n", (unsigned)part.width_B, part.rows);
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t x = cell % across, y = cell / across;
        uint32_t order =
            tg_grid_offset_B(&grid, x * part.width_B, y * part.rows, 0) / panel->part_B;
        uint32_t shade = 128 * order / count;
        printf("<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" fill=\"#%02x%02x%02x\"/>"
               "<text x=\"%u\" y=\"%u\" text-anchor=\"middle\">%u</text>\n",
               x * width, 38 + y * height, width - 1, height - 1, 255 - shade / 4, 243 - shade,
               215 - shade * 5 / 4, x * width + width / 2, 42 + y * height + height / 2, order);
    }
}

static void start_panel(size_t index)
{
    printf("<g transform=\"translate(%zu %zu)\">\n", MARGIN + index % COLUMNS * STEP_X,
           MARGIN + index / COLUMNS * STEP_Y);
}

int main(void)
{
    static const char *const legend[] = {
        "Each square is one tile, not to", "scale. Its cells are numbered",
        "in their order in memory.",       "",
        "A cell is a cache line of 64 B;", "in Ys and Tile64, a page of 4 KiB.",
    };
    const size_t count = sizeof panels / sizeof panels[0];
    const int width = MARGIN + COLUMNS * STEP_X, height = MARGIN + 2 * STEP_Y;
    printf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
           "font-family=\"sans-serif\" font-size=\"11\">\n"
           "<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n",
           width, height, width, height);
    for (size_t i = 0; i < count; i++) {
        start_panel(i);
        draw(&panels[i]);
        puts("</g>");
    }
    start_panel(count);
    for (size_t i = 0; i < sizeof legend / sizeof legend[0]; i++)
        printf("<text y=\"%zu\">%s</text>\n", 50 + 16 * i, legend[i]);
    puts("</g>\n</svg>");
    return 0;
}
