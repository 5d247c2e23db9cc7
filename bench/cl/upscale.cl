__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void upscale(__read_only image2d_t src, __write_only image2d_t dst)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float u = (x + 0.5f) / get_image_width(dst);
    float v = (y + 0.5f) / get_image_height(dst);
    write_imagef(dst, (int2)(x, y), read_imagef(src, sampler, (float2)(u, v)));
}
