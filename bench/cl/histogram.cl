__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void histogram(__read_only image2d_t src, __global uint *bins)
{
    __local uint counts[256];
    int id = get_local_id(1) * get_local_size(0) + get_local_id(0);
    int size = get_local_size(0) * get_local_size(1);
    for (int i = id; i < 256; i += size)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (all(pos < get_image_dim(src)))
        atomic_inc(&counts[read_imageui(src, sampler, pos).x]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = id; i < 256; i += size)
        if (counts[i])
            atomic_add(&bins[i], counts[i]);
}
