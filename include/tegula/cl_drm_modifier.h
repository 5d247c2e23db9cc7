/*
 * cl_tegula_drm_modifier, an extension of Tegula's OpenCL driver: a 2D image over a tiled frame,
 * which kernels read and write in place. See docs/driver.md. Khronos has not assigned these
 * numbers, so look for the extension's name before you use them.
 */
#pragma once

#define cl_tegula_drm_modifier 1
#define CL_TEGULA_DRM_MODIFIER_EXTENSION_NAME "cl_tegula_drm_modifier"

/*
 * A property for clCreateImageWithProperties and clGetImageRequirementsInfoEXT. Its value is
 * DRM_FORMAT_MOD_LINEAR, or I915_FORMAT_MOD_X_TILED, _Y_TILED or _4_TILED. The frame is the buffer
 * in mem_object, or the host pointer with CL_MEM_USE_HOST_PTR; image_row_pitch is DRM's pitch.
 */
#define CL_MEM_DRM_MODIFIER_TEGULA 0x7e6001

/* For clGetImageInfo: a cl_ulong, the modifier that describes the tiling of any image. */
#define CL_IMAGE_DRM_MODIFIER_TEGULA 0x7e6002
