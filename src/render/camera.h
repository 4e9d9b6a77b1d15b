// From the world to the picture, and fitting a camera round several poses.
#pragma once

#include "render/subject.h"

// A point in the picture.
typedef struct {
    float x, y;  // from the top left corner
    float depth; // rises away from the eye, and is linear across a projected triangle
    float zoom;  // how much larger things look here than at the target; 0 at or behind the eye
} spot_t;

// A camera with a picture's size.
typedef struct {
    camera_t camera;
    int width, height;
    float scale; // units of the picture a metre, at the target
} lens_t;

static inline lens_t lens_of(const camera_t *camera, int width, int height)
{
    return (lens_t){*camera, width, height, (float)height / camera->span};
}

static inline spot_t lens_project(const lens_t *lens, vec3 point)
{
    const camera_t *camera = &lens->camera;
    const vec3 offset = v3_sub(point, camera->target);
    const float depth = v3_dot(offset, camera->ahead), away = 1 + depth * camera->convergence;
    const float zoom = away > 1e-2f ? 1 / away : 0;
    return (spot_t){(float)lens->width / 2 + (v3_dot(offset, camera->right) * zoom - camera->shift_x) * lens->scale,
                    (float)lens->height / 2 - (v3_dot(offset, camera->up) * zoom - camera->shift_y) * lens->scale,
                    depth * zoom, zoom};
}

// The line of sight through a place in the picture: where it passes the target, and its step for a metre of depth.
static inline vec3 lens_ray(const lens_t *lens, float x, float y, vec3 *direction)
{
    const camera_t *camera = &lens->camera;
    const vec3 across = v3_step(v3_scale(camera->right, (x - (float)lens->width / 2) / lens->scale + camera->shift_x),
                                camera->up, ((float)lens->height / 2 - y) / lens->scale + camera->shift_y);
    *direction = v3_step(camera->ahead, across, camera->convergence);
    return v3_add(camera->target, across);
}

// Far enough from `target` to see a model `size` across with little distortion. Its span is that size.
camera_t camera_toward(view_t view, vec3 target, float size);

// What a camera must show, in metres from its target. Start one as FRAME_EMPTY.
typedef struct {
    float left, right, bottom, top;
} frame_t;

#define FRAME_EMPTY ((frame_t){INFINITY, -INFINITY, INFINITY, -INFINITY})

// Widens the frame to the subject's present pose.
void frame_include(frame_t *frame, const camera_t *camera, const subject_t *subject, bool with_ground);

// Sets the camera's span and shift, with a margin.
void camera_fit(camera_t *camera, frame_t frame, float aspect);
