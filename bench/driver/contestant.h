/* An OpenCL driver in a process of its own, so that no two share a library, or a crash. */
#pragma once

#include <sys/types.h>

#include "trial.h"

struct contestant {
    char name[64];
    const char *icd;
    const char *tiling; /* for Tegula; a peer has none */
    pid_t process;      /* 0 until it is first asked */
    int socket;
    struct trial_result *result; /* shared with the process */
};

/* False if the driver has no device of the type that the benchmark is for. */
bool contestant_init(struct contestant *contestant, const char *icd, const char *tiling);

/* Has the process take a step, and gives its answer: INFINITY if it died. */
double contestant_ask(struct contestant *contestant, trial_step *step, const struct trial *trial);

/* The next question goes to a new process. */
void contestant_stop(struct contestant *contestant);
