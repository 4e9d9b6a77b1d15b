// Draws a document in a pose, on the CPU.
//
//   subject_t *subject = subject_create(arena, document, true);
//   subject_pose(subject, &pose);
//   const camera_t camera = camera_framing(subject, VIEW_THREE_QUARTER, 1);
//   const pixels_t picture = render_picture(arena, subject, &camera, &(look_t){512, 512, .ground = true});
//
// Points and triangles are numbered as by `document_gather(arena, document, NULL)`.
#pragma once

#include "image/pixels.h"
#include "pose/pose.h"

typedef struct subject subject_t;

// Does the unpacking once, for any number of pictures, and starts at the rest pose. Without `textured`, no image is
// decoded and the surface is clay. A document with no triangles is drawn as its bones; one with neither fails.
// The document must outlive the result.
subject_t *subject_create(arena_t *arena, const document_t *document, bool textured);
void subject_pose(subject_t *subject, const pose_t *pose);
int subject_undecoded_images(const subject_t *subject); // such as KTX2, which are drawn as white

// Degrees. With no yaw the camera is on +Z, before the model; with 90 it is on +X, at its left. Pitch raises it.
typedef struct {
    float yaw, pitch;
    bool orthographic;
} view_t;

#define VIEW_THREE_QUARTER ((view_t){.yaw = 35, .pitch = 15})

typedef struct {
    vec3 target, right, up, ahead;
    float convergence;      // one over the distance to the target; 0 if orthographic
    float span;             // the picture's height, in metres at the target
    float shift_x, shift_y; // from the target to the picture's middle, likewise
} camera_t;

// Shows all of the present pose. `aspect` is the picture's width over its height.
camera_t camera_framing(const subject_t *subject, view_t view, float aspect);

// Shows `radius` metres above and below a place. The eye stays outside the model, and zooms.
camera_t camera_aimed(const subject_t *subject, view_t view, vec3 place, float radius);

typedef uint32_t rgb_t; // 0xRRGGBB, in sRGB
enum { RGB_ALARM = 0xE5202E, RGB_PAPER = 0xF3F1EC };

// Drawn over the model, even where that hides the place.
typedef struct {
    vec3 place;
    float radius; // metres; a ring is never too small to see, so 0 will do
    rgb_t color;
} ring_t;

// All but the size may be left zero.
typedef struct {
    int width, height;
    bool transparent;
    const rgb_t *background; // NULL for RGB_PAPER
    bool ground;             // with shadows, under the lowest point of the rest pose
    bool no_grid;
    bool skeleton, wireframe;
    const float *heat;  // one a point: grey at 0, through blue, green and yellow, to red at 1
    const vec3 *tints;  // or a linear colour a point
    const rgb_t *marks; // one a triangle, or 0 to leave it as it is
    const ring_t *rings;
    int ring_count;
    const char *label; // written in the top left corner
} look_t;

// The same bytes on any number of threads.
pixels_t render_picture(arena_t *arena, const subject_t *subject, const camera_t *camera, const look_t *look);
