__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float encode_srgb(float value)
{
    if (value <= 0.0031308f)
        return 12.92f * value;
    return 1.055f * powr(value, 1.0f / 2.4f) - 0.055f;
}

__kernel void tonemap(__read_only image2d_t src, float stops, __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float3 light = read_imagef(src, sampler, pos).xyz * exp2(stops);
    float3 c = 1.0f - exp(-light);
    write_imagef(dst, pos, (float4)(encode_srgb(c.x), encode_srgb(c.y), encode_srgb(c.z), 1.0f));
}
