/* Builds the copy kernel once, and launches it. */
#include "blit/opencl/device.h"

void tg_cl_release_kernels(struct tg_cl_device *device)
{
    for (int i = 0; i < TG_KERNEL_VARIANTS; i++) {
        if (device->kernels[i])
            clReleaseKernel(device->kernels[i]);
        device->kernels[i] = nullptr;
    }
    if (device->program)
        clReleaseProgram(device->program);
    device->program = nullptr;
}

static cl_int build(struct tg_cl_device *device)
{
    cl_int error;
    const char *source = tg_kernel_source();
    device->program = clCreateProgramWithSource(device->context, 1, &source, nullptr, &error);
    if (!error)
        error = clBuildProgram(device->program, 1, &device->id, "-cl-std=CL1.2", nullptr, nullptr);
    for (int i = 0; i < TG_KERNEL_VARIANTS && !error; i++) {
        device->kernels[i] = clCreateKernel(device->program, tg_kernel_name(i), &error);
        if (!error)
            error =
                clGetKernelWorkGroupInfo(device->kernels[i], device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                         sizeof(size_t), &device->group_sizes[i], nullptr);
    }
    if (error)
        tg_cl_release_kernels(device);
    return error;
}

static cl_int enqueue(struct tg_cl_device *device, cl_command_queue queue, const struct tg_job *job,
                      struct tg_cl_after after, cl_event *event)
{
    struct tg_kernel_launch launch =
        tg_kernel_prepare(job, device->group_sizes[job->is_fill ? TG_KERNEL_FILL : TG_KERNEL_COPY]);
    cl_kernel kernel = device->kernels[launch.variant];
    cl_int error = clSetKernelArg(kernel, 0, sizeof(cl_mem), &job->to.memory.handle);
    if (!error)
        error = clSetKernelArg(kernel, 1, sizeof launch.arguments, launch.arguments);
    if (!error && !job->is_fill)
        error = clSetKernelArg(kernel, 2, sizeof(cl_mem), &job->from.memory.handle);
    return error ? error
                 : clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, launch.global_size,
                                          launch.local_size, after.count,
                                          after.count ? after.events : nullptr, event);
}

cl_int tg_cl_launch(struct tg_cl_device *device, cl_command_queue queue, const struct tg_job *job,
                    struct tg_cl_after after, cl_event *event)
{
    pthread_mutex_lock(&device->kernel_lock);
    cl_int error = device->program ? CL_SUCCESS : build(device);
    if (!error)
        error = enqueue(device, queue, job, after, event);
    pthread_mutex_unlock(&device->kernel_lock);
    return error;
}
