#include <assert.h>
#include <stdlib.h>

#include "api/api.h"
#include "gl/gl.h"

static_assert(sizeof(cl_context_properties) == sizeof(cl_properties), "one reader serves both");

static void destroy(void *object)
{
    cl_context context = object;
    rt_gl_close(context->gl);
    free(context);
}

/* 0 for a property that was not given. */
static cl_properties value_of(cl_context context, cl_properties name)
{
    const cl_properties *pair = context->properties.list;
    while (pair[0] && pair[0] != name)
        pair += 2;
    return pair[1];
}

/* Sets the device if the properties name a platform. */
static cl_int read_properties(cl_context context, const cl_context_properties *list)
{
    if (!rt_read_properties((const cl_properties *)list, &context->properties))
        return CL_INVALID_PROPERTY;
    for (const cl_properties *pair = context->properties.list; pair[0]; pair += 2) {
        cl_properties name = pair[0], value = pair[1];
        if (name == CL_CONTEXT_PLATFORM) {
            if (!value || !(context->device = rt_platform_device((cl_platform_id)value)))
                return CL_INVALID_PLATFORM;
        } else if (name == CL_CONTEXT_INTEROP_USER_SYNC) {
            if (value != CL_TRUE && value != CL_FALSE)
                return CL_INVALID_PROPERTY;
        } else if (name < CL_GL_CONTEXT_KHR || name > CL_CGL_SHAREGROUP_KHR) {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

/* Does nothing unless the properties name a GL context. */
static cl_int open_gl(cl_context context)
{
    if (value_of(context, CL_GLX_DISPLAY_KHR) || value_of(context, CL_WGL_HDC_KHR) ||
        value_of(context, CL_CGL_SHAREGROUP_KHR))
        return CL_INVALID_OPERATION;
    void *display = (void *)value_of(context, CL_EGL_DISPLAY_KHR);
    void *theirs = (void *)value_of(context, CL_GL_CONTEXT_KHR);
    if (!display && !theirs)
        return CL_SUCCESS;
    if (value_of(context, CL_CONTEXT_INTEROP_USER_SYNC))
        return CL_INVALID_PROPERTY;
    return rt_gl_open(display, theirs, &context->gl);
}

/* Loaders do not say which platform they chose, so the first that has such a device stands in. */
static cl_device_id default_device(cl_device_type type)
{
    cl_device_id device;
    for (cl_uint i = 0; (device = rt_device_at(i)); i++)
        if (rt_match_device_type(device, type) == CL_SUCCESS)
            return device;
    return rt_device_at(0);
}

/* The device is the first of those given, or else the platform's one if it is of the type. */
static cl_context create(const cl_context_properties *properties, cl_uint count,
                         const cl_device_id *devices, cl_device_type type, cl_int *errcode_ret)
{
    cl_context context = calloc(1, sizeof *context);
    if (!context)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    rt_object_init(&context->object, RT_CONTEXT, destroy);
    cl_int error = read_properties(context, properties);
    if (!context->device)
        context->device = count && rt_is(devices[0], RT_DEVICE) ? devices[0] : default_device(type);
    if (!error)
        error = rt_check_devices(context, count, devices);
    if (!error)
        error = rt_match_device_type(context->device, type);
    if (!error)
        error = rt_device_start(context->device);
    if (!error)
        error = open_gl(context);
    return rt_created(context, error, errcode_ret);
}

static cl_context
with_callback(cl_context context,
              void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data)
{
    if (context) {
        context->notify = notify;
        context->notify_data = data;
    }
    return context;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t,
                                                         void *),
                           void *user_data, cl_int *errcode_ret)
{
    if (!devices || !num_devices || (!pfn_notify && user_data))
        return rt_refused(CL_INVALID_VALUE, errcode_ret);
    return with_callback(create(properties, num_devices, devices, CL_DEVICE_TYPE_ALL, errcode_ret),
                         pfn_notify, user_data);
}

cl_context
clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                        void(CL_CALLBACK *pfn_notify)(const char *, const void *, size_t, void *),
                        void *user_data, cl_int *errcode_ret)
{
    if (!pfn_notify && user_data)
        return rt_refused(CL_INVALID_VALUE, errcode_ret);
    return with_callback(create(properties, 0, nullptr, device_type, errcode_ret), pfn_notify,
                         user_data);
}

cl_int clRetainContext(cl_context context)
{
    return rt_retain(context, RT_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    return rt_release(context, RT_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return CL_INVALID_CONTEXT;
    const struct rt_answer table[] = {
        RT_VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, context->object.references),
        RT_VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, 1),
        RT_VALUE(CL_CONTEXT_DEVICES, cl_device_id, context->device),
        RT_ARRAY(CL_CONTEXT_PROPERTIES, context->properties.list, context->properties.count),
    };
    return RT_ANSWER(table);
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data)
{
    struct rt_destructor destructor = { .of_context = pfn_notify, .data = user_data };
    return rt_add_destructor(context, RT_CONTEXT, destructor);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    struct _cl_context trial = { .device = rt_device_at(0) };
    cl_int error = read_properties(&trial, properties);
    if (error || (error = open_gl(&trial)))
        return error == CL_INVALID_PROPERTY ? CL_INVALID_VALUE : error;
    if (!trial.gl)
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    rt_gl_close(trial.gl);
    const struct rt_answer table[] = {
        RT_VALUE(CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, cl_device_id, trial.device),
        RT_VALUE(CL_DEVICES_FOR_GL_CONTEXT_KHR, cl_device_id, trial.device),
    };
    return RT_ANSWER(table);
}
