__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

__kernel void tile_blur(__read_only image2d_t src, __write_only image2d_t dst)
{
    __local float tile[SPAN][SPAN];
    int lx = get_local_id(0), ly = get_local_id(1);
    int2 corner = (int2)(get_group_id(0), get_group_id(1)) * TILE - RADIUS;
    for (int j = ly; j < SPAN; j += TILE)
        for (int i = lx; i < SPAN; i += TILE)
            tile[j][i] = read_imagef(src, sampler, corner + (int2)(i, j)).x;
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int j = 0; j <= 2 * RADIUS; j++)
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += tile[ly + j][lx + i];
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    if (pos.x < get_image_width(dst) && pos.y < get_image_height(dst))
        write_imagef(dst, pos, (float4)(sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1))));
}
