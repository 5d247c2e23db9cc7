/* From the host API's terms for a sampler to those of kernels. */
#pragma once

#include "compiler.h"
#include "descriptor.h"

static inline uint32_t tg_sampler_mode(bool normalized, cl_addressing_mode addressing,
                                       cl_filter_mode filter)
{
    /* OpenCL C lists the addressing modes in the host's order, one bit up. */
    return (addressing - CL_ADDRESS_NONE) << 1 | (normalized ? TG_SAMPLER_NORMALIZED : 0) |
           (filter == CL_FILTER_LINEAR ? TG_SAMPLER_LINEAR : 0);
}
