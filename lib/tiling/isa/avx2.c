#include "tiling/isa/x86.h"

struct line {
    __m256i low, high;
};

TG_INLINE struct line line_load(const uint8_t *from)
{
    const __m256i *at = (const __m256i *)from;
    return (struct line){ _mm256_loadu_si256(at), _mm256_loadu_si256(at + 1) };
}

TG_INLINE struct line line_fetch(const uint8_t *from)
{
    const __m256i *at = (const __m256i *)from;
    return (struct line){ _mm256_stream_load_si256(at), _mm256_stream_load_si256(at + 1) };
}

TG_INLINE struct line line_gather(const uint8_t *a, const uint8_t *b, const uint8_t *c,
                                  const uint8_t *d)
{
    return (struct line){ _mm256_setr_m128i(piece_load(a), piece_load(b)),
                          _mm256_setr_m128i(piece_load(c), piece_load(d)) };
}

TG_INLINE void line_store(uint8_t *to, struct line line)
{
    _mm256_storeu_si256((__m256i *)to, line.low);
    _mm256_storeu_si256((__m256i *)to + 1, line.high);
}

TG_INLINE void line_stream(uint8_t *to, struct line line)
{
    _mm256_stream_si256((__m256i *)to, line.low);
    _mm256_stream_si256((__m256i *)to + 1, line.high);
}

TG_INLINE __m256i half_shift(__m256i half, __m256i next, unsigned by_B)
{
    __m256i middle = _mm256_permute2x128_si256(half, next, 0x21);
    return _mm256_shuffle_epi8(half, _mm256_broadcastsi128_si256(shift_down(by_B))) |
           _mm256_shuffle_epi8(middle, _mm256_broadcastsi128_si256(shift_up(by_B)));
}

TG_INLINE struct line line_shift(struct line line, struct line next, unsigned by_B)
{
    return (struct line){ half_shift(line.low, line.high, by_B),
                          half_shift(line.high, next.low, by_B) };
}

#define HAS_TRANSPOSE
TG_INLINE void transpose(uint8_t *const to[4], uint8_t *const from[4])
{
    struct line a = line_load(from[0]), b = line_load(from[1]);
    struct line c = line_load(from[2]), d = line_load(from[3]);
#define LANES(x, y, which) _mm256_permute2x128_si256(x, y, which)
    line_store(to[0], (struct line){ LANES(a.low, b.low, 0x20), LANES(c.low, d.low, 0x20) });
    line_store(to[1], (struct line){ LANES(a.low, b.low, 0x31), LANES(c.low, d.low, 0x31) });
    line_store(to[2], (struct line){ LANES(a.high, b.high, 0x20), LANES(c.high, d.high, 0x20) });
    line_store(to[3], (struct line){ LANES(a.high, b.high, 0x31), LANES(c.high, d.high, 0x31) });
}

#define HAS_SHUFFLE
typedef uint16_t vector __attribute__((vector_size(32)));

TG_INLINE vector vector_pick(vector v, vector indices)
{
    return (vector)_mm256_shuffle_epi8((__m256i)v, (__m256i)indices);
}

TG_INLINE vector vector_zip(vector a, vector b, bool high)
{
    return (vector)(high ? _mm256_unpackhi_epi32((__m256i)a, (__m256i)b)
                         : _mm256_unpacklo_epi32((__m256i)a, (__m256i)b));
}

TG_INLINE vector vector_scale(vector v, vector scale)
{
    return (vector)_mm256_mulhrs_epi16((__m256i)v, (__m256i)scale);
}

/* NaN comes through the minimum, and like all that is negative it is packed to zero. */
TG_INLINE __m256i levels_of_halves(const uint8_t *from)
{
    __m256 values = _mm256_min_ps(_mm256_set1_ps(1), _mm256_cvtph_ps(piece_load(from)));
    return _mm256_cvttps_epi32(values * 255 + 0.5F);
}

#define HAS_HALVES
TG_INLINE vector vector_from_halves(const uint8_t *from)
{
    __m256i ab = _mm256_packs_epi32(levels_of_halves(from), levels_of_halves(from + 16));
    __m256i cd = _mm256_packs_epi32(levels_of_halves(from + 32), levels_of_halves(from + 48));
    return (vector)_mm256_permutevar8x32_epi32(_mm256_packus_epi16(ab, cd),
                                               _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

#include "tiling/loops/loops.h"
