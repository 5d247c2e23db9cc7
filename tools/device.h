/* The OpenCL side of engine.h. A build without OpenCL has device_none.c in its place. */
#pragma once

#include "engine.h"

void device_print_all(void);

/* By its number in that list. A negative one takes the first GPU, or else the first device. */
bool device_open(struct engine *engine, int64_t number);
void device_close(struct device *device);

bool device_read(struct engine *engine, const struct tg_image *image, const struct tg_box *box,
                 const struct tg_linear *to);
bool device_write(struct engine *engine, const struct tg_image *image,
                  const struct tg_linear *from);
