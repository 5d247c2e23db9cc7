__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void levels(__read_only image2d_t src, uint black, uint white, __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    uint value = read_imageui(src, sampler, pos).x;
    uint shade;
    if (value <= black)
        shade = 0;
    else if (value >= white)
        shade = 255;
    else
        shade = (value - black) * 255 / (white - black);
    write_imageui(dst, pos, (uint4)(shade, 0, 0, 0));
}
