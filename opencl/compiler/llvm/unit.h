/* A module under compilation, in an LLVM context of its own, and what every pass does to one. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "../backend.h"

struct tg_unit {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine; /* NULL while the module suits every device */
    LLVMTypeRef i1, i8, i32, i64, pointer;
    char **log;
    cl_int error; /* the first; passes that can fail set it */
};

/* Bitcode that is part of the driver. */
struct tg_library {
    const char *start, *end;
    /* If any: before a name, it asks for this library's function. Its variables all get it. */
    const char *prefix;
};

/* With no bitcode, the module is empty. Finish the unit even after an error, and do not move it. */
void tg_unit_init(struct tg_unit *unit, struct tg_bytes bitcode, char **log);
void tg_unit_finish(struct tg_unit *unit);

/* Logs an error in the program. */
[[gnu::format(printf, 2, 3)]] void tg_fail(struct tg_unit *unit, const char *format, ...);

/* Zeroed memory, or NULL with unit->error set. */
void *tg_unit_alloc(struct tg_unit *unit, size_t count, size_t size_B);

/* Moves a buffer's bytes to memory from malloc. */
struct tg_bytes tg_unit_take(struct tg_unit *unit, LLVMMemoryBufferRef buffer);

/* Whether the program was compiled in tg_gen_language. */
bool tg_unit_is_for_gen(const struct tg_unit *unit);

/* Adds all of a module. */
void tg_unit_link(struct tg_unit *unit, struct tg_bytes bitcode);

/* Adds what the module declares and a library defines. The rest of the library is not even read. */
void tg_unit_link_library(struct tg_unit *unit, struct tg_library library);

/* Runs LLVM's passes, spelt as for `opt`. */
void tg_unit_run(struct tg_unit *unit, const char *passes);

/* Plain "instcombine" aborts if one round does not finish its work. */
#define TG_COMBINE "instcombine<no-verify-fixpoint>"

/* Fails the unit if a pass has left it malformed. Builds with NDEBUG skip the check. */
void tg_unit_verify(struct tg_unit *unit);
