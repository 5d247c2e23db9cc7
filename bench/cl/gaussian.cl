__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__constant float taps[5] = { 0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f };

__kernel void gaussian(__read_only image2d_t src, __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += taps[dy + 2] * taps[dx + 2] * read_imagef(src, sampler, pos + (int2)(dx, dy));
    write_imagef(dst, pos, sum);
}
