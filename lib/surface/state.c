/* RENDER_SURFACE_STATE (Skylake PRM vol. 2d, and its counterparts). */
#include <tegula/state.h>

#include <assert.h>

#include "surface/channel.h"
#include "surface/rules.h"

struct field {
    uint8_t dword, start_bit, bits;
};

// clang-format off
static const struct field
    CUBE_FACE_ENABLES    = { 0,  0,  6 },
    L2_BYPASS_DISABLE    = { 0,  9,  1 }, /* Gen9 */
    TILE_MODE            = { 0, 12,  2 },
    HORIZONTAL_ALIGNMENT = { 0, 14,  2 },
    VERTICAL_ALIGNMENT   = { 0, 16,  2 },
    SURFACE_FORMAT       = { 0, 18, 10 },
    SURFACE_ARRAY        = { 0, 28,  1 },
    SURFACE_TYPE         = { 0, 29,  3 },
    QPITCH               = { 1,  0, 15 },
    MOCS                 = { 1, 24,  7 },
    UNORM_PATH           = { 1, 31,  1 }, /* Gen11 and Gen12 */
    WIDTH                = { 2,  0, 14 },
    HEIGHT               = { 2, 16, 14 },
    PITCH                = { 3,  0, 18 },
    DEPTH                = { 3, 21, 11 },
    VIEW_EXTENT          = { 4,  7, 11 },
    MIN_ARRAY_ELEMENT    = { 4, 18, 11 },
    MIP_COUNT            = { 5,  0,  4 },
    MIN_LOD              = { 5,  4,  4 },
    MIP_TAIL_START       = { 5,  8,  4 }, /* from Gen9 */
    L1_CACHE_POLICY      = { 5, 16,  3 }, /* Gen12.5 */
    TILED_RESOURCE_MODE  = { 5, 18,  2 }, /* Gen9 to Gen12 */
    CHANNEL_SELECT[4]    = { { 7, 25, 3 }, { 7, 22, 3 }, { 7, 19, 3 }, { 7, 16, 3 } },
    ADDRESS_LOW          = { 8,  0, 32 },
    ADDRESS_HIGH         = { 9,  0, 32 };
// clang-format on

enum {
    TYPE_1D,
    TYPE_2D,
    TYPE_3D,
    TYPE_CUBE,
    TYPE_BUFFER
};
enum {
    SELECT_ZERO,
    SELECT_ONE,
    SELECT_RED = 4
};
enum {
    L1_WRITE_BACK = 2
};
enum {
    MAX_STRIDE_B = 2048,
    MAX_TYPED_ELEMENTS = 1 << 27
};

static const uint8_t surface_types[] = {
    [TG_DIM_1D] = TYPE_1D,
    [TG_DIM_2D] = TYPE_2D,
    [TG_DIM_3D] = TYPE_3D,
    [TG_DIM_CUBE] = TYPE_CUBE,
};

static const struct {
    uint8_t tile_mode, resource_mode;
} tile_codes[TG_TILING_COUNT] = {
    [TG_TILING_W] = { 1 },     [TG_TILING_X] = { 2 },     [TG_TILING_Y] = { 3 },
    [TG_TILING_YF] = { 3, 1 }, [TG_TILING_YS] = { 3, 2 }, [TG_TILING_64] = { 1 },
    [TG_TILING_4] = { 3 },
};

static void set(struct tg_surface_state *state, struct field field, uint64_t value)
{
    assert(value >> field.bits == 0);
    state->dwords[field.dword] |= (uint32_t)value << field.start_bit;
}

/* What images and buffers have in common. */
struct binding {
    enum tg_gen gen;
    enum tg_format format;
    uint64_t address, align_B, size_B;
    uint32_t mocs;
};

static enum tg_status check_binding(const struct binding *binding)
{
    const uint64_t space_B = UINT64_C(1) << 48;
    bool sign_extended = binding->address >= -(space_B / 2);
    uint64_t address = sign_extended ? binding->address % space_B : binding->address;
    if (!tg_range_fits(address, binding->size_B, space_B))
        return TG_ERROR_ADDRESS_RANGE;
    if (address % binding->align_B)
        return TG_ERROR_ADDRESS_ALIGNMENT;
    return binding->mocs >> MOCS.bits ? TG_ERROR_MOCS : TG_OK;
}

