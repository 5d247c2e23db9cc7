#include "api/api.h"

cl_int rt_look_up(const struct rt_answer *table, size_t count, struct rt_query query)
{
    for (const struct rt_answer *row = table; row < table + count; row++) {
        if (row->name != query.name)
            continue;
        if (query.value && query.size_B < row->size_B)
            return CL_INVALID_VALUE;
        if (query.value && row->size_B)
            memcpy(query.value, row->data, row->size_B);
        if (query.size_ret)
            *query.size_ret = row->size_B;
        return CL_SUCCESS;
    }
    return CL_INVALID_VALUE;
}

void *rt_created(void *object, cl_int error, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = error;
    if (!error)
        return object;
    rt_drop(object);
    return nullptr;
}

bool rt_read_properties(const cl_properties *list, struct rt_properties *properties)
{
    *properties = (struct rt_properties){};
    if (!list)
        return true;
    size_t count = 0;
    for (; list[count]; count += 2) {
        if (count + 2 >= RT_MAX_PROPERTIES)
            return false;
        for (size_t before = 0; before < count; before += 2)
            if (list[before] == list[count])
                return false;
    }
    properties->count = count + 1;
    memcpy(properties->list, list, properties->count * sizeof *list);
    return true;
}

cl_int rt_check_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] != context->device)
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}
