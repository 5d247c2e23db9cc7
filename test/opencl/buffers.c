/* Buffers: rectangles and fills against a byte-by-byte model, sub-buffers and host pointers. */
#include <string.h>

#include "opencl/rig.h"

struct rectangle {
    size_t origin[3], row_pitch_B, slice_pitch_B;
};

static size_t offset_B(const struct rectangle *r, const size_t *region, size_t index)
{
    size_t x = index % region[0], y = index / region[0] % region[1],
           z = index / region[0] / region[1];
    return r->origin[0] + x + (r->origin[1] + y) * r->row_pitch_B +
           (r->origin[2] + z) * r->slice_pitch_B;
}

START_TEST(copies_within_a_buffer_are_refused_exactly_when_they_must_be)
{
    enum {
        SIZE_B = 1500
    };
    uint64_t seed = 1;
    uint8_t want[SIZE_B], got[SIZE_B];
    test_scramble(&seed, want, SIZE_B);
    cl_mem buffer = rig_buffer(SIZE_B, want);
    int copied = 0, overlapped = 0, outside = 0;
    for (int round = 0; round < 2000; round++) {
        size_t region[] = { test_between(&seed, 1, 9), test_between(&seed, 1, 5),
                            test_between(&seed, 1, 3) };
        size_t pitch_B = region[0] + test_between(&seed, 0, 20),
               count = region[0] * region[1] * region[2];
        struct rectangle ends[2];
        for (size_t i = 0; i < 2; i++)
            ends[i] = (struct rectangle){ { test_between(&seed, 0, 30), test_between(&seed, 0, 4),
                                            test_between(&seed, 0, 4) },
                                          pitch_B,
                                          pitch_B * (region[1] + test_between(&seed, 0, 6)) };

        cl_int expected = CL_SUCCESS;
        bool is_read[SIZE_B] = {};
        if (offset_B(&ends[0], region, count - 1) >= SIZE_B ||
            offset_B(&ends[1], region, count - 1) >= SIZE_B)
            expected = CL_INVALID_VALUE;
        for (size_t i = 0; i < count && !expected; i++)
            is_read[offset_B(&ends[0], region, i)] = true;
        for (size_t i = 0; i < count && !expected; i++)
            expected = is_read[offset_B(&ends[1], region, i)] ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
        for (size_t i = 0; i < count && !expected; i++)
            want[offset_B(&ends[1], region, i)] = want[offset_B(&ends[0], region, i)];

        ck_assert_int_eq(clEnqueueCopyBufferRect(rig.queue, buffer, buffer, ends[0].origin,
                                                 ends[1].origin, region, pitch_B,
                                                 ends[0].slice_pitch_B, pitch_B,
                                                 ends[1].slice_pitch_B, 0, nullptr, nullptr),
                         expected);
        rig_read(buffer, got, SIZE_B);
        test_same_bytes(got, want, SIZE_B, "buffer");
        ++*(!expected ? &copied : expected == CL_MEM_COPY_OVERLAP ? &overlapped : &outside);
    }
    ck_assert(copied && overlapped && outside);
}
END_TEST

START_TEST(every_pattern_fills_its_range_and_no_more)
{
    const size_t sizes_B[] = { 128, 12800, 20 << 20 }, margin_B = 128;
    size_t pattern_B = (size_t)1 << _i % 8, size_B = sizes_B[_i / 8],
           whole_B = size_B + 2 * margin_B;
    uint8_t pattern[128], *want = rig_alloc(whole_B), *got = rig_alloc(whole_B);
    test_scramble(&(uint64_t){ _i }, pattern, sizeof pattern);
    cl_mem buffer = rig_buffer(whole_B, want);
    memcpy(want + margin_B, pattern, pattern_B);
    for (size_t done_B = pattern_B; done_B < size_B; done_B *= 2)
        memcpy(want + margin_B + done_B, want + margin_B,
               done_B < size_B - done_B ? done_B : size_B - done_B);

    cl_event gate = rig_user_event();
    ASSERT_CL(clEnqueueFillBuffer(rig.queue, buffer, pattern, pattern_B, margin_B, size_B, 1, &gate,
                                  nullptr));
    memset(pattern, 0, sizeof pattern);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_read(buffer, got, whole_B);
    test_same_bytes(got, want, whole_B, "buffer");
}
END_TEST

