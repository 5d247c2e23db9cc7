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

/* Any 16 bytes of a row lie at the end of one piece and the start of the next. */
static uint4 read_16(form_pointer form, const global uchar *row, ulong x_B)
{
    uchar16 head = *(const global loose_uchar16 *)(row + COLUMN_B(form, x_B));
    if (!form->x.tile_log2)
        return as_uint4(head);
    uchar16 tail = *(const global loose_uchar16 *)(row + COLUMN_B(form, x_B + 15) - 15);
    uchar16 places = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return as_uint4(places < (uchar)(PIECE_B - x_B % PIECE_B) ? head : tail);
}

static uint8 read_32(form_pointer form, const global uchar *row, ulong x_B)
{
    if (!form->x.tile_log2)
        return *(const global loose_uint8 *)(row + x_B);
    return (uint8)(read_16(form, row, x_B), read_16(form, row, x_B + 16));
}

static uint16 read_64(form_pointer form, const global uchar *row, ulong x_B)
{
    if (!form->x.tile_log2)
        return *(const global loose_uint16 *)(row + x_B);
    return (uint16)(read_32(form, row, x_B), read_32(form, row, x_B + 32));
}

static uint16 evens(uint16 a, uint16 b)
{
    return (uint16)(a.even, b.even);
}

static uint16 odds(uint16 a, uint16 b)
{
    return (uint16)(a.odd, b.odd);
}

void __tg_cpu_wide_row_read(const struct item *item, struct words *words, uint mask,
                            form_pointer form, const global uchar *row, ulong x_B)
{
    uint16 a, b, c, d;
    switch (form->element_B) {
    case 1:
        a = CONVERT(as_uchar16(read_16(form, row, x_B)), uint16);
        *words = (struct words){ a, a, a, a };
        break;
    case 2:
        a = CONVERT(as_ushort16(read_32(form, row, x_B)), uint16);
        *words = (struct words){ a, a, a, a };
        break;
    case 4:
        a = read_64(form, row, x_B);
        *words = (struct words){ a, a, a, a };
        break;
    case 8:
        a = read_64(form, row, x_B), b = read_64(form, row, x_B + 64);
        *words = (struct words){ evens(a, b), odds(a, b), evens(a, b), odds(a, b) };
        break;
    default:
        a = read_64(form, row, x_B), b = read_64(form, row, x_B + 64);
        c = read_64(form, row, x_B + 128), d = read_64(form, row, x_B + 192);
        *words = (struct words){ evens(evens(a, b), evens(c, d)), evens(odds(a, b), odds(c, d)),
                                 odds(evens(a, b), evens(c, d)), odds(odds(a, b), odds(c, d)) };
    }
}

static void write_16(form_pointer form, global uchar *row, ulong x_B, uint4 words)
{
    *(global loose_uint4 *)(row + COLUMN_B(form, x_B)) = words;
}

static void write_32(form_pointer form, global uchar *row, ulong x_B, uint8 words)
{
    write_16(form, row, x_B, words.lo);
    write_16(form, row, x_B + 16, words.hi);
}

static void write_64(form_pointer form, global uchar *row, ulong x_B, uint16 words)
{
    write_32(form, row, x_B, words.lo);
    write_32(form, row, x_B + 32, words.hi);
}

static uint16 zip(uint8 a, uint8 b)
{
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
}

static void write_128(form_pointer form, global uchar *row, ulong x_B, uint16 a, uint16 b)
{
    write_64(form, row, x_B, zip(a.lo, b.lo));
    write_64(form, row, x_B + 64, zip(a.hi, b.hi));
}

/* Writes only whole pieces, and tells whether it did. */
void __tg_cpu_wide_row_write(const struct item *item, uint16 *done, uint mask, form_pointer form,
                             global uchar *row, ulong x_B, uint16 x, uint16 y, uint16 z, uint16 w)
{
    *done = 0;
    if (__builtin_expect(mask != (1 << TG_CPU_LANES) - 1 || x_B % PIECE_B, false))
        return;
    *done = 1;
    switch (form->element_B) {
    case 1:
        write_16(form, row, x_B, as_uint4(CONVERT(x, uchar16)));
        break;
    case 2:
        write_32(form, row, x_B, as_uint8(CONVERT(x, ushort16)));
        break;
    case 4:
        write_64(form, row, x_B, x);
        break;
    case 8:
        write_128(form, row, x_B, x, y);
        break;
    default:
        write_128(form, row, x_B, zip(x.lo, z.lo), zip(y.lo, w.lo));
        write_128(form, row, x_B + 128, zip(x.hi, z.hi), zip(y.hi, w.hi));
    }
}
