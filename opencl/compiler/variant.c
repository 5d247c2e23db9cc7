#include "variant.h"

#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"

struct tg_variant {
    struct tg_variant *next;
    const struct tg_kernel_info *kernel;
    struct tg_cpu_code code;
    size_t key_B;
    alignas(uint64_t) uint8_t key[];
};

static struct tg_variant *look_up(struct tg_module *executable, const struct tg_kernel_info *kernel,
                                  struct tg_bytes key)
{
    for (struct tg_variant *variant = executable->variants; variant; variant = variant->next)
        if (variant->kernel == kernel && variant->key_B == key.size_B &&
            (!key.size_B || memcmp(variant->key, key.data, key.size_B) == 0))
            return variant;
    return nullptr;
}

struct job {
    struct tg_bytes executable;
    const struct tg_kernel_info *kernel;
    struct tg_bytes key;
};

static void digest_job(const void *data, struct tg_digest *digest)
{
    const struct job *job = data;
    tg_backend_digest(digest);
    tg_digest_processor(digest);
    tg_digest_text(digest, getenv("TEGULA_CPU"));
    tg_digest_add(digest, job->executable.data, job->executable.size_B);
    tg_digest_text(digest, job->kernel->name);
    tg_digest_add(digest, job->key.data, job->key.size_B);
}

static cl_int run_job(const void *data, char **log, struct tg_bytes *object)
{
    const struct job *job = data;
    const struct tg_backend *backend = tg_backend_enter(log);
    if (!backend)
        return CL_OUT_OF_RESOURCES;
    cl_int error = backend->cpu_generate(job->executable, job->kernel, job->key, log, object);
    tg_backend_leave();
    return error;
}

static cl_int generate(struct tg_module *executable, struct tg_variant *variant,
                       tg_printf_function *print, char **log)
{
    static const struct tg_cached_step step = { "cpu", digest_job, run_job };
    struct job job = { executable->bitcode, variant->kernel, { variant->key, variant->key_B } };
    struct tg_bytes object = {};
    cl_int error = tg_cached(&step, &job, log, &object);
    if (!error)
        error = tg_cpu_load(object, print, log, &variant->code);
    free(object.data);
    return error;
}

static cl_int add(struct tg_module *executable, const struct tg_kernel_info *kernel,
                  struct tg_bytes key, tg_printf_function *print, struct tg_variant **added,
                  char **log)
{
    struct tg_variant *variant = malloc(sizeof *variant + key.size_B);
    if (!variant)
        return CL_OUT_OF_HOST_MEMORY;
    *variant = (struct tg_variant){ executable->variants, .kernel = kernel, .key_B = key.size_B };
    if (key.size_B)
        memcpy(variant->key, key.data, key.size_B);
    cl_int error = generate(executable, variant, print, log);
    if (error)
        free(variant);
    else
        executable->variants = *added = variant;
    return error;
}

cl_int tg_variant_find(struct tg_module *executable, const struct tg_kernel_info *kernel,
                       struct tg_bytes key, tg_printf_function *print,
                       const struct tg_cpu_code **code, char **log)
{
    cl_int error = CL_SUCCESS;
    struct tg_variant *variant = look_up(executable, kernel, key);
    if (!variant) {
        pthread_mutex_lock(&executable->generating);
        variant = look_up(executable, kernel, key);
        if (!variant)
            error = add(executable, kernel, key, print, &variant, log);
        pthread_mutex_unlock(&executable->generating);
    }
    if (!error)
        *code = &variant->code;
    return error;
}

void tg_variants_free(struct tg_variant *variants)
{
    while (variants) {
        struct tg_variant *next = variants->next;
        tg_cpu_unload(&variants->code);
        free(variants);
        variants = next;
    }
}
