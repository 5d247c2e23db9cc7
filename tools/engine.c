#include "engine.h"

#include <stdio.h>

#include "commands.h"
#include "device.h"
#include "report.h"

bool engine_open(struct engine *engine, const struct request *request)
{
    if (request->uses_opencl)
        return device_open(engine, request->device_number);
    return succeeded(tg_host_engine_create(nullptr, &engine->library));
}

void engine_close(struct engine *engine)
{
    tg_engine_destroy(engine->library);
    device_close(engine->device);
}

bool engine_read(struct engine *engine, const struct tg_image *image, const struct tg_box *box,
                 const struct tg_linear *to)
{
    return engine->device ? device_read(engine, image, box, to)
                          : succeeded(tg_read(engine->library, image, box, to));
}

bool engine_write(struct engine *engine, const struct tg_image *image, const struct tg_linear *from)
{
    return engine->device ? device_write(engine, image, from)
                          : succeeded(tg_write(engine->library, image, nullptr, from));
}

bool run_devices(const struct request *request)
{
    (void)request;
    printf("%-11sthis processor, with %s\n", "host", tg_isa_name(TG_ISA_BEST));
    device_print_all();
    return true;
}
