#include "sink.h"

#include <sys/param.h>
#include <unistd.h>

#include "report.h"

bool sink_open(struct sink *sink, const char *path, struct picture_shape shape, uint64_t size_B)
{
    *sink = (struct sink){};
    if (!output_open(&sink->output, path))
        return false;
    bool ok;
    if (isatty(sink->output.fd)) {
        ok = fail("%s is a terminal: name a file, or use a pipe", sink->output.name);
    } else if (is_picture(path)) {
        sink->picture = picture_writer_create(&sink->output, shape);
        ok = sink->picture;
    } else {
        ok = output_reserve(&sink->output, size_B);
    }
    return ok || sink_close(sink, false);
}

static bool write_now(struct sink *sink, const uint8_t *data, uint64_t size_B)
{
    return sink->picture ? picture_writer_add(sink->picture, data, size_B)
                         : output_write(&sink->output, data, size_B);
}

bool sink_flush(struct sink *sink)
{
    uint64_t size_B = sink->pending_B;
    sink->pending_B = 0;
    return write_now(sink, sink->pending.data, size_B);
}

bool sink_write(struct sink *sink, const uint8_t *data, uint64_t size_B)
{
    return sink_flush(sink) && write_now(sink, data, size_B);
}

uint8_t *sink_claim(struct sink *sink, uint64_t size_B)
{
    const uint64_t gathered_B = 1 << 18;
    if (sink->pending_B + size_B > gathered_B && !sink_flush(sink))
        return nullptr;
    if (!buffer_grow(&sink->pending, MAX(size_B, gathered_B)))
        return nullptr;
    sink->pending_B += size_B;
    return sink->pending.data + sink->pending_B - size_B;
}

bool sink_close(struct sink *sink, bool keep)
{
    keep = keep && sink_flush(sink);
    buffer_free(&sink->pending);
    picture_writer_destroy(sink->picture);
    return output_close(&sink->output, keep);
}
