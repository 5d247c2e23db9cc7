/* The copy kernel's arguments. This text is compiled both as C and as OpenCL C. */
#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
typedef ulong uint64_t;
#else
#include <stdint.h>
#endif

enum {
    PIECE_B = 16,      /* what one access moves */
    PIECES_A_ITEM = 4, /* enough to repay a work-item's address arithmetic */
};

/* A struct tg_grid, and the offset of its memory. */
struct side {
    uint64_t offset_B, band_pitch_B, x_B, y, slice_step_B, group_rows, group_B;
    uint32_t z, group_log2;
    uint32_t x_mask, y_mask, z_mask, swizzle;
};

struct arguments {
    struct side to, from;
    uint64_t width_B;
    uint32_t rows;
    uint32_t across_log2; /* of the work-items in a row of their group */
    uint32_t group_rows, unused;
    uint32_t fill[12]; /* the element over and over: 48 bytes is a multiple of every size */
};
