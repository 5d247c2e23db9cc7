__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void gray(__read_only image2d_t src, __write_only image2d_t dst)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= get_image_width(dst) || y >= get_image_height(dst))
        return;
    float4 color = read_imagef(src, sampler, (int2)(x, y));
    float luma = dot(color.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
    write_imagef(dst, (int2)(x, y), (float4)(luma, luma, luma, 1.0f));
}
