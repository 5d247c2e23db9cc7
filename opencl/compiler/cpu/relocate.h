/* The part of the loader that depends on the processor. */
#pragma once

#include <stdint.h>

/* Within reach of the code, for a symbol that may not be: its entry in both the PLT and the GOT. */
struct tg_stub {
    uint32_t jump[2];
    uint64_t address;
};

struct tg_stub tg_stub_to(uint64_t address);

/* Applies an ELF relocation. False if the type is unknown, or the target is too far away. */
bool tg_relocate(uint32_t type, void *place, const struct tg_stub *symbol, int64_t addend);
