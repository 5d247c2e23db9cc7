/* Build logs: NULL, or a string from malloc. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Appends to a log. A message that memory cannot hold is lost. */
[[gnu::format(printf, 2, 3)]] static inline void tg_log(char **log, const char *format, ...)
{
    char *message, *joined;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&message, format, values);
    va_end(values);
    if (length < 0)
        return;
    if (asprintf(&joined, "%s%s", *log ? *log : "", message) >= 0) {
        free(*log);
        *log = joined;
    }
    free(message);
}
