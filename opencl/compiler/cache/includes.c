#include "includes.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "../file.h"
#include "util.h"

/* Past these, clang is simply run each time. */
enum {
    MAX_HEADERS = 1024,
    MAX_HEADER_B = 64 << 20,
};

#define BLANKS " \t\f\v"

struct search {
    struct tg_digest *digest;
    const struct tg_words *words;
    struct tg_words headers; /* the paths that have been found */
};

/* Does the preprocessor's first two phases in place: trigraphs that matter, and spliced lines. */
static void join_lines(char *text, size_t size_B)
{
    char *to = text;
    for (const char *from = text; from < text + size_B;) {
        char letter = *from++;
        if (letter == '?' && from[0] == '?' && (from[1] == '/' || from[1] == '=')) {
            letter = from[1] == '/' ? '\\' : '#';
            from += 2;
        }
        const char *next = letter == '\\' ? from + strspn(from, BLANKS) : "";
        if (*next == '\n' || *next == '\r')
            from = next + 1 + (next[0] + next[1] == '\n' + '\r');
        else
            *to++ = (char)(letter ? letter : ' ');
    }
    *to = '\0';
}

/* The directory counts as it is, and the file as it is named: a link has neighbours of its own. */
static void add_header(struct search *search, char *path)
{
    char directory[PATH_MAX], *slash = strrchr(path, '/');
    *slash = '\0';
    if (!realpath(*path ? path : "/", directory) || search->headers.count == MAX_HEADERS) {
        search->digest->is_partial = true;
        return;
    }
    struct tg_words *headers = &search->headers;
    tg_words_add(headers, "%s/%s", directory, slash + 1);
    size_t index = 0;
    while (index + 1 < headers->count &&
           strcmp(headers->items[index], headers->items[headers->count - 1]) != 0)
        index++;
    if (index + 1 < headers->count)
        free(headers->items[--headers->count]);
    tg_digest_add(search->digest, &index, sizeof index);
}

static void look_in(struct search *search, const char *directory, const char *name, int length)
{
    char path[PATH_MAX];
    struct stat status;
    bool fits = snprintf(path, sizeof path, "%s/%.*s", directory, length, name) < PATH_MAX;
    bool exists = fits && stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode))
        add_header(search, path);
    else if (exists ? S_ISDIR(status.st_mode) : fits && (errno == ENOENT || errno == ENOTDIR))
        tg_digest_text(search->digest, "nothing");
    else
        search->digest->is_partial = true;
}

/* The text follows a directive. directory is the including file's, if it is on disk. */
static void follow(struct search *search, const char *text, const char *directory)
{
    text += strspn(text, BLANKS "(");
    const char *name = text + 1;
    size_t length = *text ? strcspn(name, *text == '<' ? ">\n\\" : "\"\n\\") : 0;
    if ((*text != '<' && *text != '"') || !length || length >= PATH_MAX ||
        (name[length] != '>' && name[length] != '"')) {
        search->digest->is_partial = true;
    } else if (*name == '/') {
        look_in(search, "", name, (int)length);
    } else {
        if (directory)
            look_in(search, directory, name, (int)length);
        for (size_t i = 0; i < search->words->count; i++)
            if (strncmp(search->words->items[i], "-I", 2) == 0)
                look_in(search, search->words->items[i] + 2, name, (int)length);
    }
}

/* After a comment, only the preprocessor could tell. */
static bool may_be_directive(const char *text, const char *word)
{
    while (word > text && strchr(BLANKS, word[-1]))
        word--;
    return (word > text && word[-1] == '#') ||
           (word > text + 1 && (!strncmp(word - 2, "%:", 2) || !strncmp(word - 2, "*/", 2)));
}

static bool is_one_of(const char *word, size_t length, const char *const *list)
{
    for (; *list; list++)
        if (strncmp(word, *list, length) == 0 && !(*list)[length])
            return true;
    return false;
}

/* Takes over the text. */
static void scan(struct search *search, char *text, size_t size_B, const char *directory)
{
    static const char *const directives[] = { "include", "include_next", "import", "embed",
                                              nullptr };
    static const char *const tests[] = { "__has_include", "__has_include_next", "__has_embed",
                                         nullptr };
    static const char *const clocks[] = { "__DATE__", "__TIME__", "__TIMESTAMP__", nullptr };
    if (!text) {
        search->digest->is_partial = true;
        return;
    }
    tg_digest_add(search->digest, text, size_B);
    join_lines(text, size_B);
    for (const char *word = text, *end; *word && !search->digest->is_partial; word = end) {
        for (end = word; isalnum((unsigned char)*end) || *end == '_';)
            end++;
        size_t length = end - word;
        if (!length)
            end++;
        else if (is_one_of(word, length, tests) ||
                 (is_one_of(word, length, directives) && may_be_directive(text, word)))
            follow(search, end, directory);
        else if (is_one_of(word, length, clocks))
            search->digest->is_partial = true;
    }
    free(text);
}

static void scan_text(struct search *search, const char *text)
{
    scan(search, strdup(text), strlen(text), nullptr);
}

static void scan_file(struct search *search, const char *path)
{
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s", (int)(strrchr(path, '/') - path), path);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct tg_bytes text = tg_read_file(file, MAX_HEADER_B);
    if (file >= 0)
        close(file);
    scan(search, text.data, text.size_B, directory);
}

void tg_digest_source(struct tg_digest *digest, const struct tg_source *source,
                      const struct tg_words *words)
{
    struct search search = { digest, words };
    for (size_t i = 0; i < words->count; i++) {
        /* A macro from the options may ask for the time too. */
        scan_text(&search, words->items[i]);
    }
    scan_text(&search, source->text);
    for (size_t i = 0; i < source->header_count; i++) {
        tg_digest_text(digest, source->headers[i].name);
        scan_text(&search, source->headers[i].text);
    }
    for (size_t i = 0; i < search.headers.count && !digest->is_partial; i++)
        scan_file(&search, search.headers.items[i]);
    digest->is_partial |= search.headers.out_of_memory;
    tg_words_finish(&search.headers);
}
