#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

void bench_fail(const char *message)
{
    fprintf(stderr, "bench: %s\n", message);
    exit(EXIT_FAILURE);
}

uint8_t *bench_alloc(size_t size_B)
{
    size_t words = (size_B + 4095) / 4096 * 512;
    uint64_t *data = aligned_alloc(4096, 8 * words);
    bench_require(data, "out of memory");
    for (uint64_t i = 0, state = (uintptr_t)data; i < words; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        data[i] = state ^ state >> 32;
    }
    return (uint8_t *)data;
}

double bench_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double bench_run(const char *const *words, const int files[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; files && i < 3; i++)
        if (files[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, files[i], i);

    double start = bench_now();
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, words[0], &actions, nullptr, (char **)words, environ) == 0)
        waitpid(child, &status, 0);
    double seconds = bench_now() - start;
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 ? seconds : INFINITY;
}

static double time_runs(const struct bench_entry *entry, int runs)
{
    double start = bench_now();
    for (int i = 0; i < runs; i++)
        entry->run(entry->data);
    return (bench_now() - start) / runs;
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

double bench_sample(const struct bench_entry *entry)
{
    double once = time_runs(entry, 1);
    if (once > 0.1) /* too long for the caches' first state to matter */
        return once;
    int runs = (int)fmin(1e-3 / fmax(once, 1e-7) + 1, 5000);
    if (once < 1e-2)
        time_runs(entry, runs);
    return time_runs(entry, runs);
}

void bench_race(struct bench_entry *entries, size_t count, int rounds)
{
    double *seconds = calloc(count * rounds, sizeof *seconds);
    bench_require(seconds, "out of memory");
    for (int round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i =
                round % 2 ? count - 1 - turn : turn; /* so that none always follows another */
            seconds[i * rounds + round] = entries[i].run ? bench_sample(&entries[i]) : INFINITY;
        }
    }
    for (size_t i = 0; i < count; i++)
        entries[i].seconds = bench_median(&seconds[i * rounds], rounds);
    free(seconds);
}

double bench_fastest(const struct bench_entry *entries, size_t count)
{
    double best = INFINITY;
    for (size_t i = 0; i < count; i++)
        best = fmin(best, entries[i].seconds);
    return best;
}
