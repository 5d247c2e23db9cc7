/*
 * The copy kernel, for whoever can compile OpenCL C 1.2 and launch it. The tilings are among its
 * arguments, so one build serves every job. Everything here is a pure function.
 */
#pragma once

#include <tegula/engine.h>

TG_BEGIN_DECLS

/* A static string. It needs no build options, local memory, barriers or extensions. */
TG_API const char *tg_kernel_source(void);

enum tg_kernel_variant {
    TG_KERNEL_COPY, /* (global uchar *to, struct arguments, global const uchar *from) */
    TG_KERNEL_FILL, /* (global uchar *to, struct arguments) */
    TG_KERNEL_VARIANTS,
};

/* The name of its function in the source. */
TG_API const char *tg_kernel_name(enum tg_kernel_variant variant);

#define TG_KERNEL_ARGUMENTS_B 232

/* The pointers are the starts of the job's two memories' handles: offset_B is in the arguments. */
struct tg_kernel_launch {
    enum tg_kernel_variant variant;
    uint64_t arguments[TG_KERNEL_ARGUMENTS_B / 8]; /* passed by value */
    size_t global_size[3], local_size[3];
};

/* The work-groups are as large as max_group_size allows, up to 256. */
TG_API struct tg_kernel_launch tg_kernel_prepare(const struct tg_job *job, size_t max_group_size);

TG_END_DECLS
