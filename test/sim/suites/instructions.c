/* What Intel's compiler does not emit for the other suites, and the compacted encodings. */
#include "launch.h"
#include "sim/eu/isa.h"

#include <string.h>

#define ONE 0x3f800000

/* r1 counts from 0, r2 holds awkward integers, and r3 floats. The image is 4 x 2 floats, 10 to 17.
 */
static const uint32_t payload[3][8] = {
    { 0, 1, 2, 3, 4, 5, 6, 7 },
    { 0, 1, 0x80000000, 0xffffffff, 0x12345678, 0x00f0, 0xfffffff0, 0x7fffffff },
    { 0, ONE, 0xbfa00000 /* -1.25 */, 0x40200000 /* 2.5 */, 0x3f000000 /* 0.5 */,
      0x40600000 /* 3.5 */, 0xb4000000 /* -2^-23 */, 0x40800000 /* 4 */ },
};

#define TO_INTEGERS "mul (8) r10:f r10:f 4.0:f\n mov (8) r10:d r10:f"
/* Puts r2 in the output buffer, from byte 256, and leaves r20 ready as a header. */
#define STORED                                                                               \
    "(W) mov (8) r20:ud 0:uw\n (W) mov (1) r20.2:ud 16:uw\n (W) sends (8) null r20 r2 0x4a " \
    "0x020a0200\n"
#define R2 { 0, 1, 0x80000000, 0xffffffff, 0x12345678, 0x00f0, 0xfffffff0, 0x7fffffff }

