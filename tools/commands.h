/* The subcommands. Each returns whether it succeeded, and has said why not. */
#pragma once

#include "options.h"

bool run_layout(const struct request *request);
bool run_tile(const struct request *request);
bool run_detile(const struct request *request);
bool run_devices(const struct request *request);
bool run_guess(const struct request *request);
bool run_formats(const struct request *request);

/* tg_surface_init, with a refusal put in terms of the options that were given. */
bool lay_out(struct tg_surface *surface, const struct tg_surface_desc *desc,
             const struct request *request);
