/* What the libFuzzer targets share: values read from the input, so that no corpus is needed. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

[[noreturn]] static inline void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
}

/* Past its end it gives zeros, which ask for the defaults. */
struct fuzz {
    const uint8_t *data;
    size_t left_B;
};

static inline uint8_t fuzz_byte(struct fuzz *in)
{
    return in->left_B ? (in->left_B--, *in->data++) : 0;
}

/* A small number, one near a power of two, a multiple of 64, or any. */
static inline uint64_t fuzz_number(struct fuzz *in)
{
    uint64_t first = fuzz_byte(in), any = 0;
    if (first < 128)
        return first;
    if (first < 192)
        return (UINT64_C(1) << (first - 128)) + (uint64_t)(int8_t)fuzz_byte(in);
    if (first < 248)
        return fuzz_byte(in) * (UINT64_C(64) << first % 8);
    for (uint64_t i = 248; i <= first; i++)
        any = any << 8 | fuzz_byte(in);
    return any;
}

/* Below count, or now and then any number. */
static inline uint32_t fuzz_enum(struct fuzz *in, uint32_t count)
{
    uint8_t value = fuzz_byte(in);
    return value < UINT8_MAX ? value % count : (uint32_t)fuzz_number(in);
}

/* The bytes up to the next zero, for the caller to free. */
static inline char *fuzz_text(struct fuzz *in)
{
    char *text = strndup(in->left_B ? (const char *)in->data : "", in->left_B);
    REQUIRE(text);
    for (size_t i = strlen(text) + 1; i--;)
        fuzz_byte(in);
    return text;
}

/* Exactly this large, so that AddressSanitizer sees a step past either end. */
static inline uint8_t *fuzz_alloc(size_t size_B, uint8_t filler)
{
    uint8_t *data = malloc(size_B ? size_B : 1);
    REQUIRE(data);
    return memset(data, filler, size_B);
}

static inline bool fuzz_is_filled(const void *data, size_t size_B, uint8_t filler)
{
    const uint8_t *bytes = data;
    return !size_B || (bytes[0] == filler && memcmp(bytes, bytes + 1, size_B - 1) == 0);
}
