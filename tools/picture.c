#include "picture.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "report.h"

bool is_picture(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".png") == 0;
}

bool picture_size_allowed(const char *name, uint64_t width_px, uint64_t height_px)
{
    const uint64_t most_px = 1000000; /* what programs built on libpng will open */
    if (width_px <= most_px && height_px <= most_px)
        return true;
    return fail("%s: a PNG may be %" PRIu64 " pixels a side, and this one is %" PRIu64 "x%" PRIu64,
                name, most_px, width_px, height_px);
}
