#include "sink.h"

#include <unistd.h>

#include "report.h"

bool sink_open(struct sink *sink, const char *path, struct picture_shape shape, uint64_t size_B)
{
    sink->picture = NULL;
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

bool sink_write(struct sink *sink, const uint8_t *data, uint64_t size_B)
{
    return sink->picture ? picture_writer_add(sink->picture, data, size_B)
                         : output_write(&sink->output, data, size_B);
}

bool sink_close(struct sink *sink, bool keep)
{
    picture_writer_destroy(sink->picture);
    return output_close(&sink->output, keep);
}
