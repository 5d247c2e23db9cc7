/* The tile and detile commands. Everything that can be refused is, before the output is opened. */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "input.h"
#include "report.h"
#include "stream.h"

struct job {
    const struct request *request;
    const char *in, *out;
    struct input input;
    struct picture_shape picture; /* of an input that is one */
    struct tg_surface surface;
    struct tg_engine *engine;
};

static bool check_request(const struct job *job)
{
    const struct request *request = job->request;
    if (request->desc.tiling == TG_TILING_AUTO)
        return fail("--tiling '%s' is for layout: name the tiling of the memory",
                    request->given[OPTION_TILING]);
    if (request->desc.depth_px > 1)
        return fail("--size '%s': %s takes a 2D size, WxH", request->given[OPTION_SIZE],
                    request->words[0]);
    const char *picture = is_picture(job->in) ? job->in : is_picture(job->out) ? job->out : NULL;
    if (picture && !tg_format_info(request->desc.format)->channel_count)
        return fail("--format '%s' is raw only: tegula moves its blocks, and does not encode or "
                    "decode them, so %s cannot be a picture",
                    request->given[OPTION_FORMAT], picture);
    return true;
}

static bool open_input(struct job *job)
{
    if (!is_picture(job->in))
        return input_open(&job->input, job->in);
    struct buffer pixels;
    job->picture.format = job->request->desc.format;
    if (!picture_read(job->in, &job->picture, &pixels))
        return false;
    job->input = input_from_buffer(job->in, pixels);
    return true;
}

static bool lay_out_frame(struct job *job)
{
    struct tg_surface_desc desc = job->request->desc;
    if (!job->request->given[OPTION_GEN])
        desc.gen = TG_GEN_NONE;
    if (!job->request->given[OPTION_SIZE]) {
        desc.width_px = job->picture.width_px;
        desc.height_px = job->picture.height_px;
    }
    return lay_out(&job->surface, &desc, job->request);
}

static bool start_engine(struct job *job)
{
    return succeeded(tg_host_engine_create(NULL, &job->engine));
}

/* A frame of input, and how much came after it. */
struct frame {
    struct bytes bytes;
    uint64_t rest_B;
    bool is_counted; /* if not, there is more than rest_B */
};

static bool take_frame(struct job *job, uint64_t size_B, struct frame *frame)
{
    *frame = (struct frame){ .is_counted = true };
    return input_take(&job->input, size_B, &frame->bytes) &&
           (frame->bytes.size_B < size_B ||
            input_skip_rest(&job->input, &frame->rest_B, &frame->is_counted));
}

static void report_size(const struct job *job, const struct frame *frame, bool is_tiled,
                        uint64_t needed_B, const char *outcome)
{
    const struct tg_surface *surface = &job->surface;
    char layout[64] = "packed rows";
    if (is_tiled)
        snprintf(layout, sizeof layout, "tiling %s, pitch %" PRIu64,
                 tg_tiling_name(surface->tiling), surface->row_pitch_B);
    static const char png_signature[] = "\x89PNG\r\n";
    if (frame->bytes.size_B >= strlen(png_signature) &&
        memcmp(frame->bytes.data, png_signature, strlen(png_signature)) == 0)
        outcome = "; it looks like a picture, whose name must end in .png";
    report("%s has %s%" PRIu64 " bytes%s, and %" PRIu32 "x%" PRIu32 " %s (%s) needs %" PRIu64 "%s",
           job->input.name, frame->is_counted ? "" : "at least ",
           frame->bytes.size_B + frame->rest_B, is_picture(job->in) ? " of pixels" : "",
           surface->level[0].width_px, surface->level[0].height_px,
           tg_format_info(surface->format)->name, layout, needed_B, outcome);
}

static bool check_picture_size(const struct job *job)
{
    const struct tg_level *level = &job->surface.level[0];
    if (!is_picture(job->in) ||
        (job->picture.width_px == level->width_px && job->picture.height_px == level->height_px))
        return true;
    return fail("--size '%s' is not the size of %s, which is %" PRIu32 "x%" PRIu32,
                job->request->given[OPTION_SIZE], job->in, job->picture.width_px,
                job->picture.height_px);
}

