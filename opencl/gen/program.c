#include "gen/program.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/log.h"

struct program {
    size_t count;
    struct rt_gen_kernel kernels[];
};

static void unload(void *data)
{
    struct program *program = data;
    for (size_t i = 0; i < program->count; i++) {
        tg_i915_release(program->kernels[i].constants.memory);
        tg_i915_kernel_destroy(program->kernels[i].loaded);
        free(program->kernels[i].code);
    }
    free(program);
}

static enum tg_status load_constants(struct tg_engine *engine, struct rt_gen_kernel *kernel)
{
    const struct tg_gen_kernel *code = kernel->code;
    struct rt_gen_buffer *constants = &kernel->constants;
    enum tg_status status = rt_gen_buffer_init(constants, engine, code->constants.size_B);
    if (status != TG_OK)
        return status;
    memcpy(constants->data, tg_gen_part(code, code->constants), code->constants.size_B);
    const uint32_t *relocations = tg_gen_part(code, code->relocations);
    for (size_t i = 0; i < code->relocations.size_B / sizeof *relocations; i++) {
        uint64_t pointer;
        memcpy(&pointer, constants->data + relocations[i], sizeof pointer);
        pointer += constants->address;
        memcpy(constants->data + relocations[i], &pointer, sizeof pointer);
    }
    return TG_OK;
}

static enum tg_status load_code(struct tg_engine *engine, struct rt_gen_kernel *kernel)
{
    const struct tg_gen_kernel *code = kernel->code;
    const struct tg_i915_kernel_desc desc = {
        .code = tg_gen_part(code, code->code),
        .code_B = code->code.size_B,
        .simd_width = code->simd_width,
        .local_id_axes = code->local_id_axes,
        .scratch_B = code->scratch_B,
        .has_barrier = code->has_barrier,
    };
    enum tg_status status = tg_i915_kernel_create(engine, &desc, &kernel->loaded);
    return status == TG_OK && code->constants.size_B ? load_constants(engine, kernel) : status;
}

cl_int rt_gen_load(struct tg_engine *engine, struct tg_module *executable, char **log)
{
    size_t count;
    const struct tg_kernel_info *infos = tg_module_kernels(executable, &count);
    struct program *program = calloc(1, sizeof *program + count * sizeof *program->kernels);
    if (!program)
        return CL_OUT_OF_HOST_MEMORY;
    program->count = count;
    tg_module_attach(executable, program, unload);
    for (size_t i = 0; i < count; i++) {
        struct rt_gen_kernel *kernel = &program->kernels[i];
        kernel->info = &infos[i];
        cl_int error = tg_gen_compile(executable, kernel->info, log, &kernel->code);
        if (error)
            return error;
        enum tg_status status = load_code(engine, kernel);
        if (status != TG_OK) {
            tg_log(log, "error: cannot load the kernel %s: %s\n", infos[i].name,
                   tg_status_string(status));
            return CL_BUILD_PROGRAM_FAILURE;
        }
    }
    return CL_SUCCESS;
}

cl_int rt_gen_build(struct tg_engine *engine, const char *source, char **log,
                    struct tg_module **executable)
{
    struct tg_module *built = nullptr;
    cl_int error = tg_build(&tg_gen_language, source, nullptr, log, &built);
    if (error || (error = rt_gen_load(engine, built, log)))
        tg_module_release(built);
    else
        *executable = built;
    return error;
}

const struct rt_gen_kernel *rt_gen_kernel_of(const struct tg_module *executable,
                                             const struct tg_kernel_info *info)
{
    const struct program *program = tg_module_attachment(executable);
    return &program->kernels[info - program->kernels[0].info];
}

const struct rt_gen_kernel *rt_gen_kernel_named(const struct tg_module *executable,
                                                const char *name)
{
    const struct program *program = tg_module_attachment(executable);
    const struct rt_gen_kernel *kernel = program->kernels;
    while (strcmp(kernel->info->name, name) != 0)
        kernel++;
    return kernel;
}
