/* A PNG's samples, seen as one of the library's formats, and conversions to and from it. */
#pragma once

#include <tegula/image.h>

struct samples {
    enum tg_format stand_for; /* says whether they are levels, sRGB codes or integers */
    uint32_t channels;        /* grey, grey and alpha, RGB or RGBA */
    uint32_t depth;           /* 8 or 16 */
};

/* A format of alpha alone is shown as grey: this gives its twin of red. Others stay as they are. */
enum tg_format alpha_as_red(enum tg_format format);

/* The PNG that holds the most of a format. */
struct samples samples_for(enum tg_format format);

/* The samples in memory: little-endian, and RGB with a fourth channel. */
enum tg_format samples_format(struct samples samples);

struct conversion {
    enum tg_format from, to; /* one of them is a PNG's */
    uint64_t clamped;        /* values so far that were outside the destination's range */
};

bool convert_pixels(struct conversion *conversion, const uint8_t *from, uint8_t *to,
                    uint64_t count);

/* Tells the user, if any value did not fit. */
void report_clamping(const struct conversion *conversion, const char *destination);

/* Has the library convert packed rows. */
bool convert_rows(const struct tg_linear *from, const struct tg_linear *to, uint32_t width_px,
                  uint32_t rows);
