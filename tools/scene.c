/* Lengths are in picture heights, with y downwards. */
#include "scene.h"

#include <math.h>

struct rgb {
    double r, g, b;
};

static double unit(double value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static struct rgb mix(struct rgb from, struct rgb to, double amount)
{
    double t = unit(amount);
    return (struct rgb){ from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t,
                         from.b + (to.b - from.b) * t };
}

/* How much of a pixel a shape covers, from the pixel's depth inside it. */
static double cover(double depth)
{
    return depth * 1000 + 0.5;
}

static double sun_distance(double x, double y)
{
    return hypot(x - 1.18, y - 0.36);
}

static struct rgb sky(double x, double y)
{
    const struct rgb night = { 28, 32, 88 }, rose = { 214, 92, 122 }, gold = { 255, 190, 110 },
                     sun = { 255, 246, 214 };
    struct rgb color = mix(mix(night, rose, y / 0.36), gold, (y - 0.22) / 0.3);
    color = mix(color, gold, 0.9 * exp(-4 * sun_distance(x, y)));
    return mix(color, sun, cover(0.085 - sun_distance(x, y)));
}

enum {
    RIDGES = 4
};

static double ridge_top(double x, int ridge)
{
    double y = 0.42 + 0.06 * ridge;
    for (int octave = 0; octave < 6; octave++)
        y +=
            0.05 / pow(2.1, octave) * sin(x * 3.1 * pow(2.17, octave) + 1.9 * ridge * (octave + 1));
    return y;
}

static struct rgb ridges(struct rgb color, double y, const double tops[RIDGES])
{
    const struct rgb far = { 176, 92, 128 }, near = { 40, 28, 72 }, mist = { 244, 150, 130 };
    for (int ridge = 0; ridge < RIDGES; ridge++) {
        double depth = y - tops[ridge];
        struct rgb rock = mix(far, near, ridge / (RIDGES - 1.0));
        color = mix(color, mix(rock, mist, depth * 3 / (1 + ridge)), cover(depth));
    }
    return color;
}

/* Courses of rounded tiles, painted from the eaves up so that each overlaps the one below. */
static struct rgb roof(struct rgb color, double x, double y)
{
    const struct rgb clay = { 176, 66, 40 }, lit = { 250, 146, 78 }, shade = { 52, 18, 30 };
    const double width = 0.105, radius = width / 2, step = 0.058;
    double down = y - 0.70 - 0.045 * x;
    if (down < 0)
        return color;
    color = mix(color, shade, cover(down));
    int nearest = (int)(down / step);
    for (int course = nearest; course >= 0 && course >= nearest - 2; course--) {
        double across = x / width + 0.5 * course, tile = floor(across);
        double dx = (across - tile - 0.5) * width, dy = down - course * step - 0.025;
        double depth = fmin(radius - hypot(dx, fmax(dy, 0)), cover(down) / 1000);
        double firing = 0.5 + 0.5 * sin(tile * 12.9 + course * 78.2);
        color = mix(color, shade, 0.75 + depth * 55);
        color = mix(color, mix(clay, lit, 0.5 * firing + 4 * dx + 3 * dy), cover(depth - 0.001));
    }
    return color;
}

void paint_scene(uint8_t *pixels, uint32_t width_px, uint32_t height_px)
{
    for (uint32_t x_px = 0; x_px < width_px; x_px++) {
        double x = (double)x_px / height_px, tops[RIDGES];
        for (int ridge = 0; ridge < RIDGES; ridge++)
            tops[ridge] = ridge_top(x, ridge);
        for (uint32_t y_px = 0; y_px < height_px; y_px++) {
            double y = (double)y_px / height_px;
            struct rgb color = roof(ridges(sky(x, y), y, tops), x, y);
            uint8_t *pixel = pixels + ((uint64_t)y_px * width_px + x_px) * 4;
            pixel[0] = (uint8_t)lrint(color.r);
            pixel[1] = (uint8_t)lrint(color.g);
            pixel[2] = (uint8_t)lrint(color.b);
            pixel[3] = UINT8_MAX;
        }
    }
}
