#include "trial.h"

#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static const struct bench_case *built;
static cl_kernel kernel;
static uint8_t *data[BENCH_MAX_ARGS];
static cl_mem memories[BENCH_MAX_ARGS];

static const size_t origin[3];

static bool open_device(void)
{
    if (queue)
        return true;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, TRIAL_DEVICE_TYPE, 1, &device, nullptr) != CL_SUCCESS)
        return false;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = context ? clCreateCommandQueue(context, device, 0, nullptr) : nullptr;
    return queue;
}

double trial_introduce(const struct trial *trial, struct trial_result *result)
{
    (void)trial;
    char name[256], version[256];
    if (!open_device())
        return INFINITY;
    CL_OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr));
    CL_OK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, nullptr));
    sprintf((char *)result->bytes, "%s %s", name, version);
    return 0;
}

static void build(const struct bench_case *c)
{
    if (c == built)
        return;
    if (kernel)
        clReleaseKernel(kernel);
    char *source = bench_case_source(c);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source, nullptr, nullptr);
    CL_OK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    kernel = clCreateKernel(program, c->name, nullptr);
    clReleaseProgram(program);
    free(source);
    built = c;
}

static cl_mem make_memory(const struct bench_arg *arg, struct bench_size launch, uint8_t *bytes)
{
    if (arg->kind == BENCH_BUFFER)
        return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bench_arg_size_B(arg, launch), bytes,
                              nullptr);
    const struct tg_format_info *info = tg_format_info(arg->format);
    struct bench_size size = bench_arg_size(arg, launch);
    cl_image_desc desc = { size.depth > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                           size.width, size.height, size.depth };
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR,
                         &(cl_image_format){ info->opencl_order, info->opencl_type }, &desc, bytes,
                         nullptr);
}

static bool bind_arguments(const struct trial *trial)
{
    for (cl_uint i = 0; i < BENCH_MAX_ARGS; i++) {
        const struct bench_arg *arg = &trial->c->args[i];
        if (arg->kind == BENCH_INT)
            CL_OK(clSetKernelArg(kernel, i, sizeof(cl_int), &(cl_int){ (cl_int)arg->value }));
        if (arg->kind == BENCH_FLOAT)
            CL_OK(clSetKernelArg(kernel, i, sizeof(cl_float), &arg->value));
        if (!data[i])
            continue;
        if (!(memories[i] = make_memory(arg, trial->size, data[i])))
            return false;
        CL_OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[i]));
    }
    return true;
}

static size_t result_index(const struct trial *trial)
{
    return (size_t)(bench_case_result(trial->c) - trial->c->args);
}

static void launch(const struct trial *trial)
{
    size_t global[2], local[2] = { trial->c->local[0], trial->c->local[1] };
    bench_case_range(trial->c, trial->size, global);
    CL_OK(clEnqueueNDRangeKernel(queue, kernel, global[1] > 1 ? 2 : 1, nullptr, global,
                                 local[0] ? local : nullptr, 0, nullptr, nullptr));
}

static void read_image(cl_mem image, struct bench_size size, void *rows)
{
    CL_OK(clEnqueueReadImage(queue, image, CL_TRUE, origin,
                             (size_t[]){ size.width, size.height, 1 }, 0, 0, rows, 0, nullptr,
                             nullptr));
}

static void run(const void *argument)
{
    const struct trial *trial = argument;
    const size_t region[3] = { trial->size.width, trial->size.height, 1 }, to = result_index(trial);
    switch (trial->command) {
    case TRIAL_LAUNCH:
        launch(trial);
        break;
    case TRIAL_READ:
        read_image(memories[0], trial->size, data[to]);
        return;
    case TRIAL_WRITE:
        CL_OK(clEnqueueWriteImage(queue, memories[to], CL_TRUE, origin, region, 0, 0, data[0], 0,
                                  nullptr, nullptr));
        return;
    case TRIAL_COPY:
        CL_OK(clEnqueueCopyImage(queue, memories[0], memories[to], origin, origin, region, 0,
                                 nullptr, nullptr));
        break;
    case TRIAL_FILL:
        CL_OK(clEnqueueFillImage(queue, memories[to], (float[]){ 0.2F, 0.4F, 0.6F, 1 }, origin,
                                 region, 0, nullptr, nullptr));
        break;
    }
    CL_OK(clFinish(queue));
}

static void fetch(const struct trial *trial, struct trial_result *result)
{
    const struct bench_arg *arg = bench_case_result(trial->c);
    size_t index = result_index(trial), size_B = bench_arg_size_B(arg, trial->size);
    bench_require(size_B <= sizeof result->bytes, "the size is too large");
    if (trial->command == TRIAL_READ)
        memcpy(result->bytes, data[index], size_B);
    else if (arg->kind == BENCH_IMAGE)
        read_image(memories[index], bench_arg_size(arg, trial->size), result->bytes);
    else
        CL_OK(clEnqueueReadBuffer(queue, memories[index], CL_TRUE, 0, size_B, result->bytes, 0,
                                  nullptr, nullptr));
}

double trial_begin(const struct trial *trial, struct trial_result *result)
{
    for (uint32_t i = 0; i < BENCH_MAX_ARGS; i++) {
        const struct bench_arg *arg = &trial->c->args[i];
        if (memories[i])
            clReleaseMemObject(memories[i]);
        memories[i] = nullptr;
        free(data[i]);
        data[i] = arg->format ? bench_arg_data(arg, trial->size, i) : nullptr;
    }
    double start = bench_now();
    bench_require(open_device(), "the device is gone");
    build(trial->c);
    if (!bind_arguments(trial))
        return INFINITY;
    run(trial);
    fetch(trial, result);
    return bench_now() - start;
}

double trial_sample(const struct trial *trial, struct trial_result *result)
{
    (void)result;
    return bench_sample(&(struct bench_entry){ run, trial });
}
