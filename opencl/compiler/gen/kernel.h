/*
 * A kernel compiled for Gen9, as a device sees it: one block of memory with no pointer in it. It
 * reaches global and constant memory by 64-bit address, and images through the binding table. It
 * needs a Gen9 with 64-bit integer arithmetic on any region, which the Atom parts lack.
 */
#pragma once

#include "../compiler.h"
#include "payload.h"

enum {
    TG_GEN_ABSENT = UINT16_MAX,
    TG_GEN_MAX_SAMPLERS = 16,
};

extern const struct tg_language tg_gen_language;

/* Bytes of the block. */
struct tg_gen_part {
    uint32_t start_B, size_B;
};

/* Either field is TG_GEN_ABSENT if the kernel does without it. */
struct tg_gen_arg {
    /*
     * Where in the payload to put a value's bytes, a buffer's 64-bit address, a 32-bit local
     * pointer, a sampler's mode in 32 bits, or a struct tg_gen_image.
     */
    uint16_t payload_B;
    uint16_t binding; /* of an image: a storage view if it is write_only */
};

/*
 * The mode of a slot of the sampler table, in the TG_SAMPLER_ bits of descriptor.h: the argument's
 * mode and `bits`, or with no argument just `bits`. Unnormalised modes that repeat, and
 * CLK_ADDRESS_NONE, are to clamp to the edge. The border is zeros. The kernel has the workarounds.
 */
struct tg_gen_sampler {
    uint16_t arg, bits;
};

struct tg_gen_kernel {
    uint32_t size_B;                               /* of the block */
    uint32_t simd_width, local_id_axes, scratch_B; /* as in struct tg_i915_kernel_desc */
    uint32_t has_barrier;
    uint32_t printf_B; /* where in the payload a struct tg_gen_printf's address goes, if any */
    uint32_t binding_count, sampler_count;
    struct tg_gen_sampler samplers[TG_GEN_MAX_SAMPLERS];

    struct tg_gen_part code;
    struct tg_gen_part payload;   /* to copy, and then fill in: it holds literals too */
    struct tg_gen_part args;      /* a struct tg_gen_arg for each */
    struct tg_gen_part constants; /* to copy to memory that is aligned to a page; may be empty */
    struct tg_gen_part
        relocations; /* 32-bit offsets of 64-bit words there, to add its address to */
};

static inline const void *tg_gen_part(const struct tg_gen_kernel *kernel, struct tg_gen_part part)
{
    return (const uint8_t *)kernel + part.start_B;
}

/*
 * Compiles a kernel of an executable that was built in tg_gen_language. The caller frees *code.
 * What cannot be compiled gives CL_BUILD_PROGRAM_FAILURE and a line in
 * the log. Local arguments go after the kernel's own local_B. Any thread may call.
 */
cl_int tg_gen_compile(struct tg_module *executable, const struct tg_kernel_info *kernel, char **log,
                      struct tg_gen_kernel **code);

/* The same, but it gives the code as text in the syntax of Intel's assembler, to be freed. */
cl_int tg_gen_list(struct tg_module *executable, const struct tg_kernel_info *kernel, char **log,
                   char **listing);
