/* The demo's built-in picture. */
#pragma once

#include <stdint.h>

/* Paints a sunset over ridges and tiled roofs, as packed R, G, B, A bytes. */
void paint_scene(uint8_t *pixels, uint32_t width_px, uint32_t height_px);
