#include "launch.h"

#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OUTPUT_B = 4096,
    MAX_THREADS = 4,
    SCRATCH_B = 1024,
};

/* The input and the output are memory files, and the empty environment preloads nothing. */
static bool spawn_iga(const char *mode, const char *option, int input, int output)
{
    char from[32], to[32];
    snprintf(from, sizeof from, "/proc/self/fd/%d", input);
    snprintf(to, sizeof to, "/proc/self/fd/%d", output);
    const char *arguments[] = { "iga64", "-p=9", "-q", "-Wnone", mode,
                                option,  from,   "-o", to,       nullptr };
    pid_t child;
    int status;
    return posix_spawnp(&child, "iga64", nullptr, nullptr, (char **)arguments,
                        (char *[]){ nullptr }) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static bool try_iga(const char *mode, const char *option, const void *input, size_t size_B,
                    struct code *code)
{
    int from = memfd_create("input", 0), to = memfd_create("output", 0);
    bool ran = write(from, input, size_B) == (ssize_t)size_B && spawn_iga(mode, option, from, to);
    code->size_B = (size_t)read(to, code->bytes, sizeof code->bytes);
    close(from);
    close(to);
    return ran && code->size_B < sizeof code->bytes;
}

bool launch_available(const char *suite)
{
    struct code code;
    bool works = try_iga("-a", "-Xautocompact", "nop", 3, &code);
    if (!works)
        test_skip(suite, "iga64 is not installed");
    return works;
}

struct code iga(const char *mode, const char *option, const void *input, size_t size_B)
{
    struct code code = {};
    ck_assert_msg(try_iga(mode, option, input, size_B, &code), "iga64 failed");
    return code;
}

struct code assemble(const char *lines, bool compact)
{
    char text[4096];
    int length = snprintf(text, sizeof text,
                          "(W) mov (16) r10:ud 0:uw\n"
                          "(W) mov (16) r12:ud 0:uw\n"
                          "(W) mov (8) r127:ud r0:ud\n"
                          "%s\n"
                          "(W) mov (8) r126:ud 0:uw\n"
                          "(W) sends (8) null r126 r10 0x10a 0x020a0400\n"
                          "(W) send (8) null r127 0x27 0x02000010 {EOT}\n",
                          lines);
    return iga("-a", compact ? "-Xautocompact" : "-Xno-autocompact", text, (size_t)length);
}

static void point_at(const struct launch *launch, size_t state_B, drm_intel_bo *buffer)
{
    const uint32_t domain = I915_GEM_DOMAIN_RENDER;
    memcpy((uint8_t *)launch->heap + state_B + 32, &buffer->offset64, 8);
    drm_intel_bo_emit_reloc(launch->heap_buffer, (uint32_t)state_B + 32, buffer, 0, domain, domain);
}

static void emit_commands(const struct launch *launch)
{
    EMIT(0x69040302);
    EMIT(0x11000001, 0x7034, 0x60000321);
    EMIT(0x61010011);
    emit_address(launch->scratch, 1, true);
    EMIT(0);
    for (int heap = 0; heap < 4; heap++)
        emit_address(launch->heap_buffer, 1, false);
    EMIT(0xfffff001, 0xfffff001, 0xfffff001, 0xfffff001, 0, 0, 0);
    EMIT(0x70000007, 0, 0, (MAX_THREADS - 1) << 16 | 1 << 8, 0, 2 << 16 | 8, 0, 0, 0);
    EMIT(0x70020002, 0, 32, offsetof(struct heap, descriptor));
    EMIT(0x7105000d, 0, sizeof launch->heap->payload, offsetof(struct heap, payload), 0, 0, 0, 1, 0,
         0, 1, 0, 1, ~0U, ~0U);
    ck_assert_uint_eq(rig.length, AT_END);
}

struct launch launch_prepare(const struct code *code, drm_intel_bo *image)
{
    struct launch launch = { .heap_buffer = rig_buffer(sizeof(struct heap), 0),
                             .output = rig_buffer(OUTPUT_B, 0),
                             .scratch = rig_buffer(MAX_THREADS * (size_t)SCRATCH_B, 0) };
    const uint32_t raw_buffer = 4U << 29 | 511 << 18, one_kib_local = 1 << 16, barrier = 1 << 21;
    launch.heap = rig_map(launch.heap_buffer);
    *launch.heap = (struct heap){
        .descriptor = { offsetof(struct heap, code), 0, 0, offsetof(struct heap, sampler),
                        offsetof(struct heap, binding_table), 0, barrier | one_kib_local | 1, 8 },
        .sampler = { [2] = offsetof(struct heap, border) },
        .binding_table = { offsetof(struct heap, output_state),
                           offsetof(struct heap, image_state) },
        .output_state = { raw_buffer, 0, (OUTPUT_B / 128 - 1) << 16 | 127 },
    };
    memcpy(launch.heap->code, code->bytes, code->size_B);
    point_at(&launch, offsetof(struct heap, output_state), launch.output);
    if (image)
        point_at(&launch, offsetof(struct heap, image_state), image);
    drm_intel_bo_set_softpin_offset(launch.scratch, SCRATCH_ADDRESS);
    emit_commands(&launch);
    return launch;
}

void launch_run(struct launch *launch, uint32_t results[4][8])
{
    rig_run(I915_EXEC_RENDER);
    memcpy(results, rig_map(launch->output), sizeof(uint32_t[4][8]));
    drm_intel_bo_unreference(launch->heap_buffer);
    drm_intel_bo_unreference(launch->output);
    drm_intel_bo_unreference(launch->scratch);
}

void describe_image(struct heap *heap, uint32_t format, uint32_t width, uint32_t height,
                    uint32_t pitch_B)
{
    const uint32_t aligned_by_4 = 1 << 16 | 1 << 14, rgba = 04567 << 16;
    const uint32_t state[8] = { 1 << 29 | format << 18 | aligned_by_4, 0,
                                (height - 1) << 16 | (width - 1), pitch_B - 1, [7] = rgba };
    memcpy(heap->image_state, state, sizeof state);
}
