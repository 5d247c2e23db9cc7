/* Everything that a program needs to lay out, read, write and map images on the CPU. */
#pragma once

#include <tegula/dmabuf.h>
#include <tegula/drm.h>
#include <tegula/format.h>
#include <tegula/frame.h>
#include <tegula/image.h>
#include <tegula/job.h>
#include <tegula/state.h>
#include <tegula/status.h>
#include <tegula/surface.h>
#include <tegula/tiling.h>
#include <tegula/transfer.h>
