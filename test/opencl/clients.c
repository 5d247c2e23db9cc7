/* Other people's programs on the driver: clinfo, pyopencl and ffmpeg. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/command.h"

enum {
    PIXELS = 176 * 144 * 3, /* in all the frames */
    FILTER_COUNT = 20,
    EXACT_COUNT = 14, /* the first rows */
};

static struct blob quietly(const char *program, const char *arguments)
{
    struct outcome outcome = run_with((struct setting){ .program = program }, arguments);
    ck_assert_msg(outcome.status == 0 && !outcome.err[0], "%s: status %d: %.2000s", program,
                  outcome.status, outcome.err);
    return outcome.out;
}

START_TEST(clinfo_is_clean)
{
    const char *report = quietly(CLINFO, _i ? "--raw" : "--human").data;
    assert_contains(report, "Tegula CPU");
    assert_contains(report, "cl_ext_image_from_buffer");
    /* It writes a failed query as <what: error N>, and a wrong size as <what: size mismatch>. */
    const char *complaint = strchr(report, '<');
    ck_assert_msg(!complaint, "%.200s", complaint);
}
END_TEST

START_TEST(pyopencl_runs_an_image_kernel)
{
    save("script.py", load(SCRIPT));
    ck_assert_str_eq(quietly(PYTHON, "script.py").data, "mirrored on Tegula\n");
}
END_TEST

/* Three frames of a test card, through a graph. ffmpeg's status says nothing of its filters. */
static struct blob ffmpeg(const char *format, const char *graph, bool downloads)
{
    char script[1024];
    int length = snprintf(script, sizeof script, "testsrc2=size=176x144,format=%s,%s,%sformat=%s",
                          format, graph, downloads ? "hwdownload," : "", format);
    save("graph", (struct blob){ script, length });
    char arguments[256];
    snprintf(arguments, sizeof arguments,
             "-v error -nostdin -init_hw_device opencl=o:,device_type=%s -filter_hw_device o "
             "-filter_complex_script graph -frames 3 -f rawvideo -",
             getenv("TEGULA_GEN") ? "gpu" : "cpu");
    struct blob frames = quietly(FFMPEG, arguments);
    size_t bits = !strcmp(format, "rgba") ? 32 : !strcmp(format, "p010") ? 24 : 12;
    ck_assert_uint_eq(frames.size_B, PIXELS * bits / 8);
    return frames;
}

static size_t count_values(struct blob blob)
{
    bool seen[256] = { false };
    size_t count = 0;
    for (size_t i = 0; i < blob.size_B; i++) {
        count += !seen[(uint8_t)blob.data[i]];
        seen[(uint8_t)blob.data[i]] = true;
    }
    return count;
}

static void check_filter(const struct test_vectors *row)
{
    const char *name = test_text(row, "name"), *format = test_text(row, "format");
    const char *graph = test_text(row, "graph");
    struct blob ours = ffmpeg(format, graph, true);
    ck_assert_msg(count_values(ours) > 64, "%s gave no picture", name);
    if (strcmp(test_text(row, "exact"), "yes") == 0) {
        setenv("OCL_ICD_VENDORS", POCL, 1);
        test_same_bytes(ours.data, ffmpeg(format, graph, true).data, ours.size_B, name);
    }
}

/* A channel may be one code off, since the two devices need not round alike. */
static void compare_devices(const struct test_vectors *row)
{
    const char *name = test_text(row, "name"), *format = test_text(row, "format");
    const char *graph = test_text(row, "graph");
    ck_assert_str_eq(test_text(row, "exact"), "yes");
    struct blob gen = ffmpeg(format, graph, true);
    unsetenv("TEGULA_GEN");
    struct blob cpu = ffmpeg(format, graph, true);
    for (size_t i = 0; i < gen.size_B; i++)
        if (abs((uint8_t)gen.data[i] - (uint8_t)cpu.data[i]) > 1)
            ck_abort_msg("%s: byte %zu is %u, not %u", name, i, (uint8_t)gen.data[i],
                         (uint8_t)cpu.data[i]);
}

static void with_filter(int index, void (*check)(const struct test_vectors *row))
{
    save("ffmpeg-filters.cl", load(PROGRAMS));
    struct test_vectors *rows = test_vectors_open("ffmpeg-filters.tsv");
    int count = 0;
    while (test_vectors_next(rows))
        if (count++ == index)
            check(rows);
    ck_assert_int_eq(count, FILTER_COUNT);
}

START_TEST(a_filter_runs_and_gives_pocls_bytes_if_it_can)
{
    with_filter(_i, check_filter);
}
END_TEST

START_TEST(a_filter_on_gen_matches_the_cpu)
{
    with_filter(_i, compare_devices);
}
END_TEST

/* PoCL has no two-channel images, so ffmpeg's own filters are the reference. */
START_TEST(frames_with_interleaved_chroma_work)
{
    const char *format = _i ? "p010" : "nv12";
    assert_same(ffmpeg(format, "hwupload", true), ffmpeg(format, "null", false));
    assert_same(ffmpeg(format, "hwupload,transpose_opencl=clock", true),
                ffmpeg(format, "transpose=clock", false));
}
END_TEST

static bool has(const char *path, const char *name)
{
    bool is_there = access(path, F_OK) == 0;
    if (!is_there)
        test_skip(name, "it is not installed");
    return is_there;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver clients");
    if (has(CLINFO, "clinfo"))
        tcase_add_loop_test(command_case(suite, "clinfo"), clinfo_is_clean, 0, 2);
    if (has(PYTHON, "pyopencl"))
        tcase_add_test(command_case(suite, "pyopencl"), pyopencl_runs_an_image_kernel);
    if (getenv("TEGULA_GEN")) {
        if (has(FFMPEG, "ffmpeg"))
            tcase_add_loop_test(command_case(suite, "ffmpeg"), a_filter_on_gen_matches_the_cpu, 0,
                                EXACT_COUNT);
    } else if (has(FFMPEG, "ffmpeg") && has(POCL, "PoCL")) {
        TCase *tcase = command_case(suite, "ffmpeg");
        tcase_add_loop_test(tcase, a_filter_runs_and_gives_pocls_bytes_if_it_can, 0, FILTER_COUNT);
        tcase_add_loop_test(tcase, frames_with_interleaved_chroma_work, 0, 2);
    }
    return suite;
}
