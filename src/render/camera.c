#include "render/camera.h"

static const float DISTANCE = 2.8f; // in sizes of the model: a lens of about 100 mm
static const float MARGIN = 1.16f;
static const float LEAST_SPAN = 1e-6f; // metres, for a model that has shrunk to a point

camera_t camera_toward(view_t view, vec3 target, float size)
{
    const float yaw = view.yaw * PI / 180, pitch = view.pitch * PI / 180;
    const vec3 ahead = v3(-sinf(yaw) * cosf(pitch), -sinf(pitch), -cosf(yaw) * cosf(pitch));
    const vec3 right = v3(cosf(yaw), 0, -sinf(yaw));
    size = greater(size, LEAST_SPAN);
    return (camera_t){.target = target,
                      .right = right,
                      .up = v3_cross(right, ahead),
                      .ahead = ahead,
                      .convergence = view.orthographic ? 0 : 1 / (DISTANCE * size),
                      .span = size};
}

static void include_point(frame_t *frame, const lens_t *lens, vec3 point)
{
    const spot_t spot = lens_project(lens, point);
    *frame = (frame_t){lesser(frame->left, spot.x), greater(frame->right, spot.x), lesser(frame->bottom, -spot.y),
                       greater(frame->top, -spot.y)};
}

void frame_include(frame_t *frame, const camera_t *camera, const subject_t *subject, bool with_ground)
{
    lens_t lens = {.camera = *camera, .scale = 1};
    lens.camera.shift_x = lens.camera.shift_y = 0;
    for (int c = 0; c < 3 * subject->soup.triangle_count; c++)
        include_point(frame, &lens, subject->points[subject->soup.corners[c]]);
    const vec3 middle = extent_middle(subject->extent);
    if (with_ground && fabsf(subject->extent.low.y - subject->floor) < subject->size)
        include_point(frame, &lens, v3(middle.x, subject->floor, middle.z));
}

void camera_fit(camera_t *camera, frame_t frame, float aspect)
{
    camera->span = MARGIN * greater(greater(frame.top - frame.bottom, (frame.right - frame.left) / aspect), LEAST_SPAN);
    camera->shift_x = (frame.left + frame.right) / 2;
    camera->shift_y = (frame.bottom + frame.top) / 2;
}

camera_t camera_framing(const subject_t *subject, view_t view, float aspect)
{
    const extent_t extent = subject->extent;
    camera_t camera = camera_toward(view, extent_middle(extent), v3_distance(extent.low, extent.high));
    frame_t frame = FRAME_EMPTY;
    frame_include(&frame, &camera, subject, false);
    camera_fit(&camera, frame, aspect);
    return camera;
}

camera_t camera_aimed(const subject_t *subject, view_t view, vec3 place, float radius)
{
    camera_t camera = camera_toward(view, place, v3_distance(subject->extent.low, subject->extent.high));
    camera.span = greater(2 * radius, LEAST_SPAN);
    return camera;
}
