/* What the frame suites share. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <tegula/tegula.h>
#include <unistd.h>

#include "support/test.h"

#define XR24 TG_FOURCC('X', 'R', '2', '4')
#define XR30 TG_FOURCC('X', 'R', '3', '0')
#define NV12 TG_FOURCC('N', 'V', '1', '2')
#define P010 TG_FOURCC('P', '0', '1', '0')
#define YU12 TG_FOURCC('Y', 'U', '1', '2')
#define YUYV TG_FOURCC('Y', 'U', 'Y', 'V')

#define MOD_X TG_MODIFIER_INTEL(1)
#define MOD_Y TG_MODIFIER_INTEL(2)

#define assert_ok(call) ck_assert_int_eq(call, TG_OK)

static inline struct tg_frame laid_out(struct tg_frame_desc desc)
{
    struct tg_frame frame;
    assert_ok(tg_frame_init(&frame, &desc));
    return frame;
}

static inline uint8_t *random_bytes(uint64_t seed, size_t size_B)
{
    uint8_t *bytes = test_guarded_alloc(size_B, true);
    test_scramble(&seed, bytes, size_B);
    return bytes;
}

static inline int file_of(const void *data, size_t size_B)
{
    int fd = memfd_create("frame", MFD_CLOEXEC);
    ck_assert_int_eq(write(fd, data, size_B), size_B);
    return fd;
}

/* A whole frame's planes, packed, found a pixel at a time. */
static inline uint8_t *packed_planes(const struct tg_frame *frame, uint8_t *const *buffers,
                                     size_t *size_B)
{
    *size_B = 0;
    for (uint32_t i = 0; i < frame->pixel_plane_count; i++) {
        const struct tg_surface *surface = &frame->planes[i].surface;
        *size_B +=
            (size_t)surface->level[0].width_px * surface->level[0].height_px * surface->element_B;
    }
    uint8_t *packed = test_guarded_alloc(*size_B, true), *next = packed;
    for (uint32_t i = 0; i < frame->pixel_plane_count; i++) {
        const struct tg_plane *plane = &frame->planes[i];
        const struct tg_level *level = &plane->surface.level[0];
        for (uint32_t y = 0; y < level->height_px; y++)
            for (uint64_t x_B = 0; x_B < level->width_px * plane->surface.element_B; x_B++)
                *next++ = buffers[plane->buffer]
                                 [plane->offset_B + tg_grid_offset_B(&level->grid, x_B, y, 0)];
    }
    return packed;
}
