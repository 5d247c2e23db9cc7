/* The spellings of generations, dimensions and usages. */
#include <tegula/surface.h>

#include <strings.h>

/* Each list ends with a NULL name. */
struct spelling {
    int value;
    const char *name;
};

static const struct spelling gens[] = {
    { TG_GEN_DEFAULT, "default" },
    { TG_GEN_NONE, "none" },
    { TG_GEN_7, "7" },
    { TG_GEN_7_5, "7.5" },
    { TG_GEN_8, "8" },
    { TG_GEN_9, "9" },
    { TG_GEN_11, "11" },
    { TG_GEN_12, "12" },
    { TG_GEN_12_5, "12.5" },
    {},
};

static const struct spelling dims[] = {
    { TG_DIM_1D, "1d" }, { TG_DIM_2D, "2d" }, { TG_DIM_3D, "3d" }, { TG_DIM_CUBE, "cube" }, {},
};

static const struct spelling usages[] = {
    { TG_USAGE_TEXTURE, "texture" },
    { TG_USAGE_STORAGE, "storage" },
    { TG_USAGE_STENCIL, "stencil" },
    {},
};

static const char *name_of(const struct spelling *list, int value)
{
    while (list->name && list->value != value)
        list++;
    return list->name;
}

/* C lets an enum be written through its compatible type, which for these three is unsigned. */
static enum tg_status value_of(const struct spelling *list, const char *name, unsigned *value)
{
    if (!name || !value)
        return TG_ERROR_NULL;
    for (; list->name; list++) {
        if (strcasecmp(name, list->name) == 0) {
            *value = (unsigned)list->value;
            return TG_OK;
        }
    }
    return TG_ERROR_ENUM;
}

const char *tg_gen_name(enum tg_gen gen)
{
    return name_of(gens, (int)gen);
}

const char *tg_dim_name(enum tg_dim dim)
{
    return name_of(dims, (int)dim);
}

const char *tg_usage_name(enum tg_usage usage)
{
    return name_of(usages, (int)usage);
}

enum tg_status tg_gen_from_name(const char *name, enum tg_gen *gen)
{
    return value_of(gens, name, gen);
}

enum tg_status tg_dim_from_name(const char *name, enum tg_dim *dim)
{
    return value_of(dims, name, dim);
}

enum tg_status tg_usage_from_name(const char *name, enum tg_usage *usage)
{
    return value_of(usages, name, usage);
}
