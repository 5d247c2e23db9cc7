#include "variant.h"

#include <stdlib.h>
#include <string.h>

struct tg_variant {
    struct tg_variant *next;
    const struct tg_kernel_info *kernel;
    struct tg_cpu_code code;
    size_t key_B;
    uint8_t key[];
};

static struct tg_variant *look_up(struct tg_module *executable, const struct tg_kernel_info *kernel,
                                  struct tg_bytes key)
{
    for (struct tg_variant *variant = executable->variants; variant; variant = variant->next)
        if (variant->kernel == kernel && variant->key_B == key.size_B &&
            (!key.size_B || memcmp(variant->key, key.data, key.size_B) == 0))
            return variant;
    return NULL;
}

static cl_int generate(struct tg_module *executable, struct tg_variant *variant,
                       tg_printf_function *print, char **log)
{
    struct tg_bytes object = { 0 }, key = { variant->key, variant->key_B };
    cl_int error =
        tg_backend(log)->cpu_generate(executable->bitcode, variant->kernel, key, log, &object);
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
