#include "module.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "variant.h"

/* A binary is this and then bitcode. It is a cache: only the release that wrote it reads it. */
struct header {
    uint64_t checksum; /* of all that follows */
    char version[48];
    uint32_t is_for_gen, type;
};

static struct header make_header(cl_program_binary_type type)
{
    return (struct header){ .version = TG_COMPILER_VERSION, .type = (uint32_t)type };
}

static uint64_t checksum(const uint8_t *binary, size_t size_B)
{
    return XXH3_64bits(binary + sizeof(uint64_t), size_B - sizeof(uint64_t));
}

cl_int tg_module_create(cl_program_binary_type type, bool is_for_gen, struct tg_bytes bitcode,
                        struct tg_module **module)
{
    size_t size_B = sizeof(struct header) + bitcode.size_B;
    struct tg_module *created = malloc(sizeof *created);
    struct header *header = malloc(size_B);
    if (!created || !header) {
        free(created);
        free(header);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *header = make_header(type);
    header->is_for_gen = is_for_gen;
    memcpy(header + 1, bitcode.data, bitcode.size_B);
    header->checksum = checksum((uint8_t *)header, size_B);
    *created = (struct tg_module){
        .references = 1,
        .type = type,
        .is_for_gen = is_for_gen,
        .binary = { header, size_B },
        .bitcode = { header + 1, bitcode.size_B },
        .generating = PTHREAD_MUTEX_INITIALIZER,
    };
    *module = created;
    return CL_SUCCESS;
}

cl_int tg_module_load(const void *binary, size_t size_B, struct tg_module **module)
{
    struct header header;
    if (size_B <= sizeof header)
        return CL_INVALID_BINARY;
    memcpy(&header, binary, sizeof header);
    struct header ours = make_header(header.type);
    bool known_type = header.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                      header.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                      header.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (!known_type || memcmp(header.version, ours.version, sizeof ours.version) != 0 ||
        header.checksum != checksum(binary, size_B))
        return CL_INVALID_BINARY;
    struct tg_bytes bitcode = { (uint8_t *)binary + sizeof header, size_B - sizeof header };
    return tg_module_create(header.type, header.is_for_gen, bitcode, module);
}

struct tg_module *tg_module_retain(struct tg_module *module)
{
    module->references++;
    return module;
}

void tg_module_release(struct tg_module *module)
{
    if (!module || --module->references)
        return;
    if (module->attachment)
        module->destroy_attachment(module->attachment);
    tg_variants_free(module->variants);
    free(module->linked);
    pthread_mutex_destroy(&module->generating);
    free(module->binary.data);
    free(module);
}

cl_program_binary_type tg_module_type(const struct tg_module *module)
{
    return module->type;
}

bool tg_module_suits(const struct tg_module *module, const struct tg_language *language)
{
    return module->is_for_gen == language->is_gen;
}

const struct tg_kernel_info *tg_module_kernels(const struct tg_module *module, size_t *count)
{
    *count = module->kernel_count;
    return module->kernels;
}

const void *tg_module_binary(const struct tg_module *module, size_t *size_B)
{
    *size_B = module->binary.size_B;
    return module->binary.data;
}

void tg_module_attach(struct tg_module *module, void *object, void (*destroy)(void *object))
{
    module->attachment = object;
    module->destroy_attachment = destroy;
}

void *tg_module_attachment(const struct tg_module *module)
{
    return module->attachment;
}
