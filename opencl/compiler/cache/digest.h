/* A hash of all that a result depends on. Start from zeros. The order of the parts counts. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct tg_digest {
    uint64_t hash[2];
    bool is_partial; /* something that matters could not be found out */
};

void tg_digest_add(struct tg_digest *digest, const void *data, size_t size_B);
void tg_digest_text(struct tg_digest *digest, const char *text); /* NULL is empty */
void tg_digest_merge(struct tg_digest *digest, const struct tg_digest *part);

/* Adds which build of a program or library a file is, without running or loading it. */
void tg_digest_program(struct tg_digest *digest, const char *path);

/* Adds which build of the driver this is. */
void tg_digest_driver(struct tg_digest *digest);

/* Adds the processor's features. */
void tg_digest_processor(struct tg_digest *digest);
