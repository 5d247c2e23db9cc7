#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "../descriptor.h"
#include "../passes/passes.h"
#include "../widen/widen.h"
#include "cpu.h"
#include "util.h"

static void initialize_llvm(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

static void obey_environment(struct tg_cpu_job *job, char *features)
{
    const char *wish = getenv("TEGULA_CPU");
    if (!wish || !*wish)
        return;
    if (strcasecmp(wish, "one-lane") == 0)
        job->lanes = 1;
    else if (strcasecmp(wish, "no-avx512") == 0)
        for (char *feature = features; (feature = strstr(feature, "+av")); feature++)
            *feature =
                tg_has_prefix(feature, "+avx512") || tg_has_prefix(feature, "+avx10") ? '-' : '+';
    else
        tg_fail(&job->unit, "TEGULA_CPU is '%s', and may be one-lane or no-avx512", wish);
}

static void retarget(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    char *triple = LLVMGetDefaultTargetTriple(), *message = nullptr;
    char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        tg_fail(unit, "%s", message);
    } else {
        obey_environment(job, features);
        job->has_masks = strstr(features, "+avx512bw");
        unit->machine =
            LLVMCreateTargetMachine(target, triple, cpu, features, LLVMCodeGenLevelDefault,
                                    LLVMRelocPIC, LLVMCodeModelSmall);
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->machine);
        LLVMSetTarget(unit->module, triple);
        LLVMSetModuleDataLayout(unit->module, layout);
        LLVMDisposeTargetData(layout);
    }
    LLVMDisposeMessage(message);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(cpu);
    LLVMDisposeMessage(triple);
}

static void load_kernel(struct tg_cpu_job *job)
{
    job->function = tg_load_kernel(&job->unit, job->executable, job->info->name);
    tg_show_flags(job->function); /* a kernel that takes a lock has one lane */
}

static void simplify(struct tg_cpu_job *job)
{
    tg_optimize_item(&job->unit, job->function);
}

static void optimize(struct tg_cpu_job *job)
{
    tg_unit_run(&job->unit, "function(sroa,early-cse<memssa>," TG_COMBINE
                            ",jump-threading,simplifycfg,loop-mssa(licm),adce,sink)");
}

static void (*const passes[])(struct tg_cpu_job *job) = {
    retarget,
    load_kernel,
    tg_cpu_specialise,
    tg_cpu_copy_structs,
    simplify,
    tg_cpu_find_sums,
    tg_cpu_inline_images,
    tg_cpu_widen,
    tg_cpu_blend_small_arrays,
    tg_cpu_lower_arithmetic,
    tg_cpu_drop_lifetimes,
    tg_cpu_lower_barriers,
    tg_cpu_move_large_arrays,
    tg_cpu_lower_memory,
    tg_cpu_collect_sums,
    tg_cpu_lower_wide_calls,
    tg_cpu_load_arguments,
    tg_cpu_lower_primitives,
    optimize,
};

static void emit(struct tg_unit *unit, struct tg_bytes *object)
{
    char *message;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, LLVMObjectFile, &message,
                                            &buffer)) {
        tg_fail(unit, "%s", message);
        LLVMDisposeMessage(message);
    } else {
        *object = tg_unit_take(unit, buffer);
    }
}

void tg_cpu_initialize(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_llvm);
}

cl_int tg_cpu_generate(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                       struct tg_bytes key, char **log, struct tg_bytes *object)
{
    tg_cpu_initialize();
    struct tg_cpu_job job = { .executable = executable, .info = kernel, .key = key };
    job.lanes = ((const union tg_constant_arg *)key.data)->lanes;
    tg_unit_init(&job.unit, (struct tg_bytes){}, log);
    for (size_t i = 0; i < TG_COUNT(passes) && !job.unit.error; i++) {
        passes[i](&job);
        tg_unit_verify(&job.unit);
    }
    if (!job.unit.error)
        emit(&job.unit, object);
    tg_unit_finish(&job.unit);
    return job.unit.error == CL_BUILD_PROGRAM_FAILURE ? CL_OUT_OF_RESOURCES : job.unit.error;
}
