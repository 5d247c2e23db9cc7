/* A request's way to a surface: defaults, checks, layout. */
#include "surface/layout.h"
#include "surface/rules.h"
#include "tiling/pattern.h"

static struct tg_surface_desc with_defaults(struct tg_surface_desc desc)
{
    if (desc.tiling == TG_TILING_W && desc.usage == TG_USAGE_TEXTURE)
        desc.usage = TG_USAGE_STENCIL;
    if (desc.format == TG_FORMAT_NONE && desc.usage == TG_USAGE_STENCIL)
        desc.format = TG_FORMAT_R8_UINT;
    if (desc.gen == TG_GEN_DEFAULT)
        desc.gen = tg_default_gen(desc.tiling);
    if (!desc.layers)
        desc.layers = desc.dim == TG_DIM_CUBE ? TG_CUBE_FACES : 1;

    uint32_t *ones[] = { &desc.height_px, &desc.depth_px, &desc.levels, &desc.row_pitch_align_B,
                         &desc.base_align_B };
    for (size_t i = 0; i < TG_COUNT(ones); i++)
        if (!*ones[i])
            *ones[i] = 1;
    return desc;
}

/* What must hold whatever the tiling and the generation. */
static enum tg_status check_request(const struct tg_surface_desc *desc)
{
    if (!tg_format_info(desc->format))
        return TG_ERROR_FORMAT;
    if (desc->format == TG_FORMAT_RAW)
        return TG_ERROR_FORMAT_RAW;
    if (!desc->width_px)
        return TG_ERROR_WIDTH_ZERO;
    if (desc->dim == TG_DIM_1D && desc->height_px > 1)
        return TG_ERROR_HEIGHT_1D;
    if (desc->dim != TG_DIM_3D && desc->depth_px > 1)
        return TG_ERROR_DEPTH_NOT_3D;
    if (desc->dim == TG_DIM_3D && desc->layers > 1)
        return TG_ERROR_LAYERS_3D;
    if (desc->dim == TG_DIM_CUBE && desc->width_px != desc->height_px)
        return TG_ERROR_CUBE_NOT_SQUARE;
    if (desc->dim == TG_DIM_CUBE && desc->layers % TG_CUBE_FACES)
        return TG_ERROR_CUBE_FACES;
    uint32_t sides_px = desc->width_px | desc->height_px | desc->depth_px;
    /* OpenCL, unlike the hardware, lets a chain go on in single pixels. */
    if (desc->levels > TG_MAX_LEVELS ||
        (desc->gen != TG_GEN_NONE && sides_px >> (desc->levels - 1) == 0))
        return TG_ERROR_TOO_MANY_LEVELS;
    return tg_is_power_of_two(desc->base_align_B) ? TG_OK : TG_ERROR_BASE_ALIGNMENT;
}

static enum tg_status try_tiling(struct tg_surface *surface, struct tg_surface_desc desc,
                                 enum tg_tiling tiling)
{
    desc.tiling = tiling;
    struct tg_pattern pattern;
    struct tg_surface result;
    enum tg_status status =
        tg_pattern_lookup(&pattern, tiling, desc.swizzle, tg_format_info(desc.format)->element_B,
                          desc.dim == TG_DIM_3D);
    if (status == TG_OK)
        status = tg_check_hardware(&desc);
    if (status == TG_OK)
        status = tg_lay_out(&result, &desc, pattern);
    if (status == TG_OK)
        *surface = result;
    return status;
}

enum tg_status tg_surface_init(struct tg_surface *surface, const struct tg_surface_desc *desc)
{
    if (!surface || !desc)
        return TG_ERROR_NULL;
    if (!tg_tiling_name(desc->tiling) || !tg_gen_name(desc->gen) || !tg_dim_name(desc->dim) ||
        !tg_usage_name(desc->usage))
        return TG_ERROR_ENUM;
    struct tg_surface_desc request = with_defaults(*desc);
    enum tg_status status = check_request(&request);
    if (status != TG_OK)
        return status;
    if (request.tiling != TG_TILING_AUTO)
        return try_tiling(surface, request, request.tiling);

    /* Linear memory takes the formats and pitches that tiles cannot. */
    status = try_tiling(surface, request, tg_preferred_tiling(&request));
    if (status != TG_OK && request.usage != TG_USAGE_STENCIL && request.swizzle == TG_SWIZZLE_NONE)
        status = try_tiling(surface, request, TG_TILING_LINEAR);
    return status;
}
