#include "tiling/isa/x86.h"

struct line {
    __m512i all;
};

TG_INLINE struct line line_load(const uint8_t *from)
{
    return (struct line){ _mm512_loadu_si512(from) };
}

TG_INLINE struct line line_fetch(const uint8_t *from)
{
    return (struct line){ _mm512_stream_load_si512((void *)from) };
}

TG_INLINE struct line line_gather(const uint8_t *a, const uint8_t *b, const uint8_t *c,
                                  const uint8_t *d)
{
    __m512i all = _mm512_castsi256_si512(_mm256_setr_m128i(piece_load(a), piece_load(b)));
    all = _mm512_inserti32x4(all, piece_load(c), 2);
    return (struct line){ _mm512_inserti32x4(all, piece_load(d), 3) };
}

TG_INLINE void line_store(uint8_t *to, struct line line)
{
    _mm512_storeu_si512(to, line.all);
}

TG_INLINE void line_stream(uint8_t *to, struct line line)
{
    _mm512_stream_si512((void *)to, line.all);
}

TG_INLINE struct line line_shift(struct line line, struct line next, unsigned by_B)
{
    __m512i following = _mm512_alignr_epi64(next.all, line.all, 2);
    return (struct line){ _mm512_shuffle_epi8(line.all, _mm512_broadcast_i32x4(shift_down(by_B))) |
                          _mm512_shuffle_epi8(following, _mm512_broadcast_i32x4(shift_up(by_B))) };
}

#define HAS_MOVE_FEW
TG_INLINE void move_few(uint8_t *to, int64_t to_pitch_B, const uint8_t *from, int64_t from_pitch_B,
                        uint64_t size_B, unsigned rows, unsigned limit_B)
{
    uint64_t mask = _bzhi_u64(UINT64_MAX, size_B);
#pragma GCC unroll 4
    for (int64_t i = 0; i < rows; i++) {
        const uint8_t *source = from + i * from_pitch_B;
        if (limit_B <= TG_PIECE_B)
            _mm_mask_storeu_epi8(to + i * to_pitch_B, mask, _mm_maskz_loadu_epi8(mask, source));
        else
            _mm512_mask_storeu_epi8(to + i * to_pitch_B, mask,
                                    _mm512_maskz_loadu_epi8(mask, source));
    }
}

#define HAS_TRANSPOSE
TG_INLINE void transpose(uint8_t *const to[4], uint8_t *const from[4])
{
    __m512i a = line_load(from[0]).all, b = line_load(from[1]).all;
    __m512i c = line_load(from[2]).all, d = line_load(from[3]).all;
    __m512i ab_low = _mm512_shuffle_i32x4(a, b, 0x44), ab_high = _mm512_shuffle_i32x4(a, b, 0xee);
    __m512i cd_low = _mm512_shuffle_i32x4(c, d, 0x44), cd_high = _mm512_shuffle_i32x4(c, d, 0xee);
    _mm512_storeu_si512(to[0], _mm512_shuffle_i32x4(ab_low, cd_low, 0x88));
    _mm512_storeu_si512(to[1], _mm512_shuffle_i32x4(ab_low, cd_low, 0xdd));
    _mm512_storeu_si512(to[2], _mm512_shuffle_i32x4(ab_high, cd_high, 0x88));
    _mm512_storeu_si512(to[3], _mm512_shuffle_i32x4(ab_high, cd_high, 0xdd));
}

#define HAS_SHUFFLE
typedef uint16_t vector __attribute__((vector_size(64)));

TG_INLINE vector vector_pick(vector v, vector indices)
{
    return (vector)_mm512_shuffle_epi8((__m512i)v, (__m512i)indices);
}

TG_INLINE vector vector_zip(vector a, vector b, bool high)
{
    return (vector)(high ? _mm512_unpackhi_epi32((__m512i)a, (__m512i)b)
                         : _mm512_unpacklo_epi32((__m512i)a, (__m512i)b));
}

TG_INLINE vector vector_scale(vector v, vector scale)
{
    return (vector)_mm512_mulhrs_epi16((__m512i)v, (__m512i)scale);
}

/* NaN comes through the minimum, and like all that is negative it is packed to zero. */
TG_INLINE __m512i levels_of_halves(const uint8_t *from)
{
    __m512 values = _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)from));
    return _mm512_cvttps_epi32(_mm512_min_ps(_mm512_set1_ps(1), values) * 255 + 0.5F);
}

#define HAS_HALVES
TG_INLINE vector vector_from_halves(const uint8_t *from)
{
    __m512i ab = _mm512_packs_epi32(levels_of_halves(from), levels_of_halves(from + 32));
    __m512i cd = _mm512_packs_epi32(levels_of_halves(from + 64), levels_of_halves(from + 96));
    __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vector)_mm512_permutexvar_epi32(order, _mm512_packus_epi16(ab, cd));
}

#include "tiling/loops/loops.h"
