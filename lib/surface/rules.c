#include "surface/rules.h"

#include "util.h"

enum {
    LINEAR = 1 << TG_TILING_LINEAR,
    X = 1 << TG_TILING_X,
    Y = 1 << TG_TILING_Y,
    W = 1 << TG_TILING_W,
    TILE4 = 1 << TG_TILING_4,
    YF = 1 << TG_TILING_YF,
    YS = 1 << TG_TILING_YS,
    TILE64 = 1 << TG_TILING_64,
};

/* The widths of fields in RENDER_SURFACE_STATE and 3DSTATE_STENCIL_BUFFER, on every generation. */
enum {
    MAX_SIDE_PX = 1 << 14,
    MAX_3D_SIDE_PX = 1 << 11,
    MAX_LAYERS = 1 << 11,
    MAX_ROW_PITCH_B = 1 << 18,
    MAX_STENCIL_PITCH_B = 1 << 17,
    MAX_QPITCH = (1 << 17) - 4,
};

struct alignment {
    uint8_t width_el, height_el;
};

/* Where the hardware offers several alignments, these are Mesa's, so that surfaces can be shared.
 */
static const struct generation {
    enum tg_gen gen;
    uint16_t color_tilings, stencil_tilings;
    uint8_t max_size_log2;
    struct alignment plain, compressed, stencil;
} generations[] = {
    // clang-format off
    { TG_GEN_7,    LINEAR | X | Y,              W,              31, { 4, 2 }, { 1, 1 }, {  8, 8 } },
    { TG_GEN_8,    LINEAR | X | Y,              W,              31, { 4, 4 }, { 1, 1 }, {  8, 8 } },
    { TG_GEN_9,    LINEAR | X | Y | YF | YS,    W,              38, { 4, 4 }, { 4, 4 }, {  8, 8 } },
    { TG_GEN_11,   LINEAR | X | Y | YF | YS,    W,              44, { 4, 4 }, { 4, 4 }, {  8, 8 } },
    { TG_GEN_12,   LINEAR | X | Y | YF | YS,    Y | YF | YS,    44, { 4, 4 }, { 4, 4 }, { 16, 8 } },
    { TG_GEN_12_5, LINEAR | X | TILE4 | TILE64, TILE4 | TILE64, 44, { 4, 4 }, { 4, 4 }, { 16, 8 } },
    // clang-format on
};

/* A generation without a row is like the one before it. */
static const struct generation *generation(enum tg_gen gen)
{
    const struct generation *row = &generations[TG_COUNT(generations) - 1];
    while (row > generations && row->gen > gen)
        row--;
    return row;
}

static bool has_tiling(enum tg_gen gen, enum tg_tiling tiling)
{
    return (generation(gen)->color_tilings | generation(gen)->stencil_tilings) >> tiling & 1;
}

enum tg_gen tg_default_gen(enum tg_tiling tiling)
{
    return tiling == TG_TILING_AUTO || has_tiling(TG_GEN_9, tiling) ? TG_GEN_9 : TG_GEN_12_5;
}

enum tg_tiling tg_preferred_tiling(const struct tg_surface_desc *desc)
{
    if (desc->gen == TG_GEN_NONE)
        return TG_TILING_LINEAR;
    if (desc->usage == TG_USAGE_STENCIL && has_tiling(desc->gen, TG_TILING_W))
        return TG_TILING_W;
    if (desc->usage != TG_USAGE_STENCIL && desc->dim == TG_DIM_1D)
        return TG_TILING_LINEAR;
    return has_tiling(desc->gen, TG_TILING_4) ? TG_TILING_4 : TG_TILING_Y;
}

static enum tg_status check_tiling(const struct tg_surface_desc *desc,
                                   const struct tg_format_info *format)
{
    const struct generation *row = generation(desc->gen);
    bool is_1d = desc->dim == TG_DIM_1D;
    bool is_3d = desc->dim == TG_DIM_3D;
    bool is_stencil = desc->usage == TG_USAGE_STENCIL;
    const struct {
        bool applies;
        unsigned tilings;
        enum tg_status status;
    } bans[] = {
        { true, ~(row->color_tilings | row->stencil_tilings), TG_ERROR_TILING_GEN },
        { true, ~(is_stencil ? row->stencil_tilings : row->color_tilings), TG_ERROR_TILING_USAGE },
        { is_1d, YF | YS | TILE64, TG_ERROR_TILING_DIM },
        { is_3d, YF, TG_ERROR_TILING_DIM },
        { (is_1d || is_3d) && desc->gen >= TG_GEN_12_5, X, TG_ERROR_TILING_DIM },
        { is_3d && is_stencil, YS | TILE64, TG_ERROR_TILING_USAGE },
        { is_3d && desc->usage == TG_USAGE_STORAGE && desc->gen < TG_GEN_12, YS,
          TG_ERROR_TILING_USAGE },
        { !tg_is_power_of_two(format->element_B), ~LINEAR, TG_ERROR_TILING_FORMAT },
        { tg_format_is_compressed(format), YF, TG_ERROR_TILING_FORMAT },
        { format->color_space == TG_COLOR_SPACE_YUV, TILE64, TG_ERROR_TILING_FORMAT },
    };
    for (size_t i = 0; i < TG_COUNT(bans); i++)
        if (bans[i].applies && bans[i].tilings >> desc->tiling & 1)
            return bans[i].status;
    return TG_OK;
}

