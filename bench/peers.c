#include <dlfcn.h>
#include <libyuv/planar_functions.h>

#define INCLUDE_CpuSwizzleBlt_c_AS_HEADER
#include <CpuSwizzleBlt.c> // NOLINT(bugprone-suspicious-include): it is its own header

#include "bench.h"

static bool gmmlib_takes(const struct bench_copy *copy)
{
    (void)copy;
    return true;
}

static void gmmlib_run(const void *data)
{
    const struct bench_copy *copy = data;
    CPU_SWIZZLE_BLT_SURFACE tiled = {
        .pBase = copy->tiled,
        .Pitch = (int)copy->tiled_pitch_B,
        .Height = (int)copy->tiled_rows,
        .pSwizzle = copy->tiling == TG_TILING_X   ? &INTEL_TILE_X
                    : copy->tiling == TG_TILING_Y ? &INTEL_TILE_Y
                                                  : &INTEL_TILE_4,
        .OffsetX = (int)copy->x_B,
        .OffsetY = (int)copy->y,
    };
    CPU_SWIZZLE_BLT_SURFACE linear = { copy->linear, (int)copy->linear_pitch_B, (int)copy->rows };
    CpuSwizzleBlt(copy->to_tiled ? &tiled : &linear, copy->to_tiled ? &linear : &tiled,
                  (int)copy->width_B, (int)copy->rows);
}

/* A Y tile is eight of libyuv's, which are 16 bytes by 32 rows. It starts only at their corners. */
static bool libyuv_takes(const struct bench_copy *copy)
{
    return copy->tiling == TG_TILING_Y && !copy->to_tiled && copy->x_B % 16 == 0 &&
           copy->y % 32 == 0;
}

static void libyuv_run(const void *data)
{
    const struct bench_copy *copy = data;
    DetilePlane(copy->tiled + (size_t)copy->y * copy->tiled_pitch_B + copy->x_B * 32,
                (int)copy->tiled_pitch_B, copy->linear, (int)copy->linear_pitch_B,
                (int)copy->width_B, (int)copy->rows, 32);
}

typedef void isl_memcpy(uint32_t left_B, uint32_t right_B, uint32_t top, uint32_t bottom, void *to,
                        const void *from, uint32_t to_pitch_B, uint32_t from_pitch_B, bool swizzled,
                        int tiling, int kind);
static isl_memcpy *isl_tile, *isl_detile;

void bench_load_isl(const char *path)
{
    if (!path)
        return;
    void *library = dlopen(path, RTLD_NOW);
    bench_require(library, library ? "" : dlerror());
    *(void **)&isl_tile = dlsym(library, "isl_memcpy_linear_to_tiled");
    *(void **)&isl_detile = dlsym(library, "isl_memcpy_tiled_to_linear");
    bench_require(isl_tile && isl_detile, "the library does not export both isl_memcpy functions");
}

static bool isl_takes(const struct bench_copy *copy)
{
    (void)copy;
    return isl_tile;
}

static void isl_run(const void *data)
{
    /* enum isl_tiling, as of Mesa 24.3. */
    static const int tilings[] = { [TG_TILING_X] = 2, [TG_TILING_Y] = 3, [TG_TILING_4] = 8 };
    const struct bench_copy *c = data;
    if (c->to_tiled)
        isl_tile(c->x_B, c->x_B + c->width_B, c->y, c->y + c->rows, c->tiled, c->linear,
                 c->tiled_pitch_B, c->linear_pitch_B, false, tilings[c->tiling], 0);
    else
        isl_detile(c->x_B, c->x_B + c->width_B, c->y, c->y + c->rows, c->linear, c->tiled,
                   c->linear_pitch_B, c->tiled_pitch_B, false, tilings[c->tiling], 0);
}

const struct bench_peer bench_peers[BENCH_PEERS] = {
    { "gmmlib", gmmlib_takes, gmmlib_run },
    { "libyuv", libyuv_takes, libyuv_run },
    { "isl", isl_takes, isl_run },
};
