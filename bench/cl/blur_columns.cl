__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void blur_columns(__read_only image2d_t src, __global const float *weights, int radius,
                           __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = (float4)(0.0f);
    for (int i = -radius; i <= radius; i++)
        sum += weights[i + radius] * read_imagef(src, sampler, (int2)(pos.x, pos.y + i));
    write_imagef(dst, pos, sum);
}
