#include "gen/kernel.h"
#include "util.h"

#define V1_0 CL_MAKE_VERSION(1, 0, 0)
#define V3_0 CL_MAKE_VERSION(3, 0, 0)
#define ATOMIC_MEMORY (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)

/* Gen has the first few of each list, and the CPU has all. */
enum {
    GEN_FEATURES = 3,
    GEN_EXTENSIONS = 6,
};

static const cl_name_version versions[] = {
    { V1_0, "OpenCL C" },
    { CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
    { CL_MAKE_VERSION(1, 2, 0), "OpenCL C" },
    { V3_0, "OpenCL C" },
};

static const cl_name_version features[] = {
    { V3_0, "__opencl_c_3d_image_writes" },
    { V3_0, "__opencl_c_images" },
    { V3_0, "__opencl_c_int64" },
    [GEN_FEATURES] = { V3_0, "__opencl_c_fp64" },
    { V3_0, "__opencl_c_read_write_images" },
};

static const cl_name_version extensions[] = {
    { V1_0, "cl_khr_3d_image_writes" },
    { V1_0, "cl_khr_byte_addressable_store" },
    { V1_0, "cl_khr_global_int32_base_atomics" },
    { V1_0, "cl_khr_global_int32_extended_atomics" },
    { V1_0, "cl_khr_local_int32_base_atomics" },
    { V1_0, "cl_khr_local_int32_extended_atomics" },
    [GEN_EXTENSIONS] = { V1_0, "cl_khr_depth_images" },
    { V1_0, "cl_khr_fp64" },
    { V1_0, "cl_khr_mipmap_image" },
    { V1_0, "cl_khr_mipmap_image_writes" },
    { V1_0, "cl_khr_srgb_image_writes" },
};

const struct tg_language tg_cpu_language = {
    .versions = versions,
    .version_count = TG_COUNT(versions),
    .features = features,
    .feature_count = TG_COUNT(features),
    .extensions = extensions,
    .extension_count = TG_COUNT(extensions),
    .single_config = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA |
                     CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    .double_config = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA |
                     CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
    .atomic_memory = ATOMIC_MEMORY,
    .atomic_fence = ATOMIC_MEMORY | CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
};

const struct tg_language tg_gen_language = {
    .is_gen = true,
    .versions = versions,
    .version_count = TG_COUNT(versions),
    .features = features,
    .feature_count = GEN_FEATURES,
    .extensions = extensions,
    .extension_count = GEN_EXTENSIONS,
    .single_config = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA,
    .atomic_memory = ATOMIC_MEMORY,
    .atomic_fence = ATOMIC_MEMORY | CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
};
