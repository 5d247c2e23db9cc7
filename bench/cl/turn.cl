__constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

__kernel void turn(__read_only image2d_t src, float angle, __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = convert_float2(get_image_dim(src)) * 0.5f;
    float2 d = convert_float2(pos) + 0.5f - centre;
    float c = cos(angle), s = sin(angle);
    float2 from = centre + (float2)(d.x * c - d.y * s, d.x * s + d.y * c);
    write_imagef(dst, pos, read_imagef(src, sampler, from));
}
