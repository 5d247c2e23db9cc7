#include "digest.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "util.h"

/* Linkers put the build id in a file's first page, which is what core dumps keep. */
enum {
    FIRST_PAGE_B = 4096
};

void tg_digest_add(struct tg_digest *digest, const void *data, size_t size_B)
{
    XXH128_hash_t part = XXH3_128bits(data, size_B);
    uint64_t both[] = { digest->hash[0], digest->hash[1], part.low64, part.high64 };
    XXH128_hash_t sum = XXH3_128bits(both, sizeof both);
    digest->hash[0] = sum.low64;
    digest->hash[1] = sum.high64;
}

void tg_digest_text(struct tg_digest *digest, const char *text)
{
    tg_digest_add(digest, text, text ? strlen(text) : 0);
}

void tg_digest_merge(struct tg_digest *digest, const struct tg_digest *part)
{
    tg_digest_add(digest, part->hash, sizeof part->hash);
    digest->is_partial |= part->is_partial;
}

void tg_digest_program(struct tg_digest *digest, const char *path)
{
    char page[FIRST_PAGE_B];
    struct stat status;
    /* Without a slash, a name is searched for. */
    int file = strchr(path, '/') ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    ssize_t size_B = file >= 0 && fstat(file, &status) == 0 ? pread(file, page, sizeof page, 0) : 0;
    if (size_B > 0) {
        /* These tell apart the files that have no build id. */
        int64_t facts[] = { status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec };
        tg_digest_add(digest, facts, sizeof facts);
        tg_digest_add(digest, page, size_B);
    } else {
        digest->is_partial = true;
    }
    if (file >= 0)
        close(file);
}

/* From memory, since an upgrade may have replaced the file. */
void tg_digest_driver(struct tg_digest *digest)
{
    static const char anchor;
    Dl_info self;
    if (dladdr(&anchor, &self))
        tg_digest_add(digest, self.dli_fbase, FIRST_PAGE_B);
    else
        digest->is_partial = true;
}

#ifdef __x86_64__

/* The leaves that LLVM reads. Those of 0xd also say which registers the system saves. */
void tg_digest_processor(struct tg_digest *digest)
{
    static const unsigned leaves[][2] = {
        { 0 }, { 1 }, { 7, 0 }, { 7, 1 }, { 0xd, 0 }, { 0xd, 1 }, { 0x24, 0 }, { 0x80000001 },
    };
    for (size_t i = 0; i < TG_COUNT(leaves); i++) {
        unsigned word[4] = {};
        __get_cpuid_count(leaves[i][0], leaves[i][1], &word[0], &word[1], &word[2], &word[3]);
        if (leaves[i][0] == 1)
            word[1] = 0; /* which core this is */
        tg_digest_add(digest, word, sizeof word);
    }
}

#else

void tg_digest_processor(struct tg_digest *digest)
{
    uint64_t facts[] = { getauxval(AT_HWCAP), getauxval(AT_HWCAP2) };
    tg_digest_add(digest, facts, sizeof facts);
}

#endif
