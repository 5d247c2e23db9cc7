/* Cells through tegula tile and detile: a whole process, between two files in memory. */
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cell.h"

static int input, output;

static bool takes(const struct cell *cell, enum operation operation)
{
    const struct tg_surface *surface = &cell->surface;
    bool is_plain = surface->dim == TG_DIM_2D && surface->levels * surface->level[0].slices == 1;
    return is_plain && (operation == READ || (operation == WRITE && !cell->shape->box.width_px));
}

static void begin(struct cell *cell)
{
    bool reads = cell->operation == READ;
    ssize_t size_B = (ssize_t)(reads ? cell->surface.size_B : tg_extent_B(cell->rows));
    cell_place(cell, reads ? &cell->from : &cell->to, &cell->surface);
    input = memfd_create("input", MFD_CLOEXEC);
    output = memfd_create("output", MFD_CLOEXEC);
    bench_require(write(input, cell->from.data, size_B) == size_B, "out of memory");
}

static void run(const void *data)
{
    const struct cell *cell = data;
    const struct tg_surface *surface = &cell->surface;
    const struct tg_box *box = &cell->box;
    char size[32], region[64];
    snprintf(size, sizeof size, "%ux%u", surface->level[0].width_px, surface->level[0].height_px);
    snprintf(region, sizeof region, "--region=%u,%u,%u,%u", box->x_px, box->y_px, box->width_px,
             box->height_px);
    const char *words[16] = { TEGULA, cell->operation == READ ? "detile" : "tile", "-", "-" };
    const char **word = words + 4;
    const char *options[][2] = {
        { "--format", tg_format_info(surface->format)->name },
        { "--tiling", tg_tiling_name(surface->tiling) },
        { "--size", size },
        { "--raw-format",
          cell->shape->rows_format ? tg_format_info(cell->shape->rows_format)->name : nullptr },
    };
    for (size_t i = 0; i < COUNT(options) && options[i][1]; i++) {
        *word++ = options[i][0];
        *word++ = options[i][1];
    }
    if (cell->shape->box.width_px)
        *word++ = region;
    if (cell->shape->flip)
        *word = "--flip";

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    lseek(input, 0, SEEK_SET);
    lseek(output, 0, SEEK_SET);
    pid_t child;
    int status;
    bench_require(posix_spawn(&child, TEGULA, &actions, nullptr, (char **)words, environ) == 0 &&
                      waitpid(child, &status, 0) == child && status == 0,
                  "tegula failed");
    posix_spawn_file_actions_destroy(&actions);
}

static void end(const struct cell *cell)
{
    bench_require(pread(output, cell->to.data, cell->size_B, 0) > 0, "tegula wrote nothing");
    close(input);
    close(output);
}

const struct interface command_interface = { "command", takes, begin, run, end };
