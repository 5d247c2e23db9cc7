#include "cache.h"

#include <string.h>

#include "../log.h"
#include "store.h"

static struct tg_digest key_of(const struct tg_cached_step *step, const void *job)
{
    struct tg_digest key = {};
    tg_digest_driver(&key);
    tg_digest_text(&key, step->name);
    step->digest(job, &key);
    return key;
}

/* If a file changed while the step ran, there is no telling which version it read. */
static void keep(const struct tg_cached_step *step, const void *job, const struct tg_digest *key,
                 struct tg_bytes result, const char *messages)
{
    struct tg_digest now = key_of(step, job);
    if (!key->is_partial && memcmp(now.hash, key->hash, sizeof now.hash) == 0)
        tg_store_write(&now, result, messages);
}

cl_int tg_cached(const struct tg_cached_step *step, const void *job, char **log,
                 struct tg_bytes *result)
{
    struct tg_digest key = key_of(step, job);
    char *messages = nullptr;
    cl_int error = CL_SUCCESS;
    if (!tg_store_read(&key, result, &messages) && !(error = step->run(job, &messages, result)))
        keep(step, job, &key, *result, messages);
    if (messages)
        tg_log(log, "%s", messages);
    free(messages);
    return error;
}
