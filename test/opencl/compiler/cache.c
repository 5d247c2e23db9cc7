/* The disk cache. Each test works in an empty directory of its own, which also holds its cache. */
#include <dlfcn.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../opencl/compiler/cache/store.h"
#include "rig.h"

#define STORE_X "\nkernel void k(global int *out) { *out = X; }"

static char directory[PATH_MAX];
static int clang_runs;
static bool disk_is_full;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names
typeof(posix_spawnp) __real_posix_spawnp, __wrap_posix_spawnp;
typeof(writev) __real_writev, __wrap_writev;

int __wrap_posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const words[],
                        char *const environment[])
{
    clang_runs++;
    return __real_posix_spawnp(child, file, actions, attributes, words, environment);
}

ssize_t __wrap_writev(int file, const struct iovec *parts, int count)
{
    return __real_writev(file, parts, disk_is_full ? 1 : count);
}
// NOLINTEND(bugprone-reserved-identifier)

static void enter_directory(void)
{
    snprintf(directory, sizeof directory, "%s-XXXXXX", getenv("XDG_CACHE_HOME"));
    ck_assert(mkdtemp(directory) && chdir(directory) == 0);
    setenv("XDG_CACHE_HOME", directory, true);
    unsetenv("TEGULA_CACHE");
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_directory(void)
{
    ck_assert_int_eq(nftw(directory, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static size_t count_paths(const char *pattern)
{
    glob_t found = {};
    glob(pattern, 0, nullptr, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static size_t count_entries(void)
{
    return count_paths("tegula/*/*");
}

static int result_of(const char *source, const char *options)
{
    int result = 0;
    rig_run(source, options, 1, 1, &result);
    return result;
}

static void expect_success(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(a_warm_run_starts_neither_clang_nor_llvm)
{
    const char *source = "#warning still here\n#include \"x.h\"" STORE_X;
    write_file("x.h", "#define X clz(4)");
    pid_t child = fork();
    if (!child)
        _exit(result_of(source, nullptr) != 29);
    expect_success(child);

    ck_assert_int_eq(result_of(source, nullptr), 29);
    char *log = nullptr;
    struct tg_module *module;
    ck_assert_int_eq(tg_build(&tg_cpu_language, source, nullptr, &log, &module), CL_SUCCESS);
    rig_expect_text(log, "still here");
    ck_assert_str_eq(rig_kernel(module, "k")->args[0].name, "out");
    ck_assert_int_eq(clang_runs, 0);
    ck_assert_ptr_null(dlopen(getenv("TEGULA_LLVM_MODULE"), RTLD_LAZY | RTLD_NOLOAD));
    tg_module_release(module);
    free(log);
}
END_TEST

START_TEST(options_headers_and_the_processor_are_in_the_key)
{
    ck_assert_int_eq(result_of(STORE_X, "-DX=1"), 1);
    ck_assert_int_eq(result_of(STORE_X, "-DX=2"), 2);
    size_t entries = count_entries();
    setenv("TEGULA_CPU", "", true);
    ck_assert_int_eq(result_of(STORE_X, "-DX=2"), 2);
    ck_assert_uint_eq(count_entries(), entries);
    setenv("TEGULA_CPU", "one-lane", true);
    ck_assert_int_eq(result_of(STORE_X, "-DX=2"), 2);
    ck_assert_uint_eq(count_entries(), entries + 1);

    const char *const texts[] = { "#define X 1", "#error embedded" };
    for (int i = 0; i < 2; i++) {
        char *log = nullptr;
        struct tg_module *object = nullptr;
        struct tg_header header = { "x.h", texts[i] };
        struct tg_source source = { "#include \"x.h\"" STORE_X, &header, 1 };
        ck_assert_int_eq(tg_compile(&tg_cpu_language, &source, nullptr, &log, &object),
                         i ? CL_COMPILE_PROGRAM_FAILURE : CL_SUCCESS);
        tg_module_release(object);
        free(log);
    }
}
END_TEST

/* With "-I a -I b", each reads b/x.h at first, and the named file once that has been written. */
static const struct {
    const char *source, *file;
    bool is_kept;
} inclusions[] = {
    { "#include \"x.h\"" STORE_X, "b/x.h", true },
    { "#include <x.h>" STORE_X, "a/x.h", true },
    { "/* see /usr/include, or include it */\n  #  inc\\\r\nlude\"x.h\"" STORE_X, "b/x.h", true },
    { "%:include <x.h>" STORE_X, "b/x.h", true },
    { "#include \"c/outer.h\"" STORE_X, "c/x.h", true },
    { "#if __has_include(<y.h>)\n#define X 2\n#else\n#define X 1\n#endif" STORE_X, "a/y.h", true },
    { "#define NAME \"x.h\"\n#include NAME" STORE_X, "b/x.h", false },
    { "#/**/include/**/<x.h>" STORE_X, "b/x.h", false },
    { "#include <x.h>\nconstant char when[] = __TIME__;" STORE_X, "b/x.h", false },
};

START_TEST(a_changed_or_hidden_header_is_noticed)
{
    ck_assert(!mkdir("a", S_IRWXU) && !mkdir("b", S_IRWXU) && !mkdir("c", S_IRWXU));
    write_file("b/x.h", "#define X 1");
    write_file("c/outer.h", "#pragma once\n#include \"../c/outer.h\"\n#include \"x.h\"");
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(result_of(inclusions[_i].source, "-I a -I b"), 1);
    ck_assert_int_eq(clang_runs, inclusions[_i].is_kept ? 1 : 2);
    write_file(inclusions[_i].file, "#define X 2");
    ck_assert_int_eq(result_of(inclusions[_i].source, "-I a -I b"), 2);
}
END_TEST

START_TEST(another_build_of_a_program_has_another_digest)
{
    struct tg_digest digests[3] = {};
    for (int i = 0; i < 2; i++) {
        write_file("clang", i ? "new id" : "old id");
        ck_assert_int_eq(utimensat(AT_FDCWD, "clang", (struct timespec[2]){}, 0), 0);
        tg_digest_program(&digests[i], "./clang");
    }
    tg_digest_program(&digests[2], "./absent");
    ck_assert_uint_ne(digests[0].hash[0], digests[1].hash[0]);
    ck_assert(!digests[0].is_partial && digests[2].is_partial);
}
END_TEST

static struct tg_digest key_on_first_shelf(uint64_t number)
{
    return (struct tg_digest){ { 0, number } };
}

static void put(uint64_t number, size_t size_B)
{
    struct tg_digest key = key_on_first_shelf(number);
    void *data = calloc(1, size_B);
    tg_store_write(&key, (struct tg_bytes){ data, size_B }, "a log");
    free(data);
}

static bool has(uint64_t number)
{
    struct tg_digest key = key_on_first_shelf(number);
    struct tg_bytes value = {};
    char *log = nullptr;
    bool found = tg_store_read(&key, &value, &log);
    ck_assert_pstr_eq(log, found ? "a log" : nullptr);
    free(value.data);
    free(log);
    return found;
}

#define ENTRY(digit) "tegula/0/000000000000000" #digit "0000000000000000"

START_TEST(any_damage_is_noticed_and_repaired)
{
    put(1, 20);
    int file = open(ENTRY(1), O_RDWR);
    off_t size_B = lseek(file, 0, SEEK_END);
    ck_assert_int_gt(size_B, 20);
    for (off_t at_B = 0; at_B < size_B; at_B++) {
        for (int flips = 1; flips <= 2; flips++) {
            uint8_t byte;
            ck_assert_int_eq(pread(file, &byte, 1, at_B), 1);
            byte ^= 1 << at_B % 8;
            ck_assert_int_eq(pwrite(file, &byte, 1, at_B), 1);
            ck_assert_int_eq(has(1), flips == 2);
        }
    }
    ck_assert(link(ENTRY(1), ENTRY(2)) == 0 && !has(2));
    while (size_B--)
        ck_assert(ftruncate(file, size_B) == 0 && !has(1));
    close(file);
    put(1, 20);
    ck_assert(has(1));
}
END_TEST

START_TEST(what_others_could_write_is_not_trusted)
{
    umask(0);
    put(1, 1);
    const char *const paths[] = { "tegula", "tegula/0", ENTRY(1) };
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct stat status;
        ck_assert(stat(paths[i], &status) == 0 && !(status.st_mode & (S_IRWXG | S_IRWXO)));
        ck_assert(chmod(paths[i], status.st_mode | S_IWGRP) == 0 && !has(1));
        ck_assert(chmod(paths[i], status.st_mode) == 0 && has(1));
    }
}
END_TEST

START_TEST(the_least_recently_used_make_room)
{
    for (uint64_t number = 1; number <= TG_SHELF_FILES; number++)
        put(number, 1);
    /* File times are coarse. */
    ck_assert(!utimensat(AT_FDCWD, ENTRY(1), (struct timespec[]){ { 1 }, { 1 } }, 0));
    ck_assert(!utimensat(AT_FDCWD, ENTRY(2), (struct timespec[]){ { 2 }, { 2 } }, 0));
    ck_assert(has(1));
    put(0, 1);
    ck_assert(has(0) && has(1) && !has(2));
    ck_assert_uint_eq(count_entries(), TG_SHELF_FILES);

    put(1001, TG_SHELF_B);
    ck_assert(!has(1001) && has(0));
    put(1002, TG_SHELF_B / 2);
    put(1003, TG_SHELF_B / 2);
    ck_assert_int_eq(has(1002) + has(1003), 1);
}
END_TEST

START_TEST(the_environment_places_it_or_switches_it_off)
{
    setenv("TEGULA_CACHE", "Off", true);
    put(1, 1);
    ck_assert_uint_eq(count_paths("*"), 0);
    unsetenv("TEGULA_CACHE");
    setenv("HOME", directory, true);
    setenv("XDG_CACHE_HOME", "relative", true);
    put(1, 1);
    ck_assert(has(1) && count_paths(".cache/" ENTRY(1)) && !count_paths("*"));
    setenv("TEGULA_CACHE", "0", true);
    ck_assert(!has(1));
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_does_no_harm)
{
    disk_is_full = true;
    ck_assert_int_eq(result_of(STORE_X, "-DX=1"), 1);
    ck_assert_uint_eq(count_entries(), 0);
    disk_is_full = false;

    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    int refused = setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 0, limit.rlim_max });
    put(1, 1);
    ck_assert(!setrlimit(RLIMIT_FSIZE, &limit) && !refused && !has(1));

    /* Permissions would not stop root. */
    setenv("XDG_CACHE_HOME", "/dev/null/cache", true);
    ck_assert_int_eq(result_of(STORE_X, "-DX=2"), 2);
}
END_TEST

START_TEST(readers_see_whole_files_while_others_write)
{
    put(1, 1);
    pid_t children[3];
    for (size_t c = 0; c < COUNT(children); c++) {
        if ((children[c] = fork()))
            continue;
        for (size_t i = 0; i < 100; i++) {
            put(1, 1 + 1000 * c + i);
            if (!has(1))
                _exit(1);
        }
        _exit(0);
    }
    for (size_t c = 0; c < COUNT(children); c++)
        expect_success(children[c]);
    ck_assert_uint_eq(count_entries(), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-cache");
    TCase *all = test_case(suite, "cache");
    tcase_add_checked_fixture(all, enter_directory, remove_directory);
    tcase_add_test(all, a_warm_run_starts_neither_clang_nor_llvm);
    tcase_add_test(all, options_headers_and_the_processor_are_in_the_key);
    tcase_add_loop_test(all, a_changed_or_hidden_header_is_noticed, 0, COUNT(inclusions));
    tcase_add_test(all, another_build_of_a_program_has_another_digest);
    tcase_add_test(all, any_damage_is_noticed_and_repaired);
    tcase_add_test(all, what_others_could_write_is_not_trusted);
    tcase_add_test(all, the_least_recently_used_make_room);
    tcase_add_test(all, the_environment_places_it_or_switches_it_off);
    tcase_add_test(all, a_cache_that_cannot_be_written_does_no_harm);
    tcase_add_test(all, readers_see_whole_files_while_others_write);
    return suite;
}
