__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void warp(__read_only image2d_t src, __read_only image2d_t flow, float reach,
                   __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float2 motion = (read_imagef(flow, pos).xy - 0.5f) * reach;
    write_imagef(dst, pos, read_imagef(src, sampler, convert_float2(pos) + 0.5f + motion));
}
