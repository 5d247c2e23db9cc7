/*
 * Constants for libyuv's loops. Its own cap Cb's weight in blue at 2, which in limited range is up
 * to 7% short, and they leave the white of 10-bit video grey.
 */
#pragma once

#include <libyuv/row.h>

#include "yuv.h"

/* RGB has 8 bits or 10. */
void yuv_matrix_init(struct YuvConstants *matrix, struct yuv_encoding encoding, uint32_t yuv_bits,
                     uint32_t rgb_bits);
