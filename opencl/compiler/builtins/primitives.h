/* OpenCL C: what each device supplies. These stay calls until its code generator lowers them. */
#pragma once

/* d is a constant under 3. Dimensions that a launch does not use have one group of one item. */
__attribute__((const)) ulong __tg_local_id(uint d);
__attribute__((const)) ulong __tg_local_size(uint d);
__attribute__((const)) ulong __tg_group_id(uint d);
__attribute__((const)) ulong __tg_group_count(uint d);
__attribute__((const)) ulong __tg_global_offset(uint d);
__attribute__((const)) ulong __tg_global_id(uint d); /* with the offset */
__attribute__((const)) ulong __tg_global_size(uint d);
__attribute__((const)) uint __tg_dimensions(void);

void __tg_barrier(cl_mem_fence_flags flags);
void __tg_fence(cl_mem_fence_flags flags);

/* Passes add two more: __tg_local_memory and __tg_printf. */
