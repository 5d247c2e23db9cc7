/* The programs of ffmpeg-filters.tsv. */

kernel void ripple(write_only image2d_t out, uint frame, read_only image2d_t in)
{
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int2 shift = (at.yx + (int)frame) % 7 - 3;
    write_imagef(out, at, 1 - read_imagef(in, edge, at + shift));
}

kernel void plaid(write_only image2d_t out, uint frame)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int4 stripes = (int4)(at.x, at.y, at.x ^ at.y, at.x * at.y) + (int)frame;
    write_imagef(out, at, convert_float4(stripes & 255) / 255);
}
