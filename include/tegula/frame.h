/*
 * Frames: one 2D picture in up to four planes, as displays, compositors and video decoders share
 * them. A frame is a value, laid out under generation none. Any thread may call.
 *
 * For a frame behind file descriptors, use <tegula/dmabuf.h>.
 */
#pragma once

#include <tegula/drm.h>
#include <tegula/transfer.h>

TG_BEGIN_DECLS

#define TG_MAX_PLANES 4

enum tg_plane_kind {
    TG_PLANE_PIXELS,
    TG_PLANE_CONTROL, /* the compression state of a plane of pixels */
    TG_PLANE_CLEAR_COLOR,
};

struct tg_plane {
    enum tg_plane_kind kind;
    uint32_t buffer; /* an index */
    uint64_t offset_B;
    /* Chroma sizes round up, as does packed YUV's width. Planes without pixels count bytes. */
    struct tg_surface surface;
};

/* Read it and copy it freely, but let tg_frame_init and tg_frame_import alone write it. */
struct tg_frame {
    uint32_t fourcc;               /* DRM's, or 0 if the format has none */
    const struct tg_yuv_info *yuv; /* or NULL */
    uint64_t modifier;             /* TG_MODIFIER_INVALID if the tiling has none */
    bool is_compressed;            /* if so, its pixels can be neither read nor written */
    uint32_t width_px, height_px;
    uint32_t plane_count, pixel_plane_count; /* the planes of pixels come first */
    struct tg_plane planes[TG_MAX_PLANES];
    /* Of each buffer, as in a surface: what to allocate, and what a transfer needs. 0 if unused. */
    uint64_t size_B[TG_MAX_PLANES], min_size_B[TG_MAX_PLANES];
};

/* A request for a frame in one buffer. An omitted field picks the default. */
struct tg_frame_desc {
    uint32_t fourcc;
    enum tg_format format; /* counts if there is no fourcc */
    enum tg_tiling tiling;
    uint64_t modifier; /* counts if there is no tiling; the default is linear */
    enum tg_swizzle swizzle;
    uint32_t width_px, height_px;
    uint32_t row_pitch_align_B; /* a consumer's demand, for every plane of pixels */
    /* Default: the smallest or, given the first plane's, in proportion to that. */
    uint64_t row_pitch_B[TG_MAX_PLANES];
    /* The first offset_count planes go here, and each of the rest after all before it. */
    uint64_t offset_B[TG_MAX_PLANES];
    uint32_t offset_count;
};

/* On failure *frame is untouched. */
TG_API enum tg_status tg_frame_init(struct tg_frame *frame, const struct tg_frame_desc *desc);

struct tg_drm_plane {
    uint32_t buffer; /* an index, below TG_MAX_PLANES */
    uint64_t offset_B, row_pitch_B;
};

/* The fields of a drmModeFB2, a VADRMPRIMESurfaceDescriptor or an AVDRMFrameDescriptor. */
struct tg_drm_desc {
    uint32_t fourcc;
    uint64_t modifier;       /* TG_MODIFIER_INVALID if the producer gave none: 0 means linear */
    enum tg_swizzle swizzle; /* only before Gen8, from DRM_IOCTL_I915_GEM_GET_TILING */
    uint32_t width_px, height_px;
    uint32_t plane_count;
    struct tg_drm_plane planes[TG_MAX_PLANES];
};

/* Checks a description that need not be trusted: no field has a default. On failure, as above. */
TG_API enum tg_status tg_frame_import(struct tg_frame *frame, const struct tg_drm_desc *desc);

/* The reverse. TG_ERROR_FOURCC or TG_ERROR_NO_MODIFIER if DRM cannot describe the frame. */
TG_API enum tg_status tg_frame_export(const struct tg_frame *frame, struct tg_drm_desc *desc);

/* A frame, and the memory of each buffer that its planes name. */
struct tg_frame_image {
    const struct tg_frame *frame;
    struct tg_memory buffers[TG_MAX_PLANES];
};

/*
 * As tg_read and tg_write, for every plane of pixels. All are checked before any is moved. Each
 * edge of a box lies on the frame's edge or between chroma samples; NULL means the whole frame.
 *
 * count is the number of planes of pixels, or 1 to have them follow each other in one linear
 * buffer, as ffmpeg's rawvideo does. That buffer's row pitch is the first plane's, and the others'
 * are in proportion. A YUV frame cannot be converted to another format.
 */
TG_API enum tg_status tg_frame_read(struct tg_engine *engine, const struct tg_frame_image *image,
                                    const struct tg_box *box, const struct tg_linear *to,
                                    uint32_t count);
TG_API enum tg_status tg_frame_write(struct tg_engine *engine, const struct tg_frame_image *image,
                                     const struct tg_box *box, const struct tg_linear *from,
                                     uint32_t count);

/* The part of one plane that a box of the frame covers. */
struct tg_plane_part {
    struct tg_box box; /* in the plane's own pixels */
    uint64_t row_B, rows;
    uint64_t packed_offset_B; /* where it starts, if the parts follow each other with no padding */
};

struct tg_frame_parts {
    struct tg_plane_part planes[TG_MAX_PLANES]; /* for each plane of pixels */
    uint64_t packed_size_B;                     /* of them all, in the frame's own format */
};

/* Checks a box (NULL: the whole frame), and says what a transfer of it would move. */
TG_API enum tg_status tg_frame_parts(const struct tg_frame *frame, const struct tg_box *box,
                                     struct tg_frame_parts *parts);

/* One plane of pixels, for the calls of transfer.h. Its surface points into the frame. */
TG_API enum tg_status tg_frame_plane(const struct tg_frame_image *image, uint32_t index,
                                     struct tg_image *plane);

TG_END_DECLS
