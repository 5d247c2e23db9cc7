__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void nv12(__read_only image2d_t luma, __read_only image2d_t chroma,
                   __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float y = 1.164f * (read_imagef(luma, sampler, pos).x - 0.0625f);
    float2 uv = read_imagef(chroma, sampler, pos / 2).xy - 0.5f;
    float r = y + 1.793f * uv.y;
    float g = y - 0.213f * uv.x - 0.533f * uv.y;
    float b = y + 2.112f * uv.x;
    write_imagef(dst, pos, (float4)(r, g, b, 1.0f));
}
