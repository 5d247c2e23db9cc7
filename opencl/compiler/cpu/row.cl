/* Moves a bundle's elements, which follow each other in a row of an image, to and from lanes. */
#include "element.h"
#include "item.h"

typedef uchar16 loose_uchar16 __attribute__((aligned(1)));
typedef uint8 loose_uint8 __attribute__((aligned(1)));
typedef uint16 loose_uint16 __attribute__((aligned(1)));

/* Each word of the elements, in all lanes. */
struct words {
    uint16 x, y, z, w;
};

static global uchar *piece_at(form_pointer form, global uchar *row, ulong x_B, uint piece)
{
    return row + x_B % PIECE_B + deposit(&form->x, (x_B / PIECE_B + piece) * PIECE_B);
}

/*
 * Processors do not foresee a walk through tiles, so each bundle asks for its share of the next
 * box. Four rows share a cache line, and so take turns.
 */
static void prefetch_box(form_pointer form, global uchar *row, ulong x_B)
{
    uint turn = (ulong)row / PIECE_B % 4 % form->element_B;
#pragma unroll
    for (uint piece = 0; piece < PIECE_B; piece += 4)
        if (form->band_log2 && piece < form->element_B)
            __builtin_prefetch(
                piece_at(form, row, x_B + TG_CPU_BOX_WIDTH * form->element_B, piece + turn));
}

/* Any 16 bytes of a row lie at the end of one piece and the start of the next. */
static uint4 read_16(form_pointer form, global uchar *row, ulong x_B, uint piece)
{
    uchar16 head = *(global loose_uchar16 *)piece_at(form, row, x_B, piece);
    if (!form->band_log2)
        return as_uint4(head);
    uchar16 tail = *(global loose_uchar16 *)(piece_at(form, row, x_B + 15, piece) - 15);
    uchar16 places = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return as_uint4(places < (uchar)(PIECE_B - x_B % PIECE_B) ? head : tail);
}

static uint8 read_32(form_pointer form, global uchar *row, ulong x_B, uint piece)
{
    if (!form->band_log2)
        return *(global loose_uint8 *)(row + x_B + piece * PIECE_B);
    return (uint8)(read_16(form, row, x_B, piece), read_16(form, row, x_B, piece + 1));
}

static uint16 read_64(form_pointer form, global uchar *row, ulong x_B, uint piece)
{
    if (!form->band_log2)
        return *(global loose_uint16 *)(row + x_B + piece * PIECE_B);
    return (uint16)(read_32(form, row, x_B, piece), read_32(form, row, x_B, piece + 2));
}

static uint16 evens(uint16 a, uint16 b)
{
    return (uint16)(a.even, b.even);
}

static uint16 odds(uint16 a, uint16 b)
{
    return (uint16)(a.odd, b.odd);
}

static struct words read_words(form_pointer form, global uchar *row, ulong x_B)
{
    if (form->element_B == 1)
        return (struct words){ CONVERT(as_uchar16(read_16(form, row, x_B, 0)), uint16) };
    if (form->element_B == 2)
        return (struct words){ CONVERT(as_ushort16(read_32(form, row, x_B, 0)), uint16) };
    uint16 a = read_64(form, row, x_B, 0);
    if (form->element_B == 4)
        return (struct words){ a };
    uint16 b = read_64(form, row, x_B, 4);
    if (form->element_B == 8)
        return (struct words){ evens(a, b), odds(a, b) };
    uint16 c = read_64(form, row, x_B, 8), d = read_64(form, row, x_B, 12);
    return (struct words){ evens(evens(a, b), evens(c, d)), evens(odds(a, b), odds(c, d)),
                           odds(evens(a, b), evens(c, d)), odds(odds(a, b), odds(c, d)) };
}

/* A pick past the stretch is outside the image. */
static uint16 pick_from(uint16 words, uint16 picks)
{
    return picks < TG_CPU_LANES ? __builtin_shufflevector(words, picks) : 0;
}

void __tg_cpu_wide_row_read(const struct item *item, struct words *result, uint mask,
                            form_pointer form, global uchar *row, ulong x_B, uint is_straight,
                            uint16 picks)
{
    prefetch_box(form, row, x_B);
    struct words words = read_words(form, row, x_B);
    *result = words;
    if (!LIKELY(is_straight))
        *result = (struct words){ pick_from(words.x, picks), pick_from(words.y, picks),
                                  pick_from(words.z, picks), pick_from(words.w, picks) };
}

static void write_32(form_pointer form, global uchar *row, ulong x_B, uint piece, uint8 words)
{
    *(global loose_uint4 *)piece_at(form, row, x_B, piece) = words.lo;
    *(global loose_uint4 *)piece_at(form, row, x_B, piece + 1) = words.hi;
}

static void write_64(form_pointer form, global uchar *row, ulong x_B, uint piece, uint16 words)
{
    write_32(form, row, x_B, piece, words.lo);
    write_32(form, row, x_B, piece + 2, words.hi);
}

static uint16 zip(uint8 a, uint8 b)
{
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
}

static void write_128(form_pointer form, global uchar *row, ulong x_B, uint piece, uint16 a,
                      uint16 b)
{
    write_64(form, row, x_B, piece, zip(a.lo, b.lo));
    write_64(form, row, x_B, piece + 4, zip(a.hi, b.hi));
}

/* Writes only whole pieces, and tells whether it did. */
void __tg_cpu_wide_row_write(const struct item *item, uint16 *done, uint mask, form_pointer form,
                             global uchar *row, ulong x_B, uint is_straight, uint16 x, uint16 y,
                             uint16 z, uint16 w)
{
    *done = 0;
    if (!LIKELY(mask == (1 << TG_CPU_LANES) - 1 && x_B % PIECE_B == 0))
        return;
    *done = 1;
    prefetch_box(form, row, x_B);
    if (form->element_B == 1) {
        *(global loose_uchar16 *)piece_at(form, row, x_B, 0) = CONVERT(x, uchar16);
    } else if (form->element_B == 2) {
        write_32(form, row, x_B, 0, as_uint8(CONVERT(x, ushort16)));
    } else if (form->element_B == 4) {
        write_64(form, row, x_B, 0, x);
    } else if (form->element_B == 8) {
        write_128(form, row, x_B, 0, x, y);
    } else {
        write_128(form, row, x_B, 0, zip(x.lo, z.lo), zip(y.lo, w.lo));
        write_128(form, row, x_B, 8, zip(x.hi, z.hi), zip(y.hi, w.hi));
    }
}
