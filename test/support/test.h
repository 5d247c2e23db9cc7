/* What every suite shares: the runner, seeded numbers, guarded memory and the vector files. */
#pragma once

#include <check.h>
#include <stddef.h>
#include <stdint.h>

/* Each test program defines this. */
Suite *test_suite(void);

/* Adds a case with a time limit that allows for sanitizers and emulators. */
TCase *test_case(Suite *suite, const char *name);

/* Called from test_suite() in place of adding a test that this machine cannot run. */
void test_skip(const char *what, const char *why);

/* SplitMix64. The state is the seed: use the loop index, so that a failure repeats. */
static inline uint64_t test_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* From low to high, both included. */
static inline uint32_t test_between(uint64_t *state, uint32_t low, uint32_t high)
{
    return low + (uint32_t)(test_random(state) % ((uint64_t)high - low + 1));
}

void test_scramble(uint64_t *state, void *data, size_t size_B);

/* A copy for the caller to free. */
uint8_t *test_duplicate(const void *data, size_t size_B);

/* Fails with the first offset at which the buffers differ. */
void test_same_bytes(const void *got, const void *want, size_t size_B, const char *what);

/* Zeroed memory between two inaccessible pages, touching the last if at_end, else the first. */
uint8_t *test_guarded_alloc(size_t size_B, bool at_end);
void test_guarded_free(void *data, size_t size_B);

/* Whether this build has AddressSanitizer or ThreadSanitizer. */
bool test_is_sanitized(void);
bool test_is_emulated(void);

/* Whether a test can touch this much without pushing the machine into swap. */
bool test_has_memory(uint64_t size_B);

/* A tab-separated file of test/data, read row by row. Columns go by their names in the header. */
struct test_vectors;
struct test_vectors *test_vectors_open(const char *name);
/* Moves to the next row. At the end it frees the reader and returns false. */
bool test_vectors_next(struct test_vectors *vectors);
const char *test_text(const struct test_vectors *vectors, const char *column);
uint64_t test_number(const struct test_vectors *vectors, const char *column);
uint64_t test_hex(const struct test_vectors *vectors, const char *column);
/* "file:line", for messages. */
const char *test_where(const struct test_vectors *vectors);

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
