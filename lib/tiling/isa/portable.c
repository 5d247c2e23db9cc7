#include <string.h>

#include "tiling/walker.h"

struct line {
    uint8_t bytes[TG_LINE_B];
};

TG_INLINE struct line line_load(const uint8_t *from)
{
    struct line line;
    memcpy(line.bytes, from, TG_LINE_B);
    return line;
}

TG_INLINE struct line line_fetch(const uint8_t *from)
{
    return line_load(from);
}

TG_INLINE struct line line_gather(const uint8_t *a, const uint8_t *b, const uint8_t *c,
                                  const uint8_t *d)
{
    struct line line;
    memcpy(line.bytes, a, TG_PIECE_B);
    memcpy(line.bytes + TG_PIECE_B, b, TG_PIECE_B);
    memcpy(line.bytes + 2 * TG_PIECE_B, c, TG_PIECE_B);
    memcpy(line.bytes + 3 * TG_PIECE_B, d, TG_PIECE_B);
    return line;
}

TG_INLINE void line_store(uint8_t *to, struct line line)
{
    memcpy(to, line.bytes, TG_LINE_B);
}

TG_INLINE void line_stream(uint8_t *to, struct line line)
{
    line_store(to, line);
}

TG_INLINE struct line line_shift(struct line line, struct line next, unsigned by_B)
{
    const struct line both[] = { line, next };
    return line_load((const uint8_t *)both + by_B);
}

static void drain(void)
{
}

#define TG_WALKER tg_walker_portable
#include "tiling/loops/loops.h"
