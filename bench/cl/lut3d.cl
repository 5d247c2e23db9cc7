__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__constant sampler_t trilinear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void lut3d(__read_only image2d_t src, __read_only image3d_t lut,
                    __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float4 color = read_imagef(src, sampler, pos);
    float4 graded = read_imagef(lut, trilinear, color * (get_image_width(lut) - 1) + 0.5f);
    graded.w = color.w;
    write_imagef(dst, pos, graded);
}
