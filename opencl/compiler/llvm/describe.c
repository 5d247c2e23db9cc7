/* Reads what clang recorded about each kernel. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../log.h"
#include "ir.h"
#include "link.h"
#include "util.h"

static const struct {
    const char *name;
    cl_mem_object_type type;
    bool is_depth;
} images[] = {
    { "image1d_t", CL_MEM_OBJECT_IMAGE1D },
    { "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY },
    { "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER },
    { "image2d_t", CL_MEM_OBJECT_IMAGE2D },
    { "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY },
    { "image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, true },
    { "image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, true },
    { "image3d_t", CL_MEM_OBJECT_IMAGE3D },
};

/* Metadata numbers the address spaces as SPIR does, whatever the target. */
static const cl_kernel_arg_address_qualifier addresses[] = {
    CL_KERNEL_ARG_ADDRESS_PRIVATE,
    CL_KERNEL_ARG_ADDRESS_GLOBAL,
    CL_KERNEL_ARG_ADDRESS_CONSTANT,
    CL_KERNEL_ARG_ADDRESS_LOCAL,
};

static const struct {
    const char *word;
    cl_kernel_arg_access_qualifier access;
} accesses[] = {
    { "none", CL_KERNEL_ARG_ACCESS_NONE },
    { "read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY },
    { "write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY },
    { "read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE },
};

static const struct {
    const char *word;
    cl_kernel_arg_type_qualifier bit;
} qualifiers[] = {
    { "const", CL_KERNEL_ARG_TYPE_CONST },
    { "restrict", CL_KERNEL_ARG_TYPE_RESTRICT },
    { "volatile", CL_KERNEL_ARG_TYPE_VOLATILE },
};

/* An operand of the node that a kernel has under a name, or NULL. */
static LLVMValueRef operand(struct tg_unit *unit, LLVMValueRef kernel, const char *name,
                            unsigned index)
{
    unsigned kind = tg_metadata_kind(unit, name);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = nullptr;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node =
                LLVMMetadataAsValue(unit->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : nullptr;
}

static uint64_t number(struct tg_unit *unit, LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMValueRef value = operand(unit, kernel, name, index);
    return value ? LLVMConstIntGetZExtValue(value) : 0;
}

static char *copy(struct tg_unit *unit, const char *text, size_t length)
{
    char *copied = tg_unit_alloc(unit, length + 1, 1);
    return copied ? memcpy(copied, text, length) : nullptr;
}

static char *string(struct tg_unit *unit, LLVMValueRef kernel, const char *name, unsigned index)
{
    unsigned length = 0;
    LLVMValueRef value = operand(unit, kernel, name, index);
    const char *text = value ? LLVMGetMDString(value, &length) : "";
    return copy(unit, text, length);
}

static void classify(struct tg_arg_info *arg, const char *base_type, const char *access,
                     const char *qualifier_words)
{
    for (size_t i = 0; i < TG_COUNT(accesses); i++)
        if (strcmp(access, accesses[i].word) == 0)
            arg->access = accesses[i].access;
    for (size_t i = 0; i < TG_COUNT(qualifiers); i++)
        if (strstr(qualifier_words, qualifiers[i].word))
            arg->qualifiers |= qualifiers[i].bit;

    if (strcmp(base_type, "sampler_t") == 0)
        arg->kind = TG_ARG_SAMPLER;
    else if (arg->address == CL_KERNEL_ARG_ADDRESS_LOCAL)
        arg->kind = TG_ARG_LOCAL;
    else if (arg->address != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        arg->kind = TG_ARG_BUFFER;
    for (size_t i = 0; i < TG_COUNT(images); i++) {
        if (strcmp(base_type, images[i].name) == 0) {
            arg->kind = TG_ARG_IMAGE;
            arg->image_type = images[i].type;
            arg->is_depth = images[i].is_depth;
        }
    }
}

static void describe_arg(struct tg_unit *unit, LLVMValueRef kernel, unsigned index,
                         struct tg_arg_info *arg)
{
    LLVMTypeRef byval = tg_byval_type(kernel, index);
    arg->size_B = tg_size_B(unit, byval ? byval : LLVMTypeOf(LLVMGetParam(kernel, index)));
    arg->name = string(unit, kernel, "kernel_arg_name", index);
    arg->type_name = string(unit, kernel, "kernel_arg_type", index);
    arg->address =
        addresses[number(unit, kernel, "kernel_arg_addr_space", index) % TG_COUNT(addresses)];

    char *base_type = string(unit, kernel, "kernel_arg_base_type", index);
    char *access = string(unit, kernel, "kernel_arg_access_qual", index);
    char *qualifier_words = string(unit, kernel, "kernel_arg_type_qual", index);
    if (!unit->error)
        classify(arg, base_type, access, qualifier_words);
    free(qualifier_words);
    free(access);
    free(base_type);
}

static void add_size_attribute(struct tg_unit *unit, LLVMValueRef kernel, const char *name,
                               size_t size[3], char **attributes)
{
    for (unsigned d = 0; d < 3; d++)
        size[d] = number(unit, kernel, name, d);
    if (size[0])
        tg_log(attributes, "%s%s(%zu,%zu,%zu)", *attributes ? " " : "", name, size[0], size[1],
               size[2]);
}

static void add_type_hint(struct tg_unit *unit, LLVMValueRef kernel, char **attributes)
{
    static const char *const integers[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long"
    };
    static const char *const reals[] = { [2] = "half", [4] = "float", [8] = "double" };
    LLVMValueRef hint = operand(unit, kernel, "vec_type_hint", 0);
    if (!hint)
        return;
    LLVMTypeRef type = LLVMTypeOf(hint);
    unsigned lanes = tg_lanes(type);
    LLVMTypeRef element = lanes > 1 ? LLVMGetElementType(type) : type;
    bool is_integer = LLVMGetTypeKind(element) == LLVMIntegerTypeKind;
    bool is_unsigned = is_integer && !number(unit, kernel, "vec_type_hint", 1);
    const char *name = (is_integer ? integers : reals)[tg_min(tg_size_B(unit, element), 8)];
    tg_log(attributes, "%svec_type_hint(%s%s%.0u)", *attributes ? " " : "", is_unsigned ? "u" : "",
           name, lanes > 1 ? lanes : 0);
}

static void describe_kernel(struct tg_unit *unit, LLVMValueRef kernel, struct tg_kernel_info *info)
{
    size_t hint[3];
    info->name = copy(unit, tg_name(kernel), strlen(tg_name(kernel)));
    add_size_attribute(unit, kernel, "reqd_work_group_size", info->required_size,
                       &info->attributes);
    add_size_attribute(unit, kernel, "work_group_size_hint", hint, &info->attributes);
    add_type_hint(unit, kernel, &info->attributes);
    if (!info->attributes)
        info->attributes = copy(unit, "", 0);

    info->local_B = tg_note(kernel, TG_NOTE_LOCAL_B);
    TG_EACH_INSTRUCTION (instruction, kernel) {
        if (LLVMIsAAllocaInst(instruction))
            info->private_B += tg_alloca_size_B(unit, instruction);
        info->sees_groups |= tg_calls(instruction, TG_PRIMITIVE "local_") ||
                             tg_calls(instruction, TG_PRIMITIVE "group_") ||
                             tg_calls(instruction, TG_PRIMITIVE "barrier");
    }

    info->args = tg_unit_alloc(unit, LLVMCountParams(kernel), sizeof *info->args);
    for (; info->args && info->arg_count < LLVMCountParams(kernel); info->arg_count++) {
        describe_arg(unit, kernel, info->arg_count, &info->args[info->arg_count]);
        info->sees_groups |= info->args[info->arg_count].kind == TG_ARG_LOCAL;
    }
}

void tg_describe_kernels(struct tg_unit *unit, struct tg_linked *linked)
{
    size_t count = 0;
    TG_EACH_FUNCTION (function, unit->module)
        count += tg_note(function, TG_NOTE_KERNEL);
    linked->kernels = tg_unit_alloc(unit, count, sizeof *linked->kernels);
    TG_EACH_FUNCTION (function, unit->module)
        if (linked->kernels && tg_note(function, TG_NOTE_KERNEL))
            describe_kernel(unit, function, &linked->kernels[linked->kernel_count++]);
}