static enum tg_status check_format(const struct tg_surface_desc *desc,
                                   const struct tg_format_info *format)
{
    if (desc->usage == TG_USAGE_STENCIL && format->element_B != 1)
        return TG_ERROR_FORMAT_STENCIL;
    if (desc->dim == TG_DIM_1D && tg_format_is_compressed(format))
        return TG_ERROR_FORMAT_1D;
    return tg_check_access(desc->format, desc->gen, desc->usage);
}

enum tg_status tg_check_access(enum tg_format format, enum tg_gen gen, enum tg_usage usage)
{
    if (usage == TG_USAGE_STORAGE)
        return tg_format_supports(format, gen, TG_ACCESS_TYPED_WRITE) ? TG_OK
                                                                      : TG_ERROR_FORMAT_STORAGE;
    return tg_format_supports(format, gen, TG_ACCESS_SAMPLE) ? TG_OK : TG_ERROR_FORMAT_GEN;
}

enum tg_status tg_check_hardware(const struct tg_surface_desc *desc)
{
    if (desc->gen == TG_GEN_NONE)
        return TG_OK;
    const struct tg_format_info *format = tg_format_info(desc->format);
    enum tg_status status = check_tiling(desc, format);
    if (status == TG_OK)
        status = check_format(desc, format);
    if (status != TG_OK)
        return status;

    uint64_t side_px = tg_max(tg_max(desc->width_px, desc->height_px), desc->depth_px);
    if (side_px > (desc->dim == TG_DIM_3D ? MAX_3D_SIDE_PX : MAX_SIDE_PX))
        return TG_ERROR_EXTENT_TOO_LARGE;
    return desc->layers > MAX_LAYERS ? TG_ERROR_TOO_MANY_LAYERS : TG_OK;
}

/* For the tilings whose images need not start a tile. */
static struct alignment image_alignment(const struct tg_surface_desc *desc,
                                        const struct tg_format_info *format)
{
    if (desc->gen == TG_GEN_NONE)
        return (struct alignment){ 1, 1 };
    const struct generation *row = generation(desc->gen);
    if (desc->usage == TG_USAGE_STENCIL)
        return row->stencil;

    struct alignment align = tg_format_is_compressed(format) ? row->compressed : row->plain;
    if (desc->gen >= TG_GEN_12_5) {
        /* The width is now in bytes, except that odd-sized elements still count as one each. */
        uint32_t width_B = desc->tiling == TG_TILING_LINEAR ? 128 : format->element_B < 8 ? 32 : 64;
        align.width_el = width_B / (tg_is_power_of_two(format->element_B) ? format->element_B : 1);
    } else if (tg_arrangement(desc->gen, desc->dim, desc->tiling) == TG_ARRANGE_1D) {
        align = (struct alignment){ 64, 1 };
    } else if (desc->gen >= TG_GEN_11 && desc->tiling == TG_TILING_Y && format->element_B == 4) {
        align.width_el = 8; /* an erratum: these must not use 4 */
    }
    return align;
}

static void add_hardware_rules(struct tg_rules *rules, const struct tg_surface_desc *desc,
                               const struct tg_format_info *format, struct tg_extent tile)
{
    bool is_stencil = desc->usage == TG_USAGE_STENCIL;
    rules->max_size_B = UINT64_C(1) << generation(desc->gen)->max_size_log2;
    rules->max_qpitch = MAX_QPITCH;
    rules->array_pitch_fixed = desc->gen < TG_GEN_8 || rules->arrangement == TG_ARRANGE_3D;
    rules->array_pitch_reserve =
        desc->gen < TG_GEN_8 && desc->layers > 1 && (desc->levels > 1 || is_stencil);

    if (desc->tiling == TG_TILING_LINEAR && desc->usage == TG_USAGE_STORAGE)
        rules->row_pitch_align_B = format->element_B;
    if (rules->arrangement == TG_ARRANGE_1D) {
        /* The hardware reads no row pitch here. The rows are the layers, in aligned elements. */
        if (desc->layers > 1)
            rules->row_pitch_align_B = rules->align_width_el * format->element_B;
        return;
    }
    rules->max_row_pitch_B = is_stencil ? MAX_STENCIL_PITCH_B : MAX_ROW_PITCH_B;
    bool slices_start_tiles = desc->dim == TG_DIM_3D && desc->gen >= TG_GEN_9;
    rules->array_pitch_align_rows =
        (uint32_t)tg_max(rules->align_height_el, slices_start_tiles ? tile.rows : 1);
}

struct tg_rules tg_rules_for(const struct tg_surface_desc *desc, struct tg_pattern pattern)
{
    const struct tg_format_info *format = tg_format_info(desc->format);
    struct tg_extent tile = tg_pattern_tile(pattern);
    struct alignment align = image_alignment(desc, format);
    struct tg_rules rules = {
        .arrangement = tg_arrangement(desc->gen, desc->dim, desc->tiling),
        .align_width_el = align.width_el,
        .align_height_el = align.height_el,
        .align_depth_el = 1,
        .row_pitch_align_B = (uint32_t)tile.width_B * tg_pitch_factor(desc->tiling),
        .array_pitch_align_rows = tile.rows,
        .max_row_pitch_B = TG_MAX_SIZE_B,
        .max_qpitch = UINT64_MAX,
        .max_size_B = TG_MAX_SIZE_B,
    };
    if (tg_tiling_is_standard(desc->tiling)) {
        rules.align_width_el = (uint32_t)tile.width_B / format->element_B;
        rules.align_height_el = tile.rows;
        rules.align_depth_el = desc->gen < TG_GEN_12 ? tile.slices : 1;
    }
    if (desc->gen != TG_GEN_NONE)
        add_hardware_rules(&rules, desc, format, tile);
    return rules;
}
