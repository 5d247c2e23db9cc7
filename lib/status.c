#include <tegula/status.h>

#include "util.h"

static const struct {
    enum tg_status status;
    const char *sentence;
} sentences[] = {
    { TG_OK, "success" },
    { TG_ERROR_NULL, "a required pointer is NULL" },
    { TG_ERROR_ENUM, "a name or enum value is not one that the library knows" },
    { TG_ERROR_OVERFLOW, "a size is too large to address" },
    { TG_ERROR_OUT_OF_MEMORY, "out of memory" },
    { TG_ERROR_THREAD, "a thread could not be started" },

    { TG_ERROR_TILING_ELEMENT, "the tiling cannot hold elements of this size: W takes 1 byte, and "
                               "Yf, Ys and Tile64 take 1, 2, 4, 8 or 16" },
    { TG_ERROR_SWIZZLE_TILING, "bit-6 swizzling applies only to X, Y and W tiling" },
    { TG_ERROR_SWIZZLE_BIT_17,
      "bit-17 swizzling depends on physical addresses, and is not supported" },
    { TG_ERROR_TILE_ORDER_UNKNOWN,
      "the pixels of 3D Yf and Ys surfaces cannot be reached: their byte order is not known" },

    { TG_ERROR_FORMAT, "the format is missing or unknown" },
    { TG_ERROR_PITCH_TOO_SMALL, "the row pitch is smaller than a row" },
    { TG_ERROR_SLICE_PITCH_TOO_SMALL, "the slice pitch is smaller than a slice" },

    { TG_ERROR_BOX_EMPTY, "the box has no width or no height" },
    { TG_ERROR_BOX_OUTSIDE, "the box reaches outside the surface" },
    { TG_ERROR_BOX_SPLITS_BLOCK, "the box cuts through a block of a compressed format" },
    { TG_ERROR_LEVEL, "the surface has no such mip level" },
    { TG_ERROR_IMAGE_MEMORY_TOO_SMALL, "the image's memory is smaller than its surface" },
    { TG_ERROR_LINEAR_MEMORY_TOO_SMALL, "the linear buffer is too small for the box" },
    { TG_ERROR_MEMORY_KIND, "the engine cannot reach this kind of memory" },
    { TG_ERROR_OVERLAP, "the source and the destination overlap" },
    { TG_ERROR_FORMAT_MISMATCH, "a copy needs two images of the same format" },
    { TG_ERROR_NOT_MAPPED, "the mapping is not live" },
    { TG_ERROR_ROUTE, "the route that was asked for cannot run this transfer" },
    { TG_ERROR_NO_ENGINE, "an asynchronous transfer needs an engine" },
    { TG_ERROR_ISA, "this processor lacks the instruction set that was asked for" },
    { TG_ERROR_TIMEOUT, "the fence was not signalled in time" },
};

static int carried_code(enum tg_status status, enum tg_status range)
{
    const unsigned code_mask = 0xffff;
    return (status & ~code_mask) == range ? (int)(status & code_mask) : 0;
}

int tg_status_errno(enum tg_status status)
{
    return carried_code(status, TG_ERROR_SYSTEM);
}

int tg_status_opencl(enum tg_status status)
{
    return -carried_code(status, TG_ERROR_OPENCL);
}

const char *tg_status_string(enum tg_status status)
{
    for (size_t i = 0; i < TG_COUNT(sentences); i++)
        if (sentences[i].status == status)
            return sentences[i].sentence;
    if (tg_status_errno(status))
        return "a system call failed";
    return tg_status_opencl(status) ? "an OpenCL call failed" : "unknown status";
}
