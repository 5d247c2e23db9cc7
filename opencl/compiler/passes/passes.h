/* The passes that serve every device, in the order in which they run. Each has a file. */
#pragma once

#include "../llvm/ir.h"

/* Notes which functions are kernels, and gives all functions one calling convention. */
void tg_mark_kernels(struct tg_unit *unit);

/* Makes integer divisions that would trap divide by 1. OpenCL leaves their results open. */
void tg_guard_divisions(struct tg_unit *unit);

/* Turns printf into a primitive that takes an array of struct tg_printf_value. */
void tg_pack_printf(struct tg_unit *unit);

/* Adds the builtins that the program calls: ours, and libclc's where we have none. */
void tg_link_builtins(struct tg_unit *unit);

#define TG_LIBCLC_PREFIX "libclc."

/* Keeps libclc's look-ups within its tables. Linking the builtins runs it. */
void tg_guard_tables(struct tg_unit *unit);

/* Fails on recursion, and on a kernel that inlining would make too large. */
void tg_check_size(struct tg_unit *unit);

/* Inlines every call, and removes every function that is not a kernel. */
void tg_inline_all(struct tg_unit *unit);

/* The same for linking. It hides a lock's flags, which each device shows before it widens. */
void tg_inline_program(struct tg_unit *unit);
void tg_hide_flags(struct tg_unit *unit, LLVMValueRef function);
void tg_show_flags(LLVMValueRef function);

/* Fails on undefined names, and whatever else no device could run. */
void tg_check_complete(struct tg_unit *unit);

/* Makes each kernel's local variables offsets from the primitive local_memory. */
void tg_place_locals(struct tg_unit *unit);

/* For a device's code generator: adds one kernel to an empty unit, and does not read the others. */
LLVMValueRef tg_load_kernel(struct tg_unit *unit, struct tg_bytes executable, const char *name);
