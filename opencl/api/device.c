#include "api/api.h"

cl_int clRetainDevice(cl_device_id device)
{
    return rt_is(device, RT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
    return clRetainDevice(device);
}

static cl_int answer_identity(cl_device_id device, struct rt_query query)
{
    const struct rt_device_info *info = &device->info;
    const struct tg_language *language = info->language;
    const struct rt_answer table[] = {
        RT_VALUE(CL_DEVICE_TYPE, cl_device_type, info->type),
        RT_VALUE(CL_DEVICE_PLATFORM, cl_platform_id, &device->platform),
        RT_VALUE(CL_DEVICE_VENDOR_ID, cl_uint, info->vendor_id),
        RT_TEXT(CL_DEVICE_NAME, info->name),
        RT_TEXT(CL_DEVICE_VENDOR, "Tegula"),
        RT_TEXT(CL_DRIVER_VERSION, TG_VERSION),
        RT_TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE"),
        RT_TEXT(CL_DEVICE_VERSION, "OpenCL 3.0 Tegula"),
        RT_VALUE(CL_DEVICE_NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 0, 0)),
        RT_TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 Tegula"),
        RT_TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"), /* none */
        RT_TEXT(CL_DEVICE_EXTENSIONS, device->extension_names),
        RT_ARRAY(CL_DEVICE_EXTENSIONS_WITH_VERSION, device->extensions, device->extension_count),
        RT_ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, language->versions, language->version_count),
        RT_ARRAY(CL_DEVICE_OPENCL_C_FEATURES, language->features, language->feature_count),
        RT_VALUE(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config, language->single_config),
        RT_VALUE(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, language->double_config),
        RT_VALUE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, language->atomic_memory),
        RT_VALUE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_bitfield, language->atomic_fence),
        RT_VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1),
        RT_VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
        RT_VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL),
        RT_VALUE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield, RT_QUEUE_FLAGS),
        RT_VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
        RT_VALUE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

static cl_int answer_limits(cl_device_id device, struct rt_query query)
{
    const struct rt_device_info *info = &device->info;
    const struct rt_image_limits *images = &info->images;
    const size_t item_sizes[] = { info->max_group_size, info->max_group_size,
                                  info->max_group_size };
    const struct rt_answer table[] = {
        RT_VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, info->compute_units),
        RT_VALUE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, info->clock_MHz),
        RT_VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, TG_COUNT(item_sizes)),
        RT_ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes, 3),
        RT_VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, info->max_group_size),
        RT_VALUE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, info->group_multiple),
        RT_VALUE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, info->max_parameter_B),
        RT_VALUE(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, info->printf_B),
        RT_VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, info->memory_B),
        RT_VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, info->max_alloc_B),
        RT_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_uint, CL_READ_WRITE_CACHE),
        RT_VALUE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, info->cache_line_B),
        RT_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, info->cache_B),
        RT_VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, info->constant_memory_B),
        RT_VALUE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, 16),
        RT_VALUE(CL_DEVICE_LOCAL_MEM_TYPE, cl_uint, info->local_memory_type),
        RT_VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, info->local_memory_B),
        RT_VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, RT_BUFFER_ALIGN_B * 8),
        RT_VALUE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, RT_BUFFER_ALIGN_B),
        RT_VALUE(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
        RT_VALUE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, images->side_px),
        RT_VALUE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, images->side_px),
        RT_VALUE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, images->side_3d_px),
        RT_VALUE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, images->side_3d_px),
        RT_VALUE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, images->side_3d_px),
        RT_VALUE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, images->buffer_px),
        RT_VALUE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, images->layers),
        RT_VALUE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, images->read_args),
        RT_VALUE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, images->write_args),
        RT_VALUE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, images->read_write_args),
        RT_VALUE(CL_DEVICE_MAX_SAMPLERS, cl_uint, images->samplers),
        RT_VALUE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, images->pitch_align_px),
        RT_VALUE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, images->base_align_px),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

#define WIDTHS(type, width)                                            \
    RT_VALUE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, cl_uint, width), \
        RT_VALUE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##type, cl_uint, width)

static cl_uint lanes(cl_device_id device, cl_uint type_B)
{
    cl_uint count = device->info.vector_B / type_B;
    return count < 16 ? count : 16;
}

static cl_int answer_widths(cl_device_id device, struct rt_query query)
{
    const struct rt_answer table[] = {
        WIDTHS(CHAR, lanes(device, 1)),
        WIDTHS(SHORT, lanes(device, 2)),
        WIDTHS(INT, lanes(device, 4)),
        WIDTHS(LONG, lanes(device, 8)),
        WIDTHS(FLOAT, lanes(device, 4)),
        WIDTHS(DOUBLE, device->info.language->double_config ? lanes(device, 8) : 0),
        WIDTHS(HALF, 0),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

/* The optional features that no device has. */
static cl_int answer_absences(cl_device_id device, struct rt_query query)
{
    (void)device;
    const struct rt_answer table[] = {
        RT_VALUE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
        RT_TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
        RT_EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
        RT_TEXT(CL_DEVICE_IL_VERSION, ""),
        RT_EMPTY(CL_DEVICE_ILS_WITH_VERSION),
        RT_VALUE(CL_DEVICE_PARENT_DEVICE, cl_device_id, nullptr),
        RT_VALUE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
        RT_VALUE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
        RT_EMPTY(CL_DEVICE_PARTITION_TYPE),
        RT_VALUE(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, 0),
        RT_VALUE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
        RT_VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
        RT_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
        RT_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
        RT_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
        RT_VALUE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
        RT_VALUE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
        RT_VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
        RT_VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
        RT_VALUE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, 0),
        RT_VALUE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 0),
        RT_VALUE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, 0),
        RT_VALUE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
        RT_VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_FALSE),
        RT_VALUE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_FALSE),
        RT_VALUE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_FALSE),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    static cl_int (*const tables[])(cl_device_id, struct rt_query) = { answer_identity,
                                                                       answer_limits, answer_widths,
                                                                       answer_absences };
    if (!rt_is(device, RT_DEVICE))
        return CL_INVALID_DEVICE;
    for (size_t i = 0; i < TG_COUNT(tables); i++)
        if (tables[i](device, RT_QUERY) == CL_SUCCESS)
            return CL_SUCCESS;
    return CL_INVALID_VALUE;
}