static const struct {
    const char *lines;
    uint32_t r10[8];
} programs[] = {
    { "avg (8) r10:d r2:d r1:d",
      { 0, 1, 0xc0000001, 1, 0x091a2b3e, 0x7b, 0xfffffffb, 0x40000003 } },
    { "bfrev (8) r10:ud r2:ud",
      { 0, 0x80000000, 1, 0xffffffff, 0x1e6a2c48, 0x0f000000, 0x0fffffff, 0xfffffffe } },
    { "fbh (8) r10:ud r2:ud", { ~0U, 31, 0, 0, 3, 24, 0, 1 } },
    { "fbh (8) r10:ud r2:d", { ~0U, 31, 1, ~0U, 3, 24, 28, 1 } },
    { "fbl (8) r10:ud r2:ud", { ~0U, 0, 31, 0, 3, 4, 4, 0 } },
    { "bfe (8) r10:ud r1.4<0;0>:ud r1.0<2;1>:ud r2.4<0>:ud", { 8, 12, 14, 15, 7, 3, 9, 12 } },
    { "bfe (8) r10:d r1.4<0;0>:d r1.0<2;1>:d r2.4<0>:d", { -8, -4, -2, -1, 7, 3, -7, -4 } },
    { "bfi1 (8) r20:ud r1:ud 4:uw\n bfi2 (8) r10:ud r20.0<2;1>:ud r1.5<0;0>:ud r2.2<0>:ud",
      { 0x80000000, 0x80000010, 0x80000010, 0x80000050, 0x80000050, 0x80000050, 0x80000050,
        0x80000050 } },
    { "addc (8) r20:ud r2:ud r2:ud {AccWrEn}\n mov (8) r10:ud acc0:ud",
      { 0, 0, 1, 1, 0, 0, 1, 0 } },
    { "subb (8) r20:ud r2:ud 241:uw {AccWrEn}\n mov (8) r10:ud acc0:ud",
      { 1, 1, 0, 0, 0, 1, 0, 0 } },
    { "frc (8) r10:f r3:f\n" TO_INTEGERS, { 0, 0, 3, 2, 2, 2, 3, 0 } },
    { "mov (8) acc0:f 1.0:f\n mac (8) r10:f r3:f 2.0:f\n" TO_INTEGERS,
      { 4, 12, -6, 24, 8, 32, 3, 36 } },
    { "lrp (8) r10:f r3.4<0;0>:f r3.0<2;1>:f r3.7<0>:f\n" TO_INTEGERS,
      { 8, 10, 5, 13, 9, 15, 8, 16 } },
    { "mov (8) (sat)r10:f r3:f\n" TO_INTEGERS, { 0, 4, 0, 4, 2, 4, 0, 4 } },
    { "(W) mad (1) r10.5:f r3.1<0;0>:f r3.3<0;0>:f r3.7<0>:f\n" TO_INTEGERS, { [5] = 44 } },
    { "mov (8) r10:f 0xc0382000:vf\n" TO_INTEGERS, { 0, 2, 6, -8, 0, 2, 6, -8 } },
    { "add (8) (ov)f0.0 r20:d r2:d r2:d\n (f0.0) mov (8) r10:d 1:w", { 0, 0, 1, 0, 0, 0, 0, 1 } },
    { "cmp (8) (lt)f0.0 null:d r2:d 0:w\n (f0.0.any2h) or (8) r10:d r10:d 1:w\n"
      "(f0.0.all2h) or (8) r10:d r10:d 2:w\n (~f0.0.all8h) or (8) r10:d r10:d 4:w",
      { 4, 4, 7, 7, 4, 4, 5, 5 } },
    /* Counts the odd numbers from 1 to r1, or to 1. */
    { "mov (8) r20:d 0:w\n again:\n add (8) r20:d r20:d 1:w\n cmp (8) (lt)f1.0 null:d r20:d r1:d\n"
      "and (8) (eq)f0.0 null:d r20:d 1:w\n (f0.0) cont (8) end end\n add (8) r10:d r10:d 1:w\n"
      "end:\n (f1.0) while (8) again",
      { 1, 1, 1, 2, 2, 3, 3, 4 } },
    /* Unwritten bits may be masked off, not chosen, or spilled. */
    { "mov (8) r20<4>:ub r1:ud\n and (8) r10:ud r20:ud 0xff:uw", { 0, 1, 2, 3, 4, 5, 6, 7 } },
    { "cmp (8) (eq)f0.0 null:d r1:d r1:d\n (f0.0) sel (8) r10:ud r2:ud r50:ud", R2 },
    { "mov (8) r20:ud r2:ud\n (W) sends (8) null r0 r20 0x8a 0x020e1003\n (W) send (8) r30 r0 0xa "
      "0x022c1003\n"
      "mov (8) r10:ud r30:ud",
      R2 },

    { STORED "(W) send (8) r10 r20 0x9 0x02180200", R2 },
    { STORED "(W) mov (1) r20.2:ud 260:uw\n (W) send (8) r10 r20 0x9 0x02184000",
      { 1, 0x80000000, 0xffffffff, 0x12345678 } },
    { STORED "add (8) r21:ud r1:ud 64:uw\n send (8) r10 r21 0x9 0x0210c200", R2 },
    { "add (8) r21:ud r1:ud 64:uw\n sends (8) null r21 r2 0x4a 0x0202c200\n"
      "(W) mov (1) a0.0:ud 0x0210c200:ud\n send (8) r10 r21 0xa a0.0",
      R2 },
    /* The scratch buffer is the general state heap, whose address is in r4. */
    { "shl (8) r20:uq r1:ud 2:w\n add (8) r20:uq r20<4;4,1>:uq r4.0<0;1,0>:uq\n sends (8) null r20 "
      "r2 0x4c 0x04066eff\n"
      "shl (8) r22:ud r1:ud 2:w\n send (8) r10 r22 0xc 0x02106eff",
      R2 },

    { "mov (8) r20:ud r1:ud\n mov (8) r21:ud 1:uw\n mov (8) r22:ud 0:uw\n send (8) r10 r20 0x2 "
      "0x06127001\n"
      "mov (8) r10:d r10:f",
      { 14, 15, 16, 17 } },
    { "mov (8) r21:ud 1:uw\n sends (8) r10 r1 r21 0x4c 0x02115e01\n mov (8) r10:d r10:f",
      { 14, 15, 16, 17 } },
    { "send (8) r10 r3 0x2 0x02120001\n mov (8) r10:d r10:f", { 10, 11, 9, 12, 10, 13, 9, 9 } },
    { "mov (8) r20:f 0.0:f\n sends (8) r10 r20 r3 0x42 0x02122001\n mov (8) r10:d r10:f",
      { 10, 11, 9, 12, 10, 13, 9, 9 } },
};

