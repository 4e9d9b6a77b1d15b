// A skeleton being fitted, in the surface's space, with what is known of the body. Each step adds its joints.
#pragma once

#include "body/branches.h"
#include "body/plans.h"

typedef struct {
    arena_t *arena;
    const shape_t *shape;
    reading_t *reading;
    const layout_t *layout;
    bool symmetric;
    skeleton_t skeleton;
    int made_up_limbs; // that the plan needs and the shape does not show
} draft_t;

// Adds a bone for each piece of `ends`, numbered on from the role's index. Returns the last, or `parent`.
int draft_bones(draft_t *draft, int parent, role_t role, const curve_t *ends);

// The same, closed by an end marker.
int draft_chain(draft_t *draft, int parent, role_t role, const curve_t *ends);

// The deforming bone nearest to the point, among those whose part has its bit set in `parts`; or -1.
int draft_bone_near(const draft_t *draft, vec3 point, unsigned parts, float *distance);

// How many bones a flexible part of this length should have.
int bones_for(const draft_t *draft, const curve_t *curve, float spacing, int most);

curve_t draft_route(const draft_t *draft, vec3 from, vec3 to);
curve_t draft_mirrored(const draft_t *draft, const curve_t *curve);

// Whether the body is symmetric and the curve's mirror image lies in it too.
bool draft_mirrors(const draft_t *draft, const curve_t *curve);

// Puts a curve that runs down the middle of a symmetric body exactly on its plane.
void draft_centre(const draft_t *draft, curve_t *curve);

static inline float draft_leftness(const draft_t *draft, vec3 point)
{
    return point_into(&draft->reading->basis, point).x;
}

static inline const float *draft_tissues_at(const draft_t *draft, vec3 point)
{
    return draft->reading->tissues[graph_node_at(&draft->shape->graph, &draft->shape->solid, point)];
}

#define PART_BIT(part) (1U << (unsigned)(part))
#define ANY_PART (~0U)

// The steps, in the order that they are taken.
void settle_marks(draft_t *draft);
void fit_trunk(draft_t *draft);
void fit_limbs(draft_t *draft);
void fit_traced_legs(draft_t *draft);
void fit_spare_limbs(draft_t *draft);
void fit_digits(draft_t *draft);
void fit_face(draft_t *draft);
void fit_extras(draft_t *draft);
void stake_claims(draft_t *draft);

// Whether a node is part of something held or worn, by the bones that there are so far.
bool is_carried(const draft_t *draft, int node);

// A tissue's share of each node, without the stretches of it that bones of the `parts` already run through.
void boneless_shares(const draft_t *draft, tissue_t tissue, unsigned parts, float *shares);

// How many pairs of legs the limb graph shows.
float count_leg_pairs(const draft_t *draft);

// Instead of all those, for a thing that only bends.
void fit_chain(draft_t *draft);
