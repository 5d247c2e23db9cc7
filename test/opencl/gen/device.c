/* When the Gen device appears, what it does when the GPU fails, and what only it has to do. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "opencl/pictures.h"
#include "sim/control.h"

/* Sends a standard stream to a file, for the rest of the test. */
static FILE *capture(int fd)
{
    FILE *file = tmpfile();
    ck_assert_int_eq(dup2(fileno(file), fd), fd);
    return file;
}

static const char *captured(FILE *file)
{
    static char text[4096];
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void assert_has(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text);
}

static const struct absence {
    const char *name, *value; /* of a variable */
    enum sim_hang hang;
    const char *message;
} absences[] = {
    { "TEGULA_GEN", "" },
    { "TEGULA_GEN", "0" },
    { "TEGULA_GEN", "maybe", .message = "it takes 0 or 1" },
    { "TEGULA_SIM_CHIP", "1616", .message = "renderD128: it is not a Gen9" },
    { "TEGULA_SIM_CHIP", "9a49", .message = "it is not a Gen9" },
    { "TEGULA_SIM_CHIP", "5a84", .message = "Atom" },
    { "TEGULA_CLANG", "/no/such/clang", .message = "self-test failed" },
    { "TEGULA_GEN", "1", SIM_HANG_RESET, "self-test failed" },
};

START_TEST(without_a_fit_gpu_that_was_asked_for_the_cpu_is_alone)
{
    const struct absence *absence = &absences[_i];
    setenv("TEGULA_CACHE", "0", 1);
    if (strcmp(absence->name, "TEGULA_SIM_CHIP") == 0)
        sim_control()->choose_chip((uint16_t)strtoul(absence->value, nullptr, 16));
    else
        setenv(absence->name, absence->value, 1);
    sim_control()->hang(absence->hang);
    FILE *errors = capture(STDERR_FILENO);
    cl_platform_id platform;
    cl_uint count;
    ASSERT_CL(clGetPlatformIDs(1, &platform, &count));
    ck_assert_uint_eq(count, 1);
    ASSERT_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count));
    if (absence->message) {
        assert_has(captured(errors), absence->message);
    } else {
        ck_assert_str_eq(captured(errors), "");
        ck_assert_uint_eq(sim_control()->counters().ioctls, 0);
    }
}
END_TEST

static void CL_CALLBACK keep_reason(const char *reason, const void *data, size_t size_B, void *kept)
{
    (void)data;
    (void)size_B;
    snprintf(kept, 256, "%s", reason);
}

START_TEST(a_reset_fails_one_launch_and_says_so)
{
    static char reason[256];
    cl_context plain = rig.context;
    rig.context = clCreateContext(nullptr, 1, &rig.device, keep_reason, reason, nullptr);
    ASSERT_CL(clReleaseContext(plain));
    rig.queue = rig_queue(0);
    cl_kernel kernel =
        rig_kernel(rig_program("kernel void k(global int *p) { ++*p; }", nullptr), "k");
    cl_int value = 1;
    cl_mem buffer = rig_buffer(sizeof value, &value);
    RIG_ARG(kernel, 0, cl_mem, buffer);
    sim_control()->hang(SIM_HANG_RESET);
    ASSERT_CL(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr));
    ck_assert_int_eq(clFinish(rig.queue), CL_OUT_OF_RESOURCES);
    assert_has(reason, "hangs");
    rig_run(kernel, &buffer, 1, AT(1));
    rig_read(buffer, &value, sizeof value);
    ck_assert_int_eq(value, 2);
}
END_TEST

START_TEST(no_memory_is_an_error_and_none_is_kept)
{
    const struct sim_control *sim = sim_control();
    uint64_t before_B = sim->counters().live_B;
    const char *source =
        "constant int t[] = { 1, 2 }; kernel void k(global int *p) { *p = t[*p]; }";
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, nullptr, nullptr);
    cl_image_desc desc = picture(64, 64, 0);
    cl_int error;
    sim->limit_memory(before_B);
    ck_assert_ptr_null(clCreateBuffer(rig.context, 0, 4096, nullptr, &error));
    ck_assert_int_eq(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ck_assert_ptr_null(clCreateImage(rig.context, 0, &RGBA8, &desc, nullptr, &error));
    ck_assert_int_eq(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ck_assert_int_eq(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr),
                     CL_BUILD_PROGRAM_FAILURE);

    sim->limit_memory(UINT64_MAX);
    ASSERT_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    ASSERT_CL(clReleaseProgram(program));
    ASSERT_CL(clReleaseMemObject(clCreateBuffer(rig.context, 0, 4096, nullptr, nullptr)));
    ASSERT_CL(clReleaseMemObject(clCreateImage(rig.context, 0, &RGBA8, &desc, nullptr, nullptr)));
    ck_assert_uint_eq(sim->counters().live_B, before_B);
}
END_TEST

