#include "tiling/walker.h"

#ifdef __x86_64__
#define X86(walker) walker
#else
#define X86(walker) nullptr
#endif
#ifdef __aarch64__
#define ARM(walker) walker
#else
#define ARM(walker) nullptr
#endif

/* In each architecture, a processor that has one row has those above it. */
static const struct {
    const char *name;
    const struct tg_walker *walker;
} isas[TG_ISA_COUNT] = {
    [TG_ISA_PORTABLE] = { "portable", &tg_walker_portable },
    [TG_ISA_SSE2] = { "sse2", X86(&tg_walker_sse2) },
    [TG_ISA_SSE41] = { "sse4.1", X86(&tg_walker_sse41) },
    [TG_ISA_AVX2] = { "avx2", X86(&tg_walker_avx2) },
    [TG_ISA_AVX512] = { "avx512", X86(&tg_walker_avx512) },
    [TG_ISA_NEON] = { "neon", ARM(&tg_walker_neon) },
};

static enum tg_isa resolved(enum tg_isa isa)
{
    if (isa == TG_ISA_BEST)
        while (isa < TG_ISA_COUNT - 1 && isas[isa].walker != tg_walker_best())
            isa++;
    return isa;
}

const char *tg_isa_name(enum tg_isa isa)
{
    return (unsigned)isa < TG_ISA_COUNT ? isas[resolved(isa)].name : nullptr;
}

const struct tg_walker *tg_walker_for(enum tg_isa isa)
{
    return (unsigned)isa <= resolved(TG_ISA_BEST) ? isas[resolved(isa)].walker : nullptr;
}
