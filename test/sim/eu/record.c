/* Keeps the code of each kernel that runs, for tools that check it. */
#include "thread.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    OPCODE_SEND = 49
};

/* Up to the first message that ends the thread. */
static uint64_t length_B(const struct dispatch *dispatch)
{
    uint64_t at_B = 0;
    for (bool ended = false; !ended && fits(at_B, 16, dispatch->code_B);) {
        uint32_t first = load_dword(dispatch->code + at_B);
        ended = bits(first, 6, 0) == OPCODE_SEND && bit(load_dword(dispatch->code + at_B + 12), 31);
        at_B += bit(first, 29) ? 8 : 16;
    }
    return at_B;
}

/* A file is named by an FNV-1a hash, so that each kernel is written once. */
void dispatch_record(const struct dispatch *dispatch)
{
    const char *directory = getenv("TEGULA_SIM_KERNELS");
    if (!directory || !*directory)
        return;
    uint64_t size_B = length_B(dispatch), hash = 0xcbf29ce484222325;
    for (uint64_t at_B = 0; at_B < size_B; at_B++)
        hash = (hash ^ dispatch->code[at_B]) * 0x100000001b3;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".bin", directory, hash);
    FILE *file = fopen(path, "wbx");
    if (file ? (fwrite(dispatch->code, size_B, 1, file) != 1) | fclose(file) : errno != EEXIST)
        perror(path);
}
