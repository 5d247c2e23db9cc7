/* The guess command. */
#include "guess.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "commands.h"
#include "report.h"
#include "stream.h"

enum {
    MAX_DUMP_B = 1 << 30, /* the rest is not read */
    LISTED = 8,
};

/* The best guess, as the request that detile would get. */
struct answer {
    struct request detile;
    char size[32], pitches[96], offsets[96], frame_size[32];
    struct guessed_size found;
    struct dump dump;
};

static double chroma_share(const struct tg_yuv_info *yuv)
{
    return yuv && yuv->plane_count > 1 ? 2.0 / (yuv->chroma_width_px * yuv->chroma_height_px) : 0;
}

/* A guess as a frame's layout, with no size yet. */
static struct tg_frame_desc describe(const struct request *request, const struct guess *guess)
{
    return (struct tg_frame_desc){ .fourcc = request->yuv ? request->yuv->fourcc : 0,
                                   .format = request->desc.format,
                                   .tiling = guess->tiling,
                                   .row_pitch_B = { guess->row_pitch_B } };
}

/* Tiles and alignment can make chroma's rows longer than in proportion. */
static double chroma_share_in(const struct request *request, struct tg_frame_desc desc)
{
    struct tg_frame frame;
    desc.width_px = 2;
    desc.height_px = 1024; /* whole tiles in every plane */
    if (!request->yuv || tg_frame_init(&frame, &desc) != TG_OK)
        return chroma_share(request->yuv);
    return (double)frame.size_B[0] / (double)frame.planes[0].surface.size_B - 1;
}

/* YUV420's chroma has half of luma's pitch, unless the producer aligned each plane's alike. */
static bool measure(const struct request *request, const struct guess *best, struct bytes dump,
                    struct tg_frame_desc *desc, struct guessed_size *found)
{
    if (!guess_size(best, desc->format, chroma_share_in(request, *desc), dump, found))
        return false;
    const struct tg_yuv_info *yuv = request->yuv;
    uint64_t luma_B = best->row_pitch_B, align_B = luma_B & -luma_B;
    if (!yuv || yuv->plane_count < 3 || yuv->chroma_width_px == 1 ||
        align_B <= tg_pattern_tile(best->grid.pattern).width_B)
        return true;
    uint64_t aligned_B = roundup(luma_B / 2, align_B);
    struct bytes frame = { dump.data, found->frame_B };
    if (guess_chroma_bits(best, frame, aligned_B) >=
        0.9 * guess_chroma_bits(best, frame, luma_B / 2))
        return true;
    desc->row_pitch_B[1] = desc->row_pitch_B[2] = aligned_B;
    return guess_size(best, desc->format, chroma_share_in(request, *desc), dump, found);
}

/* Later planes lie where they would if the first plane's padding rows were pixels. */
static bool place_planes(struct tg_frame_desc desc, uint64_t dump_B, struct guessed_size *found,
                         struct tg_frame *frame)
{
    uint64_t pitch_B = desc.row_pitch_B[0];
    desc.width_px = found->width_px;
    desc.height_px = found->first_plane_rows;
    /* Packed rows of an odd width have chroma rows that are longer than in proportion. */
    if (tg_frame_init(frame, &desc) != TG_OK)
        desc.row_pitch_B[0] = 0;
    if (tg_frame_init(frame, &desc) != TG_OK || frame->planes[0].surface.row_pitch_B != pitch_B)
        return false;
    for (; desc.offset_count < frame->plane_count; desc.offset_count++)
        desc.offset_B[desc.offset_count] = frame->planes[desc.offset_count].offset_B;
    for (; found->height_px; found->height_px--) {
        desc.height_px = found->height_px;
        if (tg_frame_init(frame, &desc) == TG_OK && frame->min_size_B[0] <= dump_B)
            return true;
    }
    return false;
}

