#include "trial.h"

#include "image/animation.h"
#include "pose/deform.h"
#include "render/render.h"
#include "samples/export.h"

enum { SIZE = 101, MIDDLE = SIZE / 2 };

static const document_t *small_biped(arena_t *arena)
{
    sample_options_t settings = sample_defaults();
    settings.triangles = 2000;
    const sample_t sample = sample_make(arena, SAMPLE_BIPED, &settings);
    return sample_rigged_document(arena, &sample);
}

static rgb_t color_at(const pixels_t *picture, int x, int y)
{
    const uint8_t *pixel = picture->rgba + 4 * (y * picture->width + x);
    return (rgb_t)pixel[0] << 16U | (rgb_t)pixel[1] << 8U | pixel[2];
}

TRIAL(render, an_aimed_camera_has_its_place_ringed_and_marked_in_the_middle)
{
    const document_t *document = small_biped(arena);
    const soup_t soup = document_gather(arena, document, NULL).soup;
    const subject_t *subject = subject_create(arena, document, false);
    const vec3 belly = v3(0, 1.1f, 0);
    rgb_t *marks = NEW(arena, rgb_t, soup.triangle_count);
    for (int t = 0; t < soup.triangle_count; t++)
        marks[t] = v3_distance(soup.points[soup.corners[3 * t]], belly) < 0.3f ? 0x00FF00 : 0;
    const camera_t camera = camera_aimed(subject, VIEW_THREE_QUARTER, belly, 0.5f);
    const ring_t ring = {belly, 0.3f, RGB_ALARM};
    const pixels_t picture =
        render_picture(arena, subject, &camera, &(look_t){SIZE, SIZE, .marks = marks, .rings = &ring, .ring_count = 1});
    cr_expect_eq(color_at(&picture, MIDDLE + 30, MIDDLE), RGB_ALARM);
    cr_expect_eq(color_at(&picture, MIDDLE, MIDDLE - 30), RGB_ALARM);
    cr_expect_eq(color_at(&picture, 0, 0), RGB_PAPER);
    const uint8_t *middle = picture.rgba + 4 * (MIDDLE * SIZE + MIDDLE);
    cr_expect_gt(middle[1], middle[0] + 100);
}

TRIAL(render, directions_turn_with_the_skin)
{
    const document_t *document = small_biped(arena);
    const gathered_t gathered = document_gather(arena, document, NULL);
    deformer_t *deformer = deformer_create(arena, document, &gathered);
    pose_t pose = pose_at_rest(arena, document);
    quat *root = &pose.locals[document->skins.items[0].joints[0]].rotation;
    *root = quat_multiply(quat_from_angle(v3(0, 1, 0), PI / 2), *root);
    vec3 *directions = NEW(arena, vec3, gathered.soup.point_count);
    deform_points(deformer, &pose, NEW(arena, vec3, gathered.soup.point_count));
    for (int p = 0; p < gathered.soup.point_count; p++)
        directions[p] = v3(0, 0, 2);
    deform_directions(deformer, true, directions);
    for (int p = 0; p < gathered.soup.point_count; p += 50)
        EXPECT_NEAR(directions[p], v3(1, 0, 0), 1e-4f);
}

static void encode_cancelled_gif(void *arena)
{
    const pixels_t frame = {.width = SIZE, .height = SIZE, .rgba = NEW(arena, uint8_t, 4 * SIZE * SIZE)};
    atomic_store(&arena_context(arena)->cancelled, true);
    animation_to_gif(arena, &(animation_t){&frame, 1, 1});
}

TRIAL(render, a_gif_that_is_cancelled_closes_its_encoder_before_its_memory_goes)
{
    arena_t *scratch = arena_open(arena);
    EXPECT_PART(trial_failure(arena, encode_cancelled_gif, scratch), "cancelled");
    arena_close(scratch);
}
