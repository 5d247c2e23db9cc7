/* Reading and writing frames, against their planes' bytes found one at a time. */
#include "common.h"

enum {
    YUV_FORMATS = 9,
    FILLER = 0xa5
};

/* A frame of random bytes, each buffer ending at a guard page with its last pixel. */
struct scene {
    struct tg_frame frame;
    struct tg_frame_image image;
    uint8_t *buffers[TG_MAX_PLANES], *packed;
    size_t packed_B;
};

static void fill(struct scene *scene, uint64_t seed)
{
    scene->image = (struct tg_frame_image){ &scene->frame };
    for (uint32_t i = 0; i < TG_MAX_PLANES; i++) {
        uint64_t size_B = scene->frame.min_size_B[i];
        scene->buffers[i] = size_B ? random_bytes(seed + i, size_B) : nullptr;
        scene->image.buffers[i] = seed % 2 ? tg_host_memory(scene->buffers[i], size_B)
                                           : tg_write_combined_memory(scene->buffers[i], size_B);
    }
    scene->packed = packed_planes(&scene->frame, scene->buffers, &scene->packed_B);
}

static void random_scene(struct scene *scene, uint64_t *seed, uint32_t fourcc)
{
    struct tg_modifier_list list = tg_readable_modifiers(fourcc);
    struct tg_frame first = laid_out(
        (struct tg_frame_desc){ .fourcc = fourcc,
                                .modifier = list.modifiers[test_between(seed, 0, list.count - 1)],
                                .width_px = test_between(seed, 1, 300),
                                .height_px = test_between(seed, 1, 100),
                                .row_pitch_align_B = test_between(seed, 0, 3) });
    struct tg_drm_desc desc;
    assert_ok(tg_frame_export(&first, &desc));
    for (uint32_t i = 0; i < desc.plane_count; i++)
        desc.planes[i].buffer = test_between(seed, 0, 1) * 3;
    assert_ok(tg_frame_import(&scene->frame, &desc));
    fill(scene, test_random(seed));
}

static uint8_t *filled(size_t size_B)
{
    return memset(test_guarded_alloc(size_B, true), FILLER, size_B);
}

START_TEST(whole_frames_are_packed_planes)
{
    uint64_t seed = _i;
    struct scene scene;
    random_scene(&scene, &seed, tg_yuv_info_at(_i % YUV_FORMATS)->fourcc);
    struct tg_frame_parts parts;
    assert_ok(tg_frame_parts(&scene.frame, nullptr, &parts));
    ck_assert_uint_eq(parts.packed_size_B, scene.packed_B);
    struct tg_linear linear = { .data = filled(scene.packed_B), .size_B = scene.packed_B };
    assert_ok(tg_frame_read(nullptr, &scene.image, nullptr, &linear, 1));
    test_same_bytes(linear.data, scene.packed, scene.packed_B, "read");

    test_scramble(&seed, linear.data, linear.size_B);
    assert_ok(tg_frame_write(nullptr, &scene.image, nullptr, &linear, 1));
    test_same_bytes(packed_planes(&scene.frame, scene.buffers, &scene.packed_B), linear.data,
                    linear.size_B, "written");
}
END_TEST

/* Even edges, or the frame's own. */
static void random_range(uint64_t *seed, uint32_t size_px, uint32_t *start_px, uint32_t *length_px)
{
    *start_px = test_between(seed, 0, size_px - 1) & ~1U;
    uint32_t end_px = (test_between(seed, *start_px + 1, size_px) + 1) & ~1U;
    *length_px = (end_px < size_px ? end_px : size_px) - *start_px;
}

START_TEST(a_box_goes_to_a_buffer_for_each_plane)
{
    uint64_t seed = _i;
    struct scene scene;
    const struct tg_yuv_info *yuv = tg_yuv_info_at(_i % YUV_FORMATS);
    random_scene(&scene, &seed, yuv->fourcc);
    struct tg_box box = {};
    random_range(&seed, scene.frame.width_px, &box.x_px, &box.width_px);
    random_range(&seed, scene.frame.height_px, &box.y_px, &box.height_px);
    struct tg_frame_parts whole, parts;
    assert_ok(tg_frame_parts(&scene.frame, nullptr, &whole));
    assert_ok(tg_frame_parts(&scene.frame, &box, &parts));

    struct tg_linear to[TG_MAX_PLANES] = {};
    for (uint32_t i = 0; i < yuv->plane_count; i++) {
        to[i].row_pitch_B = parts.planes[i].row_B + test_between(&seed, 0, 9);
        to[i].size_B = to[i].row_pitch_B * parts.planes[i].rows;
        to[i].data = filled(to[i].size_B);
        to[i].flip = _i % 2;
    }
    assert_ok(tg_frame_read(nullptr, &scene.image, &box, to, yuv->plane_count));

    for (uint32_t i = 0; i < yuv->plane_count; i++) {
        uint64_t x_B = (uint64_t)box.x_px / (i ? yuv->chroma_width_px : 1) *
                       scene.frame.planes[i].surface.element_B;
        uint64_t top = box.y_px / (i ? yuv->chroma_height_px : 1), rows = parts.planes[i].rows;
        const uint8_t *plane = scene.packed + whole.planes[i].packed_offset_B;
        uint8_t *want = filled(to[i].size_B);
        for (uint64_t y = 0; y < rows; y++)
            memcpy(want + (to[i].flip ? rows - 1 - y : y) * to[i].row_pitch_B,
                   plane + (top + y) * whole.planes[i].row_B + x_B, parts.planes[i].row_B);
        test_same_bytes(to[i].data, want, to[i].size_B, yuv->name);
    }
}
END_TEST

