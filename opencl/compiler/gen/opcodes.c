/* Skylake PRM, volume 2a. The names are those of Intel's assembler. */
#include "machine.h"

const struct gen_type_info gen_types[] = {
    [GEN_UD] = { "ud", 4, 0 },
    [GEN_D] = { "d", 4, 1, true },
    [GEN_UW] = { "uw", 2, 2 },
    [GEN_W] = { "w", 2, 3, true },
    [GEN_UB] = { "ub", 1 },
    [GEN_B] = { "b", 1, 0, true },
    [GEN_UQ] = { "uq", 8, 8 },
    [GEN_Q] = { "q", 8, 9, true },
    [GEN_HF] = { "hf", 2, 11, true, true },
    [GEN_F] = { "f", 4, 7, true, true },
    [GEN_DF] = { "df", 8, 10, true, true },
};

enum {
    MATH = 56
};

const struct gen_opcode_info gen_opcodes[GEN_OPCODES] = {
    [GEN_LABEL] = { "label" },
    [GEN_PICK] = { "pick", 0, 2 },
    [GEN_MOV] = { "mov", 1, 1 },
    [GEN_SEL] = { "sel", 2, 2, GEN_COMMUTES }, /* with its predicate inverted */
    [GEN_NOT] = { "not", 4, 1 },
    [GEN_AND] = { "and", 5, 2, GEN_COMMUTES },
    [GEN_OR] = { "or", 6, 2, GEN_COMMUTES },
    [GEN_XOR] = { "xor", 7, 2, GEN_COMMUTES },
    [GEN_SHR] = { "shr", 8, 2, GEN_SHIFTS },
    [GEN_SHL] = { "shl", 9, 2, GEN_SHIFTS },
    [GEN_ASR] = { "asr", 12, 2, GEN_SHIFTS },
    [GEN_CMP] = { "cmp", 16, 2, GEN_COMMUTES }, /* with its condition mirrored */
    [GEN_BFREV] = { "bfrev", 23, 1 },
    [GEN_JMPI] = { "jmpi", 32 },
    [GEN_WAIT] = { "wait", 48, 1 },
    [GEN_NOP] = { "nop", 126 },
    [GEN_SEND] = { "send", 49, 1, GEN_MESSAGE },
    [GEN_SENDS] = { "sends", 51, 2, GEN_MESSAGE },
    [GEN_ADD] = { "add", 64, 2, GEN_COMMUTES },
    [GEN_MUL] = { "mul", 65, 2, GEN_COMMUTES },
    [GEN_RNDU] = { "rndu", 68, 1 },
    [GEN_RNDD] = { "rndd", 69, 1 },
    [GEN_RNDE] = { "rnde", 70, 1 },
    [GEN_RNDZ] = { "rndz", 71, 1 },
    [GEN_LZD] = { "lzd", 74, 1 },
    [GEN_CBIT] = { "cbit", 77, 1 },
    [GEN_MAD] = { "mad", 91, 3, GEN_PACKED },
    [GEN_INV] = { "math.inv", MATH, 1, GEN_PACKED, 1 },
    [GEN_LOG] = { "math.log", MATH, 1, GEN_PACKED, 2 },
    [GEN_EXP] = { "math.exp", MATH, 1, GEN_PACKED, 3 },
    [GEN_SQRT] = { "math.sqt", MATH, 1, GEN_PACKED, 4 },
    [GEN_RSQRT] = { "math.rsqt", MATH, 1, GEN_PACKED, 5 },
    [GEN_SIN] = { "math.sin", MATH, 1, GEN_PACKED, 6 },
    [GEN_COS] = { "math.cos", MATH, 1, GEN_PACKED, 7 },
    [GEN_FDIV] = { "math.fdiv", MATH, 2, GEN_PACKED, 9 },
    [GEN_QUOTIENT] = { "math.iqot", MATH, 2, GEN_PACKED | GEN_EIGHT, 12 },
    [GEN_REMAINDER] = { "math.irem", MATH, 2, GEN_PACKED | GEN_EIGHT, 13 },
};
