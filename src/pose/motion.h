// A puppet's postures over time, and their way from and to a document's takes.
#pragma once

#include "pose/posture.h"
#include "pose/take.h"

typedef struct {
    posture_t *postures; // frame after frame
    int bone_count, frame_count;
    float rate; // frame i is at i / rate seconds
} motion_t;

static inline posture_t *motion_frame(const motion_t *motion, int frame)
{
    return motion->postures + (size_t)frame * (size_t)motion->bone_count;
}

motion_t motion_at_rest(arena_t *arena, const puppet_t *puppet, int frame_count, float rate);

motion_t motion_copy(arena_t *arena, const motion_t *motion);

// `posture_to_joints` and `posture_of_joints`, for every frame.
void motion_to_joints(const puppet_t *puppet, motion_t *motion);
void motion_of_joints(const puppet_t *puppet, motion_t *joints);

static inline float motion_duration(const motion_t *motion)
{
    return (float)(motion->frame_count - 1) / motion->rate;
}

// `document` is the puppet's. Scale has no place in a posture.
motion_t motion_of_take(arena_t *arena, const document_t *document, const puppet_t *puppet, const take_t *take);

// Sets the rotation and translation of each bone's node, in a take with the same frames. Its scales, morph weights and
// other nodes stay. What differs from rest only by rounding is left at rest.
void take_set_motion(arena_t *arena, const document_t *document, const puppet_t *puppet, const motion_t *motion,
                     take_t *take);
