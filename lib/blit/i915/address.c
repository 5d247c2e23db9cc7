#include "blit/i915/address.h"

#include <stdlib.h>

#include "util.h"

/* Starting here, an address cut to 32 bits names nothing. */
#define FIRST_ADDRESS (UINT64_C(1) << 32)
/* Ending here, none needs its sign extended. */
#define END_ADDRESS (UINT64_C(1) << 47)

enum {
    SMALLEST_LOG2 = 16,
    HUGE_PAGE_B = 2 << 20,
};

bool tg_addresses_init(struct tg_addresses *addresses, uint64_t space_B)
{
    *addresses = (struct tg_addresses){ FIRST_ADDRESS, tg_min(space_B, END_ADDRESS) };
    return addresses->next < addresses->end;
}

void tg_addresses_finish(struct tg_addresses *addresses)
{
    for (size_t i = 0; i < TG_COUNT(addresses->free); i++) {
        for (struct tg_range *range = addresses->free[i], *next; range; range = next) {
            next = range->next_free;
            free(range);
        }
    }
}

struct tg_range *tg_range_take(struct tg_addresses *addresses, uint64_t size_B)
{
    if (size_B > addresses->end)
        return nullptr;
    uint32_t size_log2 = SMALLEST_LOG2;
    while (UINT64_C(1) << size_log2 < size_B)
        size_log2++;
    struct tg_range *range = addresses->free[size_log2];
    if (range) {
        addresses->free[size_log2] = range->next_free;
        return range;
    }

    uint64_t length_B = UINT64_C(1) << size_log2;
    uint64_t address = tg_round_up(addresses->next, tg_min(length_B, HUGE_PAGE_B));
    if (!tg_range_fits(address, length_B, addresses->end) || !(range = malloc(sizeof *range)))
        return nullptr;
    addresses->next = address + length_B;
    *range = (struct tg_range){ address, size_log2 };
    return range;
}

void tg_range_return(struct tg_addresses *addresses, struct tg_range *range)
{
    range->next_free = addresses->free[range->size_log2];
    addresses->free[range->size_log2] = range;
}
