/* Programs, kernels, and a kernel's launch. */
#pragma once

#include "runtime/memory.h"

struct _cl_program { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_context context;
    /* What it was created from. A program from clLinkProgram has neither. */
    char *source;
    struct tg_module *binary;

    pthread_mutex_t lock;
    cl_build_status status;
    char *options, *log;
    struct tg_module *module;   /* the result of the last build, or else the binary */
    atomic_size_t kernel_count; /* while there are any, it cannot be built again */
};

/* The kernel's tg_arg_info says which member counts. */
struct rt_arg {
    bool is_set;
    cl_mem memory; /* NULL for a null pointer, and for the other kinds */
    size_t local_B;
    size_t value_offset_B; /* see rt_launch_value */
    struct rt_sampling sampling;
};

/* One block, so that a copy is one allocation: the values' bytes follow the arguments. */
struct rt_launch {
    size_t size_B;
    cl_context context; /* set when it is captured, and held by the command's event */
    struct tg_module *executable;
    const struct tg_kernel_info *kernel;
    cl_uint dimensions;
    size_t offset[3], global[3];
    size_t local[3]; /* zeros leave the choice to the device */
    struct rt_arg args[];
};

static inline void *rt_launch_value(const struct rt_launch *launch, uint32_t index)
{
    return (char *)launch + launch->args[index].value_offset_B;
}

struct _cl_kernel { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_program program;
    pthread_mutex_t lock;
    struct rt_launch *next; /* the arguments so far; as OpenCL has it, they are not held */
};

/* With no arguments set, or NULL. */
struct rt_launch *rt_launch_create(struct tg_module *executable,
                                   const struct tg_kernel_info *kernel);

/* The kernel's own local memory and its arguments', saturating. */
uint64_t rt_launch_local_B(const struct rt_launch *launch);

/* Copies a kernel's next launch into a command, which holds what the arguments name. */
cl_int rt_launch_capture(cl_kernel kernel, struct rt_command *command);

/* Tells the context's callback, if it has one, why a launch failed. */
void rt_launch_report(const struct rt_launch *launch, const char *reason);

/* A program with nothing in it, or NULL. */
cl_program rt_program_create(cl_context context);

/* Under the program's lock: its executable, or NULL if it has not been built. */
struct tg_module *rt_program_executable(cl_program program);

/* A build runs between these two, without the lock. The second takes over the module and the log.
 */
cl_int rt_program_begin_build(cl_program program, const char *options);
void rt_program_end_build(cl_program program, struct tg_module *module, char *log);

/* Under the program's lock: a kernel of its executable, or NULL. */
cl_kernel rt_kernel_create(cl_program program, const struct tg_kernel_info *info);
