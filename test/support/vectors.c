#include "test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COLUMNS = 64
};

struct line {
    char *text;
    size_t capacity;
    char *fields[MAX_COLUMNS];
};

struct test_vectors {
    FILE *file;
    const char *name;
    unsigned line_number;
    char where[64];
    struct line header, row;
};

struct test_vectors *test_vectors_open(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", TEST_DATA, name);
    struct test_vectors *vectors = calloc(1, sizeof *vectors);
    ck_assert_ptr_nonnull(vectors);
    vectors->name = name;
    vectors->file = fopen(path, "r");
    ck_assert_msg(vectors->file, "cannot open %s", path);
    return vectors;
}

static void split(struct line *line)
{
    char *rest = line->text + (line->text[0] == '#');
    for (int i = 0; i < MAX_COLUMNS; i++)
        line->fields[i] = strsep(&rest, "\t\n");
}

bool test_vectors_next(struct test_vectors *vectors)
{
    while (getline(&vectors->row.text, &vectors->row.capacity, vectors->file) > 0) {
        snprintf(vectors->where, sizeof vectors->where, "%s:%u", vectors->name,
                 ++vectors->line_number);
        split(&vectors->row); /* NOLINT(*.Malloc): the row owns its text */
        if (vectors->row.text[0] != '#')
            return true;
        /* The last comment names the columns. */
        struct line older = vectors->header;
        vectors->header = vectors->row;
        vectors->row = older;
    }
    fclose(vectors->file);
    free(vectors->header.text);
    free(vectors->row.text);
    free(vectors);
    return false;
}

const char *test_text(const struct test_vectors *vectors, const char *column)
{
    for (int i = 0; i < MAX_COLUMNS && vectors->header.fields[i]; i++)
        if (strcmp(vectors->header.fields[i], column) == 0)
            return vectors->row.fields[i];
    ck_abort_msg("%s: no column %s", vectors->where, column);
    return "";
}

uint64_t test_number(const struct test_vectors *vectors, const char *column)
{
    return strtoull(test_text(vectors, column), nullptr, 10);
}

uint64_t test_hex(const struct test_vectors *vectors, const char *column)
{
    return strtoull(test_text(vectors, column), nullptr, 16);
}

const char *test_where(const struct test_vectors *vectors)
{
    return vectors->where;
}
