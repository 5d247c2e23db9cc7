/* The geometry of a surface. */
#pragma once

#include <tegula/surface.h>

/* Lays out a request that has no defaults left and has passed its checks. May spoil *surface. */
enum tg_status tg_lay_out(struct tg_surface *surface, const struct tg_surface_desc *desc,
                          struct tg_pattern pattern);
