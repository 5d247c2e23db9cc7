#include "random_kernel.h"

#include <stdio.h>

#include "support/test.h"

struct writer {
    FILE *file;
    uint64_t seed;
    unsigned phase, loops, statements_left;
};

enum {
    PHASES = 3,
    LABELS = 3,
};

/*
 * In the tables, @ and a letter stand for what is written anew each time: E an expression,
 * U a uniform one, C a condition, V a variable, N a small number, B a block, L a block in a loop,
 * P the phase and G one of its labels. The first rows of each table end the recursion.
 */
static const char *const uniforms[] = { "u", "@N", "w", "(@U + @U)", "in[@U % 1024]", "(@U >> 1)" };

static const char *const expressions[] = {
    "@V",
    "@V",
    "@V",
    "id",
    "@U",
    "(@E + @E)",
    "(@E - @E)",
    "(@E * @E)",
    "(@E ^ @E)",
    "(@E >> @N)",
    "(@E << @E)",
    "min(@E, @E)",
    "(@C ? @E : @E)",
    "(@E / (@E | 1))",
    "(@E % (@U | 1))",
    "(uint)((int)@E / 7)",
    "(uint)((ulong)@E * @E >> 20)",
    "(uint)(char)@E",
    "(uint)((float)(@E & 255) * 1.5f)",
    "popcount(@E)",
    "as_uint(as_uchar4(@E).wzxy + (uchar)3)",
    "own[@E % 8]",
    "own[@U % 8]",
    "in[@E % 1024]",
    "in[(id + @U) % 1024]",
    "in[clamp((int)id - (int)@N, 0, 40)]",
    "in[abs((int)id - 20) / 32 + (uchar)(id + 250)]",
    "in[(ushort)(id * 3 + 65500) & 1023]",
    "(uint)((global const uchar *)in)[id % 1000 * 3 + 1]",
    "(uint)((global const ushort *)in)[id]",
    "((global const uint4 *)in)[id & 255].z",
    "vload2(@E % 500, in).y",
};

static const char *const conditions[] = {
    "@V & 4",       "@V % 3 == 0", "@U & 1",       "id < @U % 64",
    "id % 32 < 16", "@E < @E",     "(@C) && (@C)", "(@C) || (@C)",
};

static const char *const statements[] = {
    "@V = @E;",
    "@V += @E;",
    "own[@E % 8] = @E;",
    "own[@U % 8] ^= @E;",
    "*(@C ? own + @E % 8 : own + 3) += @E;",
    "mine[@E % 4] += @E;",
    "out[items * (12 + @U % 4) + id] ^= @E;",
    /* A lane that is off would fault, or trap. */
    "{ uint i = @E; if (i < 1024) @V += in[i]; }",
    "{ uint d = @E % 3; if (d) @V /= d; }",
    "{ ulong far = (ulong)(@U % 2) << 45; if (id > 9 && !far) @V += in[far]; }",
    "if (@C) goto end@P;",
    "if (@C && fuel++ < 9) goto label@P_@G;",
    "if (@C) @B",
    "if (@C) @B else @B",
    "if (@C) @B else @B",
    "switch (@E % 5) { case 0: @B case 1: @B break; case 3: @B break; default: @B }",
    "for (uint i = 0, n = @E % 4; i < n; i++) { @V += i; @L }",
    "for (uint i = 0, n = @U % 4; i < n; i++) { w += i; @L }",
    "for (uint i = id; i < id + 3 && i < 1024; i++) { @V += in[i]; @L }",
    "{ uint n = 0; do @L while (++n < 4 && (@C)); @V += n; }",
};

static const char *const loop_exits[] = { "if (@C) break;", "if (@C) continue;" };

static void expand(struct writer *writer, const char *text, unsigned depth);

static unsigned below(struct writer *writer, size_t count)
{
    return test_between(&writer->seed, 0, (uint32_t)count - 1);
}