/* A bit for each of red, green, blue and alpha that sampling takes from memory. */
static unsigned components_present(const struct tg_format_info *format)
{
    if (tg_format_is_compressed(format))
        return 0xf;
    unsigned components = format->color_space == TG_COLOR_SPACE_YUV ? 0x7 : 0;
    for (uint32_t i = 0; i < format->channel_count; i++)
        components |= tg_channel_components(format->channels[i]);
    return components;
}

static void start_state(struct tg_surface_state *state, const struct binding *binding)
{
    const struct tg_format_info *format = tg_format_info(binding->format);
    *state = (struct tg_surface_state){};
    set(state, SURFACE_FORMAT, format->hw_number);
    set(state, MOCS, binding->mocs);
    set(state, ADDRESS_LOW, (uint32_t)binding->address);
    set(state, ADDRESS_HIGH, binding->address >> 32);
    if (binding->gen >= TG_GEN_12_5)
        set(state, L1_CACHE_POLICY, L1_WRITE_BACK);

    unsigned present = components_present(format);
    for (unsigned i = 0; i < TG_COUNT(CHANNEL_SELECT); i++) {
        unsigned if_missing = i == TG_CHANNEL_A ? SELECT_ONE : SELECT_ZERO;
        set(state, CHANNEL_SELECT[i], present >> i & 1 ? SELECT_RED + i : if_missing);
    }
}

/* Codes 1 to 3 stand for 4 to 16, except that Gen12.5's widths run from 16 at code 0 to 128. */
static void set_alignment(struct tg_surface_state *state, enum tg_gen gen, uint32_t width,
                          uint32_t height)
{
    set(state, HORIZONTAL_ALIGNMENT, __builtin_ctz(width) - (gen >= TG_GEN_12_5 ? 4 : 1));
    set(state, VERTICAL_ALIGNMENT, __builtin_ctz(height) - 1);
}

/* For where the hardware does not read the alignment, but wants a valid code. */
static void set_unused_alignment(struct tg_surface_state *state, enum tg_gen gen)
{
    set_alignment(state, gen, gen >= TG_GEN_12_5 ? 128 : 4, 4);
}

/* Gen8 counts pixels, Gen9 elements, and Gen12.5 the width in bytes if an element's divide it. */
static void set_image_alignment(struct tg_surface_state *state, const struct tg_surface *surface,
                                enum tg_arrangement arrangement)
{
    uint32_t width = surface->align_width_el;
    uint32_t height = surface->align_height_el;
    if (surface->gen < TG_GEN_9) {
        width *= surface->block_width_px;
        height *= surface->block_height_px;
    } else if (surface->gen >= TG_GEN_12_5 && tg_is_power_of_two(surface->element_B)) {
        width *= surface->element_B;
    }
    if (tg_tiling_is_standard(surface->tiling) || arrangement == TG_ARRANGE_1D)
        set_unused_alignment(state, surface->gen);
    else
        set_alignment(state, surface->gen, width, height);
}

static void set_layout(struct tg_surface_state *state, const struct tg_surface *surface)
{
    enum tg_arrangement arrangement = tg_arrangement(surface->gen, surface->dim, surface->tiling);
    set(state, WIDTH, surface->level[0].width_px - 1);
    set(state, HEIGHT, surface->level[0].height_px - 1);
    set(state, TILE_MODE, tile_codes[surface->tiling].tile_mode);
    set(state, TILED_RESOURCE_MODE, tile_codes[surface->tiling].resource_mode);
    set_image_alignment(state, surface, arrangement);
    if (arrangement != TG_ARRANGE_1D)
        set(state, PITCH, surface->row_pitch_B - 1);
    if (arrangement != TG_ARRANGE_3D) {
        /* Mesa found that the sampler doubles z in a 3D W-tiled surface. */
        bool halved = surface->dim == TG_DIM_3D && surface->tiling == TG_TILING_W;
        set(state, QPITCH, tg_qpitch(surface) / (halved ? 8 : 4));
    }
    if (surface->gen >= TG_GEN_9)
        set(state, MIP_TAIL_START, surface->levels); /* past the last level: no tail */
}

