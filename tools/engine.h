/* What does the tiling: the host's threads, or an OpenCL device that the tiled bytes are sent to.
 */
#pragma once

#include "options.h"

struct engine {
    struct tg_engine *library;
    struct device *device; /* NULL on the host */
};

bool engine_open(struct engine *engine, const struct request *request);
void engine_close(struct engine *engine);

/* The image is in host memory. A write takes all of it, and leaves its padding as it is. */
bool engine_read(struct engine *engine, const struct tg_image *image, const struct tg_box *box,
                 const struct tg_linear *to);
bool engine_write(struct engine *engine, const struct tg_image *image,
                  const struct tg_linear *from);
