// Finds the turn of each bone that brings a body to its rest stance.
//
// All is in the body's space: +X is its left, +Y up and +Z forward, and the origin is the world's.
#pragma once

#include "math/basis.h"
#include "motion/rest.h"

#define DEGREES (PI / 180)
#define BODY_LEFT v3(1, 0, 0)
#define BODY_UP v3(0, 1, 0)
#define BODY_FORWARD v3(0, 0, 1)
#define A_POSE_DROP (45 * DEGREES) // of the arms, below level
#define HUNCH (70 * DEGREES)       // a biped that leans less is on its feet, and one that leans more is lying down
#define BEND_DOUBTFUL 0.35f        // the sine of a bend whose plane is noise
#define BEND_CLEAR 0.65f

typedef struct {
    role_t role;
    int carrier; // the bone that it hangs from in the flesh, whatever the hierarchy says; -1 for none
    int next;    // along its chain, or -1
    int twin;    // on the other side, or -1
    bool still;  // a weightless root, which stays where it is
    bool marked; // a marker ends it; the tip of a last bone that has none is a guess
    vec3 head, tip;
    quat frame;  // the joint's own axes
    bool turned; // else it has its carrier's turn
    quat turn;
    vec3 placed; // the head, in the stance
} stance_bone_t;

typedef struct {
    basis_t basis;
    plan_t plan;
    stance_bone_t *bones; // one a joint of the rig
    int *order;           // carriers first
    int count, pelvis;
    const vec3 *flesh; // the skin's points
    const int *owners; // the heaviest bone of each, or -1
    int flesh_count;
    float size;
    bool settled; // it is symmetric as it stands, so its angles are taken for its build and not for an action
} stance_t;

// The body as it stands. `points` are in world space, with `weights` for each. Fails if the rig has no spine.
stance_t stance_read(arena_t *arena, const known_rig_t *rig, const vec3 *points, int count, rig_weights_t weights);

// Gives every bone its `turn` and its `placed`. The pelvis stays where it is.
void stance_take(stance_t *stance, rest_t rest);

// Its steps. `pitch` tips the whole trunk forward, in radians.
void stance_turn_trunk(stance_t *stance, float pitch);
void stance_turn_arms(stance_t *stance, int left_arm, float drop);
void stance_stand_upright(stance_t *stance, int left_leg);
void stance_stand_legs(stance_t *stance, int left_leg);
void stance_spread_legs(stance_t *stance);
void stance_mirror_limbs(stance_t *stance, int left, float left_share);
void stance_face_forward(stance_t *stance, int bone); // turns a head until its flesh is symmetric
void stance_place(stance_t *stance);
void stance_match_sides(stance_t *stance); // slides placed arms and legs a little, until their ends mirror each other

// A bone that the stance turns, or -1.
int stance_bone(const stance_t *stance, role_t role);
int stance_chain_end(const stance_t *stance, int bone);
bool stance_carries(const stance_t *stance, int carrier, int bone); // or is that bone
bool stance_is_core(role_t role);

// As things are so far.
quat stance_turn(const stance_t *stance, int bone);
vec3 stance_direction(const stance_t *stance, int bone); // unit; zero for a bone with no length
vec3 stance_span(const stance_t *stance, int bone);      // from its head to the tip of its chain

// These add to the turn that a bone has so far: any turn; the least that aims it; one about a unit axis.
void stance_add_turn(stance_t *stance, int bone, quat turn);
void stance_aim(stance_t *stance, int bone, vec3 direction);
void stance_roll(stance_t *stance, int bone, vec3 axis, float angle);

// The least roll about a unit axis that lays a bone's flesh level, or 0 if it is not flat.
float stance_flat_roll(const stance_t *stance, int bone, vec3 axis);

// The angle about the unit vector `axis` from one direction to another.
static inline float angle_about(vec3 axis, vec3 from, vec3 to)
{
    return atan2f(v3_dot(axis, v3_cross(from, to)), v3_dot(v3_reject(from, axis), to));
}

// What is left of an angle that should be about zero: all within the tolerance, and nothing beyond twice that.
static inline float angle_tolerated(float angle, float tolerance)
{
    return copysignf(clamp(2 * tolerance - fabsf(angle), 0, fabsf(angle)), angle);
}

// How surely a knee's or an elbow's bend gives the plane of its hinge, from 0 to 1. The bones' directions are unit.
static inline float hinge_clarity(vec3 upper, vec3 lower)
{
    const float sine = v3_dot(upper, lower) < 0 ? 1 : v3_length(v3_reject(lower, upper));
    return clamp((sine - BEND_DOUBTFUL) / (BEND_CLEAR - BEND_DOUBTFUL), 0, 1);
}

// Takes a direction of the left side to this one, and back.
static inline vec3 on_side(vec3 direction, side_t side)
{
    return side == SIDE_RIGHT ? v3(-direction.x, direction.y, direction.z) : direction;
}
