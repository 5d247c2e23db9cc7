/* Every operation on every kind of image, as a share of memcpy. The worst cells come last. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cell.h"

enum {
    MOST_RESULTS = 4096,
    SMALL_B = 1 << 18, /* below this, the call itself counts for much */
    LISTED = 8,
};

static const struct interface *const interfaces[] = { &api_interface, &command_interface,
                                                      &opencl_interface };
static const char *const operations[] = { "read", "write", "copy", "retile", "fill", "map" };

struct result {
    const struct interface *interface;
    const struct shape *shape;
    enum tg_tiling tiling;
    enum operation operation;
    bool is_small;
    double seconds, share;
};

/* Shared with the process that measures a row. */
static struct {
    size_t count;
    struct result each[MOST_RESULTS];
} *results;

static struct bench_options options;

/* Each word of --only must be one of these names, and "a/b" asks for either. */
static bool is_wanted(const struct interface *interface, const struct cell *cell,
                      enum operation operation)
{
    const char *names[] = { interface->name, cell->shape->name,
                            tg_tiling_name(cell->surface.tiling), operations[operation] };
    bool found = !options.only;
    for (const char *word = options.only; word; word++) {
        size_t length = strcspn(word, ",/");
        for (size_t i = 0; i < COUNT(names); i++)
            found |= strlen(names[i]) == length && strncasecmp(names[i], word, length) == 0;
        word += length;
        if (!*word || (*word == ',' && !found))
            break;
        found &= *word != ',';
    }
    return found;
}

static bool has_cell(const struct interface *interface, const struct cell *cell,
                     enum operation operation)
{
    const struct shape *shape = cell->shape;
    enum tg_tiling tiling = cell->surface.tiling;
    /* A linear image is mapped in place, and its retiling is a write. */
    if (tiling == TG_TILING_LINEAR && (operation == MAP || operation == RETILE))
        return false;
    if (operation > WRITE && (shape->rows_format || shape->flip))
        return false;
    if (shape->shift_px &&
        (interface != &api_interface || (operation != COPY && operation != RETILE)))
        return false;
    /* The API's plain cells show how the other tilings differ. */
    bool is_plain = interface == &api_interface && !shape->rows_format;
    if (!is_plain && tiling != TG_TILING_LINEAR && tiling != TG_TILING_Y)
        return false;
    return interface->takes(cell, operation) && is_wanted(interface, cell, operation);
}

static double measure(const struct interface *interface, struct cell *cell,
                      enum operation operation)
{
    cell_begin(cell, operation);
    interface->begin(cell);
    struct bench_entry entries[] = { { interface->run, cell }, { cell_memcpy, cell } };
    bench_race(entries, COUNT(entries), options.rounds);
    memset(cell->to.data, 0, cell->size_B); /* of what memcpy left */
    interface->run(cell);
    interface->end(cell);
    cell_verify(cell);

    double share = entries[1].seconds / entries[0].seconds;
    bench_require(results->count < MOST_RESULTS, "too many cells");
    results->each[results->count++] = (struct result){ interface,
                                                       cell->shape,
                                                       cell->surface.tiling,
                                                       operation,
                                                       cell_moved_B(cell) < SMALL_B,
                                                       entries[0].seconds,
                                                       share };
    return share;
}

[[noreturn]] static void measure_row(const struct interface *interface, struct cell *cell)
{
    BENCH_OK(tg_host_engine_create(&options.host, &cell->engine));
    printf("%-8s%-18s%-7s", interface->name, cell->shape->name,
           tg_tiling_name(cell->surface.tiling));
    for (enum operation operation = 0; operation < OPERATIONS; operation++) {
        if (has_cell(interface, cell, operation))
            printf("%8.3f", measure(interface, cell, operation));
        else
            printf("%8s", "-");
    }
    printf("\n");
    exit(EXIT_SUCCESS);
}

static void run_row(const struct interface *interface, struct cell *cell)
{
    bool any = false;
    for (enum operation operation = 0; operation < OPERATIONS; operation++)
        any |= has_cell(interface, cell, operation);
    if (!any)
        return;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        measure_row(interface, cell);
    int status;
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a row failed");
}

static void print_result(const struct result *result)
{
    printf("  %-18s%-7s%-7s%8.3f%14.0f ns\n", result->shape->name, tg_tiling_name(result->tiling),
           operations[result->operation], result->share, result->seconds * 1e9);
}

static int by_share(const void *a, const void *b)
{
    double x = ((const struct result *)a)->share, y = ((const struct result *)b)->share;
    return (x > y) - (x < y);
}

/* How much more of memcpy's time a cell takes at ten times the size. */
static void print_growth(void)
{
    const struct result *end = results->each + results->count, *worst = nullptr;
    double most = 0;
    for (const struct result *large = results->each; large < end; large++) {
        for (const struct result *usual = results->each; usual < large; usual++) {
            if (large->shape->tenfold && usual->shape + 1 == large->shape &&
                usual->interface == large->interface && usual->tiling == large->tiling &&
                usual->operation == large->operation && usual->share / large->share > most) {
                most = usual->share / large->share;
                worst = large;
            }
        }
    }
    if (!worst)
        return;
    printf("\n%s: the share that falls most at ten times the size, by %.2f\n",
           worst->interface->name, most);
    print_result(worst);
}

/* The results are sorted. */
static void print_worst(const struct interface *interface, bool is_small)
{
    const struct result *chosen[MOST_RESULTS];
    size_t count = 0;
    for (const struct result *each = results->each; each < results->each + results->count; each++)
        if (each->interface == interface && each->is_small == is_small)
            chosen[count++] = each;
    if (!count)
        return;
    printf("\n%s, %s 256 KiB: %zu cells, median %.3f; the worst:\n", interface->name,
           is_small ? "under" : "from", count, chosen[count / 2]->share);
    for (size_t i = 0; i < count && i < LISTED; i++)
        print_result(chosen[i]);
}

int main(int argc, char **argv)
{
    options = bench_parse_options(argc, argv, 3);
    results =
        mmap(nullptr, sizeof *results, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench_require(results != MAP_FAILED, "out of memory");

    printf("%-33s", "Share of memcpy");
    for (size_t i = 0; i < COUNT(operations); i++)
        printf("%8s", operations[i]);
    printf("\n");
    for (size_t i = 0; i < COUNT(interfaces); i++) {
        for (const struct shape *shape = shapes; shape->name; shape++) {
            for (enum tg_tiling tiling = TG_TILING_LINEAR; tiling < TG_TILING_COUNT; tiling++) {
                struct cell cell;
                if (cell_init(&cell, shape, tiling))
                    run_row(interfaces[i], &cell);
            }
        }
    }
    bench_require(results->count, "--only matches no cell");

    print_growth();
    qsort(results->each, results->count, sizeof *results->each, by_share);
    for (size_t i = 2 * COUNT(interfaces); i--;)
        print_worst(interfaces[i / 2], i % 2);
    return EXIT_SUCCESS;
}
