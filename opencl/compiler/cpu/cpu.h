/* The CPU's code generator: its entry points (see struct tg_backend), and its passes in order. */
#pragma once

#include "../llvm/ir.h"
#include "object.h"

cl_int tg_cpu_generate(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                       struct tg_bytes key, char **log, struct tg_bytes *object);

/* Registers this processor with LLVM, the first time. */
void tg_cpu_initialize(void);

struct tg_cpu_job {
    struct tg_unit unit;
    struct tg_bytes executable;
    const struct tg_kernel_info *info;
    struct tg_bytes key;
    LLVMValueRef function; /* that runs a work-item, and later a bundle of them */
    unsigned lanes;
    bool has_masks; /* the processor loads, stores, gathers and scatters under a mask */
    struct tg_cpu_needs needs;
};

/* Puts the constants of the key in place of the image and sampler arguments. */
void tg_cpu_specialise(struct tg_cpu_job *job);

/* Gives the work-item its own copy of each struct that is passed by value. */
void tg_cpu_copy_structs(struct tg_cpu_job *job);

/* Whether an instruction might be polling for what another work-item does. */
bool tg_cpu_may_wait(LLVMValueRef instruction);

/* Notes whether the atomic additions to global memory can wait until the launch ends. */
void tg_cpu_find_sums(struct tg_cpu_job *job);

/* Inlines the image primitives, which become the code for one format and one tiling. */
void tg_cpu_inline_images(struct tg_cpu_job *job);

/* Widens the function to job->lanes, or sets that to 1 if its items have to run in turn. */
void tg_cpu_widen(struct tg_cpu_job *job);

/* Turns scattered accesses to short private arrays into blends of their rows. */
void tg_cpu_blend_small_arrays(struct tg_cpu_job *job);

/* Rewrites the vector arithmetic that LLVM would do lane by lane. */
void tg_cpu_lower_arithmetic(struct tg_cpu_job *job);

/* Removes the lifetime markers, which are valid only on the stack. */
void tg_cpu_drop_lifetimes(struct tg_cpu_job *job);

/* Makes the function return at each barrier, and carry on from there when it is called again. */
void tg_cpu_lower_barriers(struct tg_cpu_job *job);

/* Moves private arrays to the frame if they could overflow the stack of a caller's thread. */
void tg_cpu_move_large_arrays(struct tg_cpu_job *job);

/* Lowers the wide loads, stores and atomics. */
void tg_cpu_lower_memory(struct tg_cpu_job *job);

/* Makes the additions wait, if tg_cpu_find_sums found that they can. */
void tg_cpu_collect_sums(struct tg_cpu_job *job);

/* Lowers the other wide calls to primitives whose operands OpenCL C can spell. */
void tg_cpu_lower_wide_calls(struct tg_cpu_job *job);

/* Replaces the function by one that takes only a work-item, and loads the arguments itself. */
void tg_cpu_load_arguments(struct tg_cpu_job *job);

/* Replaces each primitive by the function of group.cl, and adds the loop over a group's items. */
void tg_cpu_lower_primitives(struct tg_cpu_job *job);

/* Adds the functions of this directory's OpenCL C that the module declares. */
void tg_cpu_link_library(struct tg_unit *unit);

/* Replaces an alloca by a place in the frame. The builder and the frame precede all its uses. */
void tg_cpu_move_to_frame(struct tg_cpu_job *job, LLVMValueRef alloca, LLVMValueRef frame);
