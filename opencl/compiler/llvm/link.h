#pragma once

#include "unit.h"

/* See struct tg_backend. */
cl_int tg_llvm_link(const struct tg_bytes *inputs, size_t count, enum tg_link_goal goal, char **log,
                    struct tg_linked *linked);

/* Lists an executable's kernels. */
void tg_describe_kernels(struct tg_unit *unit, struct tg_linked *linked);
