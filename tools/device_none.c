#include "device.h"
#include "report.h"

static bool refuse(void)
{
    return fail("this tegula was built without OpenCL: use --engine host");
}

void device_print_all(void)
{
}

bool device_open(struct engine *engine, int64_t number)
{
    (void)engine, (void)number;
    return refuse();
}

void device_close(struct device *device)
{
    (void)device;
}

bool device_read(struct engine *engine, const struct tg_image *image, const struct tg_box *box,
                 const struct tg_linear *to)
{
    (void)engine, (void)image, (void)box, (void)to;
    return refuse();
}

bool device_write(struct engine *engine, const struct tg_image *image, const struct tg_linear *from)
{
    (void)engine, (void)image, (void)from;
    return refuse();
}
