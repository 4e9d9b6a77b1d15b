// The pieces of a mechanical model that move, and how. Places are in the soup's own space, with +Y up.
#pragma once

#include "base/arena.h"
#include "geom/soup.h"

typedef enum { PART_FIXED, PART_HINGE, PART_SPIN, PART_SLIDE } part_type_t;

// Radians anticlockwise about the axis, or lengths along it, from the rest pose: low <= 0 <= high.
typedef struct {
    float low, high;
} part_range_t;

typedef struct {
    const char *name; // unique; a part that stands for an object or a named seed has its name
    int parent;       // an earlier part, or -1
    part_type_t type;
    vec3 pivot;         // on the hinge or axle; for the body, the middle of its underside
    vec3 axis;          // unit; zero on a fixed part
    part_range_t range; // -pi to pi where it turns all the way round
    float confidence;   // 0 to 1
    int object, seed;   // the one that it stands for, or -1
    int triangle_count;
} moving_part_t;

// An object that the file has. Its name and origin are evidence.
typedef struct {
    const char *name; // may be NULL
    vec3 origin;
} mechanism_object_t;

// What a user says of a part. It overrules what would have been found there.
typedef struct {
    const char *name; // may be NULL
    vec3 low, high;   // a box round the part; or, if they are equal, a point on it
    int object;       // with `has_object`, the part is this object instead
    part_type_t type; // PART_FIXED says that this does not move: it stays with the body
    vec3 pivot, axis;
    bool has_object, has_type, has_pivot, has_axis;
} part_seed_t;

typedef struct {
    const mechanism_object_t *objects;
    const int *object_of; // for each triangle, its object or -1; NULL if there are no objects
    const part_seed_t *seeds;
    int object_count, seed_count;
    bool skip_ranges; // for a caller that only asks whether anything moves
} mechanism_hints_t;

typedef struct {
    moving_part_t *parts; // parents first; part 0 is the fixed body, and the only part of a static model
    int part_count;
    int *part_of; // for each of the soup's triangles
} mechanism_t;

// `hints` may be NULL. A seed that catches no triangle gives no part. Fails if the soup has no triangle with any area.
mechanism_t find_mechanism(arena_t *arena, const soup_t *soup, const mechanism_hints_t *hints);

// How far the triangles marked in `moves` can go, as the part's type, pivot and axis say, before they run into the
// others. What overlaps at rest, as an axle does its bearing, is no obstacle.
part_range_t part_free_range(arena_t *arena, const soup_t *soup, const bool *moves, const moving_part_t *part);
