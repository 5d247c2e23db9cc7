/* Questions that the format table answers. */
#include <tegula/format.h>

#include <strings.h>

#include "surface/opencl_numbers.h"

bool tg_format_supports(enum tg_format format, enum tg_gen gen, enum tg_access access)
{
    const struct tg_format_info *info = tg_format_info(format);
    if (!info || !tg_gen_name(gen) || (unsigned)access >= TG_ACCESS_COUNT)
        return false;
    if (gen == TG_GEN_NONE)
        return true;
    if (gen == TG_GEN_DEFAULT)
        gen = TG_GEN_9;
    return info->first_gen[access] && gen >= info->first_gen[access] &&
           (!info->dropped_in || gen < info->dropped_in);
}

/* Fields that are not set match nothing. */
struct key {
    const char *name;
    uint32_t drm_fourcc, opencl_order, opencl_type;
};

static bool matches(const struct tg_format_info *info, struct key key)
{
    if (key.name)
        return strcasecmp(key.name, info->name) == 0 ||
               (info->drm_name && strcasecmp(key.name, info->drm_name) == 0);
    if (key.drm_fourcc)
        return key.drm_fourcc == info->drm_fourcc;
    return key.opencl_order && key.opencl_order == info->opencl_order &&
           key.opencl_type == info->opencl_type;
}

static enum tg_status find(struct key key, enum tg_format *format)
{
    if (!format)
        return TG_ERROR_NULL;
    for (enum tg_format each = TG_FORMAT_NONE + 1; each < TG_FORMAT_COUNT; each++) {
        if (matches(tg_format_info(each), key)) {
            *format = each;
            return TG_OK;
        }
    }
    return TG_ERROR_FORMAT;
}

enum tg_status tg_format_from_name(const char *name, enum tg_format *format)
{
    return name ? find((struct key){ .name = name }, format) : TG_ERROR_NULL;
}

enum tg_status tg_format_from_fourcc(uint32_t drm_fourcc, enum tg_format *format)
{
    return find((struct key){ .drm_fourcc = drm_fourcc }, format);
}

/* Some orders differ from another only in the sampler's border colour or in the kernel's types. */
static uint32_t stored_order(uint32_t order, uint32_t type)
{
    switch (order) {
    case CL_Rx:
        return CL_R;
    case CL_RGx:
        return CL_RG;
    case CL_RGBx:
        return CL_RGB;
    case CL_DEPTH:
        return type == CL_UNORM_INT16 || type == CL_FLOAT ? CL_R : order;
    default:
        return order;
    }
}

enum tg_status tg_format_from_opencl(uint32_t order, uint32_t type, enum tg_format *format)
{
    return find((struct key){ .opencl_order = stored_order(order, type), .opencl_type = type },
                format);
}
