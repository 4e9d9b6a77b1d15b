// A BVH file's skeleton and frames, in its own unit and axes.
#pragma once

#include "io/reading.h"

// Each is followed by its Y and Z.
enum { BVH_POSITION = 0, BVH_ROTATION = 3, BVH_SCALE = 6, BVH_CHANNEL_KINDS = 9 };

typedef struct {
    const char *name;
    int parent; // an earlier joint, or -1
    vec3 offset;
    bool is_end; // an End Site: only a tip
    int first_column, channel_count;
    int channels[BVH_CHANNEL_KINDS];
} bvh_joint_t;

typedef struct {
    LIST(bvh_joint_t) joints;
    const float *values; // `column_count` a frame
    int column_count, frame_count;
    double frame_time;  // seconds
    bool positions_add; // to the offsets, rather than replace them
} bvh_take_t;

bvh_take_t bvh_parse(arena_t *arena, reading_t *reading, bytes_t bytes);

// Frame -1 is the zero pose: the offsets alone.
transform_t bvh_local(const bvh_take_t *take, int joint, int frame);

// What the file does not say.
typedef struct {
    double unit; // metres
    axes_t axes;
    int rest_frame; // -1 unless the zero pose is not a standing one
    vec3 lift;      // puts the zero pose on the ground
} bvh_stance_t;

// `axes` is AXES_OF_FORMAT to have them guessed.
bvh_stance_t bvh_find_stance(arena_t *arena, const bvh_take_t *take, axes_t axes);
