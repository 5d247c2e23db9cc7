/*
 * Frames behind descriptors. The buffers are memfds: the linker sends ioctl here, to answer as a
 * dma-buf would, and the transfers too, to show what happens in which order.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>

#include "common.h"

/* "[r" and "r]" start and end a read ("w": read and write), "!" is a failure, "T" a transfer. */
static char events[256];
static const int *answers; /* an errno or 0 for each call, until -1; NULL asks the kernel */
static enum tg_memory_kind kind_seen;

static void note(const char *event)
{
    strncat(events, event, sizeof events - strlen(events) - 1);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
typedef enum tg_status transfer(struct tg_engine *engine, const struct tg_frame_image *image,
                                const struct tg_box *box, const struct tg_linear *linear,
                                uint32_t count);
transfer __real_tg_frame_read, __wrap_tg_frame_read, __real_tg_frame_write, __wrap_tg_frame_write;
int __real_ioctl(int fd, unsigned long request, void *argument);
int __wrap_ioctl(int fd, unsigned long request, void *argument);

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
    if (!answers) {
        int result = __real_ioctl(fd, request, argument);
        if (result != 0 && errno == ENOSYS)
            errno = ENOTTY; /* qemu-user answered in the kernel's place */
        return result;
    }
    ck_assert_uint_eq(request, DMA_BUF_IOCTL_SYNC);
    static const char *const names[] = { [DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ] = "[r",
                                         [DMA_BUF_SYNC_END | DMA_BUF_SYNC_READ] = "r]",
                                         [DMA_BUF_SYNC_START | DMA_BUF_SYNC_RW] = "[w",
                                         [DMA_BUF_SYNC_END | DMA_BUF_SYNC_RW] = "w]" };
    int answer = *answers < 0 ? 0 : *answers++;
    note(answer ? "!" : names[((struct dma_buf_sync *)argument)->flags]);
    errno = answer;
    return answer ? -1 : 0;
}

enum tg_status __wrap_tg_frame_read(struct tg_engine *engine, const struct tg_frame_image *image,
                                    const struct tg_box *box, const struct tg_linear *linear,
                                    uint32_t count)
{
    note("T");
    kind_seen = image->buffers[0].kind;
    return __real_tg_frame_read(engine, image, box, linear, count);
}

enum tg_status __wrap_tg_frame_write(struct tg_engine *engine, const struct tg_frame_image *image,
                                     const struct tg_box *box, const struct tg_linear *linear,
                                     uint32_t count)
{
    note("T");
    return __real_tg_frame_write(engine, image, box, linear, count);
}
// NOLINTEND(bugprone-reserved-identifier)

enum {
    BUFFER_B = 8192,
    PACKED_B = 100 * 30 * 3 / 2
};

static uint8_t *bytes[2], pixels[PACKED_B];
static struct tg_dmabuf_desc desc;
static const struct tg_linear linear = { { pixels }, sizeof pixels };
static const int no_failure[] = { -1 };

/* NV12 in two buffers, which would hold it in one. */
static void make_buffers(void)
{
    desc = (struct tg_dmabuf_desc){
        { NV12, MOD_Y, 0, 100, 30, 2, { { 0, 0, 128 }, { 1, 4096, 128 } } }, .fd_count = 2
    };
    for (int i = 0; i < 2; i++) {
        bytes[i] = random_bytes(i, BUFFER_B);
        desc.fds[i] = file_of(bytes[i], BUFFER_B);
    }
    memset(pixels, 0, sizeof pixels);
    events[0] = '\0';
    answers = nullptr;
}

static struct tg_dmabuf *imported(void)
{
    struct tg_dmabuf *dmabuf;
    assert_ok(tg_dmabuf_import(&desc, &dmabuf));
    return dmabuf;
}

static void assert_pixels(const struct tg_dmabuf *dmabuf)
{
    size_t size_B;
    const uint8_t *want = packed_planes(tg_dmabuf_frame(dmabuf), bytes, &size_B);
    test_same_bytes(pixels, want, PACKED_B, "pixels");
}

static int count_descriptors(void)
{
    DIR *directory = opendir("/proc/self/fd");
    ck_assert_ptr_nonnull(directory);
    int count = 0;
    while (readdir(directory))
        count++;
    closedir(directory);
    return count;
}

START_TEST(a_memfd_is_read_after_its_owner_closes_it)
{
    int before = count_descriptors();
    desc.is_cached = _i;
    struct tg_dmabuf *dmabuf = imported();
    close(desc.fds[0]);
    close(desc.fds[1]);
    assert_ok(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1));
    assert_pixels(dmabuf);
    ck_assert_int_eq(kind_seen, _i ? TG_MEMORY_HOST : TG_MEMORY_WRITE_COMBINED);
    tg_dmabuf_destroy(dmabuf);
    ck_assert_int_eq(count_descriptors(), before - 2);
}
END_TEST

START_TEST(a_read_only_file_is_read_and_keeps_its_offset)
{
    char path[] = "frame-XXXXXX";
    int writer = mkstemp(path);
    ck_assert_int_eq(write(writer, bytes[0], BUFFER_B), BUFFER_B);
    desc.fds[0] = open(path, O_RDONLY);
    unlink(path);
    struct tg_dmabuf *dmabuf = imported();
    assert_ok(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1));
    assert_pixels(dmabuf);
    ck_assert_int_eq(lseek(desc.fds[0], 0, SEEK_CUR), 0);
    ck_assert_int_eq(tg_dmabuf_write(nullptr, dmabuf, nullptr, &linear, 1), TG_ERROR_READ_ONLY);
    tg_dmabuf_destroy(dmabuf);

    desc.is_writable = true;
    ck_assert_int_eq(tg_status_errno(tg_dmabuf_import(&desc, &dmabuf)), EACCES);
}
END_TEST

