__kernel void blend(__read_only image2d_t below, __read_only image2d_t above, float opacity,
                    __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float4 a = read_imagef(below, pos);
    float4 b = read_imagef(above, pos);
    write_imagef(dst, pos, mix(a, b, b.w * opacity));
}
