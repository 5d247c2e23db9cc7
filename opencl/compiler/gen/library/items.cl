/* The work-item primitives, from the thread's header and payload. Local ids stay primitives. */
#include "../../builtins/primitives.h"
#include "primitives.h"

#define FIELD(type, name) __tg_gen_launch_##type(OFFSET(struct tg_gen_launch, name))
#define ALONG(d, x, y, z) ((d) == 0 ? (x) : (d) == 1 ? (y) : (z))
#define FIELD_ALONG(type, name, d) \
    ALONG(d, FIELD(type, name[0]), FIELD(type, name[1]), FIELD(type, name[2]))

ulong __tg_local_size(uint d)
{
    return (ushort)FIELD_ALONG(uint, group_size, d);
}

ulong __tg_group_id(uint d)
{
    return ALONG(d, __tg_gen_header(1), __tg_gen_header(6), __tg_gen_header(7));
}

ulong __tg_group_count(uint d)
{
    return FIELD_ALONG(uint, group_count, d);
}

ulong __tg_global_offset(uint d)
{
    return FIELD_ALONG(ulong, global_offset, d);
}

ulong __tg_global_id(uint d)
{
    return __tg_group_id(d) * __tg_local_size(d) + __tg_global_offset(d) + __tg_local_id(d);
}

ulong __tg_global_size(uint d)
{
    return __tg_group_count(d) * __tg_local_size(d);
}

uint __tg_dimensions(void)
{
    return FIELD(uint, dimensions);
}
