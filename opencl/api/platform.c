#include "api/api.h"

cl_device_id rt_platform_device(cl_platform_id platform)
{
    if (!platform)
        return rt_device_at(0);
    return rt_is(platform, RT_PLATFORM) ? platform->device : nullptr;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms ? !num_entries : !num_platforms)
        return CL_INVALID_VALUE;
    cl_uint count = 0;
    for (cl_device_id device; (device = rt_device_at(count)); count++)
        if (platforms && count < num_entries)
            platforms[count] = &device->platform;
    if (num_platforms)
        *num_platforms = count;
    return CL_SUCCESS;
}

RT_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                        cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

RT_EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                   size_t param_value_size, void *param_value,
                                   size_t *param_value_size_ret)
{
    cl_device_id device = rt_platform_device(platform);
    if (!device)
        return CL_INVALID_PLATFORM;
    const struct rt_answer table[] = {
        RT_TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        RT_TEXT(CL_PLATFORM_VERSION, "OpenCL 3.0 Tegula " TG_VERSION),
        RT_VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 0, 0)),
        RT_TEXT(CL_PLATFORM_NAME, device->info.platform_name),
        RT_TEXT(CL_PLATFORM_VENDOR, "Tegula"),
        RT_TEXT(CL_PLATFORM_EXTENSIONS, device->extension_names),
        RT_ARRAY(CL_PLATFORM_EXTENSIONS_WITH_VERSION, device->extensions, device->extension_count),
        RT_VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 0),
        RT_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "TEGULA"),
    };
    return RT_ANSWER(table);
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return rt_is(platform, RT_PLATFORM) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int rt_match_device_type(cl_device_id device, cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (!type || (type != CL_DEVICE_TYPE_ALL && type & ~known))
        return CL_INVALID_DEVICE_TYPE;
    return type & (device->info.type | CL_DEVICE_TYPE_DEFAULT) ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    cl_device_id device = rt_platform_device(platform);
    if (!device)
        return CL_INVALID_PLATFORM;
    if (devices ? !num_entries : !num_devices)
        return CL_INVALID_VALUE;
    cl_int error = rt_match_device_type(device, device_type);
    if (num_devices && error != CL_INVALID_DEVICE_TYPE)
        *num_devices = !error;
    if (devices && !error)
        devices[0] = device;
    return error;
}
