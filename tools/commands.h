/* The subcommands. Each returns whether it succeeded, and has said why not. */
#pragma once

#include "options.h"

bool run_layout(const struct request *request);
bool run_tile(const struct request *request);
bool run_detile(const struct request *request);
bool run_devices(const struct request *request);
bool run_guess(const struct request *request);
bool run_formats(const struct request *request);
