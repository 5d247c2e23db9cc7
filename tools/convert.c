/*
 * The tile and detile commands. Everything that can be refused is, before the output is opened,
 * but for how a stream ends.
 */
#include <inttypes.h>
#include <stdckdint.h>
#include <string.h>

#include "commands.h"
#include "report.h"
#include "stream.h"

struct job {
    const struct request *request;
    bool tiles;
    const char *in, *out;
    const char *packed_name, *tiled_name; /* the same two, by their sides */
    struct input input;
    struct picture_shape picture; /* of an input that is one */
    struct dump dump;
    struct stream stream;
    struct sink sink;
    uint64_t frame_B,
        min_frame_B; /* of the input: from one to the next, and the least at the end */
    uint64_t frames_done;
};

static bool check_pictures(const struct job *job)
{
    const struct request *request = job->request;
    const char *picture = is_picture(job->in) ? job->in : is_picture(job->out) ? job->out : nullptr;
    if (picture && !request->yuv && !tg_format_info(request->desc.format)->channel_count)
        return fail("--format '%s' is raw only: tegula moves its blocks, and does not encode or "
                    "decode them, so %s cannot be a picture",
                    request->given[OPTION_FORMAT], picture);
    if (is_picture(job->tiled_name) &&
        (request->yuv || request->offset_count || request->frame_size_B))
        return fail("%s cannot be a picture: tiled memory is shown only for one plane of colours, "
                    "without --offset or --frame-size",
                    job->tiled_name);
    if (is_picture(job->packed_name) && request->raw_format)
        return fail("--raw-format is for raw pixels, and %s is a picture", job->packed_name);
    return true;
}

/* The format of the packed rows, if it is not the frame's. A picture converts its own. */
static enum tg_format packed_format(const struct job *job)
{
    const struct tg_yuv_info *yuv = job->request->yuv;
    if (!yuv || !is_picture(job->packed_name))
        return job->request->raw_format;
    return job->tiles ? YUV_RGB : yuv_picture_format(yuv);
}

static bool check_conversion(const struct job *job)
{
    const struct request *request = job->request;
    const struct tg_format_info *format = tg_format_info(request->desc.format);
    if (request->raw_format && !request->yuv && !format->channel_count)
        return fail("--format '%s' cannot be converted: leave out --raw-format",
                    request->given[OPTION_FORMAT]);
    if (request->given[OPTION_FLIP] && format->block_height_px > 1)
        return fail("--format '%s' cannot be flipped: its blocks are several rows high",
                    request->given[OPTION_FORMAT]);
    if ((request->given[OPTION_MATRIX] || request->given[OPTION_RANGE]) &&
        !(request->yuv && packed_format(job)))
        return fail("--matrix and --range apply only between a YUV --format and a picture or "
                    "--raw-format");
    if (job->tiles && (request->encoding.matrix || request->encoding.range))
        return fail("tile makes YUV only with --matrix bt601 --range limited: for others, pipe "
                    "raw YUV in from ffmpeg");
    return true;
}

static bool check_request(const struct job *job)
{
    const struct request *request = job->request;
    if (request->desc.tiling == TG_TILING_AUTO && !request->given[OPTION_MODIFIER])
        return fail("--tiling '%s' is for layout: name the tiling of the memory",
                    request->given[OPTION_TILING]);
    if (request->desc.depth_px > 1)
        return fail("--size '%s': %s takes a 2D size, WxH", request->given[OPTION_SIZE],
                    request->words[0]);
    const struct tg_modifier_info *modifier = tg_modifier_info(request->modifier);
    if (modifier && modifier->compression)
        return fail("--modifier '%s' is %s: %s", request->given[OPTION_MODIFIER],
                    tg_modifier_label(request->modifier).text,
                    tg_status_string(TG_ERROR_COMPRESSED));
    return check_pictures(job) && check_conversion(job);
}

static bool lay_out_frame(struct job *job)
{
    struct tg_surface_desc desc = job->request->desc;
    if (job->tiles && is_picture(job->in)) {
        if (desc.width_px &&
            (desc.width_px != job->picture.width_px || desc.height_px != job->picture.height_px))
            return fail("--size '%s' is not the size of %s, which is %" PRIu32 "x%" PRIu32,
                        job->request->given[OPTION_SIZE], job->in, job->picture.width_px,
                        job->picture.height_px);
        desc.width_px = job->picture.width_px;
        desc.height_px = job->picture.height_px;
    }
    return lay_out_dump(&job->dump, &desc, job->request);
}

