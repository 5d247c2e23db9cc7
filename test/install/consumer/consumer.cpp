// A C++ program of another project: it writes a pixel into a Y-tiled image, on an engine.
#include <cstdio>
#include <tegula/tegula.h>
#include <vector>

int main()
{
    tg_surface_desc desc{};
    desc.format = TG_FORMAT_R32_UINT;
    desc.tiling = TG_TILING_Y;
    desc.width_px = desc.height_px = 64;
    tg_surface surface;
    tg_engine *engine;
    if (tg_surface_init(&surface, &desc) != TG_OK ||
        tg_host_engine_create(nullptr, &engine) != TG_OK)
        return 1;

    std::vector<uint32_t> tiled(surface.size_B / 4), pixels(64 * 64);
    pixels[64] = 42;
    tg_image image{ &surface, tg_host_memory(tiled.data(), surface.size_B) };
    tg_linear from{};
    from.data = pixels.data();
    from.size_B = 4 * pixels.size();
    tg_status status = tg_write(engine, &image, nullptr, &from);
    tg_engine_destroy(engine);
    std::printf("%s: the second row starts with %u\n", tg_status_string(status), tiled[4]);
    return status != TG_OK;
}
