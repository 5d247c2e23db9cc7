/* The kernels that the benchmarks run, on any device. Each is cl/NAME.cl, and is called NAME. */
#pragma once

#include "../bench.h"

struct bench_size {
    uint32_t width, height, depth;
};

enum bench_arg_kind {
    BENCH_NO_ARG,
    BENCH_IMAGE,
    BENCH_BUFFER,
    BENCH_INT,
    BENCH_FLOAT,
};

/* The size of an image or buffer, by the size of the launch. */
enum bench_shape {
    BENCH_SAME,
    BENCH_HALVED,
    BENCH_TRANSPOSED,
    BENCH_FIXED,
};

struct bench_arg {
    enum bench_arg_kind kind;
    enum tg_format format; /* of a buffer's elements too */
    enum bench_shape shape;
    struct bench_size fixed;
    float value;
};

enum {
    BENCH_MAX_ARGS = 5
};

struct bench_case {
    const char *name;
    struct bench_arg args[BENCH_MAX_ARGS]; /* the last is the result */
    uint32_t local[2];                     /* zeros leave it to the driver */
    struct bench_size size;                /* of a kernel without images; the others take any */
    float tolerance;                       /* if more than that of the result's format */
};

extern const struct bench_case bench_cases[];
extern const size_t bench_case_count;

/* The case's program, for the caller to free. */
char *bench_case_source(const struct bench_case *c);

const struct bench_arg *bench_case_result(const struct bench_case *c);

/* The launch's size, rounded up to whole groups. */
void bench_case_range(const struct bench_case *c, struct bench_size size, size_t global[2]);

struct bench_size bench_arg_size(const struct bench_arg *arg, struct bench_size size);
size_t bench_arg_size_B(const struct bench_arg *arg, struct bench_size size);

/* What an image or buffer holds at first, in packed rows: gradients with grain. Free it. */
uint8_t *bench_arg_data(const struct bench_arg *arg, struct bench_size size, uint32_t seed);

/* Whether two results differ by no more than rounding. */
bool bench_case_agrees(const struct bench_case *c, struct bench_size size, const uint8_t *a,
                       const uint8_t *b);
