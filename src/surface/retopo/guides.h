// What a skeleton and a face ask of a mesh: where loops ring it, where it is denser, and which way its edges run.
#pragma once

#include "body/hints.h"
#include "geom/surface.h"

// Loops round an axis. They lie across it, or for an eye or a mouth on an oval as seen along it.
typedef struct {
    vec3 centre, axis;
    float low, high; // the stretch of the axis in which they may lie, as near the centre as they can
    float reach;     // the farthest that they may be from the axis
    int loops;
    bool vital;         // made even where the mesh is too coarse to want it
    vec3 across, above; // an oval's two radii; else zero
    vec3 leanings[2];   // axes to try where a plane across the first runs into the body; or zero
} ring_t;

typedef struct {
    vec3 from, to;
    float radius;
    float span; // the length of edges in it, as a share of the usual one
} zone_t;

typedef struct {
    vec3 from, to;
    bool leads; // edges run along it
} guide_bone_t;

// In the unit box of a welded surface.
typedef struct {
    LIST(ring_t) rings; // the most needed first
    LIST(zone_t) zones;
    LIST(guide_bone_t) bones;
} guides_t;

// The skeleton and the face are in world space.
guides_t guides_of(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton, const face_hints_t *face);
