/* What the x86 instruction sets share. */
#pragma once

#include <immintrin.h>

#include "tiling/walker.h"

TG_INLINE __m128i piece_load(const uint8_t *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

/*
 * Byte shuffles that move a piece down by by_B, and the next piece up to follow it. An index with
 * its top bit set gives zero, and bits 4 to 6 are ignored.
 */
TG_INLINE __m128i shift_indices(int add)
{
    return _mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                        _mm_set1_epi8((char)add));
}

TG_INLINE __m128i shift_down(unsigned by_B)
{
    return shift_indices((int)by_B + 0x70);
}

TG_INLINE __m128i shift_up(unsigned by_B)
{
    return shift_indices((int)by_B - 16);
}

#define TG_REPEAT repeat
static void repeat(uint8_t *to, uint64_t word, uint64_t size_B)
{
    uint64_t count = size_B / sizeof word;
    __asm__ volatile("rep stosq" : "+D"(to), "+c"(count) : "a"(word) : "memory");
}

static void drain(void)
{
    _mm_sfence();
}
