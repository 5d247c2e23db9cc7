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
    { TG_ERROR_FORMAT_RAW, "the RAW format has no elements, and describes only buffers" },
    { TG_ERROR_FORMAT_GEN,
      "this generation cannot sample the format; generation none takes any format" },
    { TG_ERROR_FORMAT_STORAGE,
      "this generation cannot write the format, as storage usage requires" },
    { TG_ERROR_FORMAT_STENCIL, "stencil usage needs an 8-bit format" },
    { TG_ERROR_FORMAT_1D, "the hardware has no compressed 1D surfaces" },
    { TG_ERROR_FORMAT_BUFFER, "a buffer cannot have a compressed or YUV format" },
    { TG_ERROR_TILING_GEN, "this generation lacks the tiling: Yf and Ys are Gen9 to Gen12, W ends "
                           "with Gen11 and Y with Gen12, and Tile4 and Tile64 are Gen12.5" },
    { TG_ERROR_TILING_DIM, "the hardware cannot use the tiling in this dimension: Yf, Ys and "
                           "Tile64 are never 1D, Yf is never 3D, and Gen12.5's X is neither" },
    { TG_ERROR_TILING_USAGE,
      "the tiling does not suit the usage: stencil needs W before Gen12 and is never linear or X, "
      "W is only for stencil, and 3D Ys and Tile64 take no stencil, nor storage before Gen12" },
    { TG_ERROR_TILING_FORMAT, "the hardware cannot tile this format so: 24, 48 and 96-bit formats "
                              "are linear only, Yf takes no compressed format, and Tile64 no YUV" },
    { TG_ERROR_WIDTH_ZERO, "the surface's width is missing or 0" },
    { TG_ERROR_HEIGHT_1D, "a 1D surface has a height of 1" },
    { TG_ERROR_DEPTH_NOT_3D, "only a 3D surface has depth; an array has layers" },
    { TG_ERROR_LAYERS_3D, "a 3D surface has depth, not layers" },
    { TG_ERROR_CUBE_NOT_SQUARE, "a cube's width and height must be equal" },
    { TG_ERROR_CUBE_FACES, "a cube's layers count faces, and must be a multiple of 6" },
    { TG_ERROR_EXTENT_TOO_LARGE,
      "a side is over the hardware's limit of 16384 pixels, or 2048 in 3D" },
    { TG_ERROR_TOO_MANY_LAYERS, "there are more layers than the hardware's limit of 2048" },
    { TG_ERROR_TOO_MANY_LEVELS,
      "there are more mip levels than 16, or than halving the size down to 1 gives" },
    { TG_ERROR_SURFACE_TOO_LARGE, "the surface is over this generation's limit: 2 GiB up to Gen8, "
                                  "256 GiB on Gen9, and 16 TiB from Gen11" },
    { TG_ERROR_PITCH_TOO_SMALL, "the row pitch is smaller than a row" },
    { TG_ERROR_PITCH_TOO_LARGE,
      "the row pitch is over the hardware's limit of 256 KiB, or 128 KiB for stencil" },
    { TG_ERROR_PITCH_ALIGNMENT, "the row pitch is not a multiple of the tile's width, or of the "
                                "alignment that the request or the hardware demands" },
    { TG_ERROR_SLICE_PITCH_TOO_SMALL, "the slice pitch is smaller than a slice" },
    { TG_ERROR_SLICE_PITCH_TOO_LARGE,
      "the slice pitch is over the hardware's limit of 131068 rows, or elements in 1D" },
    { TG_ERROR_SLICE_PITCH_ALIGNMENT,
      "the slice pitch is not a whole number of rows that keeps each slice aligned" },
    { TG_ERROR_SLICE_PITCH_FIXED,
      "the slice pitch cannot be chosen on Gen7, or for a 3D surface on Gen8" },
    { TG_ERROR_BASE_ALIGNMENT, "the base alignment is not a power of two" },
    { TG_ERROR_POINT_OUTSIDE, "the pixel or slice lies outside the surface" },
    { TG_ERROR_STATE_GEN, "surface state needs a generation from Gen8 to Gen12.5" },
    { TG_ERROR_ADDRESS_ALIGNMENT,
      "the GPU address is not aligned as the surface or its elements require" },
    { TG_ERROR_ADDRESS_RANGE, "the memory does not fit in the GPU's 48-bit address space" },
    { TG_ERROR_MOCS, "the memory object control state does not fit in 7 bits" },
    { TG_ERROR_VIEW_LEVELS, "the view's levels reach outside the surface" },
    { TG_ERROR_VIEW_SLICES, "the view's slices reach outside the surface" },
    { TG_ERROR_VIEW_FORMAT,
      "the view's format differs from the surface's in the size of its blocks" },
    { TG_ERROR_VIEW_USAGE, "a storage view needs a surface that was laid out for storage" },
    { TG_ERROR_VIEW_ASTC, "the sampler reads ASTC only from Y and Ys tiling" },
    { TG_ERROR_BUFFER_STRIDE,
      "the buffer's stride is under an element, over 2048 bytes, or not 1 for RAW" },
    { TG_ERROR_BUFFER_SIZE, "the buffer holds no element, or more than the hardware can count" },

    { TG_ERROR_FOURCC, "the DRM fourcc is missing, or is not one that the library knows" },
    { TG_ERROR_LAYERS, "the layers' formats do not tell the frame's format: give its fourcc" },
    { TG_ERROR_MODIFIER_INVALID, "the modifier is DRM_FORMAT_MOD_INVALID, so the tiling is not "
                                 "known: ask the producer or the kernel for it" },
    { TG_ERROR_MODIFIER_VENDOR,
      "the modifier is another vendor's, and only Intel's are supported" },
    { TG_ERROR_MODIFIER_UNKNOWN, "the modifier is unknown" },
    { TG_ERROR_MODIFIER_FORMAT, "the modifier does not apply to a format with this many planes" },
    { TG_ERROR_NO_MODIFIER, "the tiling has no DRM modifier: only linear, X, Y, Yf and Tile4 do" },
    { TG_ERROR_COMPRESSED,
      "the frame is compressed, and the GPU must resolve it first: negotiate an uncompressed "
      "modifier with the producer, or have the GPU copy the frame into one" },
    { TG_ERROR_FRAME_EMPTY, "the frame has no width or no height" },
    { TG_ERROR_PLANE_COUNT, "the number of planes is not that of the format and the modifier" },
    { TG_ERROR_PLANE_BUFFER, "a plane names a buffer that is not there" },
    { TG_ERROR_PLANE_ALIGNMENT, "a tiled plane's offset is not a multiple of 4096" },
    { TG_ERROR_PLANE_PAST_END, "a plane reaches past the end of its buffer" },
    { TG_ERROR_PLANES_OVERLAP, "two planes overlap" },
    { TG_ERROR_BOX_SPLITS_CHROMA, "the box separates pixels that share their chroma" },
    { TG_ERROR_READ_ONLY, "the frame was not imported for writing" },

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
    { TG_ERROR_ABANDONED, "a fence that the transfer waited for was released unsignalled" },
    { TG_ERROR_NO_CONVERSION,
      "compressed and YUV formats cannot be converted, nor compressed ones flipped" },
    { TG_ERROR_ENGINE_KIND, "the engine is not of the kind that this call is for" },
    { TG_ERROR_MEMORY_ACCESS, "the buffer was created with flags that forbid this access" },

    { TG_ERROR_NOT_I915, "the descriptor is not a device of Intel's i915 driver" },
    { TG_ERROR_GPU_TOO_OLD, "the GPU is older than Gen7 (Ivy Bridge)" },
    { TG_ERROR_GPU_TOO_NEW, "the GPU is newer than Gen12 (Raptor Lake), where libdrm_intel ends" },
    { TG_ERROR_GPU_DISCRETE, "the GPU is a discrete one, which libdrm_intel cannot drive" },
    { TG_ERROR_GPU_UNKNOWN, "the GPU is not a known integrated one of Gen7 to Gen12" },
    { TG_ERROR_GPU_SWIZZLE,
      "the surface's swizzle is not the one that the GPU applies to its tiling" },
    { TG_ERROR_GPU_TIMEOUT, "the GPU did not finish in time" },
    { TG_ERROR_GPU_RESET, "the kernel discarded the work, as it does when the GPU hangs" },
    { TG_ERROR_GPU_LOST, "the engine could not recover from a GPU that stopped answering" },
    { TG_ERROR_BUFMGR, "the buffer manager is not that of the engine's descriptor" },
    { TG_ERROR_GEM_RANGE, "the memory's offset and size reach outside its GEM buffer" },
    { TG_ERROR_GEM_TILING, "the kernel has another tiling for the buffer than the surface has" },
    { TG_ERROR_LAUNCH_GEN, "kernels run only on Gen9, with surfaces laid out for it" },
    { TG_ERROR_LAUNCH_CODE, "the machine code is empty, over 1 GiB, or not a multiple of 8 bytes" },
    { TG_ERROR_LAUNCH_SIMD, "the SIMD width is not 8, 16 or 32, or there are over 3 local ids" },
    { TG_ERROR_LAUNCH_SCRATCH, "a thread can have at most 2 MiB of scratch" },
    { TG_ERROR_LAUNCH_EMPTY, "the launch has no work-groups, or they have no work-items" },
    { TG_ERROR_LAUNCH_GROUP, "the work-group has more threads than the GPU can run together" },
    { TG_ERROR_LAUNCH_PAYLOAD, "the arguments and local ids do not fit in a thread's registers" },
    { TG_ERROR_LAUNCH_LOCAL_MEMORY, "a work-group can have at most 64 KiB of local memory" },
    { TG_ERROR_LAUNCH_BINDINGS,
      "a launch can have at most 240 bindings, 16 samplers and 1024 addressed buffers" },
    { TG_ERROR_LAUNCH_SAMPLER, "a sampler with unnormalised coordinates must clamp them" },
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
