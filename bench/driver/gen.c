/*
 * The Gen9 compiler beside Intel's. Each one's own driver runs the image kernels on the simulator,
 * which counts what they execute. Only the compilations are timed.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../test/sim/control.h"
#include "contestant.h"

enum {
    OURS,
    INTEL,
    SIDES,
    MAX_CASES = 64,
    MAX_ROUNDS = 999,
};

static const struct bench_size size = { 64, 48, 1 };

struct figures {
    double instructions, sampler_messages, memory_messages; /* for each work-item */
    double compile_ms;
};

static double count(const struct trial *trial, struct trial_result *result)
{
    const struct sim_control *sim = sim_control();
    sim->clear_counters();
    trial_sample(trial, result);
    struct sim_counters counted = sim->counters();
    double items = (double)counted.work_items;
    const struct figures figures = { (double)counted.instructions / items,
                                     (double)counted.sampler_messages / items,
                                     (double)counted.memory_messages / items };
    memcpy(result->bytes, &figures, sizeof figures);
    return 0;
}

static void run_case(struct contestant *sides, const struct bench_case *c, struct figures *figures)
{
    const struct trial trial = { c->name, c, size };
    for (int side = 0; side < SIDES; side++)
        bench_require(!isinf(contestant_ask(&sides[side], trial_begin, &trial)), "a driver failed");
    bench_require(bench_case_agrees(c, size, sides[OURS].result->bytes, sides[INTEL].result->bytes),
                  "the results differ");
    for (int side = 0; side < SIDES; side++) {
        bench_require(!isinf(contestant_ask(&sides[side], count, &trial)), "a driver failed");
        memcpy(&figures[side], sides[side].result->bytes, sizeof *figures);
    }
}

static double time_ms(const char *const *command)
{
    double seconds = bench_run(command, nullptr);
    bench_require(!isinf(seconds), "a compiler failed");
    return seconds * 1e3;
}

/* Both write their results in the current directory. */
static void time_case(const struct bench_case *c, int rounds, struct figures *figures)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.cl", KERNEL_DIRECTORY, c->name);
    const char *const commands[SIDES][12] = {
        [OURS] = { TEGULA_CC, path, "-o", "out" },
        [INTEL] = { "ocloc", "compile", "-q", "-device", "skl", "-file", path, "-output", "out",
                    "-output_no_suffix" },
    };
    double times_ms[SIDES][MAX_ROUNDS];
    for (int round = 0; round < rounds; round++)
        for (int side = 0; side < SIDES; side++)
            times_ms[side][round] = time_ms(commands[side]);
    for (int side = 0; side < SIDES; side++)
        figures[side].compile_ms = bench_median(times_ms[side], (size_t)rounds);
}

static struct {
    size_t rows, with_more_messages;
    double log_instructions, log_speed;
} totals;

static void add_row(const char *name, const struct figures *ours, const struct figures *intel)
{
    const double slack = 1e-9, per_16 = 16;
    bool has_more = ours->sampler_messages > intel->sampler_messages + slack ||
                    ours->memory_messages > intel->memory_messages + slack;
    double instructions = ours->instructions / intel->instructions;
    double speed = intel->compile_ms / ours->compile_ms;
    printf("%-13s %7.1f %7.1f %5.2fx  %5.1f %5.1f  %5.1f %5.1f%c  %5.0f %5.0f %5.1fx\n", name,
           per_16 * ours->instructions, per_16 * intel->instructions, instructions,
           per_16 * ours->sampler_messages, per_16 * intel->sampler_messages,
           per_16 * ours->memory_messages, per_16 * intel->memory_messages, has_more ? '*' : ' ',
           ours->compile_ms, intel->compile_ms, speed);
    fflush(stdout);
    totals.rows++;
    totals.with_more_messages += has_more;
    totals.log_instructions += log(instructions);
    totals.log_speed += log(speed);
}

int main(int argc, char **argv)
{
    struct bench_options options = bench_parse_options(argc, argv, 9);
    bench_require(sim_control(), "the simulator is not preloaded: use ./dev bench gen");
    unsetenv("LD_PRELOAD"); /* the compilers do without it */
    setenv("TEGULA_GEN", "1", true);
    setenv("TEGULA_CACHE", "0", true);

    /* The drivers would choose different groups. Their processes see only what is set by now. */
    static struct bench_case cases[MAX_CASES];
    size_t case_count = 0;
    for (const struct bench_case *c = bench_cases; c < bench_cases + bench_case_count; c++) {
        if (c->size.width || !bench_wants(&options, c->name))
            continue;
        cases[case_count] = *c;
        cases[case_count].local[0] = cases[case_count].local[1] = 16;
        bench_require(++case_count < MAX_CASES, "there are too many cases");
    }
    bench_require(case_count, "--only names no image kernel");
    struct contestant sides[SIDES];
    bench_require(contestant_init(&sides[OURS], DRIVER_ICD, nullptr) &&
                      contestant_init(&sides[INTEL], "/etc/OpenCL/vendors/intel.icd", nullptr),
                  "a driver has no GPU");
    bench_require(chdir(OUTPUT_DIRECTORY) == 0, "the build directory is gone");

    printf("%s, then %s. Counts are the simulator's, for 16 work-items.\n", sides[OURS].name,
           sides[INTEL].name);
    printf("%-13s %22s  %11s  %11s   %18s\n", "kernel", "instructions", "sampler", "memory",
           "compilation, ms");
    for (size_t i = 0; i < case_count; i++) {
        struct figures figures[SIDES];
        run_case(sides, &cases[i], figures);
        time_case(&cases[i], options.rounds, figures);
        add_row(cases[i].name, &figures[OURS], &figures[INTEL]);
    }
    printf("geomean: %.2fx Intel's instructions, compiled %.1fx as fast; %zu of %zu kernels send "
           "more messages (*)\n",
           exp(totals.log_instructions / (double)totals.rows),
           exp(totals.log_speed / (double)totals.rows), totals.with_more_messages, totals.rows);
    for (int side = 0; side < SIDES; side++)
        contestant_stop(&sides[side]);
    return 0;
}
