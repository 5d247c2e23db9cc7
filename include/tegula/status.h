/* What a call can answer. A call that refuses its input has changed nothing. */
#pragma once

#include <tegula/api.h>

TG_BEGIN_DECLS

/* The numbers are stable; each group has room to grow. */
enum tg_status {
    TG_OK = 0,
    TG_ERROR_NULL,
    TG_ERROR_ENUM,
    TG_ERROR_OVERFLOW,
    TG_ERROR_OUT_OF_MEMORY,
    TG_ERROR_THREAD,

    /* Tilings */
    TG_ERROR_TILING_ELEMENT = 100,
    TG_ERROR_SWIZZLE_TILING,
    TG_ERROR_SWIZZLE_BIT_17,
    TG_ERROR_TILE_ORDER_UNKNOWN,

    /* Formats, layout and surface state */
    TG_ERROR_FORMAT = 200,
    TG_ERROR_FORMAT_RAW,
    TG_ERROR_FORMAT_GEN,
    TG_ERROR_FORMAT_STORAGE,
    TG_ERROR_FORMAT_STENCIL,
    TG_ERROR_FORMAT_1D,
    TG_ERROR_FORMAT_BUFFER,
    TG_ERROR_TILING_GEN,
    TG_ERROR_TILING_DIM,
    TG_ERROR_TILING_USAGE,
    TG_ERROR_TILING_FORMAT,
    TG_ERROR_WIDTH_ZERO,
    TG_ERROR_HEIGHT_1D,
    TG_ERROR_DEPTH_NOT_3D,
    TG_ERROR_LAYERS_3D,
    TG_ERROR_CUBE_NOT_SQUARE,
    TG_ERROR_CUBE_FACES,
    TG_ERROR_EXTENT_TOO_LARGE,
    TG_ERROR_TOO_MANY_LAYERS,
    TG_ERROR_TOO_MANY_LEVELS,
    TG_ERROR_SURFACE_TOO_LARGE,
    TG_ERROR_PITCH_TOO_SMALL,
    TG_ERROR_PITCH_TOO_LARGE,
    TG_ERROR_PITCH_ALIGNMENT,
    TG_ERROR_SLICE_PITCH_TOO_SMALL,
    TG_ERROR_SLICE_PITCH_TOO_LARGE,
    TG_ERROR_SLICE_PITCH_ALIGNMENT,
    TG_ERROR_SLICE_PITCH_FIXED,
    TG_ERROR_BASE_ALIGNMENT,
    TG_ERROR_POINT_OUTSIDE,
    TG_ERROR_STATE_GEN,
    TG_ERROR_ADDRESS_ALIGNMENT,
    TG_ERROR_ADDRESS_RANGE,
    TG_ERROR_MOCS,
    TG_ERROR_VIEW_LEVELS,
    TG_ERROR_VIEW_SLICES,
    TG_ERROR_VIEW_FORMAT,
    TG_ERROR_VIEW_USAGE,
    TG_ERROR_VIEW_ASTC,
    TG_ERROR_BUFFER_STRIDE,
    TG_ERROR_BUFFER_SIZE,

    /* Transfers */
    TG_ERROR_BOX_EMPTY = 300,
    TG_ERROR_BOX_OUTSIDE,
    TG_ERROR_BOX_SPLITS_BLOCK,
    TG_ERROR_LEVEL,
    TG_ERROR_IMAGE_MEMORY_TOO_SMALL,
    TG_ERROR_LINEAR_MEMORY_TOO_SMALL,
    TG_ERROR_MEMORY_KIND,
    TG_ERROR_OVERLAP,
    TG_ERROR_FORMAT_MISMATCH,
    TG_ERROR_NOT_MAPPED,
    TG_ERROR_ROUTE,
    TG_ERROR_NO_ENGINE,
    TG_ERROR_ISA,
    TG_ERROR_TIMEOUT,
    TG_ERROR_ABANDONED,
    TG_ERROR_NO_CONVERSION,
    TG_ERROR_ENGINE_KIND,
    TG_ERROR_MEMORY_ACCESS,

    /* These two start ranges that carry another interface's code: see the functions below. */
    TG_ERROR_SYSTEM = 0x10000,
    TG_ERROR_OPENCL = 0x20000,
};

/* A static sentence that names the cause, with no full stop. Never NULL. */
TG_API const char *tg_status_string(enum tg_status status);

/* The errno that a status carries, or 0. */
TG_API int tg_status_errno(enum tg_status status);

/* The (negative) OpenCL error that a status carries, or 0. */
TG_API int tg_status_opencl(enum tg_status status);

TG_END_DECLS
