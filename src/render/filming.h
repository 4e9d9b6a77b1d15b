// One shot of a sheet: its poses, and a camera that follows them at one scale.
#pragma once

#include "render/camera.h"
#include "render/sheet.h"

typedef struct {
    const sheet_t *sheet;
    const shot_t *shot;
    pose_t pose;
    vec3 *targets; // one a frame
    float size;    // of the largest pose
    float floor;
    frame_t frame; // round all the poses
} filming_t;

filming_t filming_begin(arena_t *arena, const sheet_t *sheet, const shot_t *shot);

// Frames must be drawn in order, with no other shot's between them.
pixels_t filming_draw(arena_t *arena, filming_t *filming, int frame, look_t look);
