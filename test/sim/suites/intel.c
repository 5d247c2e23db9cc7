#include "intel.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define VENDOR_FILE "/etc/OpenCL/vendors/intel.icd"

struct intel intel;

/* Compiling takes seconds and the driver does not survive a fork, so a child compiles for all. */
static struct {
    size_t size_B;
    unsigned char bytes[16 << 20];
} *binary;

bool intel_available(const char *suite)
{
    intel.sim = sim_control();
    bool installed = access(VENDOR_FILE, R_OK) == 0;
    if (!intel.sim || !installed)
        test_skip(suite, installed ? "the simulator is not preloaded"
                                   : "intel-opencl-icd is not installed");
    setenv("OCL_ICD_VENDORS", VENDOR_FILE, true);
    /* The sanitizers refuse RTLD_DEEPBIND, with which the driver would load its compiler. */
    setenv("NEOReadDebugKeys", "1", true);
    setenv("DisableDeepBind", "1", true);
    return intel.sim && installed;
}

static cl_int connect_to_driver(void)
{
    cl_platform_id platform;
    cl_int error = clGetPlatformIDs(1, &platform, nullptr);
    error = error ? error : clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &intel.device, nullptr);
    if (!error)
        intel.context = clCreateContext(nullptr, 1, &intel.device, nullptr, nullptr, &error);
    return error;
}

static void compile(const char *file, const char *options)
{
    static char source[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", SUITES_DIRECTORY, file);
    FILE *input = fopen(path, "r");
    if (!input || !fread(source, 1, sizeof source - 1, input) || fclose(input) ||
        connect_to_driver())
        return;
    cl_program program =
        clCreateProgramWithSource(intel.context, 1, &(const char *){ source }, nullptr, nullptr);
    size_t size_B = 0;
    if (clBuildProgram(program, 0, nullptr, options, nullptr, nullptr)) {
        clGetProgramBuildInfo(program, intel.device, CL_PROGRAM_BUILD_LOG, sizeof source, source,
                              nullptr);
        fputs(source, stderr);
        return;
    }
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size_B, &size_B, nullptr);
    unsigned char *bytes = binary->bytes;
    if (size_B <= sizeof binary->bytes &&
        !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr))
        binary->size_B = size_B;
}

void intel_compile(const char *file, const char *options)
{
    binary =
        mmap(nullptr, sizeof *binary, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    if (child == 0) {
        compile(file, options);
        _exit(0);
    }
    waitpid(child, nullptr, 0);
}

void intel_start(void)
{
    ck_assert_msg(binary->size_B, "the kernels were not compiled");
    OK(connect_to_driver());
    cl_int error;
    intel.queue = clCreateCommandQueue(intel.context, intel.device, 0, &error);
    OK(error);
    const unsigned char *bytes = binary->bytes;
    intel.program = clCreateProgramWithBinary(intel.context, 1, &intel.device, &binary->size_B,
                                              &bytes, nullptr, &error);
    OK(error);
    OK(clBuildProgram(intel.program, 0, nullptr, nullptr, nullptr, nullptr));
}

void intel_stop(void)
{
    OK(clReleaseProgram(intel.program));
    OK(clReleaseCommandQueue(intel.queue));
    OK(clReleaseContext(intel.context));
    ck_assert_uint_gt(intel.sim->counters().instructions, 0);
}

cl_mem intel_buffer(const void *data, size_t size_B)
{
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(intel.context, CL_MEM_COPY_HOST_PTR, size_B, (void *)data, &error);
    OK(error);
    return buffer;
}

void intel_run(const char *name, size_t items, size_t group, void *const *arguments)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(intel.program, name, &error);
    OK(error);
    for (cl_uint i = 0; arguments[i]; i++)
        OK(clSetKernelArg(kernel, i, sizeof arguments[i], &arguments[i]));
    OK(clEnqueueNDRangeKernel(intel.queue, kernel, 1, nullptr, &items, group ? &group : nullptr, 0,
                              nullptr, nullptr));
    OK(clReleaseKernel(kernel));
}

void intel_take(cl_mem buffer, void *data, size_t size_B)
{
    OK(clEnqueueReadBuffer(intel.queue, buffer, CL_TRUE, 0, size_B, data, 0, nullptr, nullptr));
    OK(clReleaseMemObject(buffer));
}
