/*
 * Sources, headers, the log and the bitcode all pass through memory files: nothing is left on
 * disk, no pipe can fill or break, and no text meets a shell.
 */
#include "clang.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/cache.h"
#include "cache/includes.h"
#include "file.h"
#include "log.h"
#include "util.h"

/* Where clang believes the source and the embedded headers to be. */
#define PROGRAM_DIR "<program>"
#define SOURCE_NAME "<source>"
#define PRELUDE_NAME "<image functions>"

extern const char tg_image_access_start[];

static const char *const fixed_words[] = {
    "-cc1",
    "-x",
    "cl",
    "-emit-llvm-bc",
    "-o",
    "-",
    "-finclude-default-header",
    "-fdeclare-opencl-builtins",
    "-nostdsysteminc",
    "-cl-kernel-arg-info",
    "-O2",
    "-disable-llvm-passes",
    "-discard-value-names",
    "-ferror-limit",
    "50",
    "-U__NVPTX__",
    "-U__PTX__",
    "-D__OPENCL_VERSION__=300",
    "-D__IMAGE_SUPPORT__=1",
    /* Real kernels pun types, pass unset variables and mix pointers, and other drivers let them. */
    "-relaxed-aliasing",
    "-no-enable-noundef-analysis",
    "-Wno-error=incompatible-pointer-types",
    /* A plain `inline` function has a body, as programs expect. */
    "-fgnu89-inline",
};

/* A file's index is its descriptor in clang. */
enum {
    SOURCE_FILE = STDIN_FILENO,
    BITCODE_FILE = STDOUT_FILENO,
    LOG_FILE = STDERR_FILENO,
    PRELUDE_FILE,
    FIRST_HEADER_FILE,
};

struct job {
    struct tg_words words;
    const struct tg_source *source;
    bool will_link;
};

struct run {
    int *files;
    int file_count, max_files;
    int error; /* an errno */
};

static void add_file(struct run *run, const char *text)
{
    if (!run->error && strlen(text) > tg_largest_file_B())
        run->error = EFBIG;
    if (run->error)
        return;
    /* Above every number that clang gets, so that handing one over cannot overwrite another. */
    int low = memfd_create("tegula", MFD_CLOEXEC);
    int file = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, run->max_files);
    if (file >= 0)
        run->files[run->file_count++] = file;
    if (file < 0 || dprintf(file, "%s", text) < 0)
        run->error = errno;
    if (low >= 0)
        close(low);
}

static void add_language(struct tg_words *words, const struct tg_language *language,
                         cl_version version)
{
    /* libclc's nvptx64 build is the portable one, so every device's programs start as nvptx64. */
    tg_words_add(words, "-triple=%s", language->is_gen ? TG_GEN_TRIPLE : "nvptx64--");
    tg_words_add(words, "-cl-std=CL%u.%u", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
    tg_words_add(words, "-cl-ext=-all");
    for (size_t i = 0; i < language->extension_count; i++) {
        tg_words_add(words, "-cl-ext=+%s", language->extensions[i].name);
        tg_words_add(words, "-D%s=1", language->extensions[i].name);
    }
    for (size_t i = 0; CL_VERSION_MAJOR(version) >= 3 && i < language->feature_count; i++)
        tg_words_add(words, "-cl-ext=+%s", language->features[i].name);
}

static void map_file(struct tg_words *words, const char *name, int file)
{
    tg_words_add(words, "-remap-file");
    tg_words_add(words, "%s/%s;/dev/fd/%d", PROGRAM_DIR, name, file);
}

static void name_source(struct tg_words *words, const struct tg_source *source)
{
    /* Of two mappings of a name, clang keeps the later. */
    for (size_t i = source->header_count; i--;)
        map_file(words, source->headers[i].name, FIRST_HEADER_FILE + (int)i);
    map_file(words, SOURCE_NAME, SOURCE_FILE);
    map_file(words, PRELUDE_NAME, PRELUDE_FILE);
    tg_words_add(words, "-include");
    tg_words_add(words, PRELUDE_NAME);
    tg_words_add(words, "-I" PROGRAM_DIR);
    tg_words_add(words, PROGRAM_DIR "/" SOURCE_NAME);
}

static void add_source(struct run *run, const struct tg_source *source)
{
    add_file(run, source->text);
    add_file(run, "");
    add_file(run, "");
    add_file(run, tg_image_access_start);
    for (size_t i = 0; i < source->header_count; i++)
        add_file(run, source->headers[i].text);
}

static bool spawn_and_wait(const struct job *job, const struct run *run, char **log)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    int error = posix_spawn_file_actions_init(&actions), status = 0;
    for (int i = 0; i < run->file_count && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, run->files[i], i);
    /* No environment: the program's LD_PRELOAD or CPATH is not meant for clang. */
    if (!error)
        error = posix_spawnp(&child, job->words.items[0], &actions, nullptr, job->words.items,
                             (char *[]){ nullptr });
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        tg_log(log, "error: cannot run clang (%s): %s\n", job->words.items[0], strerror(error));
        return false;
    }
    if (job->will_link) {
        /* Loading LLVM takes about as long as clang does. The link reports a failure. */
        char *ignored = nullptr;
        if (tg_backend_enter(&ignored))
            tg_backend_leave();
        free(ignored);
    }
    /* In a program that reaps its own children the status is lost, and the output decides. */
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status))
        tg_log(log, "error: clang was ended by signal %d\n", WTERMSIG(status));
    return status == 0;
}

