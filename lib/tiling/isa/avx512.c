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

#include "tiling/loops/loops.h"

const struct tg_walker TG_WALKER = TG_LOOPS;
