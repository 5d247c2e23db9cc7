/* ffmpeg's OpenCL filters, each in a whole process on a contestant's driver. */
#pragma once

#include "trial.h"

/* The trial of a filter, over this many 1080p frames. Past the last filter, it has no name. */
struct trial ffmpeg_trial(size_t index, uint32_t frames);

/* Filters one frame, which is the result. */
trial_step ffmpeg_begin;
trial_step ffmpeg_sample;
