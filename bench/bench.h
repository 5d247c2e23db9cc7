/* What the benchmarks share: interleaved timing, and the peers. */
#pragma once

#include <tegula/tegula.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

[[noreturn]] void bench_fail(const char *message);

static inline void bench_require(bool condition, const char *message)
{
    if (!condition)
        bench_fail(message);
}

#define BENCH_OK(call)                                              \
    do {                                                            \
        enum tg_status status_ = (call);                            \
        bench_require(status_ == TG_OK, tg_status_string(status_)); \
    } while (0)
#define CL_OK(call) bench_require((call) == CL_SUCCESS, #call)

struct bench_options {
    struct tg_host_desc host;
    int rounds;
    const char *only, *isl;
};

struct bench_options bench_parse_options(int argc, char **argv, int rounds);
bool bench_wants(const struct bench_options *options, const char *section);

/* Page-aligned random bytes, for the caller to free. */
uint8_t *bench_alloc(size_t size_B);

/* Seconds on a steady clock. */
double bench_now(void);

/*
 * The seconds that a program takes, or infinity if it fails. files are its standard input, output
 * and error; NULL, or a negative one, leaves it ours.
 */
double bench_run(const char *const *words, const int files[3]);

struct bench_entry {
    void (*run)(const void *data); /* NULL sits the race out, and takes forever */
    const void *data;
    double seconds; /* the result */
};

/*
 * The seconds of one run, averaged over about a millisecond. The entry runs untimed first, so that
 * it meets the caches as it leaves them and not as another did.
 */
double bench_sample(const struct bench_entry *entry);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* Samples the entries in turn, round after round, and gives each its median. */
void bench_race(struct bench_entry *entries, size_t count, int rounds);

/* The fewest seconds among entries that have raced. */
double bench_fastest(const struct bench_entry *entries, size_t count);

/* A box of one 2D surface to copy, in bytes, as the peers take it. */
struct bench_copy {
    enum tg_tiling tiling;
    bool to_tiled;
    uint8_t *tiled, *linear;
    uint32_t tiled_pitch_B, tiled_rows, linear_pitch_B;
    uint32_t x_B, y, width_B, rows;
};

struct bench_peer {
    const char *name;
    bool (*takes)(const struct bench_copy *copy);
    void (*run)(const void *copy);
};

enum {
    BENCH_PEERS = 3
};
extern const struct bench_peer bench_peers[BENCH_PEERS];

/* Mesa cannot be installed as a library: this takes one that exports its isl_memcpy functions, or
 * NULL. */
void bench_load_isl(const char *path);
