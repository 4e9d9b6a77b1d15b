// Several pictures of one subject, as a contact sheet or as the frames of an animation.
#pragma once

#include "render/diagnosis.h"

// A clip, or the rest pose, from one side.
typedef struct {
    const clip_t *clip; // or NULL
    view_t view;
    const char *label; // or NULL
} shot_t;

typedef struct {
    const shot_t *shots;
    int shot_count;
    pose_t base;               // what clips are played over
    float start;               // seconds into each clip
    int frames;                // of each shot
    float period;              // seconds between frames, for clips to repeat in; 0 spreads the frames over each clip
    bool turntable;            // the camera goes once round over the frames
    int columns;               // 0 to choose
    int focus;                 // a node to look closely at, or -1
    float zoom;                // above 1 is nearer
    bool level;                // the ground is at height 0
    look_t look;               // of each tile
    const diagnosis_t *faults; // or NULL
} sheet_t;

// Each shot's frames side by side.
pixels_t sheet_draw(arena_t *arena, subject_t *subject, const sheet_t *sheet);

// A picture a frame, with the shots side by side in it.
const pixels_t *sheet_film(arena_t *arena, subject_t *subject, const sheet_t *sheet);
