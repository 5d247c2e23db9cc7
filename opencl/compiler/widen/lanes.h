/* OpenCL C: what code that is about to be widened can ask about its neighbours. */
#pragma once

__attribute__((const)) uint __tg_lane(void);

/*
 * Both results are uniform. If .y is not 0, `value` is .x + stride * __tg_lane() in every lane that
 * is on. It may be 0 even so. The stride is a constant.
 */
uint2 __tg_even(uint value, uint stride);

/* Uniform: whether it is true in every lane that is on. */
bool __tg_all(bool condition);
