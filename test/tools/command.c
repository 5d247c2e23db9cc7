#include "command.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char directory[] = SCRATCH "/scratch-XXXXXX";

static void enter_directory(void)
{
    memset(directory + strlen(directory) - 6, 'X', 6);
    ck_assert_ptr_nonnull(mkdtemp(directory));
    ck_assert_int_eq(chdir(directory), 0);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_directory(void)
{
    ck_assert_int_eq(nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

TCase *command_case(Suite *suite, const char *name)
{
    TCase *tcase = test_case(suite, name);
    tcase_add_checked_fixture(tcase, enter_directory, remove_directory);
    return tcase;
}

struct blob new_blob(size_t size_B)
{
    return (struct blob){ (char *)test_guarded_alloc(size_B + 1, true), size_B };
}

struct blob random_blob(uint64_t seed, size_t size_B)
{
    struct blob blob = new_blob(size_B);
    test_scramble(&seed, blob.data, size_B);
    return blob;
}

static struct blob load_and_close(int fd)
{
    struct blob blob = new_blob(lseek(fd, 0, SEEK_END));
    ck_assert_int_eq(pread(fd, blob.data, blob.size_B, 0), blob.size_B);
    close(fd);
    return blob;
}

struct blob load(const char *path)
{
    int fd = open(path, O_RDONLY);
    ck_assert_msg(fd >= 0, "cannot open %s", path);
    return load_and_close(fd);
}

static void write_blob(int fd, struct blob blob)
{
    if (blob.size_B)
        ck_assert_int_eq(write(fd, blob.data, blob.size_B), blob.size_B);
}

void save(const char *path, struct blob blob)
{
    int fd = creat(path, 0666);
    ck_assert_int_ge(fd, 0);
    write_blob(fd, blob);
    close(fd);
}

void assert_same(struct blob got, struct blob want)
{
    ck_assert_uint_eq(got.size_B, want.size_B);
    test_same_bytes(got.data, want.data, want.size_B, "output");
}

int count_files(void)
{
    DIR *here = opendir(".");
    ck_assert_ptr_nonnull(here);
    int count = -2; /* "." and ".." */
    while (readdir(here))
        count++;
    closedir(here);
    return count;
}

static void become_command(struct setting setting, const char *arguments)
{
    char *argv[32] = { strdup(setting.program ? setting.program : TEGULA) };
    argv[1] = strtok(strdup(arguments), " ");
    for (size_t i = 2; i < COUNT(argv) - 1 && argv[i - 1]; i++)
        argv[i] = strtok(nullptr, " ");
    if (setting.file_limit_B)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){ setting.file_limit_B, setting.file_limit_B });
    if (setting.memory_limit_B)
        setrlimit(RLIMIT_AS, &(struct rlimit){ setting.memory_limit_B, setting.memory_limit_B });
    execv(argv[0], argv);
    _exit(127);
}

struct child start(struct setting setting, const char *arguments)
{
    int in[2];
    ck_assert_int_eq(pipe2(in, O_CLOEXEC), 0);
    struct child child = { .out = memfd_create("out", MFD_CLOEXEC),
                           .err = memfd_create("err", MFD_CLOEXEC) };
    write_blob(child.out, setting.out_so_far);
    child.pid = fork();
    ck_assert_int_ge(child.pid, 0);
    if (child.pid == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(child.out, STDOUT_FILENO);
        dup2(setting.err_path ? open(setting.err_path, O_WRONLY | O_NOCTTY) : child.err,
             STDERR_FILENO);
        become_command(setting, arguments);
    }
    close(in[0]);
    write_blob(in[1], setting.piped); /* SIGPIPE fails the test: the command must read it all */
    close(in[1]);
    return child;
}

struct outcome finish(struct child child)
{
    int status;
    ck_assert_int_eq(waitpid(child.pid, &status, 0), child.pid);
    return (struct outcome){ WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                             load_and_close(child.out), load_and_close(child.err).data };
}

struct outcome run_with(struct setting setting, const char *arguments)
{
    return finish(start(setting, arguments));
}

struct outcome run(const char *arguments)
{
    return run_with((struct setting){}, arguments);
}

struct blob tegula(const char *format, ...)
{
    char arguments[512];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    struct outcome outcome = run(arguments);
    ck_assert_msg(outcome.status == 0 && !outcome.err[0], "tegula %s: status %d: %.2000s",
                  arguments, outcome.status, outcome.err);
    return outcome.out;
}

void assert_contains(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "no \"%s\" in: %.2000s", words, text);
}

void assert_refused(const char *arguments, int status, const char *words)
{
    int files = count_files();
    struct outcome outcome = run(arguments);
    assert_contains(outcome.err, words);
    ck_assert_int_eq(outcome.status, status);
    /* Sanitizers exit with 1 as well, but say more. */
    ck_assert_msg(strchr(outcome.err, '\n')[1] == '\0', "more than a line: %.2000s", outcome.err);
    ck_assert_uint_eq(outcome.out.size_B, 0);
    ck_assert_int_eq(count_files(), files);
}
