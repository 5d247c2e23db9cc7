/* Large blocks of memory. */
#pragma once

#include <stdint.h>

struct buffer {
    uint8_t *data;
    uint64_t size_B;
};

/* Zeroed and page-aligned. Pages that are never touched cost nothing. */
bool buffer_alloc(struct buffer *buffer, uint64_t size_B);

/* Allocates afresh, losing the contents, if the buffer is smaller. */
bool buffer_grow(struct buffer *buffer, uint64_t size_B);

/* Frees an allocation or a file's mapping. An empty buffer is ignored. */
void buffer_free(struct buffer *buffer);
