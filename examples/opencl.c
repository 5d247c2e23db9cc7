/* Writes a picture into a Y-tiled OpenCL buffer, and reads a corner back without blocking. */
#include <stdio.h>
#include <stdlib.h>
#include <tegula/opencl.h>

enum {
    WIDTH_PX = 1920,
    HEIGHT_PX = 1080
};
static uint32_t pixels[HEIGHT_PX][WIDTH_PX], corner[2][2];

static void check(enum tg_status status)
{
    if (status == TG_OK)
        return;
    fprintf(stderr, "%s (OpenCL error %d)\n", tg_status_string(status), tg_status_opencl(status));
    exit(EXIT_FAILURE);
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("there is no OpenCL device\n", stderr);
        return EXIT_FAILURE;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    struct tg_engine *engine;
    check(tg_opencl_engine_create(&(struct tg_opencl_desc){ .queue = queue }, &engine));

    struct tg_surface surface;
    check(tg_surface_init(&surface, &(struct tg_surface_desc){ .format = TG_FORMAT_R32_UINT,
                                                               .tiling = TG_TILING_Y,
                                                               .width_px = WIDTH_PX,
                                                               .height_px = HEIGHT_PX }));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, surface.size_B, NULL, NULL);
    struct tg_image image = { .surface = &surface };
    check(tg_opencl_memory(buffer, &image.memory));

    pixels[HEIGHT_PX - 1][WIDTH_PX - 1] = 42;
    check(tg_write(engine, &image, NULL,
                   &(struct tg_linear){ .data = pixels, .size_B = sizeof pixels }));

    struct tg_fence *fence;
    cl_event event;
    check(tg_read_with(engine, &image, &(struct tg_box){ WIDTH_PX - 2, HEIGHT_PX - 2, 2, 2 },
                       &(struct tg_linear){ .data = corner, .size_B = sizeof corner },
                       &(struct tg_options){ .fence = &fence }));
    check(tg_opencl_event(engine, fence, &event)); /* for the wait lists of your own commands */
    check(tg_fence_wait(fence, TG_FOREVER));
    printf("the last pixel is %u\n", corner[1][1]);

    clReleaseEvent(event);
    tg_fence_release(fence);
    tg_engine_destroy(engine);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
