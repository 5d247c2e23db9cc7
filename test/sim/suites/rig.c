#include "rig.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct rig rig;

Suite *rig_suite(const char *name, TCase **tcase)
{
    Suite *suite = suite_create(name);
    rig.sim = sim_control();
    *tcase = rig.sim ? test_case(suite, name) : nullptr;
    if (!rig.sim)
        test_skip(name, "the simulator is not preloaded");
    return suite;
}

void rig_open(uint16_t pci_id, uint32_t swizzle)
{
    rig.sim->choose_chip(pci_id);
    rig.sim->choose_swizzle(swizzle);
    rig.fd = open(SIM_NODE, O_RDWR | O_CLOEXEC);
    ck_assert_int_ge(rig.fd, 0);
    rig.manager = drm_intel_bufmgr_gem_init(rig.fd, sizeof rig.dwords);
    ck_assert_ptr_nonnull(rig.manager);
    rig.wide = pci_id >= 0x1000; /* true of the ids in control.h */
}

void rig_close(void)
{
    drm_intel_bufmgr_destroy(rig.manager);
    close(rig.fd);
}

int rig_ioctl(unsigned long request, void *argument)
{
    return ioctl(rig.fd, request, argument) ? errno : 0;
}

void *rig_map(drm_intel_bo *buffer)
{
    ck_assert_int_eq(drm_intel_bo_map(buffer, true), 0);
    return buffer->virtual;
}

drm_intel_bo *rig_buffer(size_t size_B, uint8_t filler)
{
    drm_intel_bo *buffer = drm_intel_bo_alloc(rig.manager, "buffer", size_B, 0);
    ck_assert_ptr_nonnull(buffer);
    memset(rig_map(buffer), filler, size_B);
    return buffer;
}

void emit_dwords(const uint32_t *dwords, size_t count)
{
    if (!rig.batch) {
        rig.batch = rig_buffer(sizeof rig.dwords, 0);
        rig.length = 0;
    }
    memcpy(&rig.dwords[rig.length], dwords, count * sizeof *dwords);
    rig.length += (unsigned)count;
}

void emit_address(drm_intel_bo *buffer, uint32_t offset_B, bool write)
{
    const uint32_t domain = I915_GEM_DOMAIN_RENDER;
    ck_assert_int_eq(drm_intel_bo_emit_reloc(rig.batch, rig.length * 4, buffer, offset_B, domain,
                                             write ? domain : 0),
                     0);
    uint64_t guess = buffer->offset64 + offset_B;
    emit_dwords((uint32_t[]){ (uint32_t)guess, (uint32_t)(guess >> 32) }, rig.wide ? 2 : 1);
}

static int submit(unsigned ring, bool wait)
{
    EMIT(0x05000000, 0);
    memcpy(rig_map(rig.batch), rig.dwords, rig.length * 4);
    int error = -drm_intel_bo_mrb_exec(rig.batch, (int)(rig.length / 2 * 8), nullptr, 0, 0, ring);
    if (wait)
        drm_intel_gem_bo_wait(rig.batch, -1);
    drm_intel_bo_unreference(rig.batch);
    rig.batch = nullptr;
    return error;
}

int rig_submit(unsigned ring)
{
    return submit(ring, false);
}

void rig_run(unsigned ring)
{
    ck_assert_int_eq(submit(ring, true), 0);
}

static uint32_t pitch_field(const struct rig_side *side)
{
    return side->tiling == LINEAR ? side->pitch_B : side->pitch_B / 4;
}

void emit_blit_packet(const struct rig_blit *blit)
{
    static const uint32_t depths[] = { [1] = 0, [2] = 1, [4] = 3, [8] = 4, [16] = 5 };
    static const uint32_t fast_tilings[] = { 0, 1, 2, 2, 3 };
    const struct rig_side *to = &blit->to, *from = &blit->from;
    uint32_t header = 2U << 29, control = depths[blit->pixel_B] << 24 | pitch_field(to);
    if (blit->fast) {
        header |=
            0x42 << 22 | fast_tilings[from->tiling] << 20 | fast_tilings[to->tiling] << 13 | 8;
        control |= (uint32_t)(from->tiling == TILE_YF) << 31 | (to->tiling == TILE_YF) << 30;
    } else {
        header |= 3 << 20 | (from->tiling != LINEAR) << 15 | (to->tiling != LINEAR) << 11;
        header |= from->buffer ? 0x53 << 22 | (6 + 2 * rig.wide) : 0x50 << 22 | (4 + rig.wide);
        control |= from->buffer ? 0xcc << 16 : 0xf0 << 16;
    }
    EMIT(header, control, to->y << 16 | to->x,
         (to->y + blit->height) << 16 | (to->x + blit->width));
    emit_address(to->buffer, to->offset_B, true);
    if (from->buffer) {
        EMIT(from->y << 16 | from->x, pitch_field(from));
        emit_address(from->buffer, from->offset_B, false);
    } else {
        EMIT(blit->color);
    }
}

void emit_swctrl(uint32_t value)
{
    EMIT(0x11000001, 0x22200, 3 << 16 | value);
}

void emit_flush(void)
{
    EMIT(0x13000002, 0, 0, 0);
}

void emit_blit(const struct rig_blit *blit)
{
    uint32_t swctrl = (blit->from.tiling == TILE_Y) | (blit->to.tiling == TILE_Y) << 1;
    if (swctrl && !blit->fast)
        emit_swctrl(swctrl);
    emit_blit_packet(blit);
    emit_flush();
    if (swctrl && !blit->fast)
        emit_swctrl(0);
}

bool rig_breaks(const char *rule)
{
    int pipe_fds[2];
    ck_assert_int_eq(pipe(pipe_fds), 0);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
        dup2(pipe_fds[1], STDERR_FILENO);
        return true;
    }

    close(pipe_fds[1]);
    char message[2048] = "", wanted[64];
    FILE *output = fdopen(pipe_fds[0], "r");
    message[fread(message, 1, sizeof message - 1, output)] = '\0';
    fclose(output);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    snprintf(wanted, sizeof wanted, "violation [%s]", rule);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT && strstr(message, wanted),
                  "wanted %s, and got: %s", wanted, message);
    return false;
}

void rig_survived(void)
{
    _exit(0);
}
