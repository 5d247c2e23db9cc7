/* Kernels for Intel's compiler, each leaning on one part of a launch. */

#define IDS(width)                                                                             \
    __attribute__((intel_reqd_sub_group_size(width))) kernel void ids##width(global uint *out) \
    {                                                                                          \
        size_t at =                                                                            \
            get_global_id(0) +                                                                 \
            get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));   \
        out[at] += get_local_id(0) | get_local_id(1) << 8 | get_local_id(2) << 16 | 1 << 24;   \
    }
IDS(8)
IDS(16)
IDS(32)

/* It has no local ids. */
kernel void scale(global uint *out, global const uint *in, uint factor)
{
    out[get_group_id(0)] = in[get_group_id(0)] * factor;
}

kernel void reverse(global uint *out, global const uint *in)
{
    local uint shared[5000];
    shared[4999 - get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[5000 - get_local_size(0) + get_local_id(0)];
}

/* The array is too large for the registers. */
kernel void look_up(global uint *out, global const uint *in, uint count)
{
    uint sums[96], sum = in[get_global_id(0)];
    for (uint i = 0; i < count; i++)
        sums[i] = sum += in[i];
    out[get_global_id(0)] = sums[in[get_global_id(0)] % count];
}

/* Each pixel takes the colour of layer 1 at this place. */
kernel void resample(write_only image2d_t out, read_only image2d_array_t in, sampler_t sampler,
                     float4 scale_and_shift)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 from = convert_float2(at) * scale_and_shift.xy + scale_and_shift.zw;
    write_imagef(out, at, read_imagef(in, sampler, (float4)(from, 1, 0)));
}
