#pragma once

#include "../backend.h"

/* See struct tg_backend. */
cl_int tg_gen_generate(struct tg_bytes executable, const struct tg_kernel_info *kernel,
                       bool as_text, char **log, struct tg_bytes *result);
