/* The widened form is what widen.h promises to every device, at either width. */
#include <stdlib.h>
#include <string.h>

#include "../../../opencl/compiler/module.h"
#include "../../../opencl/compiler/passes/passes.h"
#include "../../../opencl/compiler/widen/widen.h"
#include "random_kernel.h"
#include "rig.h"

static const unsigned widths[] = { 8, 16 };

static LLVMValueRef widen(struct tg_unit *unit, char **log, const char *source, unsigned lanes,
                          unsigned flags)
{
    struct tg_module *module = rig_build(source, "-w");
    tg_unit_init(unit, (struct tg_bytes){}, log);
    LLVMValueRef kernel = tg_load_kernel(unit, module->bitcode, "k");
    tg_optimize_item(unit, kernel);
    tg_widen(unit, kernel, lanes, flags);
    tg_unit_verify(unit);
    ck_assert_msg(!unit->error, "%s", *log);
    tg_module_release(module);
    return kernel;
}

static unsigned count_calls(LLVMValueRef kernel, const char *prefix)
{
    unsigned count = 0;
    TG_EACH_INSTRUCTION (instruction, kernel)
        count += tg_calls(instruction, prefix);
    return count;
}

static LLVMValueRef find_call(LLVMValueRef kernel, const char *prefix)
{
    TG_EACH_INSTRUCTION (instruction, kernel)
        if (tg_calls(instruction, prefix))
            return instruction;
    ck_abort_msg("nothing calls %s", prefix);
}

static unsigned lanes_of_operand(LLVMValueRef instruction, unsigned index)
{
    return tg_lanes(LLVMTypeOf(LLVMGetOperand(instruction, index)));
}

START_TEST(random_kernels_have_only_uniform_branches)
{
    unsigned lanes = widths[_i % 2], flags = _i / 2 % 2 ? TG_WIDEN_ANY_ITEMS : 0;
    char *source = random_kernel(_i), *log = nullptr;
    struct tg_unit unit;
    LLVMValueRef kernel = widen(&unit, &log, source, lanes, flags);
    TG_EACH_INSTRUCTION (instruction, kernel) {
        ck_assert(!LLVMIsASwitchInst(instruction));
        if (LLVMIsABinaryOperator(instruction) || LLVMIsACmpInst(instruction))
            ck_assert(lanes_of_operand(instruction, 0) == 1 ||
                      lanes_of_operand(instruction, 0) == lanes);
        if (LLVMIsAGetElementPtrInst(instruction))
            ck_assert_int_eq(LLVMGetNumOperands(instruction), 2);
        if (tg_calls(instruction, TG_WIDE) && !tg_calls(instruction, TG_WIDE "active"))
            ck_assert_ptr_eq(LLVMTypeOf(LLVMGetOperand(instruction, 0)),
                             LLVMVectorType(unit.i1, lanes));
    }
    ck_assert_uint_eq(count_calls(kernel, TG_WIDE "active"), 1);
    ck_assert_uint_eq(count_calls(kernel, TG_STRIDED), 0);
    ck_assert_uint_gt(count_calls(kernel, TG_WIDE "store"), 0);
    ck_assert_int_eq(count_calls(kernel, TG_WIDE "global_id") > 0, flags != 0);
    tg_unit_finish(&unit);
    free(log);
    free(source);
}
END_TEST

static const char window[] =
    "kernel void k(read_only image2d_t in, global float *out, constant float *weights, int count) {"
    "  int x = get_global_id(0), y = get_global_id(1);"
    "  float sum = 0;"
    "  if (x & 1) for (int i = 0; i < count; i++) sum += weights[i] * read_imagef(in, (int2)(x + "
    "i, y)).x;"
    "  barrier(CLK_GLOBAL_MEM_FENCE);"
    "  out[y * count + x] = sum; }";

START_TEST(what_is_uniform_stays_scalar_and_primitives_stay_calls)
{
    unsigned lanes = widths[_i];
    char *log = nullptr;
    struct tg_unit unit;
    LLVMValueRef kernel = widen(&unit, &log, window, lanes, TG_WIDEN_HINTS);
    ck_assert_uint_eq(count_calls(kernel, TG_PRIMITIVE "barrier"), 1);
    ck_assert_uint_eq(count_calls(kernel, TG_PRIMITIVE "global_id"), 2);
    ck_assert_uint_eq(count_calls(kernel, TG_WIDE "load"), 0); /* not even in the divergent loop */

    LLVMValueRef read = find_call(kernel, TG_WIDE "texel_read");
    ck_assert_uint_eq(lanes_of_operand(read, 2), lanes);
    ck_assert_uint_eq(lanes_of_operand(read, 3), 1);
    LLVMValueRef hint = LLVMGetOperand(find_call(kernel, TG_WIDE "store"), 1);
    ck_assert(tg_calls(hint, TG_STRIDED));
    ck_assert_int_eq(LLVMConstIntGetSExtValue(LLVMGetOperand(hint, 2)), sizeof(float));
    tg_unit_finish(&unit);
    free(log);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-form");
    TCase *all = test_case(suite, "form");
    tcase_add_loop_test(all, random_kernels_have_only_uniform_branches, 0, 8);
    tcase_add_loop_test(all, what_is_uniform_stays_scalar_and_primitives_stay_calls, 0,
                        COUNT(widths));
    return suite;
}