static enum tg_dim view_dim(const struct tg_surface *surface, const struct tg_view *view)
{
    return surface->dim == TG_DIM_CUBE && view->usage == TG_USAGE_STORAGE ? TG_DIM_2D
                                                                          : surface->dim;
}

static void set_view(struct tg_surface_state *state, const struct tg_surface *surface,
                     const struct tg_view *view)
{
    enum tg_dim dim = view_dim(surface, view);
    set(state, SURFACE_TYPE, surface_types[dim]);
    set(state, CUBE_FACE_ENABLES, tg_bit_mask(TG_CUBE_FACES));
    set(state, MIN_LOD, view->base_level);
    set(state, MIP_COUNT, view->levels - 1);
    set(state, MIN_ARRAY_ELEMENT, view->base_slice);
    if (dim == TG_DIM_3D) {
        set(state, DEPTH, surface->level[0].slices - 1);
    } else {
        set(state, DEPTH, view->slices / (dim == TG_DIM_CUBE ? TG_CUBE_FACES : 1) - 1);
        /* Wa_1806565034: Gen12 must not call a single layer an array. */
        set(state, SURFACE_ARRAY, surface->gen != TG_GEN_12 || view->slices > 1);
    }
    if (dim == TG_DIM_3D || view->usage == TG_USAGE_STORAGE)
        set(state, VIEW_EXTENT, view->slices - 1);
}

static enum tg_status resolve_view_format(struct tg_view *view, const struct tg_surface *surface)
{
    if (view->format == TG_FORMAT_NONE)
        view->format = surface->format;
    const struct tg_format_info *format = tg_format_info(view->format);
    if (!format)
        return TG_ERROR_FORMAT;
    if (!tg_usage_name(view->usage))
        return TG_ERROR_ENUM;
    if (format->element_B != surface->element_B ||
        format->block_width_px != surface->block_width_px ||
        format->block_height_px != surface->block_height_px)
        return TG_ERROR_VIEW_FORMAT;
    if (view->usage == TG_USAGE_STORAGE && surface->usage != TG_USAGE_STORAGE)
        return TG_ERROR_VIEW_USAGE;
    bool is_astc = format->hw_number >> 9; /* no other number has a tenth bit */
    enum tg_status status = tg_check_access(view->format, surface->gen, view->usage);
    if (status == TG_OK && is_astc &&
        tile_codes[surface->tiling].tile_mode != tile_codes[TG_TILING_Y].tile_mode)
        return TG_ERROR_VIEW_ASTC;
    return status;
}

static enum tg_status resolve_view_range(struct tg_view *view, const struct tg_surface *surface)
{
    if (view->base_level >= surface->levels || view->levels > surface->levels - view->base_level)
        return TG_ERROR_VIEW_LEVELS;
    if (!view->levels)
        view->levels = view->usage == TG_USAGE_STORAGE ? 1 : surface->levels - view->base_level;

    uint32_t slices = surface->level[view->base_level].slices;
    if (view->base_slice >= slices || view->slices > slices - view->base_slice)
        return TG_ERROR_VIEW_SLICES;
    if (!view->slices)
        view->slices = slices - view->base_slice;
    bool splits_cube = view_dim(surface, view) == TG_DIM_CUBE && view->slices % TG_CUBE_FACES;
    return splits_cube ? TG_ERROR_CUBE_FACES : TG_OK;
}

