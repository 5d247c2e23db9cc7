#include "compiler.h"

#include "util.h"

#define V1_0 CL_MAKE_VERSION(1, 0, 0)
#define V3_0 CL_MAKE_VERSION(3, 0, 0)

static const cl_name_version versions[] = {
    { V1_0, "OpenCL C" },
    { CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
    { CL_MAKE_VERSION(1, 2, 0), "OpenCL C" },
    { V3_0, "OpenCL C" },
};

static const cl_name_version cpu_features[] = {
    { V3_0, "__opencl_c_3d_image_writes" },
    { V3_0, "__opencl_c_fp64" },
    { V3_0, "__opencl_c_images" },
    { V3_0, "__opencl_c_int64" },
    { V3_0, "__opencl_c_read_write_images" },
};

static const cl_name_version cpu_extensions[] = {
    { V1_0, "cl_khr_3d_image_writes" },
    { V1_0, "cl_khr_byte_addressable_store" },
    { V1_0, "cl_khr_depth_images" },
    { V1_0, "cl_khr_fp64" },
    { V1_0, "cl_khr_global_int32_base_atomics" },
    { V1_0, "cl_khr_global_int32_extended_atomics" },
    { V1_0, "cl_khr_local_int32_base_atomics" },
    { V1_0, "cl_khr_local_int32_extended_atomics" },
    { V1_0, "cl_khr_mipmap_image" },
    { V1_0, "cl_khr_mipmap_image_writes" },
    { V1_0, "cl_khr_srgb_image_writes" },
};

const struct tg_language tg_cpu_language = {
    .versions = versions,
    .version_count = TG_COUNT(versions),
    .features = cpu_features,
    .feature_count = TG_COUNT(cpu_features),
    .extensions = cpu_extensions,
    .extension_count = TG_COUNT(cpu_extensions),
    .single_config = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA |
                     CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    .double_config = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA |
                     CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
    .atomic_memory = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
    .atomic_fence = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
};
