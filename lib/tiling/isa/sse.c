/* Built twice: for SSE2, and for SSE4.1, which adds byte shuffles and streaming loads. */
#include "tiling/isa/x86.h"

struct line {
    __m128i a, b, c, d;
};

TG_INLINE struct line line_gather(const uint8_t *a, const uint8_t *b, const uint8_t *c,
                                  const uint8_t *d)
{
    return (struct line){ piece_load(a), piece_load(b), piece_load(c), piece_load(d) };
}

TG_INLINE struct line line_load(const uint8_t *from)
{
    return line_gather(from, from + 16, from + 32, from + 48);
}

TG_INLINE void line_store(uint8_t *to, struct line line)
{
    _mm_storeu_si128((__m128i *)to, line.a);
    _mm_storeu_si128((__m128i *)to + 1, line.b);
    _mm_storeu_si128((__m128i *)to + 2, line.c);
    _mm_storeu_si128((__m128i *)to + 3, line.d);
}

TG_INLINE void line_stream(uint8_t *to, struct line line)
{
    _mm_stream_si128((__m128i *)to, line.a);
    _mm_stream_si128((__m128i *)to + 1, line.b);
    _mm_stream_si128((__m128i *)to + 2, line.c);
    _mm_stream_si128((__m128i *)to + 3, line.d);
}

#ifdef __SSE4_1__

TG_INLINE struct line line_fetch(const uint8_t *from)
{
    __m128i *at = (__m128i *)from;
    return (struct line){ _mm_stream_load_si128(at), _mm_stream_load_si128(at + 1),
                          _mm_stream_load_si128(at + 2), _mm_stream_load_si128(at + 3) };
}

TG_INLINE __m128i piece_shift(__m128i piece, __m128i next, unsigned by_B)
{
    return _mm_shuffle_epi8(piece, shift_down(by_B)) | _mm_shuffle_epi8(next, shift_up(by_B));
}

#define HAS_SHUFFLE
typedef uint16_t vector __attribute__((vector_size(16)));

TG_INLINE vector vector_pick(vector v, vector indices)
{
    return (vector)_mm_shuffle_epi8((__m128i)v, (__m128i)indices);
}

TG_INLINE vector vector_zip(vector a, vector b, bool high)
{
    return (vector)(high ? _mm_unpackhi_epi32((__m128i)a, (__m128i)b)
                         : _mm_unpacklo_epi32((__m128i)a, (__m128i)b));
}

TG_INLINE vector vector_scale(vector v, vector scale)
{
    return (vector)_mm_mulhrs_epi16((__m128i)v, (__m128i)scale);
}

#else

TG_INLINE struct line line_fetch(const uint8_t *from)
{
    return line_load(from);
}

/* SSE2 shifts by a variable count only within halves. */
TG_INLINE __m128i piece_shift(__m128i piece, __m128i next, unsigned by_B)
{
    __m128i middle = _mm_unpacklo_epi64(_mm_srli_si128(piece, 8), next);
    int bits = (int)(by_B % 8 * 8);
    return _mm_srl_epi64(by_B < 8 ? piece : middle, _mm_cvtsi32_si128(bits)) |
           _mm_sll_epi64(by_B < 8 ? middle : next, _mm_cvtsi32_si128(64 - bits));
}

#endif

TG_INLINE struct line line_shift(struct line line, struct line next, unsigned by_B)
{
    return (struct line){ piece_shift(line.a, line.b, by_B), piece_shift(line.b, line.c, by_B),
                          piece_shift(line.c, line.d, by_B), piece_shift(line.d, next.a, by_B) };
}

#include "tiling/loops/loops.h"
