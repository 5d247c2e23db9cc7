/* Each rule of the node, the command streamer and the blitter, seen to stop a program. */
#include "rig.h"

#include <sys/mman.h>

enum {
    SIZE_B = 1 << 17
};

/* Blits between two buffers of SIZE_B, on Skylake unless they say otherwise. */
static const struct {
    const char *rule;
    struct rig_blit blit;
    uint16_t pci_id;
} blits[] = {
#define PLAIN { .pitch_B = 512 }
    { "blit-empty", { PLAIN, PLAIN, 4, 0, 1 } },
    { "blit-empty", { PLAIN, PLAIN, 4, 1, 0 } },
    { "blit-line", { PLAIN, PLAIN, 4, 8193, 1 } },
    { "blit-coordinate", { { .pitch_B = 4, .y = 32767 }, PLAIN, 4, 1, 1 } },
    { "blit-coordinate", { PLAIN, { .pitch_B = 4, .x = 32767 }, 1, 1, 1 } },
    { "blit-pitch", { { .pitch_B = 32768 }, PLAIN, 4, 1, 1 } },
    { "blit-pitch", { PLAIN, { .tiling = TILE_X, .pitch_B = 131072 }, 4, 1, 1 } },
    { "blit-pitch", { PLAIN, { .pitch_B = 0 }, 4, 1, 1 } },
    { "blit-pitch", { PLAIN, { .pitch_B = 514 }, 1, 1, 1 } },
    { "blit-pitch", { PLAIN, { .pitch_B = 520 }, 4, 1, 1, .fast = true } },
    { "blit-width", { PLAIN, PLAIN, 4, 129, 2 } },
    { "blit-width", { { .tiling = TILE_Y, .pitch_B = 128, .x = 1 }, PLAIN, 4, 32, 1 } },
    { "blit-base", { PLAIN, { .pitch_B = 512, .offset_B = 32 }, 4, 1, 1 } },
    { "blit-base", { PLAIN, { .pitch_B = 512, .offset_B = 2 }, 4, 1, 1 }, SIM_IVY_BRIDGE },
    { "tiled-pitch", { { .tiling = TILE_X, .pitch_B = 128 }, PLAIN, 4, 1, 1 } },
    { "tiled-base", { { .tiling = TILE_Y, .pitch_B = 128, .offset_B = 64 }, PLAIN, 4, 1, 1 } },
    { "tiled-base", { { .tiling = TILE_YS, .pitch_B = 512 }, PLAIN, 4, 1, 1, .fast = true } },
    { "fast-blit-x", { { .pitch_B = 512, .x = 3 }, PLAIN, 4, 1, 1, .fast = true } },
    { "fast-blit-tiling", { { .tiling = TILE_X, .pitch_B = 512 }, PLAIN, 4, 1, 1, .fast = true } },
    { "fast-blit-tiling",
      { PLAIN, { .tiling = TILE_YF, .pitch_B = 512 }, 4, 1, 1, .fast = true },
      SIM_TIGER_LAKE },
    { "unknown-command", { PLAIN, PLAIN, 4, 1, 1, .fast = true }, SIM_BROADWELL },
    { "out-of-bounds", { PLAIN, PLAIN, 4, 1, SIZE_B / 512 + 1 } },
    { "out-of-bounds", { PLAIN, { .tiling = TILE_Y, .pitch_B = 8192, .x = 1024 }, 4, 1, 1 } },
    { "unbound-address", { PLAIN, { .pitch_B = 512, .offset_B = SIZE_B }, 4, 1, 1 } },
};

START_TEST(a_bad_blit_is_stopped)
{
    if (!rig_breaks(blits[_i].rule))
        return;
    rig_open(blits[_i].pci_id ? blits[_i].pci_id : SIM_SKYLAKE, 0);
    struct rig_blit blit = blits[_i].blit;
    blit.to.buffer = rig_buffer(SIZE_B, 0);
    blit.from.buffer = rig_buffer(SIZE_B, 0);
    emit_blit(&blit);
    rig_run(I915_EXEC_BLT);
    rig_survived();
}
END_TEST

static struct rig_blit good_blit(void)
{
    return (struct rig_blit){
        { rig_buffer(SIZE_B, 0), LINEAR, 512 }, { rig_buffer(SIZE_B, 0), LINEAR, 512 }, 4, 8, 8
    };
}

/* Bits to flip in one dword of a good copy. */
static const struct {
    const char *rule;
    unsigned dword;
    uint32_t flip;
} damage[] = {
    { "unknown-command", 0, 1 << 25 }, { "illegal-field", 0, 1 << 17 },
    { "illegal-field", 1, 1 << 30 },   { "command-length", 0, 8 ^ 6 },
    { "blit-operation", 1, 1 << 16 },  { "blit-operation", 0, 1 << 21 },
};

