#include <arm_neon.h>

#include "tiling/walker.h"

struct line {
    uint8x16_t a, b, c, d;
};

TG_INLINE struct line line_gather(const uint8_t *a, const uint8_t *b, const uint8_t *c,
                                  const uint8_t *d)
{
    return (struct line){ vld1q_u8(a), vld1q_u8(b), vld1q_u8(c), vld1q_u8(d) };
}

TG_INLINE struct line line_load(const uint8_t *from)
{
    return line_gather(from, from + 16, from + 32, from + 48);
}

/* Arm's uncached normal memory gathers ordinary loads. */
TG_INLINE struct line line_fetch(const uint8_t *from)
{
    return line_load(from);
}

TG_INLINE void line_store(uint8_t *to, struct line line)
{
    vst1q_u8(to, line.a);
    vst1q_u8(to + 16, line.b);
    vst1q_u8(to + 32, line.c);
    vst1q_u8(to + 48, line.d);
}

/* STNP has no intrinsic. */
TG_INLINE void line_stream(uint8_t *to, struct line line)
{
    __asm__("stnp %q1, %q2, [%5]\n\tstnp %q3, %q4, [%5, #32]"
            : "=m"(*(uint8_t (*)[TG_LINE_B])to)
            : "w"(line.a), "w"(line.b), "w"(line.c), "w"(line.d), "r"(to));
}

TG_INLINE uint8x16_t piece_shift(uint8x16_t piece, uint8x16_t next, unsigned by_B)
{
    const uint8x16_t counting = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    return vqtbl2q_u8((uint8x16x2_t){ { piece, next } },
                      vaddq_u8(counting, vdupq_n_u8((uint8_t)by_B)));
}

TG_INLINE struct line line_shift(struct line line, struct line next, unsigned by_B)
{
    return (struct line){ piece_shift(line.a, line.b, by_B), piece_shift(line.b, line.c, by_B),
                          piece_shift(line.c, line.d, by_B), piece_shift(line.d, next.a, by_B) };
}

/* Unlike x86's, these streamed stores obey the usual barriers. */
static void drain(void)
{
}

#define HAS_SHUFFLE
typedef uint16_t vector __attribute__((vector_size(16)));

TG_INLINE vector vector_pick(vector v, vector indices)
{
    return (vector)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)indices);
}

TG_INLINE vector vector_zip(vector a, vector b, bool high)
{
    return (vector)(high ? vzip2q_u32((uint32x4_t)a, (uint32x4_t)b)
                         : vzip1q_u32((uint32x4_t)a, (uint32x4_t)b));
}

TG_INLINE vector vector_scale(vector v, vector scale)
{
    return (vector)vqrdmulhq_s16((int16x8_t)v, (int16x8_t)scale);
}

/* The conversion saturates, and makes NaN zero. */
TG_INLINE uint16x4_t levels_of_halves(const uint8_t *from)
{
    float32x4_t values = vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(from)));
    return vqmovn_u32(vcvtnq_u32_f32(vmulq_n_f32(values, 255)));
}

#define HAS_HALVES
TG_INLINE vector vector_from_halves(const uint8_t *from)
{
    uint16x8_t ab = vcombine_u16(levels_of_halves(from), levels_of_halves(from + 8));
    uint16x8_t cd = vcombine_u16(levels_of_halves(from + 16), levels_of_halves(from + 24));
    return (vector)vcombine_u8(vqmovn_u16(ab), vqmovn_u16(cd));
}

#define TG_WALKER tg_walker_neon
#include "tiling/loops/loops.h"
