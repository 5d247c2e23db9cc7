/*
 * The atomic functions of OpenCL C 3.0; libclc has those of 1.2. Devices promise only the relaxed
 * order within a work-group, so the order and scope that a call names are not looked at.
 */
#include "builtins.h"

#define ORDER __ATOMIC_RELAXED
#define SCOPE memory_scope_work_group

#define UPDATE(space, type, name)                                                            \
    OVERLOAD type atomic_##name##_explicit(volatile space atomic_##type *object, type value, \
                                           memory_order order, memory_scope scope)           \
    {                                                                                        \
        return __opencl_atomic_##name(object, value, ORDER, SCOPE);                          \
    }

#define COMPARE(space, type, strength, expected_space)                                        \
    OVERLOAD bool atomic_compare_exchange_##strength##_explicit(                              \
        volatile space atomic_##type *object, expected_space type *expected, type value,      \
        memory_order success, memory_order failure, memory_scope scope)                       \
    {                                                                                         \
        return __opencl_atomic_compare_exchange_strong(object, expected, value, ORDER, ORDER, \
                                                       SCOPE);                                \
    }

#define COMPARES(space, type, strength)    \
    COMPARE(space, type, strength, global) \
    COMPARE(space, type, strength, local)  \
    COMPARE(space, type, strength, private)

#define ACCESSES(space, type)                                                                    \
    OVERLOAD void atomic_init(volatile space atomic_##type *object, type value)                  \
    {                                                                                            \
        __opencl_atomic_init(object, value);                                                     \
    }                                                                                            \
    OVERLOAD type atomic_load_explicit(volatile space atomic_##type *object, memory_order order, \
                                       memory_scope scope)                                       \
    {                                                                                            \
        return __opencl_atomic_load(object, ORDER, SCOPE);                                       \
    }                                                                                            \
    OVERLOAD void atomic_store_explicit(volatile space atomic_##type *object, type value,        \
                                        memory_order order, memory_scope scope)                  \
    {                                                                                            \
        __opencl_atomic_store(object, value, ORDER, SCOPE);                                      \
    }                                                                                            \
    UPDATE(space, type, exchange)                                                                \
    COMPARES(space, type, strong)                                                                \
    COMPARES(space, type, weak)

#define ARITHMETIC(space, type)    \
    UPDATE(space, type, fetch_add) \
    UPDATE(space, type, fetch_sub) \
    UPDATE(space, type, fetch_and) \
    UPDATE(space, type, fetch_or)  \
    UPDATE(space, type, fetch_xor) \
    UPDATE(space, type, fetch_min) \
    UPDATE(space, type, fetch_max)

#define FLAG(space)                                                                                \
    OVERLOAD bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *flag,              \
                                                    memory_order order, memory_scope scope)        \
    {                                                                                              \
        return atomic_exchange_explicit(flag, 1, order, scope);                                    \
    }                                                                                              \
    OVERLOAD void atomic_flag_clear_explicit(volatile space atomic_flag *flag, memory_order order, \
                                             memory_scope scope)                                   \
    {                                                                                              \
        atomic_store_explicit(flag, 0, order, scope);                                              \
    }

/* libclc 22 makes these wrapping counters, which take a loop on a CPU and which Gen lacks. */
#define STEP(space, type, name, sum)                \
    OVERLOAD type name(volatile space type *object) \
    {                                               \
        return sum(object, (type)1);                \
    }

#define STEPS(space, type)                    \
    STEP(space, type, atomic_inc, atomic_add) \
    STEP(space, type, atomic_dec, atomic_sub) \
    STEP(space, type, atom_inc, atomic_add)   \
    STEP(space, type, atom_dec, atomic_sub)

#define ATOMICS(space)      \
    ACCESSES(space, int)    \
    ACCESSES(space, uint)   \
    ACCESSES(space, float)  \
    ARITHMETIC(space, int)  \
    ARITHMETIC(space, uint) \
    STEPS(space, int)       \
    STEPS(space, uint)      \
    FLAG(space)

ATOMICS(global)
ATOMICS(local)
