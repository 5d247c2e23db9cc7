/* The options' values, from text. */
#pragma once

#include "options.h"

/* False if the text is no such value. The caller says so. */
typedef bool parser(struct request *request, const char *text);

parser parse_dim, parse_engine, parse_format, parse_frame_size, parse_gen, parse_layers,
    parse_levels, parse_matrix, parse_modifier, parse_offset, parse_pitch, parse_range,
    parse_raw_format, parse_region, parse_size, parse_swizzle, parse_tiling, parse_usage;
