/* tegula-cc: compiles OpenCL C for Gen9, with no device. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../opencl/compiler/gen/kernel.h"
#include "output.h"
#include "report.h"

static const char usage[] =
    "usage: tegula-cc FILE.cl [-S] [-o OUT] [-- BUILD-OPTION...]\n"
    "\n"
    "Compiles OpenCL C for Intel's Gen9, to a binary for clCreateProgramWithBinary.\n"
    "FILE and OUT may be - for standard input and output.\n"
    "\n"
    "  -S         write a listing instead, in the syntax of Intel's assembler\n"
    "  -o OUT     the default is FILE.bin here, or standard output for a listing\n"
    "  -D NAME[=VALUE], -I DIRECTORY\n"
    "             as for clBuildProgram, whose other options may follow --\n"
    "  --help, --version\n";

struct request {
    const char *input, *output;
    bool lists;
    FILE *options;
};

/* Quoted as clBuildProgram's options are. */
static void add_option(FILE *options, const char *prefix, const char *value)
{
    fprintf(options, " %s\"", prefix);
    for (; *value; value++)
        fprintf(options, "%s%c", *value == '"' ? "\\" : "", *value);
    fputc('"', options);
}

/* Returns the exit status, or -1 to go on. */
static int parse(int count, char **words, struct request *request)
{
    static const struct option names[] = { { "help", 0, nullptr, 'h' },
                                           { "version", 0, nullptr, 'V' },
                                           {} };
    for (int letter; (letter = getopt_long(count, words, "-So:D:I:h", names, nullptr)) != -1;) {
        if (letter == 'h' || letter == 'V')
            return fputs(letter == 'h' ? usage : "tegula-cc " VERSION "\n", stdout) < 0 ||
                   fflush(stdout) != 0;
        if (letter == 'S') {
            request->lists = true;
        } else if (letter == 'o') {
            request->output = optarg;
        } else if (letter == 'D' || letter == 'I') {
            add_option(request->options, letter == 'D' ? "-D" : "-I", optarg);
        } else if (letter == 1 && !request->input) {
            request->input = optarg;
        } else {
            request->input = nullptr;
            break;
        }
    }
    for (; optind < count; optind++)
        add_option(request->options, "", words[optind]);
    if (!request->input)
        fputs(usage, stderr);
    return request->input ? -1 : 2;
}

static bool read_source(const char *path, char **source)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    size_t room_B = 0;
    ssize_t size_B = file ? getdelim(source, &room_B, '\0', file) : -1;
    bool is_read = file && !ferror(file);
    if (!is_read)
        report("%s: %s", path, strerror(errno));
    else if (size_B <= 0 || strlen(*source) != (size_t)size_B)
        is_read = fail("%s is %s", path, size_B <= 0 ? "empty" : "not text");
    if (file)
        fclose(file);
    return is_read;
}

/* A binary's kernels are compiled too, so that it is known to load. */
static cl_int generate(struct tg_module *module, bool lists, FILE *result, char **log)
{
    size_t count, size_B;
    const struct tg_kernel_info *kernels = tg_module_kernels(module, &count);
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < count && !error; i++) {
        char *listing = nullptr;
        struct tg_gen_kernel *code = nullptr;
        error = lists ? tg_gen_list(module, &kernels[i], log, &listing)
                      : tg_gen_compile(module, &kernels[i], log, &code);
        if (listing)
            fprintf(result, "%s%s", i ? "\n" : "", listing);
        free(listing);
        free(code);
    }
    if (!lists) {
        const void *binary = tg_module_binary(module, &size_B);
        fwrite(binary, 1, size_B, result);
    }
    return error;
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat file, other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && S_ISREG(file.st_mode) &&
           file.st_dev == other.st_dev && file.st_ino == other.st_ino;
}

static bool save(const struct request *request, const char *data, size_t size_B)
{
    char name[PATH_MAX];
    const char *base = basename(request->input), *dot = strrchr(base, '.');
    snprintf(name, sizeof name, "%.*s.bin", (int)(dot ? dot - base : PATH_MAX / 2), base);
    bool is_piped = request->lists || strcmp(request->input, "-") == 0;
    const char *path = request->output ? request->output : is_piped ? "-" : name;
    if (is_same_file(request->input, path))
        return fail("%s is the source; name another output with -o", path);
    struct output output;
    return output_open(&output, path) && output_close(&output, output_write(&output, data, size_B));
}

/* The compiler's messages name the file, and #include looks beside it. */
static char *with_name(const char *path, const char *source)
{
    const char *mark = "\xef\xbb\xbf";
    char *text;
    source += strncmp(source, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    return asprintf(&text, "#line 1 \"%s\"\n%s", strpbrk(path, "\"\\\n") ? "" : path, source) < 0
               ? nullptr
               : text;
}

static bool compile(const struct request *request, const char *source, const char *options)
{
    struct tg_module *module = nullptr;
    char *text = with_name(request->input, source), *log = nullptr, *data = nullptr;
    size_t size_B = 0;
    FILE *result = open_memstream(&data, &size_B);
    cl_int error = text && result ? tg_build(&tg_gen_language, text, options, &log, &module)
                                  : CL_OUT_OF_HOST_MEMORY;
    if (!error)
        error = generate(module, request->lists, result, &log);
    if (result && fclose(result) != 0)
        error = CL_OUT_OF_HOST_MEMORY;
    fputs(log ? log : "", stderr);
    bool is_saved = error == CL_OUT_OF_HOST_MEMORY ? fail("out of memory")
                                                   : !error && save(request, data, size_B);
    tg_module_release(module);
    free(data);
    free(log);
    free(text);
    return is_saved;
}

int main(int count, char **words)
{
    char *options = nullptr, *source = nullptr;
    size_t options_B;
    struct request request = { .options = open_memstream(&options, &options_B) };
    if (!request.options)
        return !fail("out of memory");
    int status = parse(count, words, &request);
    if (status < 0 && strrchr(request.input, '/')) {
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%.*s",
                 (int)(strrchr(request.input, '/') + 1 - request.input), request.input);
        add_option(request.options, "-I", directory);
    }
    fclose(request.options);
    if (status < 0)
        status = !(read_source(request.input, &source) && compile(&request, source, options));
    free(source);
    free(options);
    return status;
}