static void write_block(struct writer *writer)
{
    fputs("{\n", writer->file);
    for (unsigned count = 1 + below(writer, 3); count; count--) {
        size_t choices = writer->statements_left ? COUNT(statements) : 6;
        writer->statements_left -= writer->statements_left > 0;
        expand(writer,
               writer->loops && !below(writer, 4) ? loop_exits[below(writer, COUNT(loop_exits))]
                                                  : statements[below(writer, choices)],
               0);
        fputc('\n', writer->file);
    }
    fputc('}', writer->file);
}

static void write_symbol(struct writer *writer, char symbol, unsigned depth)
{
    bool is_deep = depth > 1;
    switch (symbol) {
    case 'E':
        expand(writer, expressions[below(writer, is_deep ? 5 : COUNT(expressions))], depth + 1);
        break;
    case 'U':
        expand(writer, uniforms[below(writer, is_deep ? 3 : COUNT(uniforms))], depth + 1);
        break;
    case 'C':
        fputc('(', writer->file);
        expand(writer, conditions[below(writer, is_deep ? 5 : COUNT(conditions))], depth + 1);
        fputc(')', writer->file);
        break;
    case 'V':
        fprintf(writer->file, "v%u", below(writer, 4));
        break;
    case 'N':
        fprintf(writer->file, "%uu", below(writer, 9));
        break;
    case 'P':
    case 'G':
        fprintf(writer->file, "%u", symbol == 'P' ? writer->phase : below(writer, LABELS));
        break;
    default:
        writer->loops += symbol == 'L';
        write_block(writer);
        writer->loops -= symbol == 'L';
    }
}

static void expand(struct writer *writer, const char *text, unsigned depth)
{
    for (; *text; text++)
        if (*text == '@')
            write_symbol(writer, *++text, depth);
        else
            fputc(*text, writer->file);
}

/* Every item meets every barrier, so gotos stay within a phase. */
static void write_phase(struct writer *writer, bool has_barriers)
{
    expand(writer, "for (uint turn = 0; turn <= u % 2; turn++) {\nw = u + turn;\n", 0);
    for (unsigned label = 0; label < LABELS; label++) {
        writer->statements_left = below(writer, 6);
        fprintf(writer->file, "label%u_%u: ", writer->phase, label);
        write_block(writer);
    }
    expand(writer, "\nend@P: ;\n", 0);
    if (has_barriers)
        expand(writer,
               "shared[place] = @E; barrier(CLK_LOCAL_MEM_FENCE);\n"
               "@V += shared[(place + @E) % size]; barrier(CLK_LOCAL_MEM_FENCE);\n",
               0);
    fputs("}\n", writer->file);
}

char *random_kernel(uint64_t seed)
{
    char *source;
    size_t size_B;
    struct writer writer = { open_memstream(&source, &size_B), seed };
    ck_assert_ptr_nonnull(writer.file);
    fprintf(writer.file,
            "kernel void k(global const uint *in, global uint *out, uint u) {\n"
            "local uint shared[%d];\n"
            "uint id = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
            "uint items = get_global_size(0) * get_global_size(1);\n"
            "uint place = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
            "uint size = get_local_size(0) * get_local_size(1);\n"
            "uint v0 = id, v1 = in[id %% 1024], v2 = u, v3 = id * 2654435761u, w = 0, fuel = 0;\n"
            "uint own[8] = { 0 };\n"
            "global uint *mine = out + items * 8 + id * 4;\n",
            RANDOM_MAX_GROUP);
    bool has_barriers = below(&writer, 2);
    for (; writer.phase < PHASES; writer.phase++) {
        bool is_last = writer.phase + 1 == PHASES;
        if (is_last || !has_barriers)
            expand(&writer, "if (v1 % 4 == 0 && @C) { mine[0] ^= v0 + v1 + v2 + v3; return; }\n",
                   0);
        write_phase(&writer, has_barriers && !is_last);
    }
    fputs("vstore4((uint4)(v0, v1, v2, v3), id, out);\n"
          "for (int i = 0; i < 4; i++) out[items * (4 + i) + id] = own[i] + own[i + 4] * w;\n}\n",
          writer.file);
    ck_assert_int_eq(fclose(writer.file), 0);
    return source;
}
