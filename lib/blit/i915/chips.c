/* Which GPU a node is. The ids are those of Linux's include/drm/intel/pciids.h. */
#include <string.h>

#include "blit/i915/device.h"

static const struct family {
    uint16_t first_id, last_id;
    const char *name;
    enum tg_gen gen;
    enum tg_status verdict;
} families[] = {
    { 0x0152, 0x016a, "Ivy Bridge", TG_GEN_7 },
    { 0x0f30, 0x0f33, "Bay Trail", TG_GEN_7 },
    { 0x0402, 0x042e, "Haswell", TG_GEN_7_5 },
    { 0x0a02, 0x0a2e, "Haswell", TG_GEN_7_5 },
    { 0x0c02, 0x0c2e, "Haswell", TG_GEN_7_5 },
    { 0x0d02, 0x0d2e, "Haswell", TG_GEN_7_5 },
    { 0x1602, 0x163e, "Broadwell", TG_GEN_8 },
    { 0x22b0, 0x22b3, "Cherry Trail", TG_GEN_8 },
    { 0x1902, 0x193d, "Skylake", TG_GEN_9 },
    { 0x0a84, 0x0a84, "Broxton", TG_GEN_9 },
    { 0x1a84, 0x1a85, "Broxton", TG_GEN_9 },
    { 0x5a84, 0x5a85, "Apollo Lake", TG_GEN_9 },
    { 0x3184, 0x3185, "Gemini Lake", TG_GEN_9 },
    { 0x5902, 0x593b, "Kaby Lake", TG_GEN_9 },
    { 0x87c0, 0x87ca, "Amber Lake", TG_GEN_9 },
    { 0x3e90, 0x3ea9, "Coffee Lake", TG_GEN_9 },
    { 0x9b21, 0x9bf6, "Comet Lake", TG_GEN_9 },
    { 0x8a50, 0x8a71, "Ice Lake", TG_GEN_11 },
    { 0x4541, 0x4571, "Elkhart Lake", TG_GEN_11 },
    { 0x4e51, 0x4e71, "Jasper Lake", TG_GEN_11 },
    { 0x9a40, 0x9af8, "Tiger Lake", TG_GEN_12 },
    { 0x4c80, 0x4c9a, "Rocket Lake", TG_GEN_12 },
    { 0x4626, 0x46d4, "Alder Lake", TG_GEN_12 },
    { 0xa720, 0xa7ad, "Raptor Lake", TG_GEN_12 },

    { 0x2562, 0x2e92, "GMA", TG_GEN_NONE, TG_ERROR_GPU_TOO_OLD },
    { 0xa001, 0xa011, "Pineview", TG_GEN_NONE, TG_ERROR_GPU_TOO_OLD },
    { 0x0042, 0x0046, "Ironlake", TG_GEN_NONE, TG_ERROR_GPU_TOO_OLD },
    { 0x0102, 0x0126, "Sandy Bridge", TG_GEN_NONE, TG_ERROR_GPU_TOO_OLD },
    { 0x4905, 0x4909, "DG1", TG_GEN_NONE, TG_ERROR_GPU_DISCRETE },
    { 0x5690, 0x56c2, "DG2", TG_GEN_NONE, TG_ERROR_GPU_DISCRETE },
    { 0x7d40, 0x7dd5, "Meteor Lake or Arrow Lake", TG_GEN_NONE, TG_ERROR_GPU_TOO_NEW },
    { 0xb640, 0xb640, "Arrow Lake", TG_GEN_NONE, TG_ERROR_GPU_TOO_NEW },

    { 0x0000, 0xffff, "unknown", TG_GEN_NONE, TG_ERROR_GPU_UNKNOWN },
};

/* Each driver has its own meaning for the numbers of i915's ioctls, so this comes before any. */
static enum tg_status check_driver(int fd)
{
    char name[8] = "";
    struct drm_version version = { .name_len = sizeof name - 1, .name = name };
    enum tg_status status = tg_ioctl(fd, DRM_IOCTL_VERSION, &version);
    if (status != TG_OK && errno != ENOTTY && errno != EINVAL)
        return status;
    return strcmp(name, "i915") == 0 ? TG_OK : TG_ERROR_NOT_I915;
}

enum tg_status tg_i915_identify(int fd, struct tg_i915_chip *chip)
{
    int id = 0;
    enum tg_status status = chip ? check_driver(fd) : TG_ERROR_NULL;
    if (status != TG_OK || (status = tg_getparam(fd, I915_PARAM_CHIPSET_ID, &id)) != TG_OK)
        return status;
    const struct family *family = families;
    while ((uint16_t)id < family->first_id || (uint16_t)id > family->last_id)
        family++;
    *chip = (struct tg_i915_chip){ (uint16_t)id, family->name, family->gen };
    return family->verdict;
}
