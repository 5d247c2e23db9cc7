/* The host's half of OpenCL C's printf, for every device. */
#pragma once

#include <stdio.h>

#include "abi.h"

/* Writes the whole text at once. A format that its values do not fit writes nothing, and fails. */
bool tg_printf(FILE *stream, const char *format, const struct tg_printf_value *values,
               uint32_t count);

/* The memory that holds the strings of a kernel which has addresses of its own. */
struct tg_printf_strings {
    uint64_t address;
    const char *data;
    size_t size_B;
};

/* The same for such a kernel, given its format's address. A string that lies elsewhere fails. */
bool tg_printf_from(const struct tg_printf_strings *strings, FILE *stream, uint64_t address,
                    const struct tg_printf_value *values, uint32_t count);
