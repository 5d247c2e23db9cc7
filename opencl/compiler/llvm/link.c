#include "link.h"

#include <llvm-c/BitWriter.h>

#include "../passes/passes.h"
#include "util.h"

/*
 * From linked objects to an executable, which suits every device: each kernel is one function that
 * runs one work-item, and calls only primitives and LLVM's intrinsics.
 */
static void (*const passes[])(struct tg_unit *unit) = {
    tg_mark_kernels, tg_guard_divisions, tg_pack_printf,    tg_link_builtins,
    tg_check_size,   tg_inline_program,  tg_check_complete, tg_place_locals,
};

cl_int tg_llvm_link(const struct tg_bytes *inputs, size_t count, enum tg_link_goal goal, char **log,
                    struct tg_linked *linked)
{
    struct tg_unit unit;
    tg_unit_init(&unit, inputs[0], log);
    for (size_t i = 1; i < count && !unit.error; i++)
        tg_unit_link(&unit, inputs[i]);
    for (size_t i = 0; goal == TG_LINK_EXECUTABLE && i < TG_COUNT(passes) && !unit.error; i++) {
        passes[i](&unit);
        tg_unit_verify(&unit);
    }
    if (!unit.error && goal != TG_LINK_LIBRARY)
        tg_describe_kernels(&unit, linked);
    if (!unit.error && goal != TG_LINK_DESCRIBE)
        linked->bitcode = tg_unit_take(&unit, LLVMWriteBitcodeToMemoryBuffer(unit.module));
    tg_unit_finish(&unit);
    return unit.error;
}
