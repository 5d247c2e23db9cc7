/* The platform, the device, properties, and the answers for features that are absent. */
#include <dlfcn.h>
#include <string.h>

#include "opencl/rig.h"

#include <CL/cl_gl.h>

/* OpenCL 3.0's names are consecutive, but for gaps that extensions and drafts left. */
START_TEST(every_device_query_has_an_answer)
{
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         name++) {
        bool is_gap = name == CL_DEVICE_HALF_FP_CONFIG || name == 0x105f ||
                      (name >= 0x106a && name <= 0x106e);
        size_t size_B = 0;
        cl_int error = clGetDeviceInfo(rig.device, name, 0, nullptr, &size_B);
        ck_assert_msg(error == (is_gap ? CL_INVALID_VALUE : CL_SUCCESS), "%#x gave %d", name,
                      error);
        if (!size_B)
            continue;
        void *value = rig_alloc(size_B);
        ck_assert_int_eq(clGetDeviceInfo(rig.device, name, size_B - 1, value, nullptr),
                         CL_INVALID_VALUE);
        ASSERT_CL(clGetDeviceInfo(rig.device, name, size_B, value, nullptr));
    }
}
END_TEST

START_TEST(both_lists_of_extensions_agree)
{
    char names[4096], *rest = names;
    cl_name_version rows[64];
    size_t size_B;
    ASSERT_CL(clGetDeviceInfo(rig.device, CL_DEVICE_EXTENSIONS, sizeof names, names, nullptr));
    ASSERT_CL(
        clGetDeviceInfo(rig.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof rows, rows, &size_B));
    ck_assert_ptr_nonnull(strstr(names, "cl_tegula_drm_modifier"));
    for (size_t i = 0; i < size_B / sizeof rows[0]; i++)
        ck_assert_str_eq(strsep(&rest, " "), rows[i].name);
    ck_assert_ptr_null(rest);
}
END_TEST

START_TEST(the_driver_exports_only_what_the_loader_needs)
{
    void *driver = dlopen(DRIVER, RTLD_NOW | RTLD_NOLOAD);
    ck_assert_ptr_nonnull(driver);
    ck_assert_ptr_nonnull(dlsym(driver, "clIcdGetPlatformIDsKHR"));
    ck_assert_ptr_null(dlsym(driver, "clCreateBuffer")); /* nor does it link the loader */
    ck_assert_ptr_null(dlsym(driver, "LLVMContextCreate"));
    dlclose(driver);
}
END_TEST

START_TEST(bad_properties_are_refused)
{
    cl_int error;
    cl_context_properties platform = (cl_context_properties)rig.platform;
    const cl_context_properties twice[] = { CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM,
                                            platform, 0 };
    ck_assert_ptr_null(clCreateContext(twice, 1, &rig.device, nullptr, nullptr, &error));
    ck_assert_int_eq(error, CL_INVALID_PROPERTY);
    ck_assert_ptr_null(
        clCreateContextFromType(twice + 2, CL_DEVICE_TYPE_ACCELERATOR, nullptr, nullptr, &error));
    ck_assert_int_eq(error, CL_DEVICE_NOT_FOUND);

    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0
    };
    ck_assert_ptr_null(
        clCreateCommandQueueWithProperties(rig.context, rig.device, on_device, &error));
    ck_assert_int_eq(error, CL_INVALID_QUEUE_PROPERTIES);
    ck_assert_ptr_null(
        clCreateSampler(rig.context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &error));
    ck_assert_int_eq(error, CL_INVALID_VALUE);
    ck_assert_int_eq(clRetainMemObject((cl_mem)rig.queue), CL_INVALID_MEM_OBJECT);
}
END_TEST

START_TEST(absent_features_say_so)
{
    cl_int error;
    cl_ulong time_ns;
    ck_assert_ptr_null(clSVMAlloc(rig.context, 0, 16, 0));
    ck_assert_ptr_null(clCreatePipe(rig.context, 0, 4, 4, nullptr, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    ck_assert_ptr_null(clCreateProgramWithIL(rig.context, "1234", 4, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    ck_assert_int_eq(clGetHostTimer(rig.device, &time_ns), CL_INVALID_OPERATION);
    ck_assert_int_eq(clEnqueueSVMUnmap(rig.queue, &error, 0, nullptr, nullptr),
                     CL_INVALID_OPERATION);
    ck_assert_ptr_null(clCreateFromGLBuffer(rig.context, 0, 1, &error));
    ck_assert_int_eq(error, CL_INVALID_CONTEXT);
    ck_assert_int_eq(clEnqueueReleaseGLObjects(rig.queue, 0, nullptr, 0, nullptr, nullptr),
                     CL_INVALID_CONTEXT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver queries");
    TCase *tcase = rig_case(suite, "queries");
    tcase_add_test(tcase, every_device_query_has_an_answer);
    tcase_add_test(tcase, both_lists_of_extensions_agree);
    tcase_add_test(tcase, the_driver_exports_only_what_the_loader_needs);
    tcase_add_test(tcase, bad_properties_are_refused);
    tcase_add_test(tcase, absent_features_say_so);
    return suite;
}
