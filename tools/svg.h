/* Drawings of where a surface's images lie in its memory. */
#pragma once

#include "dump.h"

/* Draws each plane. The file's size has a bound, whatever the surface's. "-" is standard output. */
bool svg_write(const char *path, const struct dump *dump);
