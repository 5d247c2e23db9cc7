#include "passes.h"

extern const char tg_builtins_start[], tg_builtins_end[], tg_libclc_start[], tg_libclc_end[];
extern const char tg_gen_builtins_start[], tg_gen_builtins_end[];

static bool lacks_functions(struct tg_unit *unit)
{
    TG_EACH_FUNCTION (function, unit->module)
        if (tg_is_undefined(function))
            return true;
    return false;
}

static void link_if_needed(struct tg_unit *unit, struct tg_library library)
{
    if (!unit->error && lacks_functions(unit))
        tg_unit_link_library(unit, library);
}

/* Just opening libclc takes longer than the rest of a small link, and many kernels do without. */
void tg_link_builtins(struct tg_unit *unit)
{
    struct tg_library ours = { tg_builtins_start, tg_builtins_end };
    if (tg_unit_is_for_gen(unit)) { /* whose builtins also define primitives */
        ours = (struct tg_library){ tg_gen_builtins_start, tg_gen_builtins_end };
        tg_unit_link_library(unit, ours);
    } else {
        link_if_needed(unit, ours);
    }
    link_if_needed(unit, (struct tg_library){ tg_libclc_start, tg_libclc_end, TG_LIBCLC_PREFIX });
    link_if_needed(unit, ours); /* libclc calls barriers and work-item functions */
    tg_guard_tables(unit);
}