/* The sampler is nearest and unnormalized, with a border of 9. */
static void run(const char *lines, bool compact, uint32_t format, uint32_t results[4][8])
{
    rig_open(SIM_SKYLAKE, 0);
    struct code code = assemble(lines, compact);
    drm_intel_bo *image = rig_buffer(4096, 0);
    memcpy(image->virtual, (float[]){ 10, 11, 12, 13, 14, 15, 16, 17 }, 32);
    struct launch launch = launch_prepare(&code, image);
    memcpy(launch.heap->payload, payload, sizeof payload);
    launch.heap->payload[3][0] = SCRATCH_ADDRESS;
    describe_image(launch.heap, format, 4, 2, 16);
    launch.heap->sampler[3] = 1 << 10 | 0444;
    memcpy(launch.heap->border, &(float){ 9 }, 4);
    launch_run(&launch, results);
    drm_intel_bo_unreference(image);
    rig_close();
}

enum {
    R32_UINT = 215,
    R32_FLOAT = 216,
};

START_TEST(a_program_gives_its_result)
{
    uint32_t results[4][8];
    for (int compact = 0; compact < 2; compact++) {
        run(programs[_i].lines, compact, R32_FLOAT, results);
        for (size_t i = 0; i < 8; i++)
            ck_assert_msg(results[0][i] == programs[_i].r10[i], "lane %zu is 0x%x after: %s", i,
                          results[0][i], programs[_i].lines);
    }
}
END_TEST

START_TEST(the_sampler_has_its_faults_on_request)
{
    const uint32_t nine = 0x41100000, ten = 0x41200000;
    uint32_t floats[4][8], integers[4][8];
    rig.sim->fault_sampler(_i);
    run("send (8) r10 r3 0x2 0x02138001", false, R32_FLOAT, floats);
    run("send (8) r10 r3 0x2 0x02138001", false, R32_UINT, integers);
    ck_assert_uint_eq(floats[0][2], nine);
    ck_assert_uint_eq(floats[0][6], _i ? ten : nine);
    ck_assert_uint_eq(integers[0][2], _i ? ten : nine);
}
END_TEST

static uint64_t tallied(const char *name)
{
    struct sim_tally copies[16];
    size_t count = rig.sim->tallies(copies, COUNT(copies));
    for (size_t i = 0; i < count; i++)
        if (strcmp(copies[i].name, name) == 0)
            return copies[i].count;
    return 0;
}

START_TEST(what_runs_is_counted)
{
    uint32_t results[4][8];
    run("again:\n add (8) r10:d r10:d 1:w\n cmp (8) (lt)f0.0 null:d r10:d r1:d\n (f0.0) while (8) "
        "again\n"
        "send (8) r20 r3 0x2 0x02138001",
        true, R32_FLOAT, results);
    struct sim_counters seen = rig.sim->counters();
    ck_assert_uint_eq(seen.instructions, 6 + 7 * 3 + 1);
    ck_assert_uint_eq(seen.work_items, 8);
    ck_assert_uint_eq(seen.sampler_messages, 1);
    ck_assert_uint_eq(seen.memory_messages, 1);
    ck_assert_uint_eq(tallied("add"), 7);
    ck_assert_uint_eq(tallied("sample_lz"), 1);
    rig.sim->clear_counters();
    ck_assert_uint_eq(rig.sim->tallies(nullptr, 0), 0);
}
END_TEST

