// A clip as a whole pose at each of evenly spaced frames: the form in which motion is edited, and saved where a format
// has no other way to hold it.
#pragma once

#include "pose/pose.h"

typedef struct {
    pose_t *frames; // frame i is at i / rate seconds
    int frame_count;
    float rate;
} take_t;

// Every frame is the rest pose.
take_t take_at_rest(arena_t *arena, const document_t *document, int frame_count, float rate);

// Fails if the clip is too long to be held at this rate.
void take_require_room(arena_t *arena, const document_t *document, const clip_t *clip, float rate);

// Runs from 0 to the clip's last key, on which the last frame lies to within half a frame.
take_t take_of_clip(arena_t *arena, const document_t *document, const clip_t *clip, float rate);

// Has a linear channel for whatever leaves its rest value, with one key where it is still. A take in which nothing does
// still gets one channel.
clip_t clip_of_take(arena_t *arena, const document_t *document, const take_t *take, const char *name);