START_TEST(a_damaged_packet_is_stopped)
{
    if (!rig_breaks(damage[_i].rule))
        return;
    rig_open(SIM_SKYLAKE, 0);
    struct rig_blit blit = good_blit();
    emit_blit(&blit);
    rig.dwords[damage[_i].dword] ^= damage[_i].flip;
    rig_run(I915_EXEC_BLT);
    rig_survived();
}
END_TEST

static void leave_swctrl_set(struct rig_blit blit)
{
    emit_swctrl(2);
    emit_blit(&blit);
}

static void clear_swctrl_too_soon(struct rig_blit blit)
{
    emit_blit_packet(&blit);
    emit_swctrl(0);
}

static void write_another_register(struct rig_blit blit)
{
    emit_blit(&blit);
    EMIT(0x11000001, 0x22030, 0);
}

static void blit_on_the_render_ring(struct rig_blit blit)
{
    emit_blit_packet(&blit);
    rig_run(I915_EXEC_RENDER);
}

static void swallow_the_end(struct rig_blit blit)
{
    emit_blit(&blit);
    EMIT(0x13000002, 0);
}

static void overlap_two_surfaces(struct rig_blit blit)
{
    blit.to = (struct rig_side){ blit.from.buffer, LINEAR, 512, .offset_B = 1024 };
    emit_blit(&blit);
}

static void forget_the_write_domain(struct rig_blit blit)
{
    EMIT(0x10000002);
    emit_address(blit.to.buffer, 0, false);
    EMIT(1);
}

static drm_intel_bo *user_page(void **page, uint32_t flags)
{
    *page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return drm_intel_bo_alloc_userptr(rig.manager, "user", *page, I915_TILING_NONE, 0, 4096, flags);
}

static void write_read_only_memory(struct rig_blit blit)
{
    void *page;
    blit.to.buffer = user_page(&page, I915_USERPTR_READ_ONLY);
    emit_blit(&blit);
}

static void unmap_memory_in_use(struct rig_blit blit)
{
    void *page;
    blit.from.buffer = user_page(&page, 0);
    emit_blit(&blit);
    rig_submit(I915_EXEC_BLT);
    munmap(page, 4096);
    drm_intel_bo_wait_rendering(blit.to.buffer);
}

static void map_tiles_through_the_gtt(struct rig_blit blit)
{
    drm_intel_bo_set_tiling(blit.to.buffer, &(uint32_t){ I915_TILING_Y }, 512);
    drm_intel_gem_bo_map_gtt(blit.to.buffer);
}

static void tile_a_gtt_mapping(struct rig_blit blit)
{
    drm_intel_gem_bo_map_gtt(blit.to.buffer);
    drm_intel_bo_set_tiling(blit.to.buffer, &(uint32_t){ I915_TILING_X }, 512);
}

static void wait_for_ever(struct rig_blit blit)
{
    rig.sim->hang(SIM_HANG_STUCK);
    emit_blit(&blit);
    rig_submit(I915_EXEC_BLT);
    rig_map(blit.to.buffer);
}

static void ask_for_a_display_pipe(struct rig_blit blit)
{
    drm_intel_get_pipe_from_crtc_id(blit.to.buffer->bufmgr, 0);
}

static void choose_no_swizzle_mode(struct rig_blit blit)
{
    (void)blit;
    rig.sim->choose_swizzle(8);
}

static const struct {
    const char *rule;
    void (*commit)(struct rig_blit blit);
} mistakes[] = {
    { "swctrl-left-set", leave_swctrl_set },
    { "swctrl-unflushed", clear_swctrl_too_soon },
    { "privileged", write_another_register },
    { "wrong-ring", blit_on_the_render_ring },
    { "batch-end", swallow_the_end },
    { "blit-overlap", overlap_two_surfaces },
    { "read-only", forget_the_write_domain },
    { "read-only", write_read_only_memory },
    { "userptr-unmapped", unmap_memory_in_use },
    { "tiled-gtt-map", map_tiles_through_the_gtt },
    { "tiled-gtt-map", tile_a_gtt_mapping },
    { "endless-wait", wait_for_ever },
    { "unknown-ioctl", ask_for_a_display_pipe },
    { "setting", choose_no_swizzle_mode },
};

START_TEST(a_mistake_is_stopped)
{
    if (!rig_breaks(mistakes[_i].rule))
        return;
    rig_open(SIM_SKYLAKE, 0);
    mistakes[_i].commit(good_blit());
    rig_run(I915_EXEC_BLT);
    rig_survived();
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-rules", &tcase);
    if (!tcase)
        return suite;
    tcase_add_loop_test(tcase, a_bad_blit_is_stopped, 0, COUNT(blits));
    tcase_add_loop_test(tcase, a_damaged_packet_is_stopped, 0, COUNT(damage));
    tcase_add_loop_test(tcase, a_mistake_is_stopped, 0, COUNT(mistakes));
    return suite;
}
