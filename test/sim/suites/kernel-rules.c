/* Each rule of the pipeline, the execution units and their messages, seen to stop a program. */
#include "launch.h"

#include <string.h>

#define SAMPLE "send (8) r20 r1 0x2 0x04138001"
#define SIGNAL "(W) send (1) null r0 0x3 0x02000004\n"
#define HEAP(field) .in_heap = true, .dword = offsetof(struct heap, field) / 4
/* A dword of the first line of assembly. Three instructions come before it. */
#define CODE(n) .in_heap = true, .dword = offsetof(struct heap, code) / 4 + 12 + (n)

/* The payload is zeroes, r50 is unwritten, and the image is 4 x 4 RGBA8. */
static const struct mistake {
    const char *rule, *lines;
    /* Bits to flip in a dword of the batch or of the heap. */
    uint32_t flip, dword;
    bool in_heap;
} mistakes[] = {
    { "unknown-instruction", "illegal" },
    { "unknown-instruction", "(W) cmpn (8) (eq)f0.0 null:f r1:f r2:f" },
    { "execution-size", "mov (16) r20:ud r1:ud", 1 << 12, CODE(0) },
    { "execution-size", "send (16) r20 r1 0xc 0x02106e00" },
    { "access-mode", "mov (8) r20:ud r1:ud", 1 << 8, CODE(0) },
    { "region", "mov (8) r20:ud r1<1;1,1>:ud" },
    { "region", "mov (4) r20:ud r1<8;8,1>:ud" },
    { "region", "mov (1) r20:ud r1<1;1,0>:ud" },
    { "region", "mov (8) r20:ud r1<4;8,1>:ud" },
    { "region", "mov (8) r20:ud r1<0;8,0>:ud" },
    { "region", "mov (8) r20:ud r1.4<8;8,1>:ud" },
    { "source-span", "mov (8) r20:ud r1<4;1,0>:ud" },
    { "destination-span", "mov (16) r20<2>:ud r1<8;8,1>:ud" },
    { "destination-span", "mov (16) r20.1:ud r1<8;8,1>:ud" },
    { "destination-stride", "mov (8) r20:ud r1:ud", 1 << 29, CODE(1) },
    { "destination-stride", "mov (8) r20:d 0x76543210:v" },
    { "operand-alignment", "mov (4) r20:ud r1:ud", 1 << 16, CODE(1) },
    { "packed-bytes", "add (8) r20:ub r1<8;8,1>:ub 1:w" },
    { "narrowing-stride", "mov (8) r20:uw r1:ud" },
    { "narrowing-stride", "mov (8) r20<2>:ub r1:ud" },
    { "narrowing-stride", "mov (8) r20.1<2>:uw r1:ud" },
    { "mixed-types", "add (8) r20:f r1:f r2:d" },
    { "after-division", "math.fdiv (8) r20:f r1:f r2:f\n mov (16) r22:ud r1<8;8,1>:ud" },
    { "illegal-type", "mov (4) r20:q r1:ub" },
    { "illegal-type", "mul (8) r20:d r1:w r2:d" },
    { "illegal-type", "rndd (8) r20:f r1:d" },
    { "illegal-operand", "add (8) r20:d null:d r1:d" },
    { "illegal-operand", "add (8) r20:d r1:d r2:d", 2 << 9, CODE(1) },
    { "illegal-modifier", "sel (8) r20:d r1:d r2:d" },
    { "illegal-modifier", "math.iqot (8) r20:d -r1:d r2:d" },
    { "accumulator", "addc (8) r20:ud r1:ud r2:ud" },
    { "register-range", "mov (16) r127:ud r1:ud" },
    { "register-range", "(W) mov (1) a0.0:uw 4096:uw\n mov (8) r20:ud r[a0.0]<8;8,1>:ud" },

    { "unwritten-address", "send (8) r20 r50 0xc 0x02106e00" },
    { "unwritten-address",
      "mov (8) r20<2>:uw r1:ud\n add (8) r20:ud r20:ud 4:w\n send (8) r21 r20 0xc 0x02106e00" },
    { "unwritten-address", "mov (8) r20:ud r[a0.0]<8;8,1>:ud" },
    { "unwritten-address", "send (8) r20 r8 0x2 0x04138001" },
    { "unwritten-branch", "(W&f1.1) jmpi next\n next:" },
    { "unwritten-branch", "cmp (8) (eq)f0.0 null:f r50:f 0.0:f\n (f0.0) if (8) end end\n end:\n "
                          "endif (8) next\n next:" },
    { "unwritten-predicate", "(f0.0) send (8) r20 r1 0xc 0x02106e00" },
    { "unwritten-store", "mad (8) r10:f r1<2;1>:f r2<2;1>:f r50<1>:f" },
    { "unwritten-store", "(f0.0) mov (8) r10:ud 1:uw" },
    { "unwritten-store", "mul (8) r20:ud r1:ud r2:uw\n mach (8) r10:ud r1:ud r2:ud {AccWrEn}" },
    { "unwritten-store", "send (8) r10 r1 0xc 0x02106efe" },        /* from local memory */
    { "unwritten-store", "(W) send (8) r10 r0 0xa 0x021c0000" },    /* from scratch space */
    { "unwritten-store", "send (8) r10 r1 0xa 0x02110000" },        /* above a gathered byte */
    { "unwritten-store", "sends (8) null r1 r50 0x4c 0x04035e01" }, /* to an image */

    { "unknown-message", "send (8) r20 r1 0x5 0x02100000" },
    { "illegal-message", "send (8) r20 r1 0xc 0x02104e00" },
    { "illegal-message", "(W) send (8) r20 r1 0xa 0x02100200" },
    { "message-length", "send (8) r20 r1 0xc 0x04106e00" },
    { "message-length", "send (8) r20 r1 0xc 0x02206e00" },
    { "message-length", "sends (16) null r1 r3 0x4c 0x04025e00" },
    { "message-length", "send (16) r20 r1 0x2 0x06858001" },
    { "message-length", "sends (8) null r1 r3 0x10c 0x02035001" },
    { "payload-overlap", "sends (8) null r1 r1 0x4c 0x02026e00" },
    { "data-alignment", "mov (8) r20:ud 2:uw\n send (8) r20 r20 0xc 0x02106e00" },
    { "out-of-bounds", "mov (8) r20:ud 4096:uw\n send (8) r20 r20 0xc 0x02106e00" },
    { "out-of-bounds", "mov (8) r20:ud 1024:uw\n send (8) r20 r20 0xc 0x02106efe" },
    { "out-of-bounds", "(W) send (8) r20 r0 0xa 0x021c0020" },
    { "unbound-address", "send (8) r20 r1 0xc 0x04146eff" },
    { "end-of-thread", "(W) send (8) null r0 0x27 0x02000010 {EOT}" },
    { "end-of-thread", "(W) mov (1) r127.5:ud 9:uw" },
    { "lost-channels", "cmp (8) (ne)f0.0 null:d r1:d 0:w\n (W) or (1) f0.0:uw f0.0<0;1,0>:uw "
                       "1:uw\n (f0.0) if (8) end end\n"
                       "(W) jmpi next\n end:\n endif (8) next\n next:" },
    { "endless-kernel", "again:\n (W) jmpi again" },
    { "barrier", SIGNAL, 1 << 21, HEAP(descriptor[6]) },
    { "barrier", "(W) send (1) null r1 0x3 0x02000004" },
    { "deadlock", "(W) wait n0.0<0;1,0>:ud" },

    { "illegal-surface", SAMPLE, 1 << 14, HEAP(image_state[0]) },
    { "illegal-surface", SAMPLE, 8, HEAP(image_state[3]) },
    { "illegal-surface", "send (8) r20 r1 0xc 0x02106e01" },
    { "illegal-field", SAMPLE, 1 << 3, HEAP(image_state[4]) },
    { "tiled-pitch", SAMPLE, 3 << 12, HEAP(image_state[0]) },
    { "surface-format", "send (8) r20 r1 0xc 0x04115e01" },
    { "illegal-sampler", SAMPLE, 1 << 10, HEAP(sampler[3]) },

    { "missing-state", "", 2, AT_SELECT },
    { "missing-state", "", 1, AT_L3_CONTROL + 2 },
    { "missing-state", "", 1, AT_WALKER + 1 },
    { "out-of-bounds", "", 0xfffff000, AT_BASES + 13 },
    { "illegal-field", "", 1 << 8, AT_VFE + 3 },
    { "illegal-field", "", 1 << 8, AT_WALKER },
    { "group-size", "", 1, AT_WALKER + 4 },
    { "payload-size", "", 1, HEAP(descriptor[7]) },
};

