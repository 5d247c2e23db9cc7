/* The passes in order, and the block that comes of them. */
#include "generate.h"

#include <stdlib.h>
#include <string.h>

#include "../log.h"
#include "../passes/passes.h"
#include "../widen/widen.h"
#include "select.h"

enum {
    MAX_SCRATCH_B = 2 << 20
};

struct job {
    struct tg_unit unit;
    struct gen_program program;
    struct gen_selection selection;
    struct tg_bytes executable;
    bool as_text;
};

static void check(struct job *job)
{
    tg_unit_verify(&job->unit);
    if (job->unit.error)
        longjmp(job->program.escape, job->unit.error);
}

static void load_kernel(struct job *job)
{
    struct tg_unit *unit = &job->unit;
    struct gen_selection *s = &job->selection;
    /* As nvptx64, but so that LLVM prefers 32-bit integers. */
    LLVMSetDataLayout(unit->module, "e-i64:64-i128:128-v16:16-v32:32-n32");
    s->function = tg_load_kernel(unit, job->executable, s->info->name);
    check(job);
    gen_bind_resources(s);
}

static void optimize(struct job *job)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef function = job->selection.function;
    LLVMAddTargetDependentFunctionAttr(function, "no-jump-tables", "true");
    tg_optimize_item(unit, function);
    gen_unroll(unit, function);
    tg_unit_run(unit, "function(aggressive-instcombine,dse),globaldce");
    gen_merge_accesses(unit, function);
    tg_show_flags(function);
    check(job);
    tg_widen(unit, function, job->program.lanes, TG_WIDEN_ANY_ITEMS | TG_WIDEN_NO_TRAPS);
    check(job);
}

static void select_instructions(struct job *job)
{
    struct gen_selection *s = &job->selection;
    size_t count = 1 + LLVMCountBasicBlocks(s->function);
    TG_EACH_INSTRUCTION (instruction, s->function)
        count++;
    TG_EACH_GLOBAL (variable, job->unit.module)
        count++;
    s->value_room = 2 * count;
    s->values = GEN_NEW(s->p, struct gen_value, s->value_room);
    gen_place_constants(s);
    gen_select(s);
}

static void (*const passes[])(struct gen_program *p) = {
    gen_remove_dead, gen_forward,  gen_remove_dead, gen_assign_flags,
    gen_remove_dead, gen_coalesce, gen_remove_dead,
};

/* No private pointer is null. */
static bool place_private_memory(struct gen_selection *s)
{
    uint64_t scratch_B = s->p->spilled_B;
    if (s->private_base_B) {
        uint32_t base_B = (uint32_t)tg_round_up(scratch_B + 1, s->private_align_B);
        memcpy(&s->p->payload[s->private_base_B], &base_B, sizeof base_B);
        scratch_B = base_B + s->private_B;
    }
    if (scratch_B > MAX_SCRATCH_B && s->p->lanes == 8)
        gen_refuse(s->p, "more than 256 KiB of private memory for each work-item");
    s->kernel.scratch_B = (uint32_t)scratch_B;
    return scratch_B <= MAX_SCRATCH_B;
}

static struct tg_bytes pack(struct gen_selection *s)
{
    struct gen_program *p = s->p;
    struct tg_gen_kernel *kernel = &s->kernel;
    uint64_t (*words)[2] = gen_allocate(p, p->code.count, sizeof *words);
    const struct {
        struct tg_gen_part *part;
        const void *data;
        size_t size_B;
    } parts[] = {
        { &kernel->code, words, gen_encode(p, words) * sizeof *words },
        { &kernel->payload, p->payload, tg_round_up(p->payload_B, GEN_REGISTER_B) },
        { &kernel->args, s->args, s->info->arg_count * sizeof *s->args },
        { &kernel->constants, s->constants, s->constants_B },
        { &kernel->relocations, s->relocations, s->relocation_count * sizeof *s->relocations },
    };
    kernel->simd_width = p->lanes;
    kernel->size_B = sizeof *kernel;
    for (size_t i = 0; i < TG_COUNT(parts); i++) {
        *parts[i].part = (struct tg_gen_part){ (uint32_t)tg_round_up(kernel->size_B, 16),
                                               (uint32_t)parts[i].size_B };
        kernel->size_B = parts[i].part->start_B + parts[i].part->size_B;
    }
    uint8_t *block = calloc(1, kernel->size_B);
    if (!block)
        longjmp(p->escape, CL_OUT_OF_HOST_MEMORY);
    memcpy(block, kernel, sizeof *kernel);
    for (size_t i = 0; i < TG_COUNT(parts); i++)
        if (parts[i].size_B)
            memcpy(block + parts[i].part->start_B, parts[i].data, parts[i].size_B);
    return (struct tg_bytes){ block, kernel->size_B };
}

static struct tg_bytes list(const struct gen_selection *s)
{
    char heading[256];
    snprintf(heading, sizeof heading,
             "// %.150s: SIMD%u, %u bytes of payload, %u of scratch space\n", s->p->name,
             s->p->lanes, s->p->payload_B, s->kernel.scratch_B);
    char *text = gen_list(s->p, heading);
    return (struct tg_bytes){ text, strlen(text) + 1 };
}

/* Leaves the result empty if the kernel needs fewer lanes. */
static void generate(struct job *job, struct tg_bytes *result)
{
    struct gen_program *p = &job->program;
    load_kernel(job);
    optimize(job);
    select_instructions(job);
    for (size_t i = 0; i < TG_COUNT(passes); i++) {
        passes[i](p);
#ifndef NDEBUG
        gen_validate(p);
#endif
    }
    if (!gen_allocate_registers(p) || !place_private_memory(&job->selection))
        return;
    gen_split(p);
    gen_avoid_hazards(p);
    *result = job->as_text ? list(&job->selection) : pack(&job->selection);
}

static cl_int try_generating(struct job *job, struct tg_bytes *result)
{
    switch (setjmp(job->program.escape)) {
    case CL_SUCCESS:
        generate(job, result);
        return CL_SUCCESS;
    case CL_OUT_OF_HOST_MEMORY:
        return CL_OUT_OF_HOST_MEMORY;
    default:
        return CL_BUILD_PROGRAM_FAILURE;
    }
}

cl_int tg_gen_generate(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                       bool as_text, char **log, struct tg_bytes *result)
{
    struct tg_bytes made = {};
    cl_int error = CL_SUCCESS;
    for (unsigned lanes = 16; !made.data && !error; lanes /= 2) {
        struct job job = {
            .program = { lanes, .payload_B = sizeof(struct tg_gen_launch), .name = kernel->name,
                         .log = log },
            .selection = { &job.program, &job.unit, .info = kernel,
                           .kernel.printf_B = TG_GEN_ABSENT },
            .executable = executable,
            .as_text = as_text,
        };
        tg_unit_init(&job.unit, (struct tg_bytes){}, log);
        error = try_generating(&job, &made);
        gen_free(&job.program);
        tg_unit_finish(&job.unit);
    }
    if (!error)
        *result = made;
    return error;
}
