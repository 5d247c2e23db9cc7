/* The driver beside the other OpenCL drivers that have a CPU device. */
#include <ftw.h>
#include <getopt.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ffmpeg.h"
#include "table.h"

static const char usage[] =
    "options: [--only SECTION,...] [--case NAME,...] [--size WxH,...] [--tiling NAME,...]\n"
    "         [--rounds N] [--frames N] [--alone] [PEER.icd]...\n"
    "sections: images, buffers, transfers, latency, ffmpeg, cold, warm";

static struct table table = { .rounds = 5 };
static const char *only, *cases, *sizes;
static uint32_t frames = 24;

/* No list has everything. */
static bool is_listed(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return !list;
}

static const struct table_method steady = { trial_begin, trial_sample };

static void add(const struct table_method *method, struct trial trial)
{
    if (is_listed(cases, trial.name))
        table_add_row(&table, method, &trial);
}

static void add_at_sizes(const struct table_method *method, struct trial trial, const char *usual)
{
    for (const char *at = sizes ? sizes : usual; *at;) {
        char *end;
        trial.size.width = (uint32_t)strtoul(at, &end, 10);
        trial.size.height = *end == 'x' ? (uint32_t)strtoul(end + 1, &end, 10) : 0;
        bench_require(trial.size.width && trial.size.height && (!*end || *end == ','), usage);
        add(method, trial);
        at = end + (*end == ',');
    }
}

static void race_images(void)
{
    for (const struct bench_case *c = bench_cases; c < bench_cases + bench_case_count; c++)
        if (!c->size.width)
            add_at_sizes(&steady, (struct trial){ c->name, c }, "256x256,1920x1080,3840x2160");
}

static void race_buffers(void)
{
    for (const struct bench_case *c = bench_cases; c < bench_cases + bench_case_count; c++)
        if (c->size.width)
            add(&steady, (struct trial){ c->name, c, c->size });
}

static void race_transfers(void)
{
    static const char *const names[] = { [TRIAL_READ] = "read", "write", "copy", "fill" };
    for (enum trial_command command = TRIAL_READ; command <= TRIAL_FILL; command++)
        add_at_sizes(&steady, (struct trial){ names[command], bench_cases, .command = command },
                     "1920x1080,3840x2160,8192x8192");
}

static void race_latency(void)
{
    static const struct bench_case empty = { "empty", { { BENCH_BUFFER, TG_FORMAT_R32_FLOAT } } };
    add(&steady, (struct trial){ "empty", &empty, { 1, 1 } });
    add(&steady, (struct trial){ "read", bench_cases, { 1, 1 }, TRIAL_READ });
}

static void race_ffmpeg(void)
{
    static const struct table_method method = { ffmpeg_begin, ffmpeg_sample };
    struct trial trial;
    for (size_t i = 0; (trial = ffmpeg_trial(i, frames)).name; i++)
        add(&method, trial);
}

static char *cache;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type;
    return place->level ? remove(path) : 0;
}

static void empty_the_cache(struct contestant *contestant)
{
    contestant_stop(contestant);
    nftw(cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void race_first_results(void (*reset)(struct contestant *contestant))
{
    const struct table_method method = { trial_begin, trial_begin, reset };
    char directory[] = P_tmpdir "/tegula-bench-XXXXXX";
    bench_require((cache = mkdtemp(directory)), "no directory could be made for the caches");
    setenv("XDG_CACHE_HOME", cache, true);
    for (const struct bench_case *c = bench_cases; c < bench_cases + bench_case_count; c++)
        if (!c->size.width && (cases || is_listed("invert,gaussian,turn", c->name)))
            add_at_sizes(&method, (struct trial){ c->name, c }, "256x256");
    for (size_t i = 0; i < table.count; i++)
        empty_the_cache(&table.contestants[i]);
    remove(cache);
    cache = nullptr;
}

static void race_cold(void)
{
    race_first_results(empty_the_cache);
}

static void race_warm(void)
{
    race_first_results(contestant_stop);
}

static bool enter(const char *icd, const char *tiling)
{
    bench_require(table.count < TABLE_MAX_CONTESTANTS, "too many contestants");
    struct contestant *contestant = &table.contestants[table.count];
    if (!contestant_init(contestant, icd, tiling))
        return false;
    if (!tiling && strncmp(contestant->name, "Tegula", strlen("Tegula")) == 0) {
        contestant_stop(contestant);
        return false;
    }
    table.count++;
    if (!tiling)
        printf("peer %zu: %s (%s)\n", table.count - table.ours, contestant->name, icd);
    return true;
}

static void enter_all(int argc, char **argv)
{
    static const struct option known[] = {
        { "only", required_argument, nullptr, 'o' },
        { "case", required_argument, nullptr, 'c' },
        { "size", required_argument, nullptr, 's' },
        { "tiling", required_argument, nullptr, 't' },
        { "rounds", required_argument, nullptr, 'r' },
        { "frames", required_argument, nullptr, 'f' },
        { "alone", no_argument, nullptr, 'a' },
        {},
    };
    static const char *const all_tilings[] = { "linear", "x", "y", "tile4" };
    static glob_t installed;
    const char *tilings = "linear,y";
    bool is_alone = false;
    for (int option; (option = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        bench_require(option != '?', usage);
        only = option == 'o' ? optarg : only;
        cases = option == 'c' ? optarg : cases;
        sizes = option == 's' ? optarg : sizes;
        tilings = option == 't' ? optarg : tilings;
        is_alone |= option == 'a';
        if (option == 'f')
            frames = (uint32_t)strtoul(optarg, nullptr, 10);
        bench_require(frames, usage);
        if (option == 'r')
            table.rounds = (int)(strtoul(optarg, nullptr, 10) % TABLE_MAX_ROUNDS) | 1;
    }
    for (size_t i = 0; i < COUNT(all_tilings); i++)
        if (is_listed(tilings, all_tilings[i]))
            bench_require(enter(DRIVER_ICD, all_tilings[i]), "the driver did not start");
    table.ours = table.count;
    bench_require(table.ours, "the tilings are linear, x, y and tile4");

    if (!is_alone)
        glob("/etc/OpenCL/vendors/*.icd", 0, nullptr, &installed);
    for (size_t i = 0; i < installed.gl_pathc; i++)
        enter(installed.gl_pathv[i], nullptr);
    for (int i = optind; i < argc; i++)
        bench_require(enter(argv[i], nullptr), "a peer that was named has no CPU device");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*race)(void);
    } sections[] = {
        { "images", race_images },   { "buffers", race_buffers }, { "transfers", race_transfers },
        { "latency", race_latency }, { "ffmpeg", race_ffmpeg },   { "cold", race_cold },
        { "warm", race_warm },
    };
    enter_all(argc, argv);
    for (size_t i = 0; i < COUNT(sections); i++) {
        table.title = sections[i].name;
        if (is_listed(only, table.title))
            sections[i].race();
        table_end_section(&table);
    }
    for (size_t i = 0; i < table.count; i++)
        contestant_stop(&table.contestants[i]);
    bench_require(!table.is_disputed, "the driver failed a row, or no peer had its result");
    return 0;
}
