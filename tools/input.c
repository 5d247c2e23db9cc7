#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

struct input input_from_buffer(const char *name, struct buffer buffer)
{
    return (struct input){ .name = name, .fd = -1, .memory = buffer };
}

/* Whatever cannot be mapped, such as a file of debugfs, stays a stream. */
static void try_to_map(struct input *input)
{
    struct stat file;
    off_t start_B = lseek(input->fd, 0, SEEK_CUR);
    if (fstat(input->fd, &file) || !S_ISREG(file.st_mode) || start_B < 0 ||
        start_B >= file.st_size || (uint64_t)file.st_size != (size_t)file.st_size)
        return;
    void *data = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, input->fd, 0);
    if (data == MAP_FAILED)
        return;
    close(input->fd);
    *input = input_from_buffer(input->name, (struct buffer){ data, file.st_size });
    input->taken_B = start_B;
}

bool input_open(struct input *input, const char *path)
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

static bool read_fully(struct input *input, uint8_t *data, uint64_t size_B, uint64_t *got_B)
{
    for (*got_B = 0; *got_B < size_B;) {
        ssize_t count = read(input->fd, data + *got_B, size_B - *got_B);
        if (count < 0)
            return fail("cannot read %s: %s", input->name, strerror(errno));
        if (count == 0)
            break;
        *got_B += count;
    }
    return true;
}

bool input_take(struct input *input, uint64_t size_B, struct bytes *bytes)
{
    struct buffer *memory = &input->memory;
    if (input->fd < 0) {
        bytes->data = memory->data + input->taken_B;
        bytes->size_B = MIN(size_B, memory->size_B - input->taken_B);
        input->taken_B += bytes->size_B;
        return true;
    }
    if (memory->size_B < size_B) {
        buffer_free(memory);
        if (!buffer_alloc(memory, size_B))
            return false;
    }
    bytes->data = memory->data;
    return read_fully(input, memory->data, size_B, &bytes->size_B);
}

bool input_skip_rest(struct input *input, uint64_t *rest_B, bool *is_all)
{
    *is_all = input->fd < 0;
    *rest_B = *is_all ? input->memory.size_B - input->taken_B : 0;
    input->taken_B += *rest_B;

    /* Enough to spare the writer of a padded dump a SIGPIPE. */
    const uint64_t most_B = 256 << 20;
    while (!*is_all && *rest_B < most_B) {
        uint8_t scrap[1 << 16];
        uint64_t got_B;
        if (!read_fully(input, scrap, sizeof scrap, &got_B))
            return false;
        *rest_B += got_B;
        *is_all = got_B < sizeof scrap;
    }
    return true;
}

void input_close(struct input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    buffer_free(&input->memory);
}
