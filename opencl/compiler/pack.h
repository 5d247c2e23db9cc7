/* The result of a link as one block, which can be kept on disk. */
#pragma once

#include "backend.h"

/* The caller frees packed->data. */
cl_int tg_linked_pack(const struct tg_linked *linked, struct tg_bytes *packed);

/* Turns a block back, once and in place: everything in the result points into it. */
struct tg_linked tg_linked_unpack(struct tg_bytes packed);

/* Frees what a link gave. */
void tg_linked_finish(struct tg_linked *linked);