/* Groups 1 and 2 of two threads, the second half empty, each mark their own dwords. */
START_TEST(threads_get_their_payloads_from_the_curbe)
{
    rig_open(SIM_SKYLAKE, 0);
    struct code code =
        assemble("(W) shl (1) r20:ud r0.1<0;1,0>:ud 7:w\n add (8) r21:ud r1:ud r20<0;1,0>:ud\n"
                 "sends (8) null r21 r2 0x4c 0x02026e00",
                 false);
    struct launch launch = launch_prepare(&code, nullptr);
    for (uint32_t i = 0; i < 16; i++) {
        launch.heap->payload[0][i % 8] = 100 + i % 8;
        launch.heap->payload[1 + i / 8][i % 8] = 4 * i;
    }
    memcpy(&launch.heap->descriptor[5], (uint32_t[]){ 1 << 16, 2, 1 }, 12);
    rig.length = AT_WALKER;
    EMIT(0x70010002, 0, 96, offsetof(struct heap, payload));
    EMIT(0x7105000d, 0, 0, 0, 1, 1, 0, 3, 0, 0, 1, 0, 1, 0xf, ~0U);
    drm_intel_bo_reference(launch.output);
    uint32_t results[4][8];
    launch_run(&launch, results);
    const uint32_t *output = launch.output->virtual;
    for (uint32_t i = 32; i < 128; i++)
        ck_assert_uint_eq(output[i], i < 96 && i % 32 < 12 ? 100 + i % 8 : 0);
    drm_intel_bo_unreference(launch.output);
    rig_close();
}
END_TEST

/* Every entry of every table: iga64 must read the compact and the expanded form alike. */
START_TEST(compact_encodings_expand_as_intel_reads_them)
{
    const uint64_t add =
        0x40 | 1 << 29 | 11 << 8 | 9 << 13 | 28ULL << 30 | 28ULL << 35 | 0x202120ULL << 40;
    const uint64_t mad =
        0x5b | 1 << 29 | 1 << 8 | 10 << 12 | 11ULL << 43 | 12ULL << 50 | 13ULL << 57;
    const struct {
        uint64_t base;
        unsigned sources, low, width;
    } fields[] = {
        { add, 2, 8, 5 },  { add, 2, 13, 5 }, { add, 2, 18, 5 },
        { add, 2, 30, 5 }, { add, 2, 35, 5 }, { mad, 3, 8, 4 },
        { mad, 3, 31, 5 }, { mad, 3, 36, 5 }, { mad, 3, 28, 1 },
    };
    uint64_t compact[32] = {};
    struct encoding expanded[32];
    size_t count = 0;
    for (uint64_t i = 0, last = (1U << fields[_i].width) - 1; i <= last; i++) {
        compact[count] = (fields[_i].base & ~(last << fields[_i].low)) | i << fields[_i].low;
        expanded[count] = uncompact(&(struct encoding){ { compact[count] } }, fields[_i].sources);
        /* The entries that name no register for source 1 are for mov. */
        if (fields[_i].sources == 2 && !field(&expanded[count], 90, 89)) {
            compact[count] ^= 0x41;
            expanded[count].halves[0] ^= 0x41;
        }
        /* Neither iga64 nor the simulator takes Align16 with two sources. */
        count += fields[_i].sources == 3 || !field(&expanded[count], 8, 8);
    }
    struct code texts[] = { iga("-d", "-n", compact, count * sizeof *compact),
                            iga("-d", "-n", expanded, count * sizeof *expanded) };
    char *rests[] = { (char *)texts[0].bytes, (char *)texts[1].bytes };
    for (const char *word = ""; word;) {
        do
            word = strtok_r(rests[0], " \n{},", &rests[0]);
        while (word && strcmp(word, "Compacted") == 0);
        ck_assert_pstr_eq(strtok_r(rests[1], " \n{},", &rests[1]), word);
    }
    ck_assert_uint_gt(texts[0].size_B, 40 * count);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-instructions", &tcase);
    if (!tcase || !launch_available("instructions"))
        return suite;
    tcase_add_loop_test(tcase, a_program_gives_its_result, 0, COUNT(programs));
    tcase_add_loop_test(tcase, the_sampler_has_its_faults_on_request, 0, 2);
    tcase_add_test(tcase, what_runs_is_counted);
    tcase_add_test(tcase, threads_get_their_payloads_from_the_curbe);
    tcase_add_loop_test(tcase, compact_encodings_expand_as_intel_reads_them, 0, 9);
    return suite;
}
