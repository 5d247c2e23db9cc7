__kernel void nbody(__global const float4 *bodies, int count, float softening,
                    __global float4 *accelerations)
{
    int i = get_global_id(0);
    float3 position = bodies[i].xyz;
    float3 sum = (float3)(0.0f);
    for (int j = 0; j < count; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - position;
        float inverse = rsqrt(dot(d, d) + softening);
        sum += d * (other.w * inverse * inverse * inverse);
    }
    accelerations[i] = (float4)(sum / count, 0.0f);
}