static struct launch prepare(const char *lines)
{
    rig_open(SIM_SKYLAKE, 0);
    struct code code = assemble(lines, false);
    struct launch launch = launch_prepare(&code, rig_buffer(4096, 0));
    describe_image(launch.heap, 199, 4, 4, 16);
    return launch;
}

START_TEST(a_mistake_is_stopped)
{
    const struct mistake *mistake = &mistakes[_i];
    if (!rig_breaks(mistake->rule))
        return;
    struct launch launch = prepare(mistake->lines);
    (mistake->in_heap ? (uint32_t *)launch.heap : rig.dwords)[mistake->dword] ^= mistake->flip;
    launch_run(&launch, (uint32_t[4][8]){});
    rig_survived();
}
END_TEST

START_TEST(state_and_texture_invalidation_need_a_stall)
{
    if (!rig_breaks("missing-stall"))
        return;
    struct launch launch = prepare("");
    if (_i)
        EMIT(0x7a000004, 1 << 10, 0, 0, 0, 0);
    else
        emit_dwords(&rig.dwords[AT_VFE], AT_DESCRIPTOR_LOAD - AT_VFE);
    launch_run(&launch, (uint32_t[4][8]){});
    rig_survived();
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-kernel-rules", &tcase);
    if (!tcase || !launch_available("kernel rules"))
        return suite;
    tcase_add_loop_test(tcase, a_mistake_is_stopped, 0, COUNT(mistakes));
    tcase_add_loop_test(tcase, state_and_texture_invalidation_need_a_stall, 0, 2);
    return suite;
}