enum tg_status tg_image_state_init(struct tg_surface_state *state,
                                   const struct tg_image_state_desc *desc)
{
    if (!state || !desc || !desc->surface)
        return TG_ERROR_NULL;
    const struct tg_surface *surface = desc->surface;
    if (surface->gen < TG_GEN_8)
        return TG_ERROR_STATE_GEN;
    struct tg_view view = desc->view;
    enum tg_status status = resolve_view_format(&view, surface);
    if (status == TG_OK)
        status = resolve_view_range(&view, surface);

    struct binding binding = {
        .gen = surface->gen,
        .format = view.format,
        .address = desc->address,
        .align_B =
            tg_max(surface->base_align_B, view.usage == TG_USAGE_STORAGE ? surface->element_B : 1),
        .size_B = surface->size_B,
        .mocs = desc->mocs,
    };
    if (status == TG_OK)
        status = check_binding(&binding);
    if (status != TG_OK)
        return status;

    start_state(state, &binding);
    set_layout(state, surface);
    set_view(state, surface, &view);
    /* The hardware requires these two bits; no reason is published. */
    set(state, UNORM_PATH, surface->gen == TG_GEN_11 || surface->gen == TG_GEN_12);
    set(state, L2_BYPASS_DISABLE, surface->gen == TG_GEN_9 && view.format == TG_FORMAT_BC3_UNORM);
    return TG_OK;
}

static enum tg_status count_raw(const struct tg_buffer_state_desc *desc, uint64_t *count)
{
    uint64_t max_B = UINT64_C(1) << (desc->gen >= TG_GEN_9 ? 32 : 30);
    if (desc->stride_B != 1)
        return TG_ERROR_BUFFER_STRIDE;
    if (!desc->size_B || desc->size_B > max_B)
        return TG_ERROR_BUFFER_SIZE;
    *count = tg_min(2 * tg_round_up(desc->size_B, 4) - desc->size_B, max_B);
    return TG_OK;
}

static enum tg_status count_typed(const struct tg_buffer_state_desc *desc, uint64_t *count)
{
    const struct tg_format_info *format = tg_format_info(desc->format);
    if (!format->channel_count)
        return TG_ERROR_FORMAT_BUFFER;
    if (!tg_format_supports(desc->format, desc->gen, TG_ACCESS_SAMPLE) &&
        !tg_format_supports(desc->format, desc->gen, TG_ACCESS_TYPED_WRITE))
        return TG_ERROR_FORMAT_GEN;
    if (desc->stride_B < format->element_B || desc->stride_B > MAX_STRIDE_B)
        return TG_ERROR_BUFFER_STRIDE;
    *count = desc->size_B / desc->stride_B;
    return *count && *count <= MAX_TYPED_ELEMENTS ? TG_OK : TG_ERROR_BUFFER_SIZE;
}

enum tg_status tg_buffer_state_init(struct tg_surface_state *state,
                                    const struct tg_buffer_state_desc *desc)
{
    if (!state || !desc)
        return TG_ERROR_NULL;
    const struct tg_format_info *format = tg_format_info(desc->format);
    if (!format)
        return TG_ERROR_FORMAT;
    if (!tg_gen_name(desc->gen))
        return TG_ERROR_ENUM;
    bool is_raw = desc->format == TG_FORMAT_RAW;
    struct tg_buffer_state_desc buffer = *desc;
    if (buffer.gen == TG_GEN_DEFAULT)
        buffer.gen = TG_GEN_9;
    if (!buffer.stride_B)
        buffer.stride_B = is_raw ? 1 : format->element_B;
    if (buffer.gen < TG_GEN_8)
        return TG_ERROR_STATE_GEN;

    /* Elements of 3, 6 and 12 bytes are aligned like their channels. */
    uint32_t align_B = is_raw ? 4 : format->element_B & -format->element_B;
    struct binding binding = { buffer.gen, buffer.format, buffer.address,
                               align_B,    buffer.size_B, buffer.mocs };
    uint64_t count;
    enum tg_status status = is_raw ? count_raw(&buffer, &count) : count_typed(&buffer, &count);
    if (status == TG_OK)
        status = check_binding(&binding);
    if (status != TG_OK)
        return status;

    start_state(state, &binding);
    set(state, SURFACE_TYPE, TYPE_BUFFER);
    set_unused_alignment(state, buffer.gen);
    set(state, PITCH, buffer.stride_B - 1);
    /* The last index is spread over three fields. */
    set(state, WIDTH, (count - 1) & tg_bit_mask(7));
    set(state, HEIGHT, (count - 1) >> 7 & tg_bit_mask(HEIGHT.bits));
    set(state, DEPTH, (count - 1) >> (7 + HEIGHT.bits));
    return TG_OK;
}
