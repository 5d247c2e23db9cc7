/* The inside of a module. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "backend.h"

struct tg_variant;

struct tg_module {
    atomic_size_t references;
    cl_program_binary_type type;
    bool is_for_gen;
    struct tg_bytes binary;
    struct tg_bytes bitcode; /* within the binary */
    void *linked;            /* the block that the kernels lie in */
    struct tg_kernel_info *kernels;
    size_t kernel_count;
    pthread_mutex_t generating;
    _Atomic(struct tg_variant *) variants; /* a list that only grows, so readers take no lock */
    void *attachment, (*destroy_attachment)(void *attachment);
};

/* Copies the bitcode. */
cl_int tg_module_create(cl_program_binary_type type, bool is_for_gen, struct tg_bytes bitcode,
                        struct tg_module **module);
