/* Files and pipes of many frames. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"

#define FRAME " --format NV12 --tiling y --size 100x30"
enum {
    PACKED_B = 4500,
    TILED_B = 8192,
    FRAMES = 300, /* more than the buffers on either side hold */
};

static struct blob packed, tiled;

static struct blob first_bytes(struct blob blob, size_t size_B)
{
    return (struct blob){ blob.data, size_B };
}

static void make_frames(void)
{
    packed = random_blob(1, FRAMES * PACKED_B);
    save("packed", packed);
    tegula("tile packed tiled" FRAME);
    tiled = load("tiled");
}

/* From a file for 0, and a pipe for 1. */
static struct outcome run_on(int is_piped, const char *command, struct blob in, const char *rest)
{
    char arguments[128];
    save("in", in);
    snprintf(arguments, sizeof arguments, "%s %s %s" FRAME, command, is_piped ? "-" : "in", rest);
    return run_with((struct setting){ .piped = first_bytes(in, is_piped ? in.size_B : 0) },
                    arguments);
}

START_TEST(each_frame_is_converted_as_if_alone)
{
    ck_assert_uint_eq(tiled.size_B, FRAMES * TILED_B);
    struct blob last = { packed.data + packed.size_B - PACKED_B, PACKED_B };
    assert_same(run_on(_i, "tile", last, "-").out,
                (struct blob){ tiled.data + tiled.size_B - TILED_B, TILED_B });
    assert_same(run_on(_i, "tile", packed, "-").out, tiled);
    struct outcome outcome = run_on(_i, "detile", tiled, "out");
    ck_assert_str_eq(outcome.err, "");
    assert_same(load("out"), packed);
}
END_TEST

START_TEST(frames_may_be_padded_and_the_last_need_not_be)
{
    struct blob padded = run_on(_i, "tile", packed, "- --offset 7 --frame-size 9000").out;
    ck_assert_uint_eq(padded.size_B, FRAMES * 9000);
    ck_assert_mem_eq(padded.data + 9007, tiled.data + TILED_B, TILED_B);
    padded.size_B -= 9000 - 7 - TILED_B;
    struct outcome outcome = run_on(_i, "detile", padded, "- --offset 7 --frame-size 9000");
    ck_assert_str_eq(outcome.err, "");
    assert_same(outcome.out, packed);
}
END_TEST

START_TEST(a_partial_frame_is_named)
{
    struct outcome outcome = run_on(_i, "detile", first_bytes(tiled, 3 * TILED_B + 5), "out");
    assert_contains(outcome.err, "ignoring a partial frame of 5 bytes after 3 whole ones");
    ck_assert_int_eq(outcome.status, 0);
    assert_same(load("out"), first_bytes(packed, 3 * PACKED_B));

    outcome = run_on(_i, "tile", first_bytes(packed, 3 * PACKED_B + 5), "out");
    assert_contains(outcome.err, "ends in a partial frame of 5 bytes after 3 whole ones");
    ck_assert_int_eq(outcome.status, 1);
    assert_same(load("out"), first_bytes(packed, 3 * PACKED_B));
}
END_TEST

START_TEST(a_picture_takes_the_first_frame_and_says_so)
{
    ck_assert_str_eq(run_on(_i, "detile", first_bytes(tiled, TILED_B), "one.png").err, "");
    struct outcome outcome = run_on(_i, "detile", tiled, "all.png");
    assert_contains(outcome.err, "taking the first of 300");
    ck_assert_int_eq(outcome.status, 0);
    assert_same(load("all.png"), load("one.png"));
}
END_TEST

START_TEST(a_live_frame_does_not_wait_for_the_next)
{
    ck_assert_int_eq(mkfifo("live", 0666) | mkfifo("out", 0666), 0);
    struct child child = start((struct setting){}, "detile live out" FRAME);
    int live = open("live", O_WRONLY);
    ck_assert_int_eq(write(live, tiled.data, TILED_B + 1), TILED_B + 1);
    FILE *out = fopen("out", "rb");
    ck_assert_ptr_nonnull(out);
    struct blob got = new_blob(2 * PACKED_B);
    ck_assert_uint_eq(fread(got.data, PACKED_B, 1, out), 1);
    ck_assert_int_eq(write(live, tiled.data + TILED_B + 1, TILED_B - 1), TILED_B - 1);
    ck_assert_uint_eq(fread(got.data + PACKED_B, PACKED_B, 1, out), 1);
    close(live);
    fclose(out);
    ck_assert_int_eq(finish(child).status, 0);
    assert_same(got, first_bytes(packed, 2 * PACKED_B));
}
END_TEST

#ifndef __SANITIZE_THREAD__
static long most_memory_KiB(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
}

START_TEST(memory_does_not_grow_with_the_frames)
{
    const char *command = _i ? "tile" : "detile";
    long memory_KiB[2];
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(truncate("tiled", (i ? 160 : 10) << 20), 0);
        tegula("%s tiled /dev/null --format R8 --tiling y --size 1024x1024", command);
        memory_KiB[i] = most_memory_KiB();
    }
    ck_assert_int_lt(memory_KiB[1] - memory_KiB[0], 40 << 10);
}
END_TEST
#endif

START_TEST(progress_shows_on_a_terminal)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert_int_eq(grantpt(terminal) | unlockpt(terminal), 0);
    struct setting setting = { .err_path = ptsname(terminal) };
    ck_assert_int_eq(run_with(setting, "detile tiled out" FRAME).status, 0);
    char shown[256] = "";
    ck_assert_int_gt(read(terminal, shown, sizeof shown - 1), 0);
    assert_contains(shown, "frame 2 of 300\r");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("streams");
    TCase *tcase = command_case(suite, "streams");
    tcase_add_checked_fixture(tcase, make_frames, nullptr);
    tcase_add_loop_test(tcase, each_frame_is_converted_as_if_alone, 0, 2);
    tcase_add_loop_test(tcase, frames_may_be_padded_and_the_last_need_not_be, 0, 2);
    tcase_add_loop_test(tcase, a_partial_frame_is_named, 0, 2);
    tcase_add_loop_test(tcase, a_picture_takes_the_first_frame_and_says_so, 0, 2);
    tcase_add_test(tcase, a_live_frame_does_not_wait_for_the_next);
#ifdef __SANITIZE_THREAD__
    test_skip("constant memory", "TSan keeps a shadow of every page that was read");
#else
    tcase_add_loop_test(tcase, memory_does_not_grow_with_the_frames, 0, 2);
#endif
    if (access("/dev/ptmx", R_OK | W_OK) == 0)
        tcase_add_test(tcase, progress_shows_on_a_terminal);
    else
        test_skip("progress", "there are no pseudo-terminals");
    return suite;
}