static void small_scene(struct scene *scene, uint32_t fourcc, uint64_t modifier)
{
    scene->frame = laid_out(
        (struct tg_frame_desc){ fourcc, .modifier = modifier, .width_px = 6, .height_px = 4 });
    fill(scene, 1);
}

START_TEST(one_pitch_serves_every_plane)
{
    struct scene scene;
    small_scene(&scene, YU12, MOD_Y);
    struct tg_frame padded = laid_out(
        (struct tg_frame_desc){ YU12, .width_px = 6, .height_px = 4, .row_pitch_B = { 16 } });
    uint8_t *got = filled(padded.min_size_B[0]);
    struct tg_linear to = { .data = got, .size_B = padded.min_size_B[0], .row_pitch_B = 16 };
    assert_ok(tg_frame_read(nullptr, &scene.image, nullptr, &to, 1));
    test_same_bytes(packed_planes(&padded, &got, &scene.packed_B), scene.packed, 36, "planes");
}
END_TEST

START_TEST(rgb_frames_convert_and_flip)
{
    struct scene scene;
    small_scene(&scene, XR24, MOD_X);
    uint8_t got[4][6][4] = {};
    struct tg_linear to = {
        .data = got, .size_B = sizeof got, .format = TG_FORMAT_R8G8B8A8_UNORM, .flip = true
    };
    assert_ok(tg_frame_read(nullptr, &scene.image, nullptr, &to, 1));
    const uint8_t *bgrx = scene.packed;
    for (int y = 3; y >= 0; y--)
        for (int x = 0; x < 6; x++, bgrx += 4)
            ck_assert_mem_eq(got[y][x], ((uint8_t[]){ bgrx[2], bgrx[1], bgrx[0], 255 }), 4);
}
END_TEST

/* Neither direction changes a byte on either side. */
static void assert_refused(const struct scene *scene, const struct tg_box *box,
                           const struct tg_linear *linear, uint32_t count, enum tg_status status)
{
    uint8_t *rows = test_duplicate(linear->data, linear->size_B);
    uint8_t *frame = test_duplicate(scene->buffers[0], scene->frame.min_size_B[0]);
    ck_assert_int_eq(tg_frame_read(nullptr, &scene->image, box, linear, count), status);
    ck_assert_int_eq(tg_frame_write(nullptr, &scene->image, box, linear, count), status);
    test_same_bytes(linear->data, rows, linear->size_B, "rows");
    test_same_bytes(scene->buffers[0], frame, scene->frame.min_size_B[0], "frame");
    free(rows);
    free(frame);
}

START_TEST(a_fault_in_the_last_plane_moves_nothing)
{
    struct scene scene;
    small_scene(&scene, NV12, MOD_Y);
    uint8_t *data = filled(36);
    assert_refused(&scene, nullptr, &(struct tg_linear){ { data }, 35 }, 1,
                   TG_ERROR_LINEAR_MEMORY_TOO_SMALL);
    assert_refused(&scene, nullptr, &(struct tg_linear){ { data }, 36, UINT64_MAX / 2 }, 1,
                   TG_ERROR_LINEAR_MEMORY_TOO_SMALL);
    assert_refused(&scene, nullptr,
                   &(struct tg_linear){ { data }, 36, .format = TG_FORMAT_R8_UNORM }, 1,
                   TG_ERROR_NO_CONVERSION);

    struct tg_linear two[] = { { { data }, 24 }, { { data + 24 }, 12, 5 } };
    assert_refused(&scene, nullptr, two, 2, TG_ERROR_PITCH_TOO_SMALL);
    assert_refused(&scene, nullptr, two, 3, TG_ERROR_PLANE_COUNT);
    two[1] = (struct tg_linear){ { scene.buffers[0] }, 12 };
    assert_refused(&scene, nullptr, two, 2, TG_ERROR_OVERLAP);
    two[1].data = data + 23;
    ck_assert_int_eq(tg_frame_read(nullptr, &scene.image, nullptr, two, 2), TG_ERROR_OVERLAP);

    scene.image.buffers[0].size_B--;
    assert_refused(&scene, nullptr, &(struct tg_linear){ { data }, 36 }, 1,
                   TG_ERROR_PLANE_PAST_END);
}
END_TEST

