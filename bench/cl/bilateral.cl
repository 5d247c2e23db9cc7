__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void bilateral(__read_only image2d_t src, int radius, float sigma_space, float sigma_range,
                        __write_only image2d_t dst)
{
    int2 pos = (int2)(get_global_id(0), get_global_id(1));
    float centre = read_imagef(src, sampler, pos).x;
    float sum = 0.0f, total = 0.0f;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float value = read_imagef(src, sampler, pos + (int2)(dx, dy)).x;
            float step = value - centre;
            float weight = exp(-(dx * dx + dy * dy) / (2.0f * sigma_space * sigma_space) -
                               step * step / (2.0f * sigma_range * sigma_range));
            sum += weight * value;
            total += weight;
        }
    }
    write_imagef(dst, pos, (float4)(sum / total));
}
