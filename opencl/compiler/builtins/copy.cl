/* Asynchronous copies. In libclc's, neighbouring work-items do not move neighbouring elements. */
#include <opencl-c.h> /* or the first overload defined here would hide the others */

#include "builtins.h"

/* The stride is that of the global side. 3-vectors move as 4-vectors. */
#define COPY(type, moved, to_space, to_stride, from_space, from_stride)                            \
    OVERLOAD event_t async_work_group_strided_copy(to_space type *to, const from_space type *from, \
                                                   size_t count, size_t stride, event_t event)     \
    {                                                                                              \
        size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);                  \
        for (size_t first = 0; first < count; first += items) {                                    \
            size_t i = first + get_local_linear_id();                                              \
            if (i < count)                                                                         \
                ((to_space moved *)to)[i * to_stride] =                                            \
                    ((const from_space moved *)from)[i * from_stride];                             \
        }                                                                                          \
        return event;                                                                              \
    }                                                                                              \
    OVERLOAD event_t async_work_group_copy(to_space type *to, const from_space type *from,         \
                                           size_t count, event_t event)                            \
    {                                                                                              \
        return async_work_group_strided_copy(to, from, count, 1, event);                           \
    }

#define BOTH_WAYS(type, moved)                  \
    COPY(type, moved, local, 1, global, stride) \
    COPY(type, moved, global, stride, local, 1)

#define COPIES(type)                                                                              \
    BOTH_WAYS(type, type)                                                                         \
    BOTH_WAYS(type##2, type##2)                                                                   \
    BOTH_WAYS(type##3, type##4)                                                                   \
    BOTH_WAYS(type##4, type##4)                                                                   \
    BOTH_WAYS(type##8, type##8)                                                                   \
    BOTH_WAYS(type##16, type##16)                                                                 \
    OVERLOAD void prefetch(const global type##3 * from, size_t count) /* libclc has the others */ \
    {                                                                                             \
    }

EACH_INTEGER(COPIES)
COPIES(float)
COPIES(double)