START_TEST(printf_finds_its_strings_and_refuses_others)
{
    const char *source = "kernel void k(ulong wild) {"
                         "    printf(\"%s %v2hld %.1f\\n\", \"item\", (int2)(1, -2), 0.5f);"
                         "    printf(\"%s\\n\", (constant char *)wild);"
                         "    printf(\"done\\n\");"
                         "}";
    cl_kernel kernel = rig_kernel(rig_program(source, nullptr), "k");
    RIG_ARG(kernel, 0, cl_ulong, 8);
    FILE *output = capture(STDOUT_FILENO);
    rig_run(kernel, nullptr, 0, AT(1));
    ck_assert_str_eq(captured(output), "item 1,-2 0.5\ndone\n");
}
END_TEST

static const struct {
    size_t global[3], local[3];
} ranges[] = {
    { { 1024, 1, 1 }, { 256, 1, 1 } }, { { 64, 64, 1 }, { 16, 16, 1 } },
    { { 240, 1, 1 }, { 240, 1, 1 } },  { { 257, 1, 1 }, { 1, 1, 1 } },
    { { 3, 16, 5 }, { 3, 16, 5 } },    { { 500, 1, 1 }, { 250, 1, 1 } },
};

START_TEST(a_chosen_group_fills_its_threads)
{
    const char *source = "kernel void k(global ulong *size) {"
                         "    for (int d = 0; d < 3; d++) size[d] = get_local_size(d);"
                         "}";
    cl_kernel kernel = rig_kernel(rig_program(source, nullptr), "k");
    cl_ulong got[3];
    cl_mem buffer = rig_buffer(sizeof got, nullptr);
    for (size_t i = 0; i < COUNT(ranges); i++) {
        rig_run(kernel, &buffer, 1, ranges[i].global);
        rig_read(buffer, got, sizeof got);
        for (int d = 0; d < 3; d++)
            ck_assert_msg(got[d] == ranges[i].local[d], "row %zu: %d", i, (int)got[d]);
    }
}
END_TEST

/* In place, and with a width, a slice pitch or a layer pitch that the hardware cannot describe. */
static const struct alias {
    const char *options;
    cl_image_desc desc;
    size_t global[3];
} aliases[] = {
    { "-DIMAGE=image2d_t -DAT=xy", { CL_MEM_OBJECT_IMAGE2D, 16, 15 }, { 16, 15, 1 } },
    { "-DIMAGE=image2d_t -DAT=xy", { CL_MEM_OBJECT_IMAGE2D, 15, 16 }, { 15, 16, 1 } },
    { "-DIMAGE=image3d_t -DAT=xyzz", { CL_MEM_OBJECT_IMAGE3D, 16, 5, 3 }, { 16, 5, 3 } },
    { "-DIMAGE=image2d_array_t -DAT=xyzz",
      { CL_MEM_OBJECT_IMAGE2D_ARRAY, 20, 4, 0, 3 },
      { 20, 4, 3 } },
    { "-DIMAGE=image1d_array_t -DAT=xy",
      { CL_MEM_OBJECT_IMAGE1D_ARRAY, 48, .image_array_size = 5 },
      { 48, 5, 1 } },
    { "-DIMAGE=image1d_t -DAT=x", { CL_MEM_OBJECT_IMAGE1D, 240 }, { 240, 1, 1 } },
};

START_TEST(kernels_reach_any_image_over_a_buffer)
{
    const char *source =
        "kernel void k(read_only IMAGE from, write_only IMAGE to) {"
        "    int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));"
        "    if (any(at != 0)) write_imageui(to, at.AT, read_imageui(from, at.AT));"
        "}";
    uint32_t pixels[2][240], got[240];
    test_scramble(&(uint64_t){ _i }, pixels, sizeof pixels);
    cl_image_desc desc = aliases[_i].desc;
    cl_mem images[2];
    for (int i = 0; i < 2; i++) {
        desc.buffer = rig_buffer(sizeof got, pixels[i]);
        images[i] = rig_image(0, RGBA8, desc, nullptr);
    }
    rig_run(rig_kernel(rig_program(source, aliases[_i].options), "k"), images, 2,
            aliases[_i].global);
    rig_read(desc.buffer, got, sizeof got);
    pixels[0][0] = pixels[1][0];
    test_same_bytes(got, pixels[0], sizeof got, "buffer");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gen device");
    tcase_add_loop_test(test_case(suite, "absence"),
                        without_a_fit_gpu_that_was_asked_for_the_cpu_is_alone, 0, COUNT(absences));
    TCase *tcase = rig_case(suite, "device");
    tcase_add_test(tcase, a_reset_fails_one_launch_and_says_so);
    tcase_add_test(tcase, no_memory_is_an_error_and_none_is_kept);
    tcase_add_test(tcase, printf_finds_its_strings_and_refuses_others);
    tcase_add_test(tcase, a_chosen_group_fills_its_threads);
    tcase_add_loop_test(tcase, kernels_reach_any_image_over_a_buffer, 0, COUNT(aliases));
    return suite;
}
