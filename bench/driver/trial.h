/* What a contestant's process does with its driver. */
#pragma once

#include "cases.h"

enum trial_command {
    TRIAL_LAUNCH,
    /* These use the case's first image and its last. */
    TRIAL_READ,
    TRIAL_WRITE,
    TRIAL_COPY,
    TRIAL_FILL,
};

struct trial {
    const char *name;
    const struct bench_case *c;
    struct bench_size size;
    enum trial_command command;
    const struct filter *filter; /* ffmpeg's, with as many frames as the size is deep */
};

struct trial_result {
    uint8_t bytes[1 << 28];
};

/* Gives seconds, or INFINITY if the driver lacks something. */
typedef double trial_step(const struct trial *trial, struct trial_result *result);

/* The result is the driver's name and version, as a string. */
trial_step trial_introduce;
/* Replaces the last trial's objects, and runs once. Times all but making the data. */
trial_step trial_begin;
/* Times the trial that was begun. */
trial_step trial_sample;
