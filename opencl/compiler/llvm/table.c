#include "../cpu/cpu.h"
#include "../gen/generate.h"
#include "link.h"

__attribute__((visibility("default"))) const struct tg_backend tg_llvm_backend = {
    .version = TG_COMPILER_VERSION,
    .link = tg_llvm_link,
    .cpu_generate = tg_cpu_generate,
    .gen_generate = tg_gen_generate,
};
