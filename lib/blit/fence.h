#pragma once

#include <tegula/fence.h>

struct tg_listener {
    void (*callback)(void *data, enum tg_status status);
    void *data;
    struct tg_listener *next;
};

/* As tg_fence_notify, but it cannot fail: the caller lends the listener until it is called. */
void tg_fence_listen(struct tg_fence *fence, struct tg_listener *listener);
