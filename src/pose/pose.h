// A document at one instant: its nodes' transforms and morph weights, and where they put its vertices.
#pragma once

#include "doc/gather.h"
#include "doc/tree.h"

// Each array has an entry a node.
typedef struct {
    transform_t *locals;
    float **morph_weights; // one a target of the node's mesh; NULL where it has no targets
} pose_t;

pose_t pose_at_rest(arena_t *arena, const document_t *document);

// Sets what the clip drives, and leaves the rest. A time outside a channel's keys takes the nearest key.
void pose_play(pose_t *pose, const clip_t *clip, float seconds);

// Fills a matrix a node.
void pose_worlds(const document_t *document, const tree_t *tree, const transform_t *locals, mat4 *worlds);

// The time of the last key.
float clip_duration(const clip_t *clip);

// The frames a second that the keys lie on; 30 if they lie on none of the usual rates.
float clip_frame_rate(const clip_t *clip);

// How many numbers a channel drives, and their values at a time.
int channel_width(const channel_t *channel);
void channel_sample(const channel_t *channel, float seconds, float *values);
