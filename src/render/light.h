// A photographer's studio that turns with the camera: a key light that casts shadows, a fill, a rim and a bright sky.
#pragma once

#include "render/camera.h"

// The model as a light sees it.
typedef struct {
    lens_t lens;
    float *values; // one a sample of the lens
} shadow_t;

typedef struct {
    vec3 key, fill, rim; // towards each
    shadow_t depths;     // from the key light
    shadow_t cast;       // how much of the key light the model keeps from the ground, softened
    shadow_t contact;    // how near the model is above the ground, softened
} lights_t;

// What light meets at one place. Colours are linear.
typedef struct {
    vec3 place, normal, toward_eye;
    rgba_t color, emitted;
    float metallic, roughness, openness; // the last is 1 where nothing occludes the sky
} speck_t;

lights_t lights_for(arena_t *arena, const subject_t *subject, const camera_t *camera, const look_t *look);

// Between 0 and 1, with the speck's own alpha.
rgba_t light_speck(const lights_t *lights, const speck_t *speck);

// Places at even steps.
typedef struct {
    vec3 start, step;
    int count;
} line_t;

// How dark each of some places on the ground is, from 0 to 1.
void ground_shadows(const lights_t *lights, const line_t *line, float *shadows);
