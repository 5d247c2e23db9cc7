/* A work-group on the CPU: the loops over its items, and what the primitives become. */
#include "item.h"

void __tg_cpu_item(const struct item *item); /* the kernel */
int __tg_cpu_print(const struct tg_cpu_group *group, constant char *format,
                   const struct tg_printf_value *values, uint count);

#define EACH(item, d, step)                                                         \
    _Pragma("nounroll") for ((item).id[d] = 0; (item).id[d] < (item).group.size[d]; \
                             (item).id[d] += (step))
#define EACH_BUNDLE(item, lanes) \
    EACH (item, 2, 1)            \
        EACH (item, 1, 1)        \
            EACH (item, 0, lanes)

static struct item first_item(const struct tg_cpu_group *group)
{
    return (struct item){ .group = *group, .host_group = group, .frame = group->frames };
}

void __tg_cpu_run_in_turn(const struct tg_cpu_group *group, uint lanes)
{
    struct item item = first_item(group);
    EACH_BUNDLE (item, lanes)
        __tg_cpu_item(&item);
}

/* Each round takes every bundle to its next barrier. */
void __tg_cpu_run_in_steps(const struct tg_cpu_group *group, uint lanes, ulong frame_B)
{
    struct item item = first_item(group);
    EACH_BUNDLE (item, lanes) {
        *(int *)item.frame = TG_ITEM_AT_START;
        item.frame += frame_B;
    }
    for (bool waiting = true; waiting;) {
        waiting = false;
        item.frame = item.group.frames;
        EACH_BUNDLE (item, lanes) {
            const int *state = (int *)item.frame;
            if (*state != TG_ITEM_DONE)
                __tg_cpu_item(&item);
            waiting |= *state != TG_ITEM_DONE;
            item.frame += frame_B;
        }
    }
}

static ulong along(const ulong values[3], uint d)
{
    return ((ulong3)(values[0], values[1], values[2]))[d];
}

ulong __tg_cpu_local_id(const struct item *item, uint d)
{
    return along(item->id, d);
}

ulong __tg_cpu_local_size(const struct item *item, uint d)
{
    return along(item->group.size, d);
}

ulong __tg_cpu_group_id(const struct item *item, uint d)
{
    return along(item->group.id, d);
}

ulong __tg_cpu_group_count(const struct item *item, uint d)
{
    return along(item->group.count, d);
}

ulong __tg_cpu_global_offset(const struct item *item, uint d)
{
    return along(item->group.global_offset, d);
}

ulong __tg_cpu_global_id(const struct item *item, uint d)
{
    return along(item->group.first, d) + along(item->id, d);
}

ulong __tg_cpu_global_size(const struct item *item, uint d)
{
    return along(item->group.global_size, d);
}

/* From this bundle's first. A box is never 2^31 items wide. */
uint __tg_cpu_items_left(const struct item *item)
{
    return item->group.size[0] - item->id[0];
}

void __tg_cpu_note_row(const struct item *item, uint y)
{
}

uint __tg_cpu_dimensions(const struct item *item)
{
    return item->group.dimensions;
}

local uchar *__tg_cpu_local_memory(const struct item *item)
{
    return item->group.local_memory;
}

uchar *__tg_cpu_frame(const struct item *item)
{
    return item->frame;
}

const global ulong *__tg_cpu_args(const struct item *item)
{
    return item->group.args;
}

void __tg_cpu_add_later(const struct item *item, global uint *address, uint value)
{
    struct tg_cpu_sum *sum = &item->group.sums[(ulong)address / sizeof value % TG_CPU_SUMS];
    if (__builtin_expect(sum->address != address, false)) {
        if (sum->value)
            __atomic_fetch_add(sum->address, sum->value, __ATOMIC_RELAXED);
        *sum = (struct tg_cpu_sum){ address };
    }
    sum->value += value;
}

/* A group runs on one thread, but programs also use fences to pass data to other groups. */
void __tg_cpu_fence(const struct item *item, uint flags)
{
    if (flags & CLK_GLOBAL_MEM_FENCE)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

int __tg_cpu_printf(const struct item *item, constant char *format,
                    const struct tg_printf_value *values, uint count)
{
    return __tg_cpu_print(item->host_group, format, values, count);
}
