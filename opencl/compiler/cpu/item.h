/* OpenCL C: the first argument of every primitive's CPU form. */
#pragma once

#include "../abi.h"

/* It lives in registers once everything is inlined, as long as no variable indexes its arrays. */
struct item {
    struct tg_cpu_group group;
    const struct tg_cpu_group *host_group;
    ulong id[3];
    uchar *frame;
};
