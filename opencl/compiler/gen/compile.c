/* The driver's half of the Gen compiler: it asks the cache, and then the half that has LLVM. */
#include "../cache/cache.h"
#include "../module.h"
#include "kernel.h"

struct job {
    struct tg_bytes executable;
    const struct tg_kernel_info *kernel;
    bool as_text;
};

static void digest_job(const void *data, struct tg_digest *digest)
{
    const struct job *job = data;
    tg_backend_digest(digest);
    tg_digest_add(digest, job->executable.data, job->executable.size_B);
    tg_digest_text(digest, job->kernel->name);
}

static cl_int run_job(const void *data, char **log, struct tg_bytes *result)
{
    const struct job *job = data;
    const struct tg_backend *backend = tg_backend_enter(log);
    if (!backend)
        return CL_BUILD_PROGRAM_FAILURE;
    cl_int error = backend->gen_generate(job->executable, job->kernel, job->as_text, log, result);
    tg_backend_leave();
    return error;
}

cl_int tg_gen_compile(struct tg_module *executable, const struct tg_kernel_info *kernel, char **log,
                      struct tg_gen_kernel **code)
{
    static const struct tg_cached_step step = { "gen", digest_job, run_job };
    struct tg_bytes block;
    cl_int error = tg_cached(&step, &(struct job){ executable->bitcode, kernel }, log, &block);
    if (!error)
        *code = block.data;
    return error;
}

cl_int tg_gen_list(struct tg_module *executable, const struct tg_kernel_info *kernel, char **log,
                   char **listing)
{
    struct tg_bytes text;
    cl_int error = run_job(&(struct job){ executable->bitcode, kernel, true }, log, &text);
    if (!error)
        *listing = text.data;
    return error;
}
