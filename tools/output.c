#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

/* The unfinished file, where a signal handler can find it. Empty if there is none. */
static char draft[PATH_MAX];

static void remove_draft_and_die(int number)
{
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    /* SIGBUS means that a mapped input was cut short. */
    static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGBUS, SIGXCPU };
    for (size_t i = 0; i < COUNT(fatal); i++)
        if (signal(fatal[i], remove_draft_and_die) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead */
}

static bool cannot_write(const struct output *output)
{
    return fail("cannot write %s: %s", output->name, strerror(errno));
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The path of a name as seen from another path's directory. The result may be that path. */
static bool beside(char result[PATH_MAX], const char *path, const char *name)
{
    size_t directory_B = name[0] == '/' ? 0 : last_name(path) - path;
    if (directory_B + strlen(name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, path, directory_B);
    memcpy(result + directory_B, name, strlen(name) + 1);
    return true;
}

/* The number in /dev/fd/N or /proc/self/fd/N, or -1. */
static int descriptor_named(const char *link)
{
    char directory[PATH_MAX], real[PATH_MAX], ours[PATH_MAX];
    bool is_ours = beside(directory, link, ".") && realpath(directory, real) &&
                   realpath("/proc/self/fd", ours) && strcmp(real, ours) == 0;
    return is_ours ? (int)strtol(last_name(link), nullptr, 10) : -1;
}

/* Stops at a name that need not exist, or at one of our descriptors, as /dev/stdout does. */
static bool follow_links(char path[PATH_MAX], int *descriptor)
{
    const int most_links = 40; /* as Linux */
    for (int links = 0; links <= most_links; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next - 1);
        *descriptor = length < 0 ? -1 : descriptor_named(path);
        if (length < 0 || *descriptor >= 0)
            return true;
        next[length] = '\0';
        if (!beside(path, path, next))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* The caller's own offset and append mode hold, so "OUT >> file" adds to the file. */
static int share_descriptor(struct output *output, int descriptor)
{
    struct stat file;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
        output->undo_size_B = file.st_size;
    return dup(descriptor);
}

/* old is the file that the draft will replace, if there is one. */
static int create_draft(const char *target, const struct stat *old)
{
    if ((old && access(target, W_OK)) || !beside(draft, target, ".tegula-XXXXXX"))
        return -1;
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0) {
        draft[0] = '\0';
        return -1;
    }
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = old ? old->st_mode & 0777 : 0666 & ~mask;
    /* Where the group cannot be kept, its rights must not pass to ours. */
    if (old && fchown(fd, old->st_uid, old->st_gid) && fchown(fd, (uid_t)-1, old->st_gid))
        mode &= ~(mode_t)S_IRWXG;
    fchmod(fd, mode);
    return fd;
}

static int open_path(struct output *output, const char *path)
{
    int descriptor;
    if (!beside(output->target, "", path) || !follow_links(output->target, &descriptor))
        return -1;
    if (descriptor >= 0)
        return share_descriptor(output, descriptor);
    struct stat old;
    if (stat(path, &old))
        return errno == ENOENT ? create_draft(output->target, nullptr) : -1;
    if (S_ISREG(old.st_mode))
        return create_draft(output->target, &old);
    return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

bool output_open(struct output *output, const char *path)
{
    catch_signals();
    bool is_standard = strcmp(path, "-") == 0;
    output->name = is_standard ? "standard output" : path;
    output->undo_size_B = -1;
    output->written_B = output->reserved_B = 0;
    output->fd = is_standard ? share_descriptor(output, STDOUT_FILENO) : open_path(output, path);
    if (output->fd < 0)
        return cannot_write(output);
    fcntl(output->fd, F_SETPIPE_SZ, 1 << 20); /* fewer wake-ups, if it is a pipe */
    return true;
}

bool output_reserve(struct output *output, uint64_t size_B)
{
    uint64_t start_B = output->reserved_B;
    if (!draft[0] || size_B <= start_B)
        return true;
    output->reserved_B = size_B;
    if (fallocate(output->fd, 0, (off_t)start_B, (off_t)(size_B - start_B)) &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return cannot_write(output);
    return true;
}

bool output_write(struct output *output, const void *data, uint64_t size_B)
{
    /* Even claimed just in time, space spares ext4 a flush when the draft replaces a file. */
    output->written_B += size_B;
    if (!output_reserve(output, output->written_B))
        return false;
    for (uint64_t done_B = 0; done_B < size_B;) {
        ssize_t count = write(output->fd, (const uint8_t *)data + done_B, size_B - done_B);
        if (count < 0)
            return cannot_write(output);
        done_B += count;
    }
    return true;
}

bool output_close(struct output *output, bool keep)
{
    if (!keep && output->undo_size_B >= 0 && ftruncate(output->fd, output->undo_size_B) == 0)
        lseek(output->fd, 0, SEEK_END);
    if (close(output->fd) && keep)
        keep = cannot_write(output);
    if (draft[0] && keep && rename(draft, output->target))
        keep = cannot_write(output);
    if (draft[0] && !keep)
        unlink(draft);
    draft[0] = '\0';
    return keep;
}