static bool choose_box(const struct job *job, struct tg_box *box)
{
    const struct tg_frame *frame = &job->dump.frame;
    const struct tg_surface *first = &frame->planes[0].surface;
    const char *text = job->request->given[OPTION_REGION];
    *box = text ? job->request->region
                : (struct tg_box){ .width_px = frame->width_px, .height_px = frame->height_px };
    struct tg_frame_parts parts;
    enum tg_status status = tg_frame_parts(frame, box, &parts);
    if (status == TG_ERROR_BOX_OUTSIDE)
        return fail("--region '%s' reaches outside the %" PRIu32 "x%" PRIu32 " surface", text,
                    frame->width_px, frame->height_px);
    if (status != TG_OK)
        return fail("--region '%s' cuts through the %" PRIu32 "x%" PRIu32 " blocks of %s", text,
                    frame->yuv ? frame->yuv->chroma_width_px : first->block_width_px,
                    frame->yuv ? frame->yuv->chroma_height_px : first->block_height_px,
                    frame->yuv ? frame->yuv->name : tg_format_info(first->format)->name);
    if (frame->yuv && packed_format(job) && box->width_px > YUV_MAX_WIDTH_PX)
        return fail("YUV and RGB are converted up to a width of %d pixels", YUV_MAX_WIDTH_PX);
    return true;
}

static bool start_stream(struct job *job)
{
    struct stream *stream = &job->stream;
    *stream = (struct stream){ .dump = &job->dump,
                               .format = packed_format(job),
                               .flip = job->request->given[OPTION_FLIP],
                               .encoding = job->request->encoding,
                               .sink = &job->sink };
    if (!choose_box(job, &stream->box))
        return false;
    job->frame_B = job->tiles ? stream_packed_size_B(stream) : job->dump.size_B;
    job->min_frame_B = job->tiles ? job->frame_B : job->dump.min_size_B;
    return engine_open(&stream->engine, job->request);
}

/* Tiled memory as a linear display would show it. */
static bool scrambled_shape(const struct job *job, struct picture_shape *shape)
{
    const struct tg_surface *surface = &job->dump.frame.planes[0].surface;
    uint64_t row_B = grid_row_B(&surface->level[0].grid);
    if (row_B % surface->element_B || surface->size_B % row_B)
        return fail("%s cannot be a picture: a pitch of %" PRIu64 " bytes does not hold whole "
                    "%" PRIu32 "-byte pixels",
                    job->out, surface->row_pitch_B, surface->element_B);
    uint64_t width_px = row_B / surface->element_B, height_px = surface->size_B / row_B;
    *shape = (struct picture_shape){ surface->format, (uint32_t)width_px, (uint32_t)height_px };
    return picture_size_allowed(job->out, width_px, height_px);
}

static bool open_output(struct job *job, uint64_t frames)
{
    const struct stream *stream = &job->stream;
    struct picture_shape shape = { stream->format ? stream->format : job->request->desc.format,
                                   stream->box.width_px, stream->box.height_px };
    if (job->tiles && is_picture(job->out) && !scrambled_shape(job, &shape))
        return false;
    uint64_t size_B = job->tiles ? job->dump.size_B : stream_packed_size_B(stream);
    if (ckd_mul(&size_B, size_B, frames) || size_B > INT64_MAX)
        return fail("cannot write %s: %s", job->out, tg_status_string(TG_ERROR_OVERFLOW));
    return sink_open(&job->sink, job->out, shape, size_B);
}

/* How much input there was. */
struct total {
    uint64_t size_B;
    bool is_least; /* there is more, uncounted */
    bool is_png;
};

static void report_size(const struct job *job, struct total total, const char *outcome)
{
    const struct tg_frame *frame = &job->dump.frame;
    char layout[192] = "";
    if (job->tiles && job->request->raw_format)
        append(layout, sizeof layout, "from packed rows of %s",
               job->request->given[OPTION_RAW_FORMAT]);
    else if (job->tiles)
        append(layout, sizeof layout, "packed rows");
    else
        append(layout, sizeof layout, "tiling %s, pitch %" PRIu64,
               tg_tiling_name(frame->planes[0].surface.tiling),
               frame->planes[0].surface.row_pitch_B);
    if (!job->tiles)
        request_quote(job->request, OPTION(OFFSET), layout, sizeof layout);
    if (total.is_png)
        outcome = "; it looks like a picture, whose name must end in .png";
    report("%s has %s%" PRIu64 " bytes%s, and %s (%s) needs %" PRIu64 "%s", job->input.name,
           total.is_least ? "at least " : "", total.size_B, is_picture(job->in) ? " of pixels" : "",
           frame_label(frame).text, layout,
           total.size_B < job->min_frame_B ? job->min_frame_B : job->frame_B, outcome);
}

