__kernel void dilate(__read_only image2d_t src, int radius, __write_only image2d_t dst)
{
    const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int x = get_global_id(0);
    int y = get_global_id(1);
    float brightest = 0.0f;
    for (int j = y - radius; j <= y + radius; j++)
        for (int i = x - radius; i <= x + radius; i++)
            brightest = fmax(brightest, read_imagef(src, sampler, (int2)(i, j)).x);
    write_imagef(dst, (int2)(x, y), (float4)(brightest));
}
