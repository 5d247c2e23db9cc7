/*
 * The OpenCL C compiler, as the runtime sees it. Any thread may call. Calls answer with OpenCL's
 * error codes, and on failure leave their result untouched. LLVM is loaded only when it is needed.
 */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <stddef.h>
#include <stdint.h>

/* What a device lets programs use. The compiler defines a macro for each name. */
struct tg_language {
    bool is_gen;                       /* whose builtins differ */
    const cl_name_version *versions;   /* CL_DEVICE_OPENCL_C_ALL_VERSIONS */
    const cl_name_version *features;   /* CL_DEVICE_OPENCL_C_FEATURES */
    const cl_name_version *extensions; /* of OpenCL C; a device adds those of the host API */
    size_t version_count, feature_count, extension_count;
    cl_device_fp_config single_config, double_config;
    cl_device_atomic_capabilities atomic_memory, atomic_fence;
};

extern const struct tg_language tg_cpu_language;

enum tg_arg_kind {
    TG_ARG_VALUE,  /* a scalar, a vector or a struct */
    TG_ARG_BUFFER, /* a global or constant pointer */
    TG_ARG_LOCAL,
    TG_ARG_IMAGE,
    TG_ARG_SAMPLER,
};

struct tg_arg_info {
    enum tg_arg_kind kind;
    size_t size_B;                 /* of a value; a 3-vector counts as 4 */
    cl_mem_object_type image_type; /* of an image */
    bool is_depth;                 /* likewise */
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    char *name, *type_name; /* always known, with or without -cl-kernel-arg-info */
};

struct tg_kernel_info {
    char *name;
    char *attributes; /* CL_KERNEL_ATTRIBUTES */
    struct tg_arg_info *args;
    uint32_t arg_count;
    size_t required_size[3]; /* reqd_work_group_size, or zeros */
    uint64_t local_B;        /* of its own variables, without local arguments */
    uint64_t private_B;
    bool sees_groups; /* else its results are the same however its work-items are grouped */
};

/* A compiled object, a library or an executable. It never changes, and is counted. */
struct tg_module;

struct tg_module *tg_module_retain(struct tg_module *module);
void tg_module_release(struct tg_module *module); /* NULL is ignored */

cl_program_binary_type tg_module_type(const struct tg_module *module);

/* Whether it was compiled for the device that has this language. */
bool tg_module_suits(const struct tg_module *module, const struct tg_language *language);

/* They last as long as the module. Only an executable from tg_link or tg_build has any. */
const struct tg_kernel_info *tg_module_kernels(const struct tg_module *module, size_t *count);

/* Lets a device keep one object of its own with a module that no one else has yet. */
void tg_module_attach(struct tg_module *module, void *object, void (*destroy)(void *object));
void *tg_module_attachment(const struct tg_module *module);

struct tg_header {
    const char *name; /* as #include spells it; of two with one name, the first counts */
    const char *text;
};

struct tg_source {
    const char *text;
    const struct tg_header *headers;
    size_t header_count;
};

/*
 * In the next four, options may be NULL. *log is NULL or a string from malloc; messages are
 * appended to it, on success too, and the caller frees it.
 */

/* clCompileProgram. Fails with CL_INVALID_COMPILER_OPTIONS or CL_COMPILE_PROGRAM_FAILURE. */
cl_int tg_compile(const struct tg_language *language, const struct tg_source *source,
                  const char *options, char **log, struct tg_module **object);

/*
 * clLinkProgram, of objects and libraries. Gives an executable or, with -create-library, a library.
 * Fails with CL_INVALID_LINKER_OPTIONS or CL_LINK_PROGRAM_FAILURE.
 */
cl_int tg_link(struct tg_module *const *inputs, size_t count, const char *options, char **log,
               struct tg_module **linked);

/* clBuildProgram. Fails with CL_INVALID_BUILD_OPTIONS or CL_BUILD_PROGRAM_FAILURE. */
cl_int tg_build(const struct tg_language *language, const char *text, const char *options,
                char **log, struct tg_module **executable);

/* The same, for a program that was created from a binary of any type. */
cl_int tg_build_binary(struct tg_module *binary, const char *options, char **log,
                       struct tg_module **executable);

/* CL_PROGRAM_BINARIES. The bytes last as long as the module. */
const void *tg_module_binary(const struct tg_module *module, size_t *size_B);

/* Copies a binary. One that is foreign, damaged or of another release gives CL_INVALID_BINARY. */
cl_int tg_module_load(const void *binary, size_t size_B, struct tg_module **module);