static cl_int run_clang(const struct job *job, const struct run *run, char **log,
                        struct tg_bytes *bitcode)
{
    if (run->error) {
        tg_log(log, "error: cannot hand the source to clang: %s\n", strerror(run->error));
        return CL_OUT_OF_RESOURCES;
    }
    bool succeeded = spawn_and_wait(job, run, log);
    struct tg_bytes messages = tg_read_file(run->files[LOG_FILE], SIZE_MAX);
    if (messages.size_B)
        tg_log(log, "%s", (char *)messages.data);
    free(messages.data);

    struct tg_bytes output = tg_read_file(run->files[BITCODE_FILE], SIZE_MAX);
    if (!succeeded || !output.size_B) {
        free(output.data);
        return output.data ? CL_BUILD_PROGRAM_FAILURE : CL_OUT_OF_HOST_MEMORY;
    }
    *bitcode = output;
    return CL_SUCCESS;
}

static cl_int run_job(const void *data, char **log, struct tg_bytes *bitcode)
{
    const struct job *job = data;
    struct run run = { .max_files = FIRST_HEADER_FILE + (int)job->source->header_count };
    run.files = calloc(run.max_files, sizeof *run.files);
    if (!run.files)
        return CL_OUT_OF_HOST_MEMORY;
    add_source(&run, job->source);
    cl_int error = run_clang(job, &run, log, bitcode);
    for (int i = 0; i < run.file_count; i++)
        close(run.files[i]);
    free(run.files);
    return error;
}

static void digest_job(const void *data, struct tg_digest *key)
{
    const struct job *job = data;
    tg_digest_program(key, job->words.items[0]);
    tg_digest_program(key, TG_LLVM_LIBRARY); /* which holds much of clang's code */
    tg_digest_source(key, job->source, &job->words);
}

static bool can_compile(const struct tg_language *language, const struct tg_source *source,
                        cl_version version, char **log)
{
    for (size_t i = 0; i < source->header_count; i++) {
        if (strchr(source->headers[i].name, ';')) {
            tg_log(log, "error: the header name '%s' has a semicolon\n", source->headers[i].name);
            return false;
        }
    }
    for (size_t i = 0; i < language->version_count; i++)
        if (language->versions[i].version == version)
            return true;
    tg_log(log, "error: this device has no OpenCL C %u.%u\n", CL_VERSION_MAJOR(version),
           CL_VERSION_MINOR(version));
    return false;
}

cl_int tg_clang(const struct tg_language *language, const struct tg_source *source,
                const struct tg_build_options *options, bool will_link, char **log,
                struct tg_bytes *bitcode)
{
    if (!can_compile(language, source, options->version, log))
        return CL_BUILD_PROGRAM_FAILURE;
    struct job job = { .source = source, .will_link = will_link };
    const char *clang = secure_getenv("TEGULA_CLANG");
    tg_words_add(&job.words, "%s", clang && *clang ? clang : TG_CLANG);
    for (size_t i = 0; i < TG_COUNT(fixed_words); i++)
        tg_words_add(&job.words, "%s", fixed_words[i]);
    add_language(&job.words, language, options->version);
    name_source(&job.words, source);
    for (size_t i = 0; i < options->clang.count; i++)
        tg_words_add(&job.words, "%s", options->clang.items[i]);
    tg_words_add(&job.words, "-I.");

    static const struct tg_cached_step step = { "clang", digest_job, run_job };
    cl_int error =
        job.words.out_of_memory ? CL_OUT_OF_HOST_MEMORY : tg_cached(&step, &job, log, bitcode);
    tg_words_finish(&job.words);
    return error;
}
