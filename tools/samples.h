/* Between a PNG's samples and a format's elements. */
#pragma once

#include <tegula/format.h>

/* A pixel as libpng gives or takes it. */
struct samples {
    uint32_t channels; /* grey, grey and alpha, RGB or RGBA */
    uint32_t depth;    /* 8, or 16 and big-endian */
};

/* The PNG that holds the most of a format. */
struct samples samples_for(enum tg_format format);

/* Formats of three or four bytes, which libpng itself can arrange with no conversion. */
struct byte_order {
    bool is_bgr, has_alpha, has_filler;
};
bool byte_order_of(enum tg_format id, struct byte_order *order);

struct conversion {
    enum tg_format format;
    struct samples samples;
    uint64_t clamped; /* values so far that were outside the destination's range */
};

void samples_to_elements(struct conversion *conversion, const uint8_t *from, uint8_t *to,
                         uint64_t pixels);
void elements_to_samples(struct conversion *conversion, const uint8_t *from, uint8_t *to,
                         uint64_t pixels);

/* Tells the user, if any value did not fit. */
void report_clamping(const struct conversion *conversion, const char *destination);
