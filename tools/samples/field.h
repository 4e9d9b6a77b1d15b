// A solid as a smooth union of tapered capsules: its distance, colour and weights at any point.
#pragma once

#include "samples/anatomy.h"

// A lump in its place in the world.
typedef struct {
    vec3 from, to;
    float from_radius, to_radius;
    vec3 thin; // as in lump_t
    vec3 up;   // what was +Y before posing
    float blend;
    float start; // metres along its chain, for the coat's marks
    effect_t effect;
    const coat_t *coat;
    int joint;
} capsule_t;

typedef struct field field_t;

typedef struct {
    vec3 low, high;
} bounds_t;

// Distances are exact enough to mesh within `margin` of the surface. Keeps `capsules`.
const field_t *field_create(arena_t *arena, const capsule_t *capsules, int count, float margin);
bounds_t field_bounds(const field_t *field); // holds the solid and its margin
const capsule_t *field_capsules(const field_t *field, int *count);

float field_distance(const field_t *field, vec3 point); // negative inside
vec3 field_normal(const field_t *field, vec3 point);    // unit, outwards
vec3 field_colour(const field_t *field, vec3 point);    // sRGB, from 0 to 255

// Lowers `gaps[joint]` to the distance of that joint's flesh, where it is near. Returns the nearest capsule's radius.
float field_joint_gaps(const field_t *field, vec3 point, float *gaps);
