#include "store.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>

#include "../file.h"
#include "util.h"

/* A file is the value, the log and this. No write is synced: the checksum shows what was lost. */
struct trailer {
    uint64_t value_B, checksum;
};

enum {
    KEY_DIGITS = 32,
    NAME_B = 64,
};

static bool is_switched_off(void)
{
    static const char *const spellings[] = { "off", "0", "no", "false" };
    const char *setting = secure_getenv("TEGULA_CACHE");
    for (size_t i = 0; setting && i < TG_COUNT(spellings); i++)
        if (strcasecmp(setting, spellings[i]) == 0)
            return true;
    return false;
}

/* The XDG specification has a relative path ignored. */
static bool find_root(char path[PATH_MAX])
{
    const char *base = secure_getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || base[0] != '/') {
        base = secure_getenv("HOME");
        below = "/.cache";
    }
    return base && base[0] == '/' &&
           snprintf(path, PATH_MAX, "%s%s/tegula", base, below) < PATH_MAX;
}

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* The cache holds code to run, so nobody else may have been able to write there. */
static int open_private(int directory, const char *name, mode_t type)
{
    struct stat status;
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0 || (fstat(file, &status) == 0 && status.st_uid == geteuid() &&
                     (status.st_mode & (S_IFMT | S_IWGRP | S_IWOTH)) == type))
        return file;
    close(file);
    return -1;
}

static int open_shelf(const struct tg_digest *key, bool create)
{
    char path[PATH_MAX], name[NAME_B];
    if (key->is_partial || is_switched_off() || !find_root(path))
        return -1;
    if (create && mkdir(path, S_IRWXU) && errno == ENOENT) {
        make_parents(path);
        mkdir(path, S_IRWXU);
    }
    int root = open_private(AT_FDCWD, path, S_IFDIR);
    if (root < 0)
        return -1;
    snprintf(name, sizeof name, "%" PRIx64, key->hash[0] % TG_STORE_SHELVES);
    if (create)
        mkdirat(root, name, S_IRWXU);
    int shelf = open_private(root, name, S_IFDIR);
    close(root);
    return shelf;
}

static void name_file(const struct tg_digest *key, char name[NAME_B])
{
    snprintf(name, NAME_B, "%016" PRIx64 "%016" PRIx64, key->hash[1], key->hash[0]);
}

static uint64_t checksum(struct tg_digest key, struct tg_bytes value, const char *log, size_t log_B)
{
    tg_digest_add(&key, value.data, value.size_B);
    tg_digest_add(&key, log, log_B);
    return key.hash[0];
}

static bool take_apart(const struct tg_digest *key, struct tg_bytes whole, struct tg_bytes *value,
                       char **log)
{
    struct trailer trailer;
    if (whole.size_B < sizeof trailer)
        return false;
    size_t body_B = whole.size_B - sizeof trailer;
    memcpy(&trailer, (char *)whole.data + body_B, sizeof trailer);
    if (trailer.value_B > body_B)
        return false;
    struct tg_bytes found = { whole.data, trailer.value_B };
    const char *text = (char *)whole.data + found.size_B;
    size_t text_B = body_B - found.size_B;
    if (trailer.checksum != checksum(*key, found, text, text_B))
        return false;
    *value = found;
    *log = text_B ? strndup(text, text_B) : nullptr;
    return true;
}

bool tg_store_read(const struct tg_digest *key, struct tg_bytes *value, char **log)
{
    char name[NAME_B];
    int shelf = open_shelf(key, false);
    if (shelf < 0)
        return false;
    name_file(key, name);
    int file = open_private(shelf, name, S_IFREG);
    close(shelf);
    if (file < 0)
        return false;
    struct tg_bytes whole = tg_read_file(file, TG_SHELF_B);
    bool is_sound = take_apart(key, whole, value, log);
    if (is_sound)
        futimens(file, nullptr); /* now the last to be evicted */
    else
        free(whole.data);
    close(file);
    return is_sound;
}

static bool is_earlier(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

struct stock {
    char name[NAME_B];
    struct timespec used;
    uint64_t size_B;
};

/* Adds a file to a list that has the latest first. The list has room for one more than a shelf. */
static void insert(struct stock *list, size_t count, const struct stock *file)
{
    for (; count && is_earlier(list[count - 1].used, file->used); count--)
        list[count] = list[count - 1];
    list[count] = *file;
}

/* Keeps the latest files that fit. What a dead writer left counts too, and so goes in time. */
static void trim(DIR *shelf)
{
    struct stock *list = malloc((TG_SHELF_FILES + 1) * sizeof *list);
    size_t count = 0;
    int directory = dirfd(shelf);
    assert(directory >= 0);
    for (struct dirent *entry; list && (entry = readdir(shelf));) {
        struct stock file;
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") != KEY_DIGITS ||
            !memccpy(file.name, entry->d_name, '\0', sizeof file.name) ||
            fstatat(directory, file.name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        file.used = status.st_mtim;
        file.size_B = status.st_size;
        insert(list, count++, &file);
        if (count > TG_SHELF_FILES)
            unlinkat(directory, list[--count].name, 0);
    }
    uint64_t total_B = 0;
    for (size_t i = 0; i < count; i++)
        if ((total_B += list[i].size_B) > TG_SHELF_B)
            unlinkat(directory, list[i].name, 0);
    free(list);
}

void tg_store_write(const struct tg_digest *key, struct tg_bytes value, const char *log)
{
    size_t log_B = log ? strlen(log) : 0, size_B = value.size_B + log_B + sizeof(struct trailer);
    int shelf = size_B <= tg_min(tg_largest_file_B(), TG_SHELF_B) ? open_shelf(key, true) : -1;
    if (shelf < 0)
        return;
    char name[NAME_B], draft[NAME_B];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    name_file(key, name);
    snprintf(draft, sizeof draft, "%.*s.%x.%x", KEY_DIGITS, name, gettid(), (unsigned)now.tv_nsec);

    int file = openat(shelf, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) {
        struct trailer trailer = { value.size_B, checksum(*key, value, log, log_B) };
        struct iovec parts[] = { { value.data, value.size_B },
                                 { (void *)log, log_B },
                                 { &trailer, sizeof trailer } };
        bool is_whole = writev(file, parts, TG_COUNT(parts)) == (ssize_t)size_B;
        if (close(file) || !is_whole || renameat(shelf, draft, shelf, name))
            unlinkat(shelf, draft, 0);
    }
    DIR *listing = fdopendir(shelf);
    if (listing) {
        trim(listing);
        closedir(listing);
    } else {
        close(shelf);
    }
}
