#include "surface.h"

#include <inttypes.h>

enum {
    FORMAT_RAW = 511,
};

/* The fields that are simulated, or that change nothing at level 0. The rest must be 0. */
static const uint32_t known_fields[8] = {
    0xfffff33f, 0x7f007fff, 0x3fff3fff, 0xffe3ffff, 0x1fffff80, 0xfefc4f0f, 0, 0x0fff0000,
};

static enum tiling read_tiling(const uint32_t *state)
{
    static const enum tiling y_kinds[] = { TILING_Y, TILING_YF, TILING_YS, TILING_COUNT };
    static const enum tiling modes[] = { TILING_LINEAR, TILING_COUNT /* W */, TILING_X };
    unsigned mode = bits(state[0], 13, 12), resource_mode = bits(state[5], 19, 18);
    enum tiling tiling = mode == 3       ? y_kinds[resource_mode]
                         : resource_mode ? TILING_COUNT
                                         : modes[mode];
    REQUIRE(tiling != TILING_COUNT, "illegal-surface", "tile modes %u and %u are not simulated",
            mode, resource_mode);
    return tiling;
}

static void read_buffer(struct surface *surface, const uint32_t *state)
{
    uint64_t elements = (bits(state[2], 6, 0) | bits(state[2], 29, 16) << 7 |
                         (uint64_t)bits(state[3], 31, 21) << 21) +
                        1;
    REQUIRE(read_tiling(state) == TILING_LINEAR, "illegal-surface", "a buffer is tiled");
    surface->plane.pitch_B = bits(state[3], 17, 0) + 1;
    surface->size_B = elements * surface->plane.pitch_B;
    surface->dimensions = 1;
    surface->extent[0] = (uint32_t)MIN(elements, INT32_MAX);
}

static void read_image(struct surface *surface, const uint32_t *state, uint32_t swizzle)
{
    REQUIRE(surface->format && bits(state[0], 15, 14) && bits(state[0], 17, 16), "illegal-surface",
            "an image needs a format and both alignments");
    surface->dimensions = surface->type + 1;
    surface->array = bit(state[0], 28) && surface->type != SURFACE_3D;
    surface->extent[0] = bits(state[2], 13, 0) + 1;
    if (surface->type != SURFACE_1D)
        surface->extent[1] = bits(state[2], 29, 16) + 1;
    if (surface->array || surface->type == SURFACE_3D)
        surface->extent[MIN(surface->dimensions, 2)] = bits(state[3], 31, 21) + 1;
    surface->first_layer = bits(state[4], 28, 18);
    surface->layer_pitch = bits(state[1], 14, 0) * 4;
    surface->x_offset = bits(state[5], 31, 25) * 4;
    surface->y_offset = bits(state[5], 23, 21) * 4;

    enum tiling tiling = read_tiling(state);
    REQUIRE(tiling < TILING_YF || surface->type == SURFACE_2D, "illegal-surface",
            "Yf and Ys are simulated only in 2D");
    surface->plane = plane_make(tiling, surface->texel_B, bits(state[3], 17, 0) + 1, swizzle);
    if (surface->plane.tile)
        plane_check(&surface->plane, surface->address, "surface");
    REQUIRE(!surface->plane.tile || surface->texel_B % 3, "illegal-surface",
            "formats of three equal channels must be linear");
    if (surface->type == SURFACE_1D && !surface->plane.tile)
        return;
    REQUIRE((uint64_t)surface->extent[0] * surface->texel_B <= surface->plane.pitch_B,
            "illegal-surface", "rows of %u texels exceed the pitch", surface->extent[0]);
    REQUIRE(surface->extent[2] == 1 || surface->layer_pitch >= surface->extent[1],
            "illegal-surface", "layers of %u rows lie %u apart", surface->extent[1],
            surface->layer_pitch);
}

