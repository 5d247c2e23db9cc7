/* The relocations of position-independent code in the small model, from each processor's ELF ABI.
 */
#include "relocate.h"

#include <elf.h>
#include <string.h>

static bool fits(uint64_t value, unsigned bits)
{
    return (value + (UINT64_C(1) << (bits - 1))) >> bits == 0;
}

static bool put_address(void *place, uint64_t address)
{
    memcpy(place, &address, sizeof address);
    return true;
}

static bool put_distance(void *place, uint64_t target)
{
    uint64_t distance = target - (uintptr_t)place;
    memcpy(place, &(uint32_t){ (uint32_t)distance }, sizeof(uint32_t));
    return fits(distance, 32);
}

#ifdef __x86_64__

struct tg_stub tg_stub_to(uint64_t address)
{
    return (struct tg_stub){ { 0x000225ff, 0xcccc0000 } /* jmp *2(%rip) */, address };
}

bool tg_relocate(uint32_t type, void *place, const struct tg_stub *symbol, int64_t addend)
{
    switch (type) {
    case R_X86_64_64:
        return put_address(place, symbol->address + addend);
    case R_X86_64_PC32:
        return put_distance(place, symbol->address + addend);
    case R_X86_64_PLT32:
        return put_distance(place, symbol->address + addend) ||
               put_distance(place, (uintptr_t)symbol->jump + addend);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX:
        return put_distance(place, (uintptr_t)&symbol->address + addend);
    default:
        return false;
    }
}

#else

struct tg_stub tg_stub_to(uint64_t address)
{
    return (struct tg_stub){ { 0x58000050 /* ldr x16, .+8 */, 0xd61f0200 /* br x16 */ }, address };
}

static void put_field(uint32_t *instruction, unsigned low, unsigned bits, uint64_t value)
{
    uint32_t mask = ((UINT32_C(1) << bits) - 1) << low;
    *instruction = (*instruction & ~mask) | ((uint32_t)(value << low) & mask);
}

static bool put_branch(void *place, uint64_t target)
{
    uint64_t distance = target - (uintptr_t)place;
    put_field(place, 0, 26, distance >> 2);
    return fits(distance, 28);
}

static bool put_page(void *place, uint64_t target)
{
    uint64_t pages = (target >> 12) - ((uintptr_t)place >> 12);
    put_field(place, 29, 2, pages);
    put_field(place, 5, 19, pages >> 2);
    return fits(pages, 21);
}

static bool put_page_offset(void *place, uint64_t target, unsigned unit_B)
{
    put_field(place, 10, 12, target % 4096 / unit_B);
    return target % unit_B == 0;
}

bool tg_relocate(uint32_t type, void *place, const struct tg_stub *symbol, int64_t addend)
{
    uint64_t target = symbol->address + addend;
    switch (type) {
    case R_AARCH64_ABS64:
        return put_address(place, target);
    case R_AARCH64_PREL32:
        return put_distance(place, target);
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26:
        return put_branch(place, target) || (!addend && put_branch(place, (uintptr_t)symbol->jump));
    case R_AARCH64_ADR_PREL_PG_HI21:
        return put_page(place, target);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC:
        return put_page_offset(place, target, 1);
    case R_AARCH64_LDST16_ABS_LO12_NC:
        return put_page_offset(place, target, 2);
    case R_AARCH64_LDST32_ABS_LO12_NC:
        return put_page_offset(place, target, 4);
    case R_AARCH64_LDST64_ABS_LO12_NC:
        return put_page_offset(place, target, 8);
    case R_AARCH64_LDST128_ABS_LO12_NC:
        return put_page_offset(place, target, 16);
    case R_AARCH64_ADR_GOT_PAGE:
        return !addend && put_page(place, (uintptr_t)&symbol->address);
    case R_AARCH64_LD64_GOT_LO12_NC:
        return !addend && put_page_offset(place, (uintptr_t)&symbol->address, 8);
    default:
        return false;
    }
}

#endif
