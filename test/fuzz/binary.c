/* Program binaries, cut, spliced and overwritten. Only one that is still whole may load. */
#include "../../opencl/compiler/compiler.h"
#include "fuzz.h"

enum {
    ROOM_B = 1 << 16
};

static struct tg_module *originals[3]; /* an object, a library and an executable */

static void make_originals(void)
{
    static const struct tg_source source = { "kernel void k(global float *x) { *x = sqrt(*x); }" };
    char *log = nullptr;
    REQUIRE(!tg_compile(&tg_cpu_language, &source, nullptr, &log, &originals[0]));
    REQUIRE(!tg_link(originals, 1, "-create-library", &log, &originals[1]));
    REQUIRE(!tg_link(originals, 1, nullptr, &log, &originals[2]));
    free(log);
}

static const uint8_t *take_original(struct fuzz *in, size_t *size_B)
{
    const uint8_t *bytes = tg_module_binary(originals[fuzz_byte(in) % TG_COUNT(originals)], size_B);
    REQUIRE(*size_B <= ROOM_B);
    return bytes;
}

/* Returns the new size. */
static size_t edit(struct fuzz *in, uint8_t bytes[ROOM_B], size_t size_B)
{
    uint8_t kind = fuzz_byte(in) % 3;
    size_t at_B = fuzz_number(in) % (size_B + 1), other_B;
    if (kind == 0)
        return at_B;
    if (kind == 1) {
        for (size_t count = fuzz_byte(in); count-- && at_B < ROOM_B;)
            bytes[at_B++] = fuzz_byte(in);
        return tg_max(at_B, size_B);
    }
    const uint8_t *other = take_original(in, &other_B);
    size_t from_B = fuzz_number(in) % other_B, moved_B = tg_min(other_B - from_B, ROOM_B - at_B);
    memcpy(bytes + at_B, other + from_B, moved_B);
    return at_B + moved_B;
}

static bool is_original(const uint8_t *bytes, size_t size_B)
{
    for (size_t i = 0; i < TG_COUNT(originals); i++) {
        size_t original_B;
        const void *original = tg_module_binary(originals[i], &original_B);
        if (original_B == size_B && memcmp(original, bytes, size_B) == 0)
            return true;
    }
    return false;
}

static void build(struct tg_module *binary)
{
    char *log = nullptr;
    struct tg_module *executable;
    size_t count;
    REQUIRE(!tg_build_binary(binary, nullptr, &log, &executable));
    REQUIRE(tg_module_kernels(executable, &count) && count == 1);
    tg_module_release(executable);
    free(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    static uint8_t edited[ROOM_B];
    if (!originals[0])
        make_originals();
    struct fuzz in = { data, size_B };
    size_t binary_B;
    const uint8_t *original = take_original(&in, &binary_B);
    memcpy(edited, original, binary_B);
    while (in.left_B)
        binary_B = edit(&in, edited, binary_B);

    uint8_t *binary = memcpy(fuzz_alloc(binary_B, 0), edited, binary_B);
    struct tg_module *module = nullptr;
    cl_int error = tg_module_load(binary, binary_B, &module);
    REQUIRE(error == (is_original(binary, binary_B) ? CL_SUCCESS : CL_INVALID_BINARY));
    free(binary);
    /* Whole ones are all alike, so each is built once. */
    static bool was_built[CL_PROGRAM_BINARY_TYPE_EXECUTABLE + 1];
    if (module && !was_built[tg_module_type(module)]) {
        was_built[tg_module_type(module)] = true;
        build(module);
    }
    tg_module_release(module);
    return 0;
}
