/* What frame layout shares with frame transfers. */
#pragma once

#include <tegula/frame.h>

/* The pitch of a plane of pixels that keeps the proportion to the first plane's, rounded up. */
uint64_t tg_following_pitch_B(const struct tg_frame *frame, uint32_t index, uint64_t first_B);
