/* GPU addresses for pinned buffers. Space is plentiful, so a range is a power of two long. */
#pragma once

#include <stdint.h>

struct tg_range {
    uint64_t address; /* a multiple of 64 KiB, which suits every tiling */
    uint32_t size_log2;
    struct tg_range *next_free;
};

struct tg_addresses {
    uint64_t next, end;
    struct tg_range *free[64]; /* by size_log2 */
};

/* False if the space is too small to be used this way. */
bool tg_addresses_init(struct tg_addresses *addresses, uint64_t space_B);
void tg_addresses_finish(struct tg_addresses *addresses);

/* NULL when addresses or memory run out. */
struct tg_range *tg_range_take(struct tg_addresses *addresses, uint64_t size_B);
void tg_range_return(struct tg_addresses *addresses, struct tg_range *range);
