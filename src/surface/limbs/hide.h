// The welded and weighted surface that limbs are cut from, and one limb of it. Lengths are in sizes of the model.
#pragma once

#include "body/skeleton.h"
#include "doc/rig.h"
#include "geom/rays.h"
#include "geom/surface.h"
#include "skin/blend.h"

typedef struct {
    vec3 place;
    blend_t weights;
    int kin;         // for a point of a patch, the point of the first surface that it takes after; else itself
    bool moved;      // or new
    bool reweighted; // or new
} hide_point_t;

typedef struct {
    int points[3];
    int twins[3]; // the corner whose side runs back along each side; -1 at a hole or a flipped triangle
    int source;   // the soup's triangle that it is; for one of a patch, that it takes its look from
} hide_triangle_t;

typedef struct {
    arena_t *arena;  // that the lists grow in
    surface_t first; // before any cut. Its points and triangles lead the lists.
    LIST(hide_point_t) points;
    LIST(hide_triangle_t) triangles;
    const rays_t *rays; // against the first surface
    const skeleton_t *skeleton;
    vec3 *heads, *tails; // of each joint's bone
    float outward;       // -1 if the triangles are wound inside out, else 1
} hide_t;

typedef struct {
    int joint;    // its first
    bool *owns;   // for each joint
    float *along; // for each joint that it owns, the length of the bones before it
    float length; // of the first bone
    float radius; // of the flesh round that
} limb_t;

// The nearest place on some bone.
typedef struct {
    int joint;
    vec3 place;
} bone_spot_t;

hide_t hide_of(arena_t *arena, const soup_t *soup, const skeleton_t *skeleton, rig_weights_t weights);

// Finds the twins afresh.
void hide_link(hide_t *hide);

// The joint and all that it carries. The radius is 0 if it has no flesh.
limb_t limb_of(arena_t *arena, const hide_t *hide, int joint);

// Among the limb's own bones, or among all the others.
bone_spot_t nearest_bone(const hide_t *hide, const limb_t *limb, bool own, vec3 place);

// How far a place lies beyond the armpit or crotch, where the limb rightly joins the body. Negative short of there.
float past_root(const hide_t *hide, const limb_t *limb, vec3 place);

float limb_share(const limb_t *limb, const blend_t *weights);

// How far each triangle lies from the nearest seed, through triangles that share its entry in `sides`. INFINITY beyond
// `reach`. Each seed is a corner, and stands for the middle of its side.
float *hide_spread(arena_t *arena, const hide_t *hide, const bool *sides, const int *seeds, int count, float reach);

static inline int hide_point(const hide_t *hide, int corner)
{
    return hide->triangles.items[corner / 3].points[corner % 3];
}

static inline int hide_twin(const hide_t *hide, int corner)
{
    return hide->triangles.items[corner / 3].twins[corner % 3];
}

static inline vec3 hide_place(const hide_t *hide, int corner)
{
    return hide->points.items[hide_point(hide, corner)].place;
}

static inline vec3 hide_side(const hide_t *hide, int corner)
{
    return v3_sub(hide_place(hide, next_corner(corner)), hide_place(hide, corner));
}

static inline vec3 hide_centre(const hide_t *hide, int triangle)
{
    const int c = 3 * triangle;
    return v3_scale(v3_add(v3_add(hide_place(hide, c), hide_place(hide, c + 1)), hide_place(hide, c + 2)), 1.0f / 3);
}

// The outward normal, as long as the area.
static inline vec3 hide_area(const hide_t *hide, int triangle)
{
    return v3_scale(v3_cross(hide_side(hide, 3 * triangle), hide_side(hide, 3 * triangle + 1)), hide->outward / 2);
}