/*
 * Packed rows have no padding, so for tile a remainder means a wrong size, or pixels left behind.
 * Dumps are often rounded up or cut off, so detile goes on; but a wrong pitch looks the same.
 */
static bool accept_total(const struct job *job, struct total total)
{
    uint64_t frames = total.size_B / job->frame_B, rest_B = total.size_B % job->frame_B;
    if (rest_B >= job->min_frame_B) {
        frames++;
        rest_B = 0;
    }
    bool is_single = is_picture(job->in) || is_picture(job->out);
    char outcome[192] = "";
    bool is_refused = !frames || (job->tiles && rest_B && !total.is_least);
    if (frames > 1 && is_single && !is_refused)
        append(outcome, sizeof outcome,
               ": a picture holds one frame, so taking the first of %s%" PRIu64,
               total.is_least ? "at least " : "", frames);
    else if (frames > 1 && rest_B)
        append(outcome, sizeof outcome,
               ": %s a partial frame of %" PRIu64 " bytes after %" PRIu64 " whole ones",
               job->tiles ? "it ends in" : "ignoring", rest_B, frames);
    else if (job->tiles && is_refused)
        append(outcome, sizeof outcome, ": check --size and --format");
    else if (frames && rest_B)
        append(outcome, sizeof outcome, ": ignoring the rest, a partial frame of %" PRIu64 " bytes",
               rest_B);
    if (!frames || outcome[0])
        report_size(job, total, outcome);
    return !is_refused;
}

/* Takes frames until the input ends. A picture takes one, and the rest is only counted. */
static bool convert_frames(struct job *job, struct bytes frame, struct total *total,
                           uint64_t frames)
{
    struct stream *stream = &job->stream;
    while (frame.size_B >= job->min_frame_B) {
        if (!(job->tiles ? stream_tiled : stream_detiled)(stream, frame))
            return false;
        if (is_picture(job->in) || is_picture(job->out)) {
            uint64_t rest_B;
            bool is_all, ok = input_skip_rest(&job->input, &rest_B, &is_all);
            *total = (struct total){ total->size_B + rest_B, !is_all, total->is_png };
            return ok;
        }
        if (++job->frames_done > 1)
            report_progress(job->frames_done, frames);
        /* A live source's frame must not wait here for the next. */
        if ((input_ready_B(&job->input) < job->frame_B && !sink_flush(stream->sink)) ||
            !input_take(&job->input, job->frame_B, &frame))
            return false;
        total->size_B += frame.size_B;
    }
    return true;
}

static bool convert(struct job *job)
{
    static const char png_signature[] = "\x89PNG\r\n";
    struct bytes first;
    if (!input_take(&job->input, job->frame_B, &first))
        return false;
    struct total total = { first.size_B, .is_png = first.size_B >= strlen(png_signature) &&
                                                   memcmp(first.data, png_signature,
                                                          strlen(png_signature)) == 0 };
    /* A file's size is judged before anything is written, and a stream's when it ends. */
    bool is_known = input_is_all_ready(&job->input);
    struct total known = { total.size_B + input_ready_B(&job->input), false, total.is_png };
    if (is_known && !accept_total(job, known))
        return false;

    uint64_t frames = is_known ? (known.size_B - job->min_frame_B) / job->frame_B + 1 : 0;
    if (!open_output(job, is_known && !is_picture(job->in) ? frames : 1))
        return false;
    bool ok = convert_frames(job, first, &total, frames);
    end_progress();
    return sink_close(&job->sink, ok && (is_known || accept_total(job, total)));
}

static bool run_job(const struct request *request, bool tiles)
{
    const char *in = request->words[1], *out = request->words[2];
    struct job job = { request, tiles, in, out, tiles ? in : out, tiles ? out : in };
    job.picture.format = request->yuv ? YUV_RGB : request->desc.format;
    if (!check_request(&job) || !input_open(&job.input, in, &job.picture))
        return false;
    bool ok = lay_out_frame(&job) && start_stream(&job) && convert(&job);
    engine_close(&job.stream.engine);
    stream_free(&job.stream);
    input_close(&job.input);
    return ok;
}

bool run_tile(const struct request *request)
{
    if (!request->given[OPTION_SIZE] && !is_picture(request->words[1]))
        return fail("tile needs --size WxH, because '%s' is raw bytes: only a name that ends in "
                    ".png is a picture",
                    request->words[1]);
    return run_job(request, true);
}

bool run_detile(const struct request *request)
{
    return run_job(request, false);
}
