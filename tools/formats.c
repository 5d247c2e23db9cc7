/* The formats command. */
#include <inttypes.h>

#include "commands.h"
#include "report.h"

static void print_support(enum tg_format format, enum tg_access access)
{
    const struct tg_format_info *info = tg_format_info(format);
    enum tg_gen first = info->first_gen[access];
    char text[16] = "";
    if (!first)
        append(text, sizeof text, "-");
    else if (info->dropped_in)
        append(text, sizeof text, "%s, <%s", tg_gen_name(first), tg_gen_name(info->dropped_in));
    else
        append(text, sizeof text, "%s+", tg_gen_name(first));
    printf("%-10s", text);
}

/* Its block is the pixels that share their chroma, and its bytes are theirs in every plane. */
static void print_yuv(const struct tg_yuv_info *yuv)
{
    uint32_t samples = yuv->chroma_width_px * yuv->chroma_height_px + 2;
    printf("%-26s%-7" PRIu32 "%" PRIu32 "x%-5" PRIu32 "%-10s%-10s%-5s%s\n", yuv->name,
           samples * (yuv->bits > 8 ? 2 : 1), yuv->chroma_width_px, yuv->chroma_height_px, "-", "-",
           "yes", yuv->name);
}

bool run_formats(const struct request *request)
{
    (void)request;
    printf("%-26s%-7s%-7s%-10s%-10s%-5s%s\n", "format", "bytes", "block", "texture", "storage",
           "png", "drm");
    for (enum tg_format format = TG_FORMAT_NONE + 1; format < TG_FORMAT_COUNT; format++) {
        const struct tg_format_info *info = tg_format_info(format);
        if (!info->element_B)
            continue; /* for buffers alone */
        char block[16] = "";
        append(block, sizeof block, "%" PRIu32 "x%" PRIu32, info->block_width_px,
               info->block_height_px);
        printf("%-26s%-7" PRIu32 "%-7s", info->name, info->element_B, block);
        print_support(format, TG_ACCESS_SAMPLE);
        print_support(format, TG_ACCESS_TYPED_WRITE);
        printf("%-5s%s\n", info->channel_count ? "yes" : "no",
               info->drm_name ? info->drm_name : "-");
    }
    for (uint32_t i = 0; tg_yuv_info_at(i); i++)
        print_yuv(tg_yuv_info_at(i));
    return true;
}
