#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

struct bench_options bench_parse_options(int argc, char **argv, int rounds)
{
    static const struct option known[] = {
        { "isl", required_argument, nullptr, 'l' },
        { "isa", required_argument, nullptr, 'a' },
        { "threads", required_argument, nullptr, 't' },
        { "rounds", required_argument, nullptr, 'r' },
        { "only", required_argument, nullptr, 'o' },
        {},
    };
    struct bench_options options = { .rounds = rounds };
    enum tg_isa *isa = &options.host.isa;
    for (int option; (option = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        bench_require(option != '?', "options: [--isl LIBRARY.so] [--isa NAME] [--threads N] "
                                     "[--rounds N] [--only SECTION,...]");
        if (option == 'l')
            options.isl = optarg;
        else if (option == 't')
            options.host.threads = (uint32_t)strtoul(optarg, nullptr, 10);
        else if (option == 'r')
            options.rounds = (int)(strtoul(optarg, nullptr, 10) % 1000) | 1;
        else if (option == 'o')
            options.only = optarg;
        else
            for (*isa = TG_ISA_PORTABLE;
                 tg_isa_name(*isa) && strcmp(tg_isa_name(*isa), optarg) != 0;)
                ++*isa;
    }
    return options;
}

bool bench_wants(const struct bench_options *options, const char *section)
{
    return !options->only || strstr(options->only, section);
}
