#include "report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int progress_columns; /* of the line that is showing */

void report_progress(uint64_t done, uint64_t total)
{
    static int64_t due_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < due_ms)
        return;
    due_ms = now_ms + 200;
    if (!isatty(STDERR_FILENO))
        return;
    char text[80] = "";
    append(text, sizeof text, "frame %" PRIu64, done);
    if (total)
        append(text, sizeof text, " of %" PRIu64, total);
    progress_columns = fprintf(stderr, "tegula: %s\r", text);
}

void end_progress(void)
{
    if (progress_columns > 0)
        fprintf(stderr, "%*s\r", progress_columns, "");
    progress_columns = 0;
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_progress();
    fputs("tegula: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

bool succeeded(enum tg_status status)
{
    if (tg_status_opencl(status))
        return fail("%s: error %d", tg_status_string(status), tg_status_opencl(status));
    return status == TG_OK || fail("%s", tg_status_string(status));
}

void append(char *text, size_t size_B, const char *format, ...)
{
    size_t used_B = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used_B, size_B - used_B, format, arguments);
    va_end(arguments);
}
