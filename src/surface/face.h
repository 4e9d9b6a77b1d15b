// Finds the eyes and the mouth of a figure that stands upright facing +Z, and gives it shapes to blink and speak with.
#pragma once

#include "base/findings.h"
#include "body/hints.h"
#include "body/recover.h"

enum { PORTRAIT_SIZE = 160 };

typedef struct {
    bool covered;
    side_t eye;  // whose joint carries it, if an eye's
    float depth; // z, in metres
    vec3 color;  // sRGB, unlit
    int material;
    int piece; // the same for all of one connected surface
} portrait_pixel_t;

// The head from the front, with no perspective. Rows run upwards.
typedef struct {
    portrait_pixel_t *pixels;
    float left, bottom, step; // metres
    float middle;             // the column of the head's joint
    int node;                 // that joint's
    gathered_t gathered;
    const float *shares; // how much of each gathered point the head carries
} portrait_t;

portrait_t portrait_of(arena_t *arena, const document_t *document, const known_rig_t *rig);

// The nearest pixel, for a place outside the picture.
static inline const portrait_pixel_t *portrait_at(const portrait_t *portrait, float x, float y)
{
    return &portrait->pixels[(int)clamp(y, 0, PORTRAIT_SIZE - 1) * PORTRAIT_SIZE + (int)clamp(x, 0, PORTRAIT_SIZE - 1)];
}

// An ellipse in the portrait, in pixels.
typedef struct {
    float x, y;
    float half_width, half_height; // 0 if it was not found
    bool guessed;                  // from shape or proportions alone
} feature_t;

// Looks for two like pieces, round and side by side, as separate eyeballs are. `eyes` is left alone if there are none.
void portrait_find_eyeballs(arena_t *arena, const portrait_t *portrait, float head_width, feature_t eyes[2]);

typedef struct {
    portrait_t portrait;
    feature_t eyes[2], mouth; // the left eye is first
    vec3 viewpoint;           // between the eyes, or where they should be, in world space
} face_t;

// The rig has a head. Fails for a hint that is not on it.
face_t face_find(arena_t *arena, const document_t *document, const known_rig_t *rig, const face_hints_t *hints);

// The hints, with the features added that can be seen for sure. Only an upright biped that faces +Z is searched.
face_hints_t face_places(arena_t *arena, const document_t *document, const known_rig_t *rig, const face_hints_t *hints);

// Adds morph targets named blink, blinkLeft and blinkRight, and aa, ih, ou, ee and oh, for the features that were
// found. Eyelids and the inside of the mouth are a new object on the head, which has no area at rest.
void face_add_shapes(arena_t *arena, document_t *document, const face_t *face, bool blink, bool vowels,
                     findings_t *findings);
