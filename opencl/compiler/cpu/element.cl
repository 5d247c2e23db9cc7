/*
 * Reads and writes one work-item's element. Where a bundle's elements follow each other in a row,
 * inside the image, row.cl moves them together. Any other access widens to a gather or a scatter.
 */
#include "element.h"

#include "../widen/lanes.h"

typedef const global struct tg_image_level *level_pointer;
typedef ushort loose_ushort __attribute__((aligned(1)));
typedef uint loose_uint __attribute__((aligned(1)));
typedef uint2 loose_uint2 __attribute__((aligned(1)));

/* The lane makes them vary. What comes before it is uniform. */
uint4 __tg_row_read(form_pointer form, global uchar *row, ulong x_B, uint lane);
uint __tg_row_write(form_pointer form, global uchar *row, ulong x_B, uint lane, uint4 words);

int __tg_image_levels(image_handle image)
{
    form_pointer form = image;
    return form->has_levels ? descriptor_of(form)->levels : 1;
}

static level_pointer level_of(form_pointer form, uint level)
{
    return &descriptor_of(form)->level[level < __tg_image_levels(form) ? level : 0];
}

int4 __tg_image_size(image_handle image, int index)
{
    level_pointer level = level_of(image, index);
    return (int4)(level->width_px, level->height_px, level->slices, 1);
}

/* The one guard of an image's memory. */
static bool is_inside(form_pointer form, uint4 at, uint count)
{
    level_pointer level = level_of(form, at.w);
    uint places = level->width_px < count ? 0 : level->width_px - count + 1;
    return (at.w < __tg_image_levels(form)) & (at.x < places) & (at.y < level->height_px) &
           (at.z == 0 | at.z < level->slices);
}

#define X_B(type, form, level, at) ((type)(level)->x_B + (type)(at).x * (form)->element_B)
#define Y(type, level, at) ((type)(level)->y + (at).y + (at).z * (type)(level)->group_rows)
#define ROW_B(type, form, level, at)                                             \
    ((at).z * (type)(level)->group_B +                                           \
     (Y(type, level, at) >> (form)->y.tile_log2) * (type)(level)->band_pitch_B + \
     deposit(&(form)->y, Y(type, level, at)))
#define OFFSET_B(type, form, level, at) \
    (ROW_B(type, form, level, at) + COLUMN_B(form, X_B(type, form, level, at)))

static global uchar *element_at(form_pointer form, uint4 at)
{
    level_pointer level = level_of(form, at.w);
    global uchar *data = descriptor_of(form)->data;
    return form->is_small ? data + (int)OFFSET_B(uint, form, level, at)
                          : data + OFFSET_B(ulong, form, level, at);
}

struct row {
    global uchar *start;
    ulong x_B;
};

/* Uniform, and so is the row. */
static bool find_row(form_pointer form, uint4 at, struct row *row)
{
    uint2 x = __tg_even(at.x, 1), y = __tg_even(at.y, 0), z = __tg_even(at.z, 0);
    uint2 w = __tg_even(at.w, 0);
    uint4 first = (uint4)(x.x, y.x, z.x, w.x);
    level_pointer level = level_of(form, first.w);
    row->start = descriptor_of(form)->data + ROW_B(ulong, form, level, first);
    row->x_B = X_B(ulong, form, level, first);
    return x.y & y.y & z.y & w.y & is_inside(form, first, TG_CPU_LANES);
}

uint4 tg_read_element(form_pointer form, uint4 at)
{
    struct row row;
    if (__builtin_expect(find_row(form, at, &row), true))
        return __tg_row_read(form, row.start, row.x_B, __tg_lane());
    if (!is_inside(form, at, 1))
        return 0;
    const global uchar *element = element_at(form, at);
    switch (form->element_B) {
    case 1:
        return *element;
    case 2:
        return *(const global loose_ushort *)element;
    case 4:
        return *(const global loose_uint *)element;
    case 8:
        return (*(const global loose_uint2 *)element).xyxy;
    default:
        return *(const global loose_uint4 *)element;
    }
}

void tg_write_element(form_pointer form, uint4 at, uint4 words)
{
    /* A linear row needs no help: widening sees that its addresses follow each other. */
    struct row row;
    if (form->x.tile_log2 && __builtin_expect(find_row(form, at, &row), true) &&
        __tg_row_write(form, row.start, row.x_B, __tg_lane(), words))
        return;
    if (!is_inside(form, at, 1))
        return;
    global uchar *element = element_at(form, at);
    if (form->element_B == 1)
        *element = words.x;
    else if (form->element_B == 2)
        *(global loose_ushort *)element = words.x;
    else if (form->element_B == 4)
        *(global loose_uint *)element = words.x;
    else if (form->element_B == 8)
        *(global loose_uint2 *)element = words.xy;
    else
        *(global loose_uint4 *)element = words;
}
