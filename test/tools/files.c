/* Outputs of every kind, and what a failure leaves behind. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"

#define SURFACE " --format R8G8B8A8_UNORM --tiling y --size 64x64"
enum {
    SIZE_B = 64 * 64 * 4
};

static struct blob pixels, tiled, old;

static void make_files(void)
{
    pixels = random_blob(1, SIZE_B);
    old = random_blob(2, 100);
    save("in", pixels);
    tiled = tegula("tile in -" SURFACE);
    ck_assert_uint_eq(tiled.size_B, SIZE_B);
}

static mode_t mode_of(const char *path)
{
    struct stat file;
    ck_assert_int_eq(lstat(path, &file), 0);
    return file.st_mode;
}

START_TEST(in_may_be_out)
{
    tegula("tile in in" SURFACE);
    assert_same(load("in"), tiled);
    tegula("detile in ./in" SURFACE);
    assert_same(load("in"), pixels);
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

START_TEST(modes_are_those_of_a_plain_write)
{
    umask(027);
    tegula("tile in out" SURFACE);
    ck_assert_uint_eq(mode_of("out"), S_IFREG | 0640);
    ck_assert_int_eq(chmod("out", 0604), 0);
    tegula("tile in out" SURFACE);
    ck_assert_uint_eq(mode_of("out"), S_IFREG | 0604);
}
END_TEST

START_TEST(links_are_followed)
{
    ck_assert_int_eq(mkdir("sub", 0777) | symlink("sub/hop", "out") | symlink("end", "sub/hop"), 0);
    tegula("tile in out" SURFACE); /* while it dangles */
    assert_same(load("sub/end"), tiled);
    tegula("detile out out" SURFACE);
    assert_same(load("sub/end"), pixels);
    ck_assert(S_ISLNK(mode_of("out")) && S_ISLNK(mode_of("sub/hop")));
}
END_TEST

START_TEST(impossible_outputs_are_named)
{
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    assert_refused("tile in loop" SURFACE, 1, "cannot write loop: Too many levels");
    assert_refused("tile in absent/out" SURFACE, 1, "cannot write absent/out: No such");
    assert_refused("tile in ." SURFACE, 1, "cannot write .: Is a directory");
}
END_TEST

START_TEST(a_fifo_stays_a_fifo)
{
    ck_assert_int_eq(mkfifo("out", 0666), 0);
    int fd = open("out", O_RDONLY | O_NONBLOCK);
    tegula("tile in out" SURFACE);
    struct blob got = new_blob(SIZE_B);
    ck_assert_int_eq(read(fd, got.data, SIZE_B + 1), SIZE_B);
    assert_same(got, tiled);
    ck_assert(S_ISFIFO(mode_of("out")));
}
END_TEST

static const char *const to_standard_output[] = { "tile in -" SURFACE,
                                                  "tile in /dev/stdout" SURFACE,
                                                  "tile in /dev/fd/1" SURFACE };

START_TEST(standard_output_keeps_what_it_had)
{
    struct setting setting = { .out_so_far = old };
    struct blob both = run_with(setting, to_standard_output[_i]).out;
    ck_assert_uint_eq(both.size_B, old.size_B + SIZE_B);
    ck_assert_mem_eq(both.data, old.data, old.size_B);
    ck_assert_mem_eq(both.data + old.size_B, tiled.data, SIZE_B);

    setting.file_limit_B = SIZE_B / 2;
    struct outcome outcome = run_with(setting, to_standard_output[_i]);
    ck_assert_int_eq(outcome.status, 1);
    assert_same(outcome.out, old);
}
END_TEST

static const char *const to_files[] = { "tile in new" SURFACE, "tile in old" SURFACE,
                                        "tile in in" SURFACE, "detile in new.png" SURFACE,
                                        "detile in link.png" SURFACE };

START_TEST(a_full_disk_changes_nothing)
{
    save("old", old);
    ck_assert_int_eq(symlink("old", "link.png"), 0);
    struct outcome outcome = run_with((struct setting){ .file_limit_B = SIZE_B / 2 }, to_files[_i]);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "File too large");
    assert_same(load("old"), old);
    assert_same(load("in"), pixels);
    ck_assert_int_eq(count_files(), 3);
}
END_TEST

static const char *const oversized[] = {
    "tile /dev/zero out --format XRGB8888 --tiling y --size 30000x30000",
    "detile /dev/zero out.png --format NV12 --tiling y --size 1000000x1000000",
    "detile /dev/zero out" SURFACE " --frame-size 0x10000000000",
    "detile /dev/zero out" SURFACE " --offset 0x10000000000",
    "guess /dev/zero --format XRGB8888",
};

START_TEST(a_memory_cap_is_named)
{
    struct outcome outcome = run_with((struct setting){ .memory_limit_B = 1 << 30 }, oversized[_i]);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "not enough memory");
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

START_TEST(a_signal_leaves_nothing)
{
    /* A sparse gigabyte takes seconds to compress. */
    ck_assert_int_eq(truncate("in", 1 << 30), 0);
    struct child child = start((struct setting){},
                               "detile in out.png --format R8_UNORM --tiling y --size 32768x32768");
    for (int tries = 0; tries < 60000 && count_files() == 1; tries++)
        usleep(1000);
    kill(child.pid, SIGTERM);
    ck_assert_int_eq(finish(child).status, -SIGTERM);
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("files");
    TCase *tcase = command_case(suite, "files");
    tcase_add_checked_fixture(tcase, make_files, nullptr);
    tcase_add_test(tcase, in_may_be_out);
    tcase_add_test(tcase, modes_are_those_of_a_plain_write);
    tcase_add_test(tcase, links_are_followed);
    tcase_add_test(tcase, impossible_outputs_are_named);
    tcase_add_test(tcase, a_fifo_stays_a_fifo);
    tcase_add_loop_test(tcase, standard_output_keeps_what_it_had, 0, COUNT(to_standard_output));
    tcase_add_loop_test(tcase, a_full_disk_changes_nothing, 0, COUNT(to_files));
    tcase_add_test(tcase, a_signal_leaves_nothing);
    if (test_is_sanitized())
        test_skip("the memory cap", "a sanitizer needs terabytes of address space");
    else
        tcase_add_loop_test(tcase, a_memory_cap_is_named, 0, COUNT(oversized));
    return suite;
}
