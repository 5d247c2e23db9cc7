/*
 * A frame behind file descriptors: dma-bufs, memfds or plain files. The mappings stay inside, so
 * every access to the pixels is bracketed by DMA_BUF_IOCTL_SYNC, which also waits for the buffer's
 * implicit fences. Waiting for an explicit fence, as vaSyncSurface does, is the caller's job.
 */
#pragma once

#include <tegula/frame.h>

TG_BEGIN_DECLS

struct tg_dmabuf;

struct tg_dmabuf_desc {
    struct tg_drm_desc frame; /* each plane's buffer is an index into fds */
    int fds[TG_MAX_PLANES];   /* several may refer to one buffer */
    uint32_t fd_count;
    bool is_writable;
    bool is_cached; /* if not, the memory is taken for write-combined, which is right for both */
};

/*
 * Checks the frame against the buffers' real sizes, and maps them. The descriptors are duplicated:
 * yours stay yours, to close at any time. A compressed frame imports, so that it can be described.
 *
 * A file that shrinks is refused by the next transfer, but one that shrinks during a transfer
 * raises SIGBUS. A dma-buf cannot shrink; from a producer that you do not trust, demand that a
 * memfd has F_SEAL_SHRINK.
 */
TG_API enum tg_status tg_dmabuf_import(const struct tg_dmabuf_desc *desc,
                                       struct tg_dmabuf **dmabuf);

/* NULL is ignored. */
TG_API void tg_dmabuf_destroy(struct tg_dmabuf *dmabuf);

/* It lives as long as the import. */
TG_API const struct tg_frame *tg_dmabuf_frame(const struct tg_dmabuf *dmabuf);

/* As tg_frame_read and tg_frame_write. An import may be used many times, and read by many threads.
 */
TG_API enum tg_status tg_dmabuf_read(struct tg_engine *engine, const struct tg_dmabuf *dmabuf,
                                     const struct tg_box *box, const struct tg_linear *to,
                                     uint32_t count);
TG_API enum tg_status tg_dmabuf_write(struct tg_engine *engine, const struct tg_dmabuf *dmabuf,
                                      const struct tg_box *box, const struct tg_linear *from,
                                      uint32_t count);

TG_END_DECLS
