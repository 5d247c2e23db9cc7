"""Mirrors a picture with an image kernel through pyopencl, and checks it with NumPy."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void mirror(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int2 opposite = (int2)(get_image_width(in) - 1 - at.x, at.y);
    write_imageui(out, at, read_imageui(in, sampler, opposite));
}
"""


def main() -> None:
    height, width = 67, 301
    pixels = np.random.default_rng(1).integers(256, size=(height, width, 4), dtype=np.uint8)
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    source = cl.image_from_array(context, pixels, 4)
    target = cl.Image(context, cl.mem_flags.WRITE_ONLY, source.format, shape=(width, height))
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)

    # The second build takes the binary from pyopencl's cache.
    for _ in range(2):
        program = cl.Program(context, SOURCE).build(cache_dir="binaries")
        cl.enqueue_fill_image(queue, target, np.zeros(4, np.uint32), (0, 0), (width, height))
        program.mirror(queue, (width, height), None, source, sampler, target)
        mirrored = np.empty_like(pixels)
        cl.enqueue_copy(queue, mirrored, target, origin=(0, 0), region=(width, height))
        np.testing.assert_array_equal(mirrored, pixels[:, ::-1])
    print("mirrored on", context.devices[0].vendor)


main()
