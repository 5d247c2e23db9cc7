#pragma once

#include "gen/program.h"

/* Writes to stdout what a kernel's calls of printf left. It trusts none of the bytes. */
void rt_gen_print(const struct rt_gen_kernel *kernel, const struct tg_gen_printf *calls);
