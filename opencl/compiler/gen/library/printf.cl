/* printf appends its values to a buffer, which the host prints when the kernel is done. */
#include "primitives.h"

int __tg_printf(constant char *format, const struct tg_printf_value *values, uint count)
{
    global struct tg_gen_printf *buffer = __tg_gen_printf_buffer();
    uint length = 2 + 2 * count;
    for (uint i = 0; i < count; i++)
        length += values[i].lanes;
    /* Once the buffer is full the count stops, so that it cannot wrap around. */
    uint at = *(volatile global uint *)&buffer->dropped
                  ? TG_GEN_PRINTF_WORDS
                  : __atomic_fetch_add(&buffer->used, length, __ATOMIC_RELAXED);
    if (at + length > TG_GEN_PRINTF_WORDS) {
        if (at < TG_GEN_PRINTF_WORDS)
            buffer->words[at] = 0;
        buffer->dropped = true;
        return -1;
    }
    buffer->words[at++] = (ulong)format;
    buffer->words[at++] = count;
    for (uint i = 0; i < count; i++)
        for (uint word = 0; word < 2 + values[i].lanes; word++)
            buffer->words[at++] = ((const ulong *)&values[i])[word];
    return 0;
}
