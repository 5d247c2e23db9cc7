/*
 * Everything that needs LLVM lies in a module of its own, behind this table, so that a program that
 * builds nothing never loads LLVM. Any thread may call. Errors are OpenCL's.
 */
#pragma once

#include "cache/digest.h"
#include "compiler.h"

/* The vendor tells the linker which builtins to take. */
#define TG_GEN_TRIPLE "nvptx64-gen9-"

/* From malloc, where they are a result. */
struct tg_bytes {
    void *data;
    size_t size_B;
};

struct tg_linked {
    struct tg_bytes bitcode;
    struct tg_kernel_info *kernels; /* each pointer in them is from malloc too */
    size_t kernel_count;
};

enum tg_link_goal {
    TG_LINK_LIBRARY,
    TG_LINK_EXECUTABLE,
    TG_LINK_DESCRIBE, /* the one input is an executable already: only list its kernels */
};

struct tg_backend {
    const char *version; /* of the driver that it was built with */

    /* Gives CL_BUILD_PROGRAM_FAILURE with the reason in the log. Free *linked in any case. */
    cl_int (*link)(const struct tg_bytes *inputs, size_t count, enum tg_link_goal goal, char **log,
                   struct tg_linked *linked);

    /* An object file, which depends only on these arguments and the processor. */
    cl_int (*cpu_generate)(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                           struct tg_bytes key, char **log, struct tg_bytes *object);

    /* A struct tg_gen_kernel or its listing, which depends only on these arguments. */
    cl_int (*gen_generate)(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                           bool as_text, char **log, struct tg_bytes *result);
};

/*
 * Loads the module on the first call. NULL, with the reason in the log, if that failed or the
 * process is exiting. Otherwise an exit waits until this thread has left.
 */
const struct tg_backend *tg_backend_enter(char **log);
void tg_backend_leave(void);

/* Adds which module and which LLVM those are, and loads neither. */
void tg_backend_digest(struct tg_digest *digest);
