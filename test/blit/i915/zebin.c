#include "blit/i915/zebin.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct section {
    char *data;
    size_t size_B;
};

static struct section find_section(char *file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    memcpy(&header, file, sizeof header);
    memcpy(&names, file + header.e_shoff + header.e_shstrndx * sizeof names, sizeof names);
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&section, file + header.e_shoff + i * sizeof section, sizeof section);
        if (strcmp(file + names.sh_offset + section.sh_name, name) == 0)
            return (struct section){ file + section.sh_offset, section.sh_size };
    }
    ck_abort_msg("the program has no %s", name);
    return (struct section){};
}

static void take_field(struct zebin_kernel *kernel, const char *key, const char *value)
{
    struct zebin_item *item = &kernel->items[kernel->item_count - 1];
    const struct {
        const char *key;
        uint32_t *number;
    } numbers[] = {
        { "simd_size", &kernel->simd_width },   { "slm_size", &kernel->local_memory_B },
        { "barrier_count", &kernel->barriers }, { "has_4gb_buffers", &kernel->is_stateless },
        { "offset", &item->offset_B },          { "size", &item->size_B },
        { "arg_index", &item->argument },       { "bti_value", &item->binding },
    };
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (strcmp(key, numbers[i].key) == 0)
            *numbers[i].number =
                strcmp(value, "true") == 0 ? 1 : (uint32_t)strtoul(value, nullptr, 10);
    if (strcmp(key, "bti_value") == 0)
        memcpy(item->name, "binding", sizeof "binding");
}

/* The YAML has one "key: value" to a line, and a dash before the first of each item. */
static void read_info(struct zebin_kernel *kernel, char *text, const char *name)
{
    char *position;
    for (char *line = strtok_r(text, "\n", &position); line;
         line = strtok_r(nullptr, "\n", &position)) {
        char key[64], value[32];
        size_t indent = strspn(line, " ");
        bool starts_item = line[indent] == '-';
        if (kernel->item_count && indent <= 2)
            return;
        if (sscanf(line + indent + starts_item, " %63[^:]: %31s", key, value) != 2 ||
            (!kernel->item_count && strcmp(value, name) != 0))
            continue;
        if (starts_item) {
            ck_assert_uint_lt(kernel->item_count, COUNT(kernel->items));
            memcpy(kernel->items[kernel->item_count++].name, value, sizeof value);
        }
        take_field(kernel, key, value);
    }
}

static uint32_t size_of(const struct zebin_kernel *kernel, const char *name)
{
    for (size_t i = 0; i < kernel->item_count; i++)
        if (strcmp(kernel->items[i].name, name) == 0)
            return kernel->items[i].size_B;
    return 0;
}

void zebin_load(struct zebin_kernel *kernel, const char *program, const char *name)
{
    static char file[1 << 20];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", PROGRAMS_DIR, program);
    FILE *stream = fopen(path, "rb");
    ck_assert_ptr_nonnull(stream);
    ck_assert_uint_lt(fread(file, 1, sizeof file, stream), sizeof file);
    fclose(stream);

    *kernel = (struct zebin_kernel){};
    struct section info = find_section(file, ".ze_info");
    char *text = strndup(info.data, info.size_B);
    read_info(kernel, text, name);
    free(text);

    snprintf(path, sizeof path, ".text.%s", name);
    struct section code = find_section(file, path);
    struct tg_i915_kernel_desc desc = {
        .code = code.data,
        .code_B = code.size_B,
        .simd_width = kernel->simd_width,
        .local_id_axes = size_of(kernel, "local_id") / (kernel->simd_width == 32 ? 64 : 32),
        .scratch_B = kernel->scratch_B = size_of(kernel, "scratch"),
        .has_barrier = kernel->barriers,
    };
    ASSERT_OK(tg_i915_kernel_create(gpu.engine, &desc, &kernel->kernel));
}

static bool is(const struct zebin_item *item, const char *name)
{
    return strcmp(item->name, name) == 0;
}

enum tg_status zebin_launch(const struct zebin_kernel *kernel, struct tg_i915_launch launch,
                            const struct zebin_argument *arguments, struct tg_i915_work **work)
{
    uint8_t payload[512] = {};
    struct tg_i915_binding bindings[8] = {};
    struct tg_memory addressed[8];
    uint32_t global_size[3];
    for (int axis = 0; axis < 3; axis++)
        global_size[axis] = launch.group_size[axis] * launch.groups[axis];

    for (size_t i = 0; i < kernel->item_count; i++) {
        const struct zebin_item *item = &kernel->items[i];
        const struct zebin_argument *argument = &arguments[item->argument];
        const void *value = nullptr; /* what the rest need is 0 */
        struct tg_i915_memory_info info;
        if (is(item, "local_id") || is(item, "scratch"))
            continue;
        if (is(item, "binding") && !kernel->is_stateless) {
            bindings[item->binding] = argument->binding;
            launch.binding_count++;
        } else if (is(item, "local_size") || is(item, "enqueued_local_size")) {
            value = launch.group_size;
        } else if (is(item, "global_size")) {
            value = global_size;
        } else if (is(item, "arg_byvalue")) {
            value = argument->value;
        } else if (is(item, "arg_bypointer") && item->size_B) {
            ASSERT_OK(tg_i915_memory_info(argument->binding.memory, &info));
            addressed[launch.addressed_count++] = argument->binding.memory;
            value = &info.address;
        }
        if (value)
            memcpy(payload + item->offset_B, value, item->size_B);
        if (item->offset_B + item->size_B > launch.arguments_B)
            launch.arguments_B = item->offset_B + item->size_B;
    }
    launch.kernel = kernel->kernel;
    launch.local_memory_B = kernel->local_memory_B;
    launch.arguments = payload;
    launch.bindings = bindings;
    launch.addressed = addressed;
    return tg_i915_launch(&launch, work);
}
