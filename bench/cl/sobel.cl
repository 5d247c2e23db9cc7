__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void sobel(__read_only image2d_t src, __write_only image2d_t dst)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float p00 = read_imagef(src, sampler, (int2)(x - 1, y - 1)).x;
    float p10 = read_imagef(src, sampler, (int2)(x, y - 1)).x;
    float p20 = read_imagef(src, sampler, (int2)(x + 1, y - 1)).x;
    float p01 = read_imagef(src, sampler, (int2)(x - 1, y)).x;
    float p21 = read_imagef(src, sampler, (int2)(x + 1, y)).x;
    float p02 = read_imagef(src, sampler, (int2)(x - 1, y + 1)).x;
    float p12 = read_imagef(src, sampler, (int2)(x, y + 1)).x;
    float p22 = read_imagef(src, sampler, (int2)(x + 1, y + 1)).x;
    float gx = p20 - p00 + 2.0f * (p21 - p01) + p22 - p02;
    float gy = p02 - p00 + 2.0f * (p12 - p10) + p22 - p20;
    write_imagef(dst, (int2)(x, y), (float4)(sqrt(gx * gx + gy * gy)));
}
