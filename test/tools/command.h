/* Runs the built command, with no shell, in a directory that each test has to itself. */
#pragma once

#include <sys/types.h>

#include "support/test.h"

/* Adds a case whose tests each start in an empty directory. */
TCase *command_case(Suite *suite, const char *name);

/* A file's bytes, with a NUL after them. They last until the test ends. */
struct blob {
    char *data;
    size_t size_B;
};

struct blob new_blob(size_t size_B);
struct blob random_blob(uint64_t seed, size_t size_B);
struct blob load(const char *path);
void save(const char *path, struct blob blob);
void assert_same(struct blob got, struct blob want);

/* Hidden ones too, so that a forgotten temporary file shows. */
int count_files(void);

struct outcome {
    int status; /* the exit status, or minus the signal */
    struct blob out;
    const char *err;
};

/* What a run gets besides its arguments. */
struct setting {
    const char *program;     /* default: tegula */
    struct blob piped;       /* to standard input */
    struct blob out_so_far;  /* already in the file that is standard output */
    uint64_t file_limit_B;   /* writing past it fails, as on a full disk */
    uint64_t memory_limit_B; /* of its address space */
    const char *err_path;    /* standard error, in place of the outcome's */
};

struct child {
    pid_t pid;
    int out, err;
};

/* The arguments are split at spaces. */
struct child start(struct setting setting, const char *arguments);
struct outcome finish(struct child child);
struct outcome run_with(struct setting setting, const char *arguments);
struct outcome run(const char *arguments);

/* Asserts success and silence, and gives standard output. */
[[gnu::format(printf, 1, 2)]] struct blob tegula(const char *format, ...);

/* Asserts the status, a message that holds the words, and no output or new file. */
void assert_refused(const char *arguments, int status, const char *words);

void assert_contains(const char *text, const char *words);