START_TEST(a_write_is_bracketed_and_reaches_the_buffers)
{
    desc.is_writable = true;
    answers = no_failure;
    struct tg_dmabuf *dmabuf = imported();
    memcpy(pixels, random_bytes(7, PACKED_B), PACKED_B);
    assert_ok(tg_dmabuf_write(nullptr, dmabuf, nullptr, &linear, 1));
    ck_assert_str_eq(events, "[w[wTw]w]");
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pread(desc.fds[i], bytes[i], BUFFER_B, 0), BUFFER_B);
    assert_pixels(dmabuf);
    tg_dmabuf_destroy(dmabuf);
}
END_TEST

static const struct {
    int answers[8];
    const char *events;
    int error;
} brackets[] = {
    { { -1 }, "[r[rTr]r]" },
    { { EINTR, EAGAIN, 0, 0, EAGAIN, 0, EINTR, -1 }, "!![r[rT!r]!r]" },
    { { EIO, -1 }, "!", EIO },
    { { 0, ENOMEM, -1 }, "[r!r]", ENOMEM },
    { { 0, 0, EIO, -1 }, "[r[rT!r]", EIO },
};

START_TEST(a_read_is_bracketed_whatever_the_kernel_answers)
{
    answers = brackets[_i].answers;
    struct tg_dmabuf *dmabuf = imported();
    int error = brackets[_i].error;
    ck_assert_int_eq(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1),
                     error ? TG_ERROR_SYSTEM | error : TG_OK);
    ck_assert_str_eq(events, brackets[_i].events);
    tg_dmabuf_destroy(dmabuf);
}
END_TEST

START_TEST(two_descriptors_of_one_buffer_are_one_buffer)
{
    answers = no_failure;
    desc.fds[1] = dup(desc.fds[0]);
    struct tg_dmabuf *dmabuf = imported();
    assert_ok(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1));
    assert_pixels(dmabuf);
    ck_assert_int_eq(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 0), TG_ERROR_PLANE_COUNT);
    ck_assert_str_eq(events, "[rTr][rTr]");
    tg_dmabuf_destroy(dmabuf);

    desc.frame.planes[1].offset_B = 0;
    ck_assert_int_eq(tg_dmabuf_import(&desc, &dmabuf), TG_ERROR_PLANES_OVERLAP);
}
END_TEST

static void assert_not_imported(enum tg_status status)
{
    int before = count_descriptors();
    struct tg_dmabuf *dmabuf = nullptr;
    ck_assert_int_eq(tg_dmabuf_import(&desc, &dmabuf), status);
    ck_assert_ptr_null(dmabuf);
    ck_assert_int_eq(count_descriptors(), before);
}

START_TEST(the_real_size_bounds_the_planes)
{
    struct tg_dmabuf *dmabuf = imported();
    ck_assert_int_eq(ftruncate(desc.fds[1], BUFFER_B - 1), 0);
    ck_assert_int_eq(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1), TG_ERROR_PLANE_PAST_END);
    ck_assert_str_eq(events, "");
    tg_dmabuf_destroy(dmabuf);
    assert_not_imported(TG_ERROR_PLANE_PAST_END);
}
END_TEST

START_TEST(bad_descriptors_are_named)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    desc.fds[1] = ends[0];
    assert_not_imported(TG_ERROR_SYSTEM | ESPIPE);
    desc.fds[1] = -1;
    assert_not_imported(TG_ERROR_SYSTEM | EBADF);
    desc.fd_count = 1;
    assert_not_imported(TG_ERROR_PLANE_BUFFER);
    desc.fd_count = TG_MAX_PLANES + 1;
    assert_not_imported(TG_ERROR_PLANE_BUFFER);
}
END_TEST

START_TEST(a_compressed_frame_is_described_and_not_read)
{
    answers = no_failure;
    desc.frame.modifier = TG_MODIFIER_INTEL(16);
    struct tg_dmabuf *dmabuf = imported();
    ck_assert(tg_dmabuf_frame(dmabuf)->is_compressed);
    ck_assert_int_eq(tg_dmabuf_read(nullptr, dmabuf, nullptr, &linear, 1), TG_ERROR_COMPRESSED);
    ck_assert_ptr_null(strchr(events, '['));
    tg_dmabuf_destroy(dmabuf);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dmabuf");
    TCase *tcase = test_case(suite, "dmabuf");
    tcase_add_checked_fixture(tcase, make_buffers, nullptr);
    tcase_add_loop_test(tcase, a_memfd_is_read_after_its_owner_closes_it, 0, 2);
    tcase_add_test(tcase, a_read_only_file_is_read_and_keeps_its_offset);
    tcase_add_test(tcase, a_write_is_bracketed_and_reaches_the_buffers);
    tcase_add_loop_test(tcase, a_read_is_bracketed_whatever_the_kernel_answers, 0, COUNT(brackets));
    tcase_add_test(tcase, two_descriptors_of_one_buffer_are_one_buffer);
    tcase_add_test(tcase, the_real_size_bounds_the_planes);
    tcase_add_test(tcase, bad_descriptors_are_named);
    tcase_add_test(tcase, a_compressed_frame_is_described_and_not_read);
    return suite;
}