/* An aligned pointer is used in place, and any other mirrored. Both must look the same. */
START_TEST(a_sub_buffer_maps_into_the_host_pointer)
{
    uint8_t *pages = test_guarded_alloc(4096, false), *host = pages + _i;
    cl_int error;
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, 1024, host, &error);
    ASSERT_CL(error);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){ 256, 128 }, &error);
    ASSERT_CL(error);
    ASSERT_CL(clEnqueueFillBuffer(rig.queue, buffer, "a", 1, 0, 1024, 0, nullptr, nullptr));
    uint8_t *mapped = clEnqueueMapBuffer(rig.queue, part, CL_TRUE, CL_MAP_WRITE, 10, 2, 0, nullptr,
                                         nullptr, &error);
    ck_assert_ptr_eq(mapped, host + 266);
    test_same_bytes(mapped, "aa", 2, "result");
    ck_assert_ptr_null(clEnqueueMapBuffer(rig.queue, part, CL_TRUE, CL_MAP_WRITE, 11, 2, 0, nullptr,
                                          nullptr, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);

    mapped[1] = 'b';
    ck_assert_int_eq(clEnqueueUnmapMemObject(rig.queue, part, mapped, 1, nullptr, nullptr),
                     CL_INVALID_EVENT_WAIT_LIST);
    ASSERT_CL(clEnqueueUnmapMemObject(rig.queue, part, mapped, 0, nullptr, nullptr));
    ck_assert_int_eq(clEnqueueUnmapMemObject(rig.queue, part, mapped, 0, nullptr, nullptr),
                     CL_INVALID_VALUE);
    rig_read(buffer, host, 1024); /* onto itself, which OpenCL allows */
    test_same_bytes(host + 265, "aaba", 4, "result");
    ck_assert_int_eq(clEnqueueCopyBuffer(rig.queue, buffer, part, 250, 0, 7, 0, nullptr, nullptr),
                     CL_MEM_COPY_OVERLAP);
    ASSERT_CL(clReleaseMemObject(buffer));
    ASSERT_CL(clReleaseMemObject(part));
    test_guarded_free(pages, 4096);
}
END_TEST

START_TEST(bad_buffers_and_ranges_are_refused)
{
    char host[8];
    const struct {
        cl_mem_flags flags;
        size_t size_B;
        void *host_ptr;
        cl_int error;
    } rows[] = {
        { 0, 0, nullptr, CL_INVALID_BUFFER_SIZE },
        { 0, SIZE_MAX, nullptr, CL_INVALID_BUFFER_SIZE },
        { 0, 8, host, CL_INVALID_HOST_PTR },
        { CL_MEM_COPY_HOST_PTR, 8, nullptr, CL_INVALID_HOST_PTR },
        { CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 8, host, CL_INVALID_VALUE },
        { CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 8, nullptr, CL_INVALID_VALUE },
        { (cl_mem_flags)1 << 40, 8, nullptr, CL_INVALID_VALUE },
    };
    cl_int error;
    for (size_t i = 0; i < COUNT(rows); i++) {
        ck_assert_ptr_null(
            clCreateBuffer(rig.context, rows[i].flags, rows[i].size_B, rows[i].host_ptr, &error));
        ck_assert_int_eq(error, rows[i].error);
    }
    cl_mem buffer = rig_buffer(8, nullptr);
    const size_t ranges[][2] = { { 0, 9 }, { 9, 0 }, { 8, 1 }, { SIZE_MAX, 2 }, { 2, SIZE_MAX } };
    for (size_t i = 0; i < COUNT(ranges); i++)
        ck_assert_int_eq(clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, ranges[i][0], ranges[i][1],
                                             host, 0, nullptr, nullptr),
                         CL_INVALID_VALUE);
    ASSERT_CL(clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, 8, 0, host, 0, nullptr, nullptr));
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 4, 4 }, &error);
    ck_assert_int_eq(error, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver buffers");
    TCase *tcase = rig_case(suite, "buffers");
    tcase_add_test(tcase, copies_within_a_buffer_are_refused_exactly_when_they_must_be);
    tcase_add_loop_test(tcase, every_pattern_fills_its_range_and_no_more, 0, 3 * 8);
    tcase_add_loop_test(tcase, a_sub_buffer_maps_into_the_host_pointer, 0, 2);
    tcase_add_test(tcase, bad_buffers_and_ranges_are_refused);
    return suite;
}
