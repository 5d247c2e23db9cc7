/* OpenCL C's printf. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "../compiler/abi.h"

/* Writes the whole text at once. A format that its values do not fit writes nothing, and fails. */
bool tg_printf(FILE *stream, const char *format, const struct tg_printf_value *values,
               uint32_t count);