static void read_surface(const struct gpu *gpu, struct surface *surface, const uint32_t *state)
{
    *surface = (struct surface){ .type = bits(state[0], 31, 29),
                                 .format_number = bits(state[0], 27, 18),
                                 .extent = { 1, 1, 1 },
                                 .address = gpu_address(gpu, &state[8]) };
    REQUIRE(surface->type <= SURFACE_3D || surface->type == SURFACE_BUFFER, "illegal-surface",
            "a message uses a surface of type %u", surface->type);
    for (unsigned i = 0; i < LENGTH(known_fields); i++)
        if (i != 6 || bits(state[6], 2, 0) || bit(state[6], 31))
            check_fields(state, i, known_fields[i], "surface state");
    surface->format = format_find(surface->format_number);
    REQUIRE(surface->format || surface->format_number == FORMAT_RAW, "surface-format",
            "format %u is not simulated", surface->format_number);
    surface->texel_B = surface->format ? format_size_B(surface->format) : 1;
    for (unsigned i = 0; i < 4; i++)
        surface->selects[i] = bits(state[7], 27 - 3 * i, 25 - 3 * i);

    if (surface->type == SURFACE_BUFFER)
        read_buffer(surface, state);
    else
        read_image(surface, state, gpu->swizzle);
    surface->binding = *gpu_binding(gpu, surface->address, 1, READ, "surface");
}

const struct surface *surface_at(struct dispatch *dispatch, unsigned binding_table_index)
{
    struct surface **surface = &dispatch->surfaces[binding_table_index];
    if (*surface)
        return *surface;
    REQUIRE(binding_table_index < 240, "illegal-message", "binding table index %u names no surface",
            binding_table_index);
    uint32_t offset, state[16];
    heap_read(dispatch->gpu, HEAP_SURFACE, dispatch->binding_table + 4 * binding_table_index,
              &offset, sizeof offset);
    check_fields(&offset, 0, ~63U, "binding table entry");
    heap_read(dispatch->gpu, HEAP_SURFACE, offset, state, sizeof state);
    *surface = allocate(1, sizeof **surface);
    read_surface(dispatch->gpu, *surface, state);
    return *surface;
}

const struct surface *image_at(struct dispatch *dispatch, unsigned binding_table_index,
                               enum format_uses use)
{
    const struct surface *surface = surface_at(dispatch, binding_table_index);
    REQUIRE(surface->format && surface->format->uses & use, "surface-format",
            "Skylake cannot do this with format %u", surface->format_number);
    return surface;
}

uint8_t *surface_bytes(const struct dispatch *dispatch, const struct surface *surface,
                       uint64_t offset_B, size_t size_B, enum access access)
{
    const struct binding *binding = &surface->binding;
    uint64_t start_B = surface->address - binding->address + offset_B;
    /* Asking again gets the violation its message. */
    if (!fits(start_B, size_B, binding->size_B) || (access == WRITE && binding->read_only))
        gpu_binding(dispatch->gpu, surface->address, offset_B + size_B, access, "surface");
    return binding->memory + start_B;
}

uint8_t *surface_texel(const struct dispatch *dispatch, const struct surface *surface,
                       const int32_t coordinates[3], enum access access)
{
    uint64_t at[3] = {};
    for (unsigned i = 0; i < MIN(surface->dimensions + surface->array, 3); i++) {
        at[i] = (uint32_t)coordinates[i];
        if (at[i] >= surface->extent[i])
            return nullptr;
    }
    uint64_t offset_B;
    if (surface->type == SURFACE_BUFFER) {
        offset_B = at[0] * surface->plane.pitch_B;
    } else if (surface->type == SURFACE_1D && !surface->plane.tile) {
        /* Here the layer pitch counts texels, not rows. */
        offset_B =
            (at[0] + (surface->first_layer + at[1]) * surface->layer_pitch) * surface->texel_B;
    } else {
        bool flat = surface->type == SURFACE_1D;
        uint64_t layer = surface->first_layer + at[flat ? 1 : 2];
        uint64_t y = surface->y_offset + (flat ? 0 : at[1]) + layer * surface->layer_pitch;
        offset_B =
            plane_offset_B(&surface->plane, (surface->x_offset + at[0]) * surface->texel_B, y);
    }
    return plane_swizzle(&surface->plane,
                         surface_bytes(dispatch, surface, offset_B, surface->texel_B, access));
}

struct texel surface_select(const struct surface *surface, struct texel texel)
{
    struct texel selected;
    for (unsigned i = 0; i < 4; i++) {
        unsigned select = surface->selects[i];
        selected.channels[i] = select >= SELECT_RED   ? texel.channels[select - SELECT_RED]
                               : select == SELECT_ONE ? format_one(surface->format)
                                                      : 0;
    }
    return selected;
}
