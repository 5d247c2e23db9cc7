/* The text that tg_kernel_source gives. */
#include "blit/kernel/arguments.h"
#include "blit/kernel/copy.cl"
