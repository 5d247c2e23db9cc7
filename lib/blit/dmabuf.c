/* Frames behind file descriptors: sizing, mapping, and the bracket around each transfer. */
#include <tegula/dmabuf.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct tg_dmabuf {
    struct tg_frame frame;
    struct tg_frame_image image; /* a buffer that is not mapped has no handle */
    int fds[TG_MAX_PLANES];      /* of the buffers that are mapped */
    bool is_writable;
};

static enum tg_status system_error(void)
{
    return TG_ERROR_SYSTEM | errno;
}

/* Before Linux 5.3, all dma-bufs share one inode, which has no size. */
static bool same_buffer(const struct stat *a, const struct stat *b)
{
    return a->st_size && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Gives one index to the planes that share a buffer, so that an overlap between them shows. */
static enum tg_status merge_buffers(const struct tg_dmabuf_desc *desc, struct tg_drm_desc *frame)
{
    if (desc->fd_count > TG_MAX_PLANES)
        return TG_ERROR_PLANE_BUFFER;
    struct stat files[TG_MAX_PLANES];
    for (uint32_t i = 0; i < frame->plane_count && i < TG_MAX_PLANES; i++) {
        struct tg_drm_plane *plane = &frame->planes[i];
        if (plane->buffer >= desc->fd_count)
            return TG_ERROR_PLANE_BUFFER;
        if (fstat(desc->fds[plane->buffer], &files[i]))
            return system_error();
        for (uint32_t j = 0; j < i; j++)
            if (same_buffer(&files[i], &files[j]))
                plane->buffer = frame->planes[j].buffer;
    }
    return TG_OK;
}

/* Seeking is how a dma-buf tells its size. On a file it would move the caller's offset. */
static enum tg_status check_size(int fd, uint64_t needed_B)
{
    struct stat file;
    if (fstat(fd, &file))
        return system_error();
    off_t size_B = S_ISREG(file.st_mode) ? file.st_size : lseek(fd, 0, SEEK_END);
    if (size_B < 0)
        return system_error();
    return (uint64_t)size_B < needed_B ? TG_ERROR_PLANE_PAST_END : TG_OK;
}

static enum tg_status map_buffer(struct tg_dmabuf *dmabuf, const struct tg_dmabuf_desc *desc,
                                 uint32_t index)
{
    uint64_t size_B = dmabuf->frame.min_size_B[index];
    enum tg_status status = check_size(desc->fds[index], size_B);
    /* Compressed buffers often cannot be mapped, and their pixels are never reached. */
    if (status != TG_OK || dmabuf->frame.is_compressed)
        return status;
    if (size_B > PTRDIFF_MAX)
        return TG_ERROR_OVERFLOW;

    int fd = fcntl(desc->fds[index], F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return system_error();
    int protection = desc->is_writable ? PROT_READ | PROT_WRITE : PROT_READ;
    void *data = mmap(nullptr, size_B, protection, MAP_SHARED, fd, 0);
    if (data == MAP_FAILED) {
        status = system_error();
        close(fd);
        return status;
    }
    dmabuf->fds[index] = fd;
    dmabuf->image.buffers[index] =
        desc->is_cached ? tg_host_memory(data, size_B) : tg_write_combined_memory(data, size_B);
    return TG_OK;
}

enum tg_status tg_dmabuf_import(const struct tg_dmabuf_desc *desc, struct tg_dmabuf **dmabuf)
{
    if (!desc || !dmabuf)
        return TG_ERROR_NULL;
    struct tg_dmabuf *result = calloc(1, sizeof *result);
    if (!result)
        return TG_ERROR_OUT_OF_MEMORY;
    result->image.frame = &result->frame;
    result->is_writable = desc->is_writable;

    struct tg_drm_desc frame = desc->frame;
    enum tg_status status = merge_buffers(desc, &frame);
    if (status == TG_OK)
        status = tg_frame_import(&result->frame, &frame);
    for (uint32_t i = 0; status == TG_OK && i < TG_MAX_PLANES; i++)
        if (result->frame.min_size_B[i])
            status = map_buffer(result, desc, i);

    if (status == TG_OK)
        *dmabuf = result;
    else
        tg_dmabuf_destroy(result);
    return status;
}

void tg_dmabuf_destroy(struct tg_dmabuf *dmabuf)
{
    for (uint32_t i = 0; dmabuf && i < TG_MAX_PLANES; i++) {
        struct tg_memory memory = dmabuf->image.buffers[i];
        if (memory.handle) {
            munmap(memory.handle, memory.size_B);
            close(dmabuf->fds[i]);
        }
    }
    free(dmabuf);
}

const struct tg_frame *tg_dmabuf_frame(const struct tg_dmabuf *dmabuf)
{
    return dmabuf ? &dmabuf->frame : nullptr;
}

/* What is not a dma-buf answers ENOTTY, and needs no bracket. */
static enum tg_status sync_buffer(int fd, uint64_t flags)
{
    while (ioctl(fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ flags }))
        if (errno != EINTR && errno != EAGAIN)
            return errno == ENOTTY ? TG_OK : system_error();
    return TG_OK;
}

static enum tg_status begin_access(const struct tg_dmabuf *dmabuf, uint32_t index, uint64_t access)
{
    if (!dmabuf->image.buffers[index].handle)
        return TG_OK;
    int fd = dmabuf->fds[index];
    enum tg_status status = check_size(fd, dmabuf->image.buffers[index].size_B);
    return status != TG_OK ? status : sync_buffer(fd, DMA_BUF_SYNC_START | access);
}

static enum tg_status end_access(const struct tg_dmabuf *dmabuf, uint32_t index, uint64_t access)
{
    return dmabuf->image.buffers[index].handle
               ? sync_buffer(dmabuf->fds[index], DMA_BUF_SYNC_END | access)
               : TG_OK;
}

struct transfer {
    struct tg_engine *engine;
    const struct tg_box *box;
    const struct tg_linear *linear;
    uint32_t count;
    bool writes;
};

/* Every access that began is ended, and the first failure is the result. */
static enum tg_status run_bracketed(const struct tg_dmabuf *dmabuf, struct transfer transfer)
{
    if (!dmabuf)
        return TG_ERROR_NULL;
    if (transfer.writes && !dmabuf->is_writable)
        return TG_ERROR_READ_ONLY;
    /* A write can share a cache line with pixels that it leaves, so those must be current too. */
    uint64_t access = transfer.writes ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ;

    enum tg_status status = TG_OK;
    uint32_t begun = 0;
    while (begun < TG_MAX_PLANES && (status = begin_access(dmabuf, begun, access)) == TG_OK)
        begun++;
    if (status == TG_OK)
        status = (transfer.writes ? tg_frame_write : tg_frame_read)(
            transfer.engine, &dmabuf->image, transfer.box, transfer.linear, transfer.count);
    while (begun--) {
        enum tg_status ended = end_access(dmabuf, begun, access);
        status = status == TG_OK ? ended : status;
    }
    return status;
}

enum tg_status tg_dmabuf_read(struct tg_engine *engine, const struct tg_dmabuf *dmabuf,
                              const struct tg_box *box, const struct tg_linear *to, uint32_t count)
{
    return run_bracketed(dmabuf, (struct transfer){ engine, box, to, count, .writes = false });
}

enum tg_status tg_dmabuf_write(struct tg_engine *engine, const struct tg_dmabuf *dmabuf,
                               const struct tg_box *box, const struct tg_linear *from,
                               uint32_t count)
{
    return run_bracketed(dmabuf, (struct transfer){ engine, box, from, count, .writes = true });
}