START_TEST(bad_boxes_are_named)
{
    struct scene scene;
    small_scene(&scene, _i ? NV12 : YUYV, 0);
    struct tg_linear linear = { { filled(48) }, 48 };
    assert_refused(&scene, &(struct tg_box){ 1, 0, 2, 2 }, &linear, 1, TG_ERROR_BOX_SPLITS_CHROMA);
    assert_refused(&scene, &(struct tg_box){ 0, 0, 3, 2 }, &linear, 1, TG_ERROR_BOX_SPLITS_CHROMA);
    assert_refused(&scene, &(struct tg_box){ 0, 2, 2, 4 }, &linear, 1, TG_ERROR_BOX_OUTSIDE);
    assert_refused(&scene, &(struct tg_box){ 0, 0, 2, 0 }, &linear, 1, TG_ERROR_BOX_EMPTY);
    ck_assert_int_eq(
        tg_frame_read(nullptr, &scene.image, &(struct tg_box){ 0, 1, 2, 1 }, &linear, 1),
        _i ? TG_ERROR_BOX_SPLITS_CHROMA : TG_OK);
}
END_TEST

START_TEST(two_buffers_that_are_one_memory_overlap)
{
    struct scene scene;
    struct tg_drm_desc desc = { NV12, 0, 0, 6, 4, 2, { { 0, 0, 6 }, { 1, 0, 6 } } };
    assert_ok(tg_frame_import(&scene.frame, &desc));
    fill(&scene, 1);
    scene.image.buffers[1] = scene.image.buffers[0];
    assert_refused(&scene, nullptr, &(struct tg_linear){ { filled(36) }, 36 }, 1,
                   TG_ERROR_PLANES_OVERLAP);
}
END_TEST

START_TEST(compressed_pixels_are_refused_with_the_remedy)
{
    struct scene scene;
    small_scene(&scene, XR30, TG_MODIFIER_INTEL(_i));
    struct tg_linear linear = { { filled(96) }, 96 };
    if (_i == 9)
        assert_ok(tg_frame_read(nullptr, &scene.image, nullptr, &linear, 1));
    else
        assert_refused(&scene, nullptr, &linear, 1, TG_ERROR_COMPRESSED);
    ck_assert_ptr_nonnull(strstr(tg_status_string(TG_ERROR_COMPRESSED), "GPU must resolve it"));
}
END_TEST

static uint64_t wild(uint64_t *seed, uint64_t sound)
{
    const uint64_t choices[] = { 0,         sound - 1,    sound + 1, sound / 2,
                                 sound * 2, sound + 4096, -sound,    UINT64_C(1) << sound % 64 };
    uint32_t choice = test_between(seed, 0, 6 * COUNT(choices));
    return choice < COUNT(choices) ? choices[choice] : sound;
}

/* Whatever is accepted stays between the guard pages. */
START_TEST(damaged_descriptors_never_reach_outside)
{
    uint64_t seed = _i;
    struct scene scene;
    random_scene(&scene, &seed, tg_yuv_info_at(_i % YUV_FORMATS)->fourcc);
    struct tg_drm_desc sound;
    assert_ok(tg_frame_export(&scene.frame, &sound));
    struct tg_linear to = { { filled(scene.packed_B) }, scene.packed_B };
    unsigned accepted = 0, tries = 500;
    for (unsigned try = 0; try < tries; try++) {
        struct tg_drm_desc desc = sound;
        desc.width_px = (uint32_t)wild(&seed, desc.width_px);
        desc.height_px = (uint32_t)wild(&seed, desc.height_px);
        desc.modifier = wild(&seed, desc.modifier);
        for (struct tg_drm_plane *plane = desc.planes; plane < desc.planes + 3; plane++)
            *plane = (struct tg_drm_plane){ (uint32_t)wild(&seed, plane->buffer),
                                            wild(&seed, plane->offset_B),
                                            wild(&seed, plane->row_pitch_B) };
        accepted += tg_frame_import(&scene.frame, &desc) == TG_OK &&
                    tg_frame_read(nullptr, &scene.image, nullptr, &to, 1) == TG_OK &&
                    tg_frame_write(nullptr, &scene.image, nullptr, &to, 1) == TG_OK;
    }
    ck_assert(accepted > 0 && accepted < tries);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame transfers");
    TCase *tcase = test_case(suite, "transfers");
    tcase_add_loop_test(tcase, whole_frames_are_packed_planes, 0, 10 * YUV_FORMATS);
    tcase_add_loop_test(tcase, a_box_goes_to_a_buffer_for_each_plane, 0, 10 * YUV_FORMATS);
    tcase_add_test(tcase, one_pitch_serves_every_plane);
    tcase_add_test(tcase, rgb_frames_convert_and_flip);
    tcase_add_test(tcase, a_fault_in_the_last_plane_moves_nothing);
    tcase_add_loop_test(tcase, bad_boxes_are_named, 0, 2);
    tcase_add_test(tcase, two_buffers_that_are_one_memory_overlap);
    tcase_add_loop_test(tcase, compressed_pixels_are_refused_with_the_remedy, 4, 18);
    tcase_add_loop_test(tcase, damaged_descriptors_never_reach_outside, 0, 3 * YUV_FORMATS);
    return suite;
}
