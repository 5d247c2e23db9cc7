/* The names that help and error messages offer. */
#pragma once

#include <stddef.h>

/* Gives NULL for a value that has no name, or that the command does not offer. */
typedef const char *namer(int value);

namer format_name, color_format_name, tiling_name, modifier_name, swizzle_name, dim_name, gen_name,
    usage_name, matrix_name, range_name;

/* In any letter case. -1 if no value has the name. */
int value_named(namer *name_of, const char *name);

/* Adds to a string "a, b or c": all the names or, if they are many, those most like the hint. */
void suggest_names(namer *name_of, const char *hint, char *text, size_t size_B);
