/* A compacted instruction holds indices into tables that are wired into the hardware. */
#include "isa.h"

/* clang-format off */
static const uint64_t controls[32] = {
    0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007,
    0x04008, 0x04009, 0x0400d, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004,
    0x06005, 0x06007, 0x06009, 0x0600d, 0x06010, 0x06100, 0x08000, 0x08002,
    0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100,
};
static const uint64_t data_types[32] = {
    0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745,
    0x4075d, 0x41041, 0x43040, 0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d,
    0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x0040c, 0x4005d, 0x40145, 0x41040,
    0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248,
};
static const uint64_t subregisters[32] = {
    0x0000, 0x0001, 0x0008, 0x000f, 0x0010, 0x0080, 0x0100, 0x0180,
    0x0200, 0x0210, 0x0280, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
    0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
    0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c,
};
static const uint64_t regions[32] = {
    0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048,
    0x050, 0x070, 0x078, 0x300, 0x302, 0x308, 0x310, 0x312,
    0x320, 0x328, 0x338, 0x340, 0x342, 0x348, 0x350, 0x360,
    0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588,
};
/* clang-format on */
static const uint64_t ternary_controls[4] = { 0x806001, 0x6001, 0x8001, 0x8021 };
static const uint64_t ternary_sources[4] = { 0x7272720f000, 0x7272720f002, 0x7272720f008,
                                             0x7272720f020 };

struct range {
    uint8_t high, low;
};

/* A field of the compact form, or its table's entry, is dealt out over ranges, low bits first. */
struct expansion {
    struct range from, to[5];
    const uint64_t *table;
};

static const struct expansion binary[] = {
    { { 6, 0 }, { { 6, 0 } } },
    { { 7, 7 }, { { 30, 30 } } },
    { { 12, 8 }, { { 8, 8 }, { 34, 34 }, { 10, 9 }, { 23, 12 }, { 33, 31 } }, controls },
    { { 17, 13 }, { { 46, 35 }, { 94, 89 }, { 63, 61 } }, data_types },
    { { 22, 18 }, { { 52, 48 }, { 68, 64 }, { 100, 96 } }, subregisters },
    { { 23, 23 }, { { 28, 28 } } },
    { { 27, 24 }, { { 27, 24 } } },
    { { 34, 30 }, { { 88, 77 } }, regions },
    { { 39, 35 }, { { 120, 109 } }, regions },
    { { 47, 40 }, { { 60, 53 } } },
    { { 55, 48 }, { { 76, 69 } } },
    { { 63, 56 }, { { 108, 101 } } },
};

static const struct expansion ternary[] = {
    { { 6, 0 }, { { 6, 0 } } },
    { { 9, 8 }, { { 28, 8 }, { 34, 32 } }, ternary_controls },
    { { 11, 10 }, { { 55, 37 }, { 72, 65 }, { 93, 86 }, { 114, 107 } }, ternary_sources },
    { { 18, 12 }, { { 62, 56 } } },
    { { 28, 28 }, { { 64, 64 } } },
    { { 31, 30 }, { { 31, 30 } } },
    { { 33, 32 }, { { 85, 85 }, { 106, 106 } } },
    { { 42, 34 }, { { 75, 73 }, { 96, 94 }, { 117, 115 } } },
    { { 63, 43 }, { { 82, 76 }, { 103, 97 }, { 124, 118 } } },
};

struct encoding uncompact(const struct encoding *compact, unsigned sources)
{
    struct encoding full = {};
    const struct expansion *steps = sources == 3 ? ternary : binary;
    for (size_t i = 0; i < (sources == 3 ? LENGTH(ternary) : LENGTH(binary)); i++) {
        uint64_t value = field(compact, steps[i].from.high, steps[i].from.low);
        if (steps[i].table)
            value = steps[i].table[value];
        for (size_t n = 0; n < LENGTH(steps[i].to) && steps[i].to[n].high; n++) {
            struct range to = steps[i].to[n];
            full.halves[to.low / 64] |= (uint64_t)bits((uint32_t)value, to.high - to.low, 0)
                                        << to.low % 64;
            value >>= to.high - to.low + 1;
        }
    }

    const unsigned immediate = 3;
    if (sources < 3 && (field(&full, 42, 41) == immediate || field(&full, 90, 89) == immediate)) {
        uint64_t value = sign_extend(field(compact, 39, 35) << 8 | field(compact, 63, 56), 13);
        full.halves[1] = (uint32_t)full.halves[1] | value << 32;
    }
    return full;
}