/* Tiled memory as a linear display would show it. */
static bool scrambled_shape(const struct job *job, struct picture_shape *shape)
{
    const struct tg_surface *surface = &job->surface;
    uint64_t row_B = memory_row_B(surface);
    if (row_B % surface->element_B || surface->size_B % row_B)
        return fail("%s cannot be a picture: a pitch of %" PRIu64 " bytes does not hold whole "
                    "%" PRIu32 "-byte pixels",
                    job->out, surface->row_pitch_B, surface->element_B);
    uint64_t width_px = row_B / surface->element_B, height_px = surface->size_B / row_B;
    *shape = (struct picture_shape){ surface->format, (uint32_t)width_px, (uint32_t)height_px };
    return picture_size_allowed(job->out, width_px, height_px);
}

static bool tile(struct job *job)
{
    const struct tg_surface *surface = &job->surface;
    struct picture_shape shape = { 0 };
    if (!check_picture_size(job) || (is_picture(job->out) && !scrambled_shape(job, &shape)))
        return false;

    struct tg_box box = whole_box(surface);
    uint64_t needed_B = packed_size_B(surface, &box);
    struct frame frame;
    if (!take_frame(job, needed_B, &frame))
        return false;
    /* Packed rows have no padding, so more bytes mean a wrong size, or pixels left behind. */
    if (frame.bytes.size_B < needed_B || frame.rest_B) {
        report_size(job, &frame, false, needed_B, ": check --size and --format");
        return false;
    }

    struct sink sink;
    return sink_open(&sink, job->out, shape, surface->size_B) &&
           sink_close(&sink, stream_tiled(job->engine, surface, frame.bytes.data, &sink));
}

static bool on_blocks(uint64_t start_px, uint64_t end_px, uint32_t block_px, uint32_t edge_px)
{
    return start_px % block_px == 0 && (end_px % block_px == 0 || end_px == edge_px);
}

static bool choose_box(const struct job *job, struct tg_box *box)
{
    const struct tg_surface *surface = &job->surface;
    const char *text = job->request->given[OPTION_REGION];
    struct tg_box whole = whole_box(surface);
    *box = text ? job->request->region : whole;
    uint64_t right_px = (uint64_t)box->x_px + box->width_px;
    uint64_t bottom_px = (uint64_t)box->y_px + box->height_px;
    if (right_px > whole.width_px || bottom_px > whole.height_px)
        return fail("--region '%s' reaches outside the %" PRIu32 "x%" PRIu32 " surface", text,
                    whole.width_px, whole.height_px);
    if (!on_blocks(box->x_px, right_px, surface->block_width_px, whole.width_px) ||
        !on_blocks(box->y_px, bottom_px, surface->block_height_px, whole.height_px))
        return fail("--region '%s' cuts through the %" PRIu32 "x%" PRIu32 " blocks of %s", text,
                    surface->block_width_px, surface->block_height_px,
                    tg_format_info(surface->format)->name);
    return true;
}

static bool detile(struct job *job)
{
    const struct tg_surface *surface = &job->surface;
    struct tg_box box;
    struct frame frame;
    if (!choose_box(job, &box) || !take_frame(job, surface->size_B, &frame))
        return false;
    if (frame.bytes.size_B < surface->min_size_B) {
        report_size(job, &frame, true, surface->min_size_B, "");
        return false;
    }
    /* Dumps are often rounded up to whole pages or more; but a wrong pitch looks the same. */
    if (frame.rest_B)
        report_size(job, &frame, true, surface->size_B, ": ignoring the rest");

    struct tg_image image = { surface, tg_host_memory(frame.bytes.data, frame.bytes.size_B) };
    struct picture_shape shape = { surface->format, box.width_px, box.height_px };
    struct sink sink;
    return sink_open(&sink, job->out, shape, packed_size_B(surface, &box)) &&
           sink_close(&sink, stream_detiled(job->engine, &image, &box, &sink));
}

static bool run_job(const struct request *request, bool (*convert)(struct job *job))
{
    struct job job = { request, request->words[1], request->words[2] };
    if (!check_request(&job) || !open_input(&job))
        return false;
    bool ok = lay_out_frame(&job) && start_engine(&job) && convert(&job);
    tg_engine_destroy(job.engine);
    input_close(&job.input);
    return ok;
}

bool run_tile(const struct request *request)
{
    if (!request->given[OPTION_SIZE] && !is_picture(request->words[1]))
        return fail("tile needs --size WxH, because '%s' is raw bytes: only a name that ends in "
                    ".png is a picture",
                    request->words[1]);
    return run_job(request, tile);
}

bool run_detile(const struct request *request)
{
    return run_job(request, detile);
}
