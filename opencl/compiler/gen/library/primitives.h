/* OpenCL C: what Gen's code generator selects. The first arguments of each must end as constants.
 */
#pragma once

#include "../../builtins/builtins.h"
#include "../payload.h"

#define KNOWN __attribute__((const, nomerge))
#define OFFSET __builtin_offsetof

KNOWN uint __tg_gen_header(uint dword); /* of r0 */
KNOWN uint __tg_gen_launch_uint(uint offset_B);
KNOWN ulong __tg_gen_launch_ulong(uint offset_B);
KNOWN uint __tg_gen_argument_uint(ulong image, uint offset_B);
KNOWN global struct tg_gen_printf *__tg_gen_printf_buffer(void);

/* The math unit's. */
enum function {
    LOG2,
    EXP2,
    RSQRT,
    SIN,
    COS
};
KNOWN float __tg_gen_math(enum function function, float x);

/* Those of x, y and the slice that the image lacks are ignored. Images are never read and written.
 */
KNOWN uint4 __tg_gen_image_load(ulong image, int x, int y, int slice);
KNOWN uint4 __tg_gen_image_sample(ulong image, ulong sampler, float x, float y, float slice);
__attribute__((nomerge)) void __tg_gen_image_write(ulong image, int x, int y, int slice,
                                                   uint4 color);
