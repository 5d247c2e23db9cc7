#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("tegula: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

bool succeeded(enum tg_status status)
{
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
