/* The steps of a build. Inside, errors are clBuildProgram's; compile and link rename them. */
#include <stdlib.h>

#include "cache/cache.h"
#include "clang.h"
#include "module.h"
#include "pack.h"

static cl_int compile(const struct tg_language *language, const struct tg_source *source,
                      const char *text, bool will_link, char **log, struct tg_module **object)
{
    struct tg_build_options options;
    struct tg_bytes bitcode = {};
    cl_int error = tg_options_parse(text, TG_STEP_COMPILE, log, &options);
    if (!error)
        error = tg_clang(language, source, &options, will_link, log, &bitcode);
    if (!error)
        error = tg_module_create(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, language->is_gen, bitcode,
                                 object);
    free(bitcode.data);
    tg_words_finish(&options.clang);
    return error;
}

struct link_job {
    const struct tg_bytes *bitcodes;
    size_t count;
    enum tg_link_goal goal;
};

static void digest_link(const void *data, struct tg_digest *key)
{
    const struct link_job *job = data;
    tg_backend_digest(key);
    tg_digest_add(key, &job->goal, sizeof job->goal);
    for (size_t i = 0; i < job->count; i++)
        tg_digest_add(key, job->bitcodes[i].data, job->bitcodes[i].size_B);
}

static cl_int run_link(const void *data, char **log, struct tg_bytes *packed)
{
    const struct link_job *job = data;
    const struct tg_backend *backend = tg_backend_enter(log);
    if (!backend)
        return CL_BUILD_PROGRAM_FAILURE;
    struct tg_linked linked = {};
    cl_int error = backend->link(job->bitcodes, job->count, job->goal, log, &linked);
    tg_backend_leave();
    if (!error)
        error = tg_linked_pack(&linked, packed);
    tg_linked_finish(&linked);
    return error;
}

static cl_int link_modules(struct tg_module *const *inputs, size_t count, enum tg_link_goal goal,
                           char **log, struct tg_module **result)
{
    static const struct tg_cached_step step = { "link", digest_link, run_link };
    struct tg_bytes *bitcodes = calloc(count, sizeof *bitcodes), packed;
    if (!bitcodes)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        bitcodes[i] = inputs[i]->bitcode;
    cl_int error = tg_cached(&step, &(struct link_job){ bitcodes, count, goal }, log, &packed);
    free(bitcodes);
    if (error)
        return error;

    struct tg_linked linked = tg_linked_unpack(packed);
    error =
        tg_module_create(goal == TG_LINK_LIBRARY ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                                 : CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                         inputs[0]->is_for_gen,
                         goal == TG_LINK_DESCRIBE ? inputs[0]->bitcode : linked.bitcode, result);
    if (error) {
        free(packed.data);
        return error;
    }
    (*result)->linked = packed.data;
    (*result)->kernels = linked.kernels;
    (*result)->kernel_count = linked.kernel_count;
    return CL_SUCCESS;
}

static cl_int rename_error(cl_int error, cl_int invalid_options, cl_int failure)
{
    if (error == CL_INVALID_BUILD_OPTIONS)
        return invalid_options;
    return error == CL_BUILD_PROGRAM_FAILURE ? failure : error;
}

cl_int tg_compile(const struct tg_language *language, const struct tg_source *source,
                  const char *options, char **log, struct tg_module **object)
{
    return rename_error(compile(language, source, options, false, log, object),
                        CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
}

cl_int tg_link(struct tg_module *const *inputs, size_t count, const char *options, char **log,
               struct tg_module **linked)
{
    struct tg_build_options parsed;
    cl_int error = tg_options_parse(options, TG_STEP_LINK, log, &parsed);
    tg_words_finish(&parsed.clang);
    if (!error)
        error =
            link_modules(inputs, count,
                         parsed.create_library ? TG_LINK_LIBRARY : TG_LINK_EXECUTABLE, log, linked);
    return rename_error(error, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE);
}

cl_int tg_build(const struct tg_language *language, const char *text, const char *options,
                char **log, struct tg_module **executable)
{
    struct tg_module *object = nullptr;
    cl_int error = compile(language, &(struct tg_source){ text }, options, true, log, &object);
    if (!error)
        error = link_modules(&object, 1, TG_LINK_EXECUTABLE, log, executable);
    tg_module_release(object);
    return error;
}

cl_int tg_build_binary(struct tg_module *binary, const char *options, char **log,
                       struct tg_module **executable)
{
    struct tg_build_options parsed;
    cl_int error = tg_options_parse(options, TG_STEP_COMPILE, log, &parsed);
    tg_words_finish(&parsed.clang);
    if (error)
        return error;
    bool finished = binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return link_modules(&binary, 1, finished ? TG_LINK_DESCRIBE : TG_LINK_EXECUTABLE, log,
                        executable);
}
