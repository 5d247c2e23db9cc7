/* Each object file gets one mapping: stubs and code, then pages of constants. */
#include "load.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../log.h"
#include "object.h"
#include "relocate.h"
#include "util.h"

/* LLVM calls these for long copies, and for what the processor cannot do, such as fma. */
static const char *const helper_libraries[] = { "libc.so.6", "libm.so.6", "libgcc_s.so.1" };

struct loader {
    const uint8_t *file;
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    const char *names;
    size_t section_count, symbol_count;
    uint64_t *offsets_B; /* of each section, from the base */
    uint64_t code_B, size_B, align_B;
    uint8_t *base; /* where the stubs are, one for each symbol */
    tg_printf_function *print;
    char **log;
};

static void find_symbols(struct loader *loader)
{
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if (section->sh_type != SHT_SYMTAB)
            continue;
        loader->symbols = (const Elf64_Sym *)(loader->file + section->sh_offset);
        loader->symbol_count = section->sh_size / sizeof(Elf64_Sym);
        loader->names = (const char *)loader->file + loader->sections[section->sh_link].sh_offset;
    }
}

/* Returns the end of the last page. */
static uint64_t place_sections(struct loader *loader, uint64_t end_B, uint64_t flags)
{
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if ((section->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != flags)
            continue;
        uint64_t align_B = section->sh_addralign ? section->sh_addralign : 1;
        loader->offsets_B[i] = tg_round_up(end_B, align_B);
        loader->align_B = tg_max(loader->align_B, align_B);
        end_B = loader->offsets_B[i] + section->sh_size;
    }
    return tg_round_up(end_B, getpagesize());
}

static bool map_sections(struct loader *loader, struct tg_bytes *mapping)
{
    uint64_t stubs_B = loader->symbol_count * sizeof(struct tg_stub);
    loader->code_B = place_sections(loader, stubs_B, SHF_ALLOC | SHF_EXECINSTR);
    loader->size_B = place_sections(loader, loader->code_B, SHF_ALLOC);
    size_t size_B = loader->size_B + loader->align_B;
    void *data = mmap(nullptr, size_B, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        tg_log(loader->log, "error: cannot map the machine code: %s\n", strerror(errno));
        return false;
    }
    *mapping = (struct tg_bytes){ data, size_B };
    loader->base = (uint8_t *)tg_round_up((uintptr_t)data, loader->align_B);
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if (section->sh_flags & SHF_ALLOC && section->sh_type != SHT_NOBITS)
            memcpy(loader->base + loader->offsets_B[i], loader->file + section->sh_offset,
                   section->sh_size);
    }
    return true;
}

static uintptr_t import(const struct loader *loader, const char *name)
{
    if (strcmp(name, TG_CPU_PRINT) == 0)
        return (uintptr_t)loader->print;
    for (size_t i = 0; i < TG_COUNT(helper_libraries); i++) {
        void *library = dlopen(helper_libraries[i], RTLD_LAZY | RTLD_NODELETE);
        if (!library)
            continue;
        void *function = dlsym(library, name);
        dlclose(library);
        if (function)
            return (uintptr_t)function;
    }
    tg_log(loader->log, "error: no system library has the function %s\n", name);
    return 0;
}

static bool bind_symbols(const struct loader *loader, struct tg_cpu_code *code)
{
    for (size_t i = 1; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        const char *name = loader->names + symbol->st_name;
        uintptr_t address = symbol->st_value;
        if (symbol->st_shndx == SHN_UNDEF) {
            if (!(address = import(loader, name)))
                return false;
        } else if (symbol->st_shndx < loader->section_count) {
            address += (uintptr_t)loader->base + loader->offsets_B[symbol->st_shndx];
        }
        ((struct tg_stub *)loader->base)[i] = tg_stub_to(address);

        if (strcmp(name, TG_CPU_RUN) == 0) {
            code->run = (void (*)(const struct tg_cpu_group *))address;
        } else if (strcmp(name, TG_CPU_NEEDS) == 0) {
            code->needs = *(const struct tg_cpu_needs *)address;
        }
    }
    return true;
}

static bool relocate(const struct loader *loader, const Elf64_Shdr *section)
{
    if (section->sh_type != SHT_RELA || !(loader->sections[section->sh_info].sh_flags & SHF_ALLOC))
        return true;
    const struct tg_stub *stubs = (const struct tg_stub *)loader->base;
    uint8_t *target = loader->base + loader->offsets_B[section->sh_info];
    const Elf64_Rela *row = (const Elf64_Rela *)(loader->file + section->sh_offset);
    for (size_t left = section->sh_size / sizeof *row; left; left--, row++) {
        uint32_t type = ELF64_R_TYPE(row->r_info);
        if (!tg_relocate(type, target + row->r_offset, &stubs[ELF64_R_SYM(row->r_info)],
                         row->r_addend)) {
            tg_log(loader->log, "error: cannot apply a relocation of type %u\n", type);
            return false;
        }
    }
    return true;
}

/* OpenCL C without program-scope variables has no data to write. */
static bool protect(const struct loader *loader)
{
    __builtin___clear_cache((char *)loader->base, (char *)loader->base + loader->code_B);
    if (mprotect(loader->base, loader->size_B, PROT_READ) == 0 &&
        mprotect(loader->base, loader->code_B, PROT_READ | PROT_EXEC) == 0)
        return true;
    tg_log(loader->log, "error: cannot make the machine code executable: %s\n", strerror(errno));
    return false;
}

cl_int tg_cpu_load(struct tg_bytes object, tg_printf_function *print, char **log,
                   struct tg_cpu_code *code)
{
    const Elf64_Ehdr *header = object.data;
    struct loader loader = {
        .file = object.data,
        .sections = (const Elf64_Shdr *)((const uint8_t *)object.data + header->e_shoff),
        .section_count = header->e_shnum,
        .offsets_B = calloc(header->e_shnum, sizeof(uint64_t)),
        .align_B = 1,
        .print = print,
        .log = log,
    };
    if (!loader.offsets_B)
        return CL_OUT_OF_HOST_MEMORY;
    find_symbols(&loader);
    struct tg_cpu_code loaded = {};
    bool works = map_sections(&loader, &loaded.mapping) && bind_symbols(&loader, &loaded);
    for (size_t i = 0; works && i < loader.section_count; i++)
        works = relocate(&loader, &loader.sections[i]);
    works = works && protect(&loader);
    free(loader.offsets_B);
    if (works)
        *code = loaded;
    else
        tg_cpu_unload(&loaded);
    return works ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

void tg_cpu_unload(const struct tg_cpu_code *code)
{
    if (code->mapping.data)
        munmap(code->mapping.data, code->mapping.size_B);
}
