/* Puts an object file from the code generator into memory, without LLVM. */
#pragma once

#include "../backend.h"
#include "object.h"

struct tg_cpu_group;
struct tg_printf_value;

typedef int tg_printf_function(const struct tg_cpu_group *group, const char *format,
                               const struct tg_printf_value *values, uint32_t count);

/* A kernel in memory, ready to run. */
struct tg_cpu_code {
    void (*run)(const struct tg_cpu_group *group);
    struct tg_cpu_needs needs;
    struct tg_bytes mapping;
};

/* The object is trusted, and aligned as by malloc. Gives CL_OUT_OF_RESOURCES with a reason. */
cl_int tg_cpu_load(struct tg_bytes object, tg_printf_function *print, char **log,
                   struct tg_cpu_code *code);
void tg_cpu_unload(const struct tg_cpu_code *code);
