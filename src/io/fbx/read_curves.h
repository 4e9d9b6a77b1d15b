// FBX's animation curves, and the layers that blend them. Times are in seconds.
#pragma once

#include "io/fbx/reader.h"

// How a curve runs from a key to the next.
typedef enum { RUN_HOLD, RUN_HOLD_NEXT, RUN_LINEAR, RUN_CUBIC } fbx_run_t;

typedef struct {
    double time;
    float value;
    fbx_run_t run;
    float slope_in, slope_out; // a second
    float reach_in, reach_out; // of each handle, as a fraction of the time to the neighbouring key
} fbx_key_t;

typedef struct {
    const fbx_key_t *keys;
    int count;
} fbx_curve_t;

// What a layer does to those below it: adds to them, hides them, or lets through what its weight leaves.
typedef enum { BLEND_ADD, BLEND_OVERRIDE, BLEND_PASS_THROUGH } fbx_blend_t;

typedef struct {
    const fbx_object_t *object;
    float weight; // a percentage
    fbx_blend_t blend;
    bool composes_rotations, multiplies_scales;
} fbx_layer_t;

// One layer's curves for one property.
typedef struct fbx_track {
    fbx_driven_t driven;
    const fbx_layer_t *layer;
    fbx_curve_t curves[3]; // one with no keys leaves its component alone
    struct fbx_track *next;
} fbx_track_t;

fbx_curve_t fbx_curve_of(arena_t *arena, const fbx_reader_t *reader, const fbx_object_t *curve);

// A property under the object's tracks, given its value without them.
vec3 fbx_sample(const fbx_object_t *object, fbx_driven_t driven, vec3 value, double time);
quat fbx_sample_rotation(const fbx_object_t *object, vec3 angles, int order, double time);
