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

/* Inlines every call, and removes every function that is not a kernel. */
void tg_inline_all(struct tg_unit *unit);

/* Fails on undefined names, recursion, and whatever else no device could run. */
void tg_check_complete(struct tg_unit *unit);

/* Makes each kernel's local variables offsets from the primitive local_memory. */
void tg_place_locals(struct tg_unit *unit);

/* For a device's code generator: removes all kernels but one, which it returns. */
LLVMValueRef tg_isolate_kernel(struct tg_unit *unit, const char *name);
