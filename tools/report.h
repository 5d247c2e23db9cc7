/* Messages for the user, on standard error. */
#pragma once

#include <tegula/status.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

[[gnu::format(printf, 1, 2)]] void report(const char *format, ...);

/* Says why the command failed, and is false: whoever sees that result says nothing more. */
#define fail(...) (report(__VA_ARGS__), false)

/* Fails with the library's own sentence. */
bool succeeded(enum tg_status status);

/* Counts frames on one line, a few times a second, if standard error is a terminal. */
void report_progress(uint64_t done, uint64_t total /* 0 if not known */);
void end_progress(void);

/* Adds to a string, as far as there is room. */
[[gnu::format(printf, 3, 4)]] void append(char *text, size_t size_B, const char *format, ...);
