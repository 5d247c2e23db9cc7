#include "buffer.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "report.h"

bool buffer_alloc(struct buffer *buffer, uint64_t size_B)
{
    void *data = MAP_FAILED;
    if (size_B == (size_t)size_B)
        data = mmap(nullptr, size_B, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return fail("not enough memory for %" PRIu64 " bytes", size_B);
    /* Faulting in small pages costs more than copying a picture into them. */
    madvise(data, size_B, MADV_HUGEPAGE);
    *buffer = (struct buffer){ data, size_B };
    return true;
}

bool buffer_grow(struct buffer *buffer, uint64_t size_B)
{
    if (buffer->size_B >= size_B)
        return true;
    buffer_free(buffer);
    return buffer_alloc(buffer, size_B);
}

void buffer_free(struct buffer *buffer)
{
    if (buffer->data)
        munmap(buffer->data, buffer->size_B);
    *buffer = (struct buffer){};
}
