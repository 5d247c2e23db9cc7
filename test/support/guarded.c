/* Buffers for tests: filled, compared and fenced in. */
#include "test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void test_scramble(uint64_t *state, void *data, size_t size_B)
{
    for (size_t at = 0; at < size_B; at += sizeof(uint64_t)) {
        uint64_t word = test_random(state);
        memcpy((uint8_t *)data + at, &word, size_B - at < sizeof word ? size_B - at : sizeof word);
    }
}

uint8_t *test_duplicate(const void *data, size_t size_B)
{
    uint8_t *copy = malloc(size_B);
    ck_assert_ptr_nonnull(copy);
    return memcpy(copy, data, size_B);
}

void test_same_bytes(const void *got, const void *want, size_t size_B, const char *what)
{
    if (memcmp(got, want, size_B) == 0)
        return;
    const uint8_t *a = got, *b = want;
    size_t at = 0;
    while (a[at] == b[at])
        at++;
    ck_abort_msg("%s: byte %zu of %zu is 0x%02x, not 0x%02x", what, at, size_B, a[at], b[at]);
}

static size_t page_B(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t whole_pages_B(size_t size_B)
{
    return (size_B + page_B() - 1) / page_B() * page_B();
}

uint8_t *test_guarded_alloc(size_t size_B, bool at_end)
{
    size_t inner_B = whole_pages_B(size_B);
    uint8_t *outer = mmap(nullptr, inner_B + 2 * page_B(), PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert_ptr_ne(outer, MAP_FAILED);
    uint8_t *inner = outer + page_B();
    ck_assert_int_eq(mprotect(inner, inner_B, PROT_READ | PROT_WRITE), 0);
    return at_end ? inner + inner_B - size_B : inner;
}

void test_guarded_free(void *data, size_t size_B)
{
    uint8_t *inner = (uint8_t *)data - (uintptr_t)data % page_B();
    munmap(inner - page_B(), whole_pages_B(size_B) + 2 * page_B());
}

bool test_has_memory(uint64_t size_B)
{
#ifdef __SANITIZE_THREAD__
    size_B *= 5; /* its shadow */
#endif
    static const char label[] = "MemAvailable:";
    char line[128];
    uint64_t available_B = 0;
    FILE *file = fopen("/proc/meminfo", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            available_B = strtoull(line + strlen(label), nullptr, 10) * 1024;
    if (file)
        fclose(file);
    return available_B >= size_B;
}
