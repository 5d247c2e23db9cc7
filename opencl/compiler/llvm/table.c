#include "../cpu/cpu.h"
#include "../gen/generate.h"
#include "link.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): backend.c finds it by name */
[[gnu::visibility("default")]] const struct tg_backend tg_llvm_backend = {
    .version = TG_COMPILER_VERSION,
    .link = tg_llvm_link,
    .cpu_generate = tg_cpu_generate,
    .gen_generate = tg_gen_generate,
};
