#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

enum {
    LEAST_BUFFER_B = 1 << 18, /* small frames are read many at a time */
    RELEASE_B = 1 << 22,      /* a multiple of every page size */
};

/* It owns the buffer. */
static struct input input_from_buffer(const char *name, struct buffer buffer)
{
    return (struct input){ .name = name, .fd = -1, .memory = buffer, .filled_B = buffer.size_B };
}

/* Whatever cannot be mapped, such as a file of debugfs, stays a stream. */
static void try_to_map(struct input *input)
{
    struct stat file;
    off_t start_B = lseek(input->fd, 0, SEEK_CUR);
    if (fstat(input->fd, &file) || !S_ISREG(file.st_mode) || start_B < 0 ||
        start_B >= file.st_size || (uint64_t)file.st_size != (size_t)file.st_size)
        return;
    void *data = mmap(nullptr, file.st_size, PROT_READ, MAP_PRIVATE, input->fd, 0);
    if (data == MAP_FAILED)
        return;
    close(input->fd);
    *input = input_from_buffer(input->name, (struct buffer){ data, file.st_size });
    input->is_mapped = true;
    input->taken_B = start_B;
}

static bool open_bytes(struct input *input, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    *input = (struct input){
        .name = is_standard ? "standard input" : path,
        .fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
    };
    if (input->fd < 0)
        return fail("cannot read %s: %s", input->name, strerror(errno));
    fcntl(input->fd, F_SETPIPE_SZ, 1 << 20); /* fewer wake-ups, if it is a pipe */
    try_to_map(input);
    return true;
}

bool input_open(struct input *input, const char *path, struct picture_shape *shape)
{
    if (!is_picture(path))
        return open_bytes(input, path);
    struct buffer pixels;
    if (!picture_read(path, shape, &pixels))
        return false;
    *input = input_from_buffer(path, pixels);
    return true;
}

/* Waits for size_B bytes or the end, and takes what else has come and fits. */
static bool refill(struct input *input, uint64_t size_B)
{
    struct buffer old = input->memory;
    uint64_t ready_B = input_ready_B(input);
    if (old.size_B < size_B && !buffer_alloc(&input->memory, MAX(size_B, LEAST_BUFFER_B)))
        return false;
    if (ready_B)
        memmove(input->memory.data, old.data + input->taken_B, ready_B);
    if (old.data != input->memory.data)
        buffer_free(&old);
    input->taken_B = 0;
    input->filled_B = ready_B;

    while (input->filled_B < size_B && input->fd >= 0) {
        ssize_t count = read(input->fd, input->memory.data + input->filled_B,
                             input->memory.size_B - input->filled_B);
        if (count < 0)
            return fail("cannot read %s: %s", input->name, strerror(errno));
        input->filled_B += count;
        if (count == 0) {
            close(input->fd);
            input->fd = -1;
        }
    }
    return true;
}

/* Pages of a mapping that were once touched would stay in the process until it ends. */
static void release_taken(struct input *input)
{
    uint64_t end_B = input->taken_B / RELEASE_B * RELEASE_B;
    if (end_B > input->released_B)
        madvise(input->memory.data + input->released_B, end_B - input->released_B, MADV_DONTNEED);
    input->released_B = end_B;
}

bool input_take(struct input *input, uint64_t size_B, struct bytes *bytes)
{
    if (input->is_mapped)
        release_taken(input);
    else if (!input_is_all_ready(input) && input_ready_B(input) < size_B && !refill(input, size_B))
        return false;
    *bytes =
        (struct bytes){ input->memory.data + input->taken_B, MIN(size_B, input_ready_B(input)) };
    input->taken_B += bytes->size_B;
    return true;
}

bool input_skip_rest(struct input *input, uint64_t *rest_B, bool *is_all)
{
    /* Enough to spare the writer of a padded dump a SIGPIPE. */
    const uint64_t most_B = 256 << 20;
    for (*rest_B = 0;;) {
        *rest_B += input_ready_B(input);
        input->taken_B = input->filled_B;
        *is_all = input_is_all_ready(input);
        if (*is_all || *rest_B >= most_B)
            return true;
        if (!refill(input, 1))
            return false;
    }
}

void input_close(struct input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    buffer_free(&input->memory);
}
