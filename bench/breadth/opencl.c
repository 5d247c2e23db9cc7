/* Cells through the driver's CPU device. A process has one tiling, so it must be a new one. */
#include <CL/cl.h>
#include <stdlib.h>

#include "cell.h"

static cl_context context;
static cl_command_queue queue;
static cl_mem source, target;
static size_t origin[4], region[3];

/* TEGULA_TILING takes four tilings, and OpenCL neither converts nor flips. */
static bool takes(const struct cell *cell, enum operation operation)
{
    const struct tg_surface *surface = &cell->surface;
    bool is_forced = surface->tiling <= TG_TILING_Y || surface->tiling == TG_TILING_4;
    return is_forced && operation != RETILE && tg_format_info(surface->format)->opencl_order &&
           !cell->shape->rows_format && !cell->shape->flip;
}

static void open_device(enum tg_tiling tiling)
{
    cl_platform_id platform;
    cl_device_id device;
    setenv("OCL_ICD_VENDORS", DRIVER_ICD, true);
    setenv("TEGULA_TILING", tg_tiling_name(tiling), true);
    CL_OK(clGetPlatformIDs(1, &platform, nullptr));
    CL_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
}

/* Also finds the box, whose coordinates OpenCL lists with no gaps: axes, layer, level. */
static cl_mem make_image(const struct cell *cell)
{
    static const cl_mem_object_type types[][2] = {
        [TG_DIM_1D] = { CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY },
        [TG_DIM_2D] = { CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY },
        [TG_DIM_3D] = { CL_MEM_OBJECT_IMAGE3D },
    };
    const struct tg_surface_desc *desc = &cell->shape->desc;
    const struct tg_box *box = &cell->box;
    size_t axis = 0;
    origin[axis] = box->x_px, region[axis++] = box->width_px;
    region[1] = region[2] = 1;
    if (desc->dim != TG_DIM_1D)
        origin[axis] = box->y_px, region[axis++] = box->height_px;
    if (desc->dim == TG_DIM_3D || desc->layers)
        origin[axis] = box->z, region[axis++] = box->slices;
    origin[axis] = box->level;

    const struct tg_format_info *info = tg_format_info(cell->surface.format);
    cl_image_desc image = { types[desc->dim][desc->layers > 0],
                            desc->width_px,
                            desc->height_px,
                            desc->depth_px,
                            desc->layers,
                            .num_mip_levels = desc->levels };
    cl_int error;
    cl_mem made =
        clCreateImage(context, 0, &(cl_image_format){ info->opencl_order, info->opencl_type },
                      &image, nullptr, &error);
    CL_OK(error);
    return made;
}

static void read_box(const struct cell *cell, cl_mem image)
{
    CL_OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, cell->to.data, 0, nullptr,
                             nullptr));
}

static void write_box(cl_mem image, const void *rows)
{
    CL_OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, rows, 0, nullptr,
                              nullptr));
}

static void begin(struct cell *cell)
{
    if (!queue) {
        open_device(cell->surface.tiling);
        source = make_image(cell);
        target = make_image(cell);
        write_box(source, cell->from.data);
    }
    write_box(target, cell->to.data);
}

static void map(const struct cell *cell, bool keeps)
{
    size_t row_B, slice_B;
    void *data = clEnqueueMapImage(queue, source, CL_TRUE, CL_MAP_READ, origin, region, &row_B,
                                   &slice_B, 0, nullptr, nullptr, nullptr);
    if (data && keeps)
        cell_keep(cell, &(struct tg_linear){
                            .data = data, .row_pitch_B = row_B, .slice_pitch_B = slice_B });
    CL_OK(clEnqueueUnmapMemObject(queue, source, data, 0, nullptr, nullptr));
}

static void run(const void *data)
{
    const struct cell *cell = data;
    if (cell->operation == READ)
        read_box(cell, source);
    else if (cell->operation == WRITE)
        write_box(target, cell->from.data);
    else if (cell->operation == COPY)
        CL_OK(
            clEnqueueCopyImage(queue, source, target, origin, origin, region, 0, nullptr, nullptr));
    else if (cell->operation == FILL)
        CL_OK(clEnqueueFillImage(queue, target, &cell_color, origin, region, 0, nullptr, nullptr));
    else
        map(cell, false);
    if (cell->operation > WRITE)
        CL_OK(clFinish(queue));
}

static void end(const struct cell *cell)
{
    if (cell->operation == MAP)
        map(cell, true);
    else if (cell->operation != READ)
        read_box(cell, target);
}

const struct interface opencl_interface = { "opencl", takes, begin, run, end };
