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

/* The first four arguments are uniform. The lane makes the call vary. See row.cl. */
uint4 __tg_row_read(form_pointer form, global uchar *row, ulong x_B, uint is_straight, uint pick,
                    uint lane);
uint __tg_row_write(form_pointer form, global uchar *row, ulong x_B, uint is_straight, uint4 words,
                    uint lane);

/* Does nothing, but shows after widening whether the lanes are in one row. */
void __tg_note_row(uint y);

__attribute__((const)) bool __tg_has_many_pairs(void);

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

/* These two guard an image's memory. A column is unsigned, so that it is not left of it either. */
static bool has_row(form_pointer form, uint4 at)
{
    level_pointer level = level_of(form, at.w);
    return (at.w < __tg_image_levels(form)) & (at.y < level->height_px) &
           (at.z == 0 | at.z < level->slices);
}

static bool has_columns(form_pointer form, uint4 at, uint count)
{
    uint width = level_of(form, at.w)->width_px;
    return at.x < __builtin_elementwise_sub_sat(width, count - 1);
}

static bool has_element(form_pointer form, uint4 at)
{
    return (int)has_row(form, at) & has_columns(form, at, 1);
}

/* See tg_grid_offset_B. */
#define X_B(type, form, level, at) ((type)(level)->x_B + (type)(at).x * (form)->element_B)
#define Y(type, level, at) ((type)(level)->y + (at).y + (at).z * (type)(level)->group_rows)
#define ROW_B(type, form, level, at)                                           \
    ((at).z * (type)(level)->group_B +                                         \
     (Y(type, level, at) >> (form)->band_log2) * (type)(level)->band_pitch_B + \
     deposit(&(form)->y, Y(type, level, at)))
#define OFFSET_B(type, form, level, at) \
    (ROW_B(type, form, level, at) + deposit(&(form)->x, X_B(type, form, level, at)))

static global uchar *element_at(form_pointer form, uint4 at)
{
    level_pointer level = level_of(form, at.w);
    global uchar *data = descriptor_of(form)->data;
    return form->is_small ? data + (int)OFFSET_B(uint, form, level, at)
                          : data + OFFSET_B(ulong, form, level, at);
}

/* A row, and a bundle's width of it. All of this is uniform. */
struct stretch {
    uint4 at;
    bool is_straight; /* each lane wants the element of its own number */
};

#define STRETCH(form, stretch)                                                \
    form,                                                                     \
        descriptor_of(form)->data +                                           \
            ROW_B(ulong, form, level_of(form, (stretch).at.w), (stretch).at), \
        X_B(ulong, form, level_of(form, (stretch).at.w), (stretch).at), (stretch).is_straight

/* False unless all lanes are in one row of the image. */
static bool find_stretch(form_pointer form, uint4 at, struct stretch *stretch)
{
    uint2 y = __tg_even(at.y, 0), z = __tg_even(at.z, 0), level = __tg_even(at.w, 0);
    stretch->at = (uint4)(0, y.x, z.x, level.x);
    if (!LIKELY(y.y & z.y & level.y & has_row(form, stretch->at)))
        return false;
    uint2 x = __tg_even(at.x, 1);
    stretch->at.x = x.x;
    stretch->is_straight = x.y & has_columns(form, stretch->at, TG_CPU_LANES);
    return true;
}

/* At the image's edges, or where it is magnified, the lanes may still pick from one stretch. */
static bool covers_lanes(form_pointer form, uint x, struct stretch *stretch)
{
    int width = level_of(form, stretch->at.w)->width_px;
    stretch->at.x = MAX(MIN((int)stretch->at.x, width - TG_CPU_LANES), 0);
    return has_columns(form, stretch->at, TG_CPU_LANES) &&
           __tg_all(x - stretch->at.x < TG_CPU_LANES | x >= width);
}

static bool find_cover(form_pointer form, uint4 at, struct stretch *stretch)
{
    return LIKELY(find_stretch(form, at, stretch)) &&
           (LIKELY(stretch->is_straight) || covers_lanes(form, at.x, stretch));
}

static uint4 load(const global uchar *data, uint size_B)
{
    switch (size_B) {
    case 1:
        return *data;
    case 2:
        return *(const global loose_ushort *)data;
    case 4:
        return *(const global loose_uint *)data;
    case 8:
        return (*(const global loose_uint2 *)data).xyxy;
    default:
        return *(const global loose_uint4 *)data;
    }
}

static uint4 gather(form_pointer form, uint4 at)
{
    return has_element(form, at) ? load(element_at(form, at), form->element_B) : 0;
}

uint4 tg_read_element(form_pointer form, uint4 at)
{
    struct stretch stretch;
    __tg_note_row(at.y);
    if (find_cover(form, at, &stretch))
        return __tg_row_read(STRETCH(form, stretch), at.x - stretch.at.x, __tg_lane());
    return gather(form, at);
}

/* Where the lanes have to gather, they take both neighbours at once if they all can. */
uint8 tg_read_elements(form_pointer form, uint4 at, uint next_x)
{
    struct stretch stretch;
    uint size_B = form->element_B;
    if (__tg_has_many_pairs())
        return (uint8)(gather(form, at), gather(form, (uint4)(next_x, at.yzw)));
    if (form->band_log2 || size_B > 8 || find_cover(form, at, &stretch) ||
        !LIKELY(__tg_all((next_x == at.x + 1) & has_row(form, at) & has_columns(form, at, 2))))
        return (uint8)(tg_read_element(form, at), tg_read_element(form, (uint4)(next_x, at.yzw)));
    uint4 both = load(element_at(form, at), 2 * size_B);
    return (uint8)(both, size_B == 8 ? both.zwzw : size_B == 4 ? both.yyyy : both >> 8 * size_B);
}

void tg_write_element(form_pointer form, uint4 at, uint4 words)
{
    /* A linear row needs no help: widening sees that its addresses follow each other. */
    struct stretch stretch;
    __tg_note_row(at.y);
    if (form->band_log2 && LIKELY(find_stretch(form, at, &stretch)) &&
        LIKELY(stretch.is_straight) && __tg_row_write(STRETCH(form, stretch), words, __tg_lane()))
        return;
    if (!has_element(form, at))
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
