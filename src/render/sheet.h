// Several pictures of one subject, as a contact sheet or as the frames of an animation.
#pragma once

#include "image/animation.h"
#include "render/diagnosis.h"

// A model, with what is shown on it.
typedef struct {
    subject_t *subject;
    pose_t base;               // what clips are played over
    int focus;                 // a node to look closely at, or -1
    const float *heat;         // as in a look
    const vec3 *tints;         // likewise
    const diagnosis_t *faults; // or NULL
} exhibit_t;

// A clip, or the rest pose, from one side.
typedef struct {
    const exhibit_t *exhibit;
    const clip_t *clip; // or NULL
    view_t view;
    const char *label; // or NULL
} shot_t;

typedef struct {
    LIST(shot_t) shots; // at least one
    float start;        // seconds into each clip
    int frames;         // of each shot
    float period;       // seconds between the frames of an animation; 0 spreads them over each clip, side by side
    bool turntable;     // the camera goes once round over the frames
    int columns;        // 0 to choose
    float zoom;         // above 1 is nearer
    bool level;         // the ground is at height 0
    look_t look;        // of each tile; with no width, the size is chosen
} sheet_t;

// Makes it an animation as long as its longest clip; with a turntable, as many of those as make a slow turn. Sets the
// period, and the frames if they are 0.
void sheet_animate(sheet_t *sheet, float frames_a_second);

// One picture, unless the sheet is animated.
animation_t sheet_draw(arena_t *arena, const sheet_t *sheet);
