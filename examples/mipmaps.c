/* Fills each mip level of a tiled texture with its own colour, and looks at it through a map. */
#include <stdio.h>
#include <stdlib.h>
#include <tegula/tegula.h>

static void check(enum tg_status status)
{
    if (status == TG_OK)
        return;
    fprintf(stderr, "mipmaps: %s\n", tg_status_string(status));
    exit(EXIT_FAILURE);
}

int main(void)
{
    struct tg_surface_desc desc = { .format = TG_FORMAT_R8G8B8A8_UNORM,
                                    .tiling = TG_TILING_4,
                                    .width_px = 256,
                                    .height_px = 256,
                                    .levels = 9 };
    struct tg_surface surface;
    check(tg_surface_init(&surface, &desc));

    void *memory = calloc(1, surface.size_B); /* a driver would map a GPU buffer here */
    struct tg_image texture = { &surface, tg_host_memory(memory, surface.size_B) };

    for (uint32_t level = 0; level < surface.levels; level++) {
        struct tg_box box = { .width_px = surface.level[level].width_px,
                              .height_px = surface.level[level].height_px,
                              .level = level };
        union tg_color color = { .f = { (float)level / 8, 0.5F, 0, 1 } };
        check(tg_fill(NULL, &texture, &box, &color));

        struct tg_mapping mapping;
        check(tg_map(NULL, &texture, &box, TG_MAP_READ, &mapping));
        const uint8_t *pixel = mapping.pixels.data;
        printf("level %u: %ux%u, red %u\n", level, box.width_px, box.height_px, pixel[0]);
        check(tg_unmap(&mapping));
    }
    free(memory);
    return EXIT_SUCCESS;
}