/* Spells the options out and parses them, so that the preview is what the command will give. */
static bool spell_out(struct answer *answer, const struct guess *best, const struct tg_frame *frame)
{
    const char **given = answer->detile.given;
    append(answer->size, sizeof answer->size, "%" PRIu32 "x%" PRIu32, frame->width_px,
           frame->height_px);
    for (uint32_t i = 0; i < frame->plane_count; i++) {
        append(answer->pitches, sizeof answer->pitches, "%s%" PRIu64, i ? "," : "",
               frame->planes[i].surface.row_pitch_B);
        append(answer->offsets, sizeof answer->offsets, "%s%" PRIu64, i ? "," : "",
               frame->planes[i].offset_B);
    }
    append(answer->frame_size, sizeof answer->frame_size, "%" PRIu64, answer->found.frame_B);

    given[OPTION_TILING] = tg_tiling_name(best->tiling);
    given[OPTION_SIZE] = answer->size;
    given[OPTION_PITCH] = answer->pitches;
    if (best->swizzle != TG_SWIZZLE_NONE)
        given[OPTION_SWIZZLE] = tg_swizzle_name(best->swizzle);
    if (frame->plane_count > 1)
        given[OPTION_OFFSET] = answer->offsets;
    if (answer->found.frames > 1 && answer->found.frame_B > frame->size_B[0])
        given[OPTION_FRAME_SIZE] = answer->frame_size;
    return request_parse(&answer->detile, "detile", 0, ~0U) &&
           lay_out_dump(&answer->dump, &answer->detile.desc, &answer->detile);
}

/* A guess that leaves no place for the other planes is struck out, and casts doubt on the rest. */
static bool find_answer(const struct request *request, struct ranking *ranking, struct bytes dump,
                        struct answer *answer)
{
    *answer = (struct answer){ .detile.given[OPTION_FORMAT] = request->given[OPTION_FORMAT] };
    for (struct guess *best = ranking->guesses; ranking->count;) {
        struct tg_frame frame;
        struct tg_frame_desc desc = describe(request, best);
        if (!measure(request, best, dump, &desc, &answer->found))
            return false;
        if (place_planes(desc, dump.size_B, &answer->found, &frame))
            return spell_out(answer, best, &frame);
        memmove(best, best + 1, --ranking->count * sizeof *best);
        if (ranking->verdict == VERDICT_CLEAR)
            ranking->verdict = VERDICT_TIE;
    }
    return fail("the data cannot tell: %" PRIu64 " bytes are too few for a picture", dump.size_B);
}

static bool write_preview(const char *path, const struct answer *answer, struct bytes dump)
{
    const struct tg_frame *frame = &answer->dump.frame;
    struct sink sink;
    struct stream stream = {
        .dump = &answer->dump,
        .box = { .width_px = frame->width_px, .height_px = frame->height_px },
        .format = frame->yuv ? yuv_picture_format(frame->yuv) : TG_FORMAT_NONE,
        .sink = &sink,
    };
    struct picture_shape shape = { frame->yuv ? stream.format : answer->detile.desc.format,
                                   frame->width_px, frame->height_px };
    bool ok = sink_open(&sink, path, shape, 0) && sink_close(&sink, stream_detiled(&stream, dump));
    stream_free(&stream);
    return ok;
}

static size_t listed(const struct ranking *ranking)
{
    return ranking->count < LISTED ? ranking->count : LISTED;
}

static void print_json(const struct ranking *ranking, const struct answer *answer)
{
    for (size_t i = 0; i < listed(ranking); i++) {
        const struct guess *guess = &ranking->guesses[i];
        printf("%s\n  { \"tiling\": \"%s\", \"swizzle\": \"%s\", \"row_pitch\": %" PRIu64
               ", \"score\": %.6f",
               i ? "," : "[", tg_tiling_name(guess->tiling), tg_swizzle_name(guess->swizzle),
               guess->row_pitch_B, guess->score);
        if (i == 0)
            printf(",\n    \"width\": %" PRIu32 ", \"height\": %" PRIu32
                   ", \"offsets\": [%s], \"frames\": %" PRIu64 ", \"certain\": %s",
                   answer->dump.frame.width_px, answer->dump.frame.height_px, answer->offsets,
                   answer->found.frames, ranking->verdict == VERDICT_CLEAR ? "true" : "false");
        fputs(" }", stdout);
    }
    puts("\n]");
}

