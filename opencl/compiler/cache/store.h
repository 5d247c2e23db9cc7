/*
 * The cache's files. Any thread or process may call. Nothing is reported: what cannot be written
 * or trusted is missing.
 */
#pragma once

#include "../backend.h"
#include "digest.h"

/* A key chooses one of the shelves, which are bounded each, so that no write looks at every file.
 */
enum {
    TG_STORE_SHELVES = 16,
    TG_SHELF_FILES = 256,
    TG_SHELF_B = 16 << 20,
};

/* On success the caller frees both. The log is NULL if it was empty. */
bool tg_store_read(const struct tg_digest *key, struct tg_bytes *value, char **log);

void tg_store_write(const struct tg_digest *key, struct tg_bytes value, const char *log);
