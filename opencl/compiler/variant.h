/* A kernel's machine code for the CPU, generated once for each key. */
#pragma once

#include "cpu/load.h"
#include "module.h"

/*
 * The key holds whatever the code may take as constant, and is compared as bytes. *code lasts as
 * long as the module. Any thread may call.
 */
cl_int tg_variant_find(struct tg_module *executable, const struct tg_kernel_info *kernel,
                       struct tg_bytes key, tg_printf_function *print,
                       const struct tg_cpu_code **code, char **log);

void tg_variants_free(struct tg_variant *variants);