/* As one word of a POSIX shell, that no program takes for an option. */
static void print_path(const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+./,:@";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    printf("%s%s", path[0] == '-' && path[1] ? "./" : "", quote);
    for (; *path; path++) {
        if (*path == '\'')
            fputs("'\\'", stdout);
        putchar(*path);
    }
    fputs(quote, stdout);
}

static bool can_be_picture(const struct request *request)
{
    return request->yuv || tg_format_info(request->desc.format)->channel_count;
}

static void print_table(const struct request *request, const struct ranking *ranking,
                        const struct answer *answer)
{
    puts("tiling  swizzle  row pitch   score");
    for (size_t i = 0; i < listed(ranking); i++) {
        const struct guess *guess = &ranking->guesses[i];
        printf("%-6s  %-7s  %9" PRIu64 "  %.4f\n", tg_tiling_name(guess->tiling),
               tg_swizzle_name(guess->swizzle), guess->row_pitch_B, guess->score);
    }
    if (answer->found.frames > 1)
        printf("\nThe dump seems to hold %" PRIu64 " frames.\n", answer->found.frames);

    char options[512] = "";
    request_quote(&answer->detile, ~0U, options, sizeof options);
    fputs("\ntegula detile ", stdout);
    print_path(request->words[1]);
    printf(" detiled.%s%s\n", can_be_picture(request) ? "png" : "raw", options);
}

static void report_doubt(const struct ranking *ranking)
{
    static const char *const reasons[] = {
        [VERDICT_BLANK] = "the dump is blank, and looks the same in every layout",
        [VERDICT_NOISE] = "the dump looks like noise in every layout; it may be compressed, or "
                          "--format may be wrong",
        [VERDICT_TIE] = "the best layouts fit about equally well; compare their pictures",
    };
    fflush(stdout);
    if (ranking->verdict != VERDICT_CLEAR)
        report("the data cannot tell: %s", reasons[ranking->verdict]);
}

static bool check_request(const struct request *request)
{
    const char *preview = request->given[OPTION_PREVIEW];
    if (!tg_format_info(request->desc.format)->element_B)
        return fail("--format '%s' has no pixels to compare", request->given[OPTION_FORMAT]);
    if (preview && !is_picture(preview))
        return fail("--preview '%s': expected a name that ends in .png", preview);
    if (preview && !can_be_picture(request))
        return fail("--format '%s' is raw only, so it has no --preview",
                    request->given[OPTION_FORMAT]);
    return true;
}

/* A picture is the scrambled memory, as for detile. */
static bool open_dump(const struct request *request, struct input *input)
{
    const char *path = request->words[1];
    if (is_picture(path) && (request->yuv || !can_be_picture(request)))
        return fail("%s cannot be a picture: a dump of --format '%s' is raw bytes", path,
                    request->given[OPTION_FORMAT]);
    return input_open(input, path, &(struct picture_shape){ request->desc.format });
}

static bool guess(const struct request *request, struct input *input)
{
    struct bytes dump;
    struct ranking ranking;
    if (!input_take(input, MAX_DUMP_B, &dump) ||
        !guess_layouts(request->desc.format, chroma_share(request->yuv), dump, &ranking))
        return false;

    struct answer answer;
    const char *preview = request->given[OPTION_PREVIEW];
    if (!find_answer(request, &ranking, dump, &answer) ||
        (preview && !write_preview(preview, &answer, dump)))
        return false;
    if (request->given[OPTION_JSON])
        print_json(&ranking, &answer);
    else
        print_table(request, &ranking, &answer);
    report_doubt(&ranking);
    return true;
}

bool run_guess(const struct request *request)
{
    struct input input;
    if (!check_request(request) || !open_dump(request, &input))
        return false;
    bool ok = guess(request, &input);
    input_close(&input);
    return ok;
}
