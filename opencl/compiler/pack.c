/* A block holds a struct tg_linked, its kernels, their arguments, the names and the bitcode. */
#include "pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_text(FILE *stream, const char *text)
{
    fputs(text ? text : "", stream);
    fputc('\0', stream);
}

static void put_structs(FILE *stream, const struct tg_linked *linked)
{
    const struct tg_kernel_info *kernels = linked->kernels;
    struct tg_linked head = { .bitcode.size_B = linked->bitcode.size_B,
                              .kernel_count = linked->kernel_count };
    fwrite(&head, sizeof head, 1, stream);
    for (size_t k = 0; k < linked->kernel_count; k++)
        fwrite(&kernels[k], sizeof *kernels, 1, stream);
    for (size_t k = 0; k < linked->kernel_count; k++)
        for (uint32_t i = 0; i < kernels[k].arg_count; i++)
            fwrite(&kernels[k].args[i], sizeof *kernels->args, 1, stream);
}

static void put_names(FILE *stream, const struct tg_kernel_info *kernel)
{
    put_text(stream, kernel->name);
    put_text(stream, kernel->attributes);
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        put_text(stream, kernel->args[i].name);
        put_text(stream, kernel->args[i].type_name);
    }
}

cl_int tg_linked_pack(const struct tg_linked *linked, struct tg_bytes *packed)
{
    char *data = nullptr;
    size_t size_B;
    FILE *stream = open_memstream(&data, &size_B);
    if (!stream)
        return CL_OUT_OF_HOST_MEMORY;
    put_structs(stream, linked);
    for (size_t k = 0; k < linked->kernel_count; k++)
        put_names(stream, &linked->kernels[k]);
    if (linked->bitcode.size_B)
        fwrite(linked->bitcode.data, linked->bitcode.size_B, 1, stream);
    bool failed = ferror(stream);
    if (fclose(stream) || failed || !data) {
        free(data);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *packed = (struct tg_bytes){ data, size_B };
    return CL_SUCCESS;
}

static void *take(char **cursor, size_t size_B)
{
    *cursor += size_B;
    return *cursor - size_B;
}

static char *take_text(char **cursor)
{
    return take(cursor, strlen(*cursor) + 1);
}

struct tg_linked tg_linked_unpack(struct tg_bytes packed)
{
    char *cursor = packed.data;
    struct tg_linked linked = *(struct tg_linked *)take(&cursor, sizeof linked);
    struct tg_kernel_info *kernels = take(&cursor, linked.kernel_count * sizeof *kernels);
    for (size_t k = 0; k < linked.kernel_count; k++)
        kernels[k].args = take(&cursor, kernels[k].arg_count * sizeof *kernels->args);
    for (size_t k = 0; k < linked.kernel_count; k++) {
        kernels[k].name = take_text(&cursor);
        kernels[k].attributes = take_text(&cursor);
        for (uint32_t i = 0; i < kernels[k].arg_count; i++) {
            kernels[k].args[i].name = take_text(&cursor);
            kernels[k].args[i].type_name = take_text(&cursor);
        }
    }
    linked.kernels = kernels;
    linked.bitcode.data = cursor;
    return linked;
}

void tg_linked_finish(struct tg_linked *linked)
{
    for (size_t k = 0; k < linked->kernel_count; k++) {
        struct tg_kernel_info *kernel = &linked->kernels[k];
        for (uint32_t i = 0; i < kernel->arg_count; i++) {
            free(kernel->args[i].name);
            free(kernel->args[i].type_name);
        }
        free(kernel->args);
        free(kernel->attributes);
        free(kernel->name);
    }
    free(linked->kernels);
    free(linked->bitcode.data);
}
