// A puppet's pose, and the ways to change it. A posture is an array with an entry a bone, in the body's space.
#pragma once

#include "pose/puppet.h"

typedef struct {
    quat turn;  // from rest, all that its carriers do included
    vec3 place; // of its head
} posture_t;

posture_t *posture_at_rest(arena_t *arena, const puppet_t *puppet);

// Where a point of the body at rest has gone with one bone.
static inline vec3 bone_point(const puppet_t *puppet, const posture_t *posture, int bone, vec3 at_rest)
{
    return v3_add(posture[bone].place, quat_rotate(posture[bone].turn, v3_sub(at_rest, puppet->bones[bone].head)));
}

vec3 outline_point(const puppet_t *puppet, const posture_t *posture, int point);
float outline_height(const puppet_t *puppet, const posture_t *posture, int point); // its y alone, and sooner
float posture_lowest(const puppet_t *puppet, const posture_t *posture); // the height of the outline's lowest point
vec3 posture_balance(const puppet_t *puppet, const posture_t *posture); // the centre of mass

// The turn at a bone's own joint: its turn is its parent's after this one.
quat posture_bend(const puppet_t *puppet, const posture_t *posture, int bone);

// Each moves a bone and all that it carries. `posture_turn` adds a turn about its head.
void posture_move(const puppet_t *puppet, posture_t *posture, int bone, vec3 shift);
void posture_turn(const puppet_t *puppet, posture_t *posture, int bone, quat turn);
void posture_set_turn(const puppet_t *puppet, posture_t *posture, int bone, quat turn);
void posture_set_bend(const puppet_t *puppet, posture_t *posture, int bone, quat bend);

// Part of the way from one posture to another, joint by joint, so that bones keep their lengths.
void posture_blend(const puppet_t *puppet, const posture_t *from, const posture_t *to, float share, posture_t *blend);

// Rewrite a posture as each joint's bend and its offset from its parent, in which form curves are edited; and back.
void posture_to_joints(const puppet_t *puppet, posture_t *posture);
void posture_of_joints(const puppet_t *puppet, posture_t *joints);

static inline vec3 limb_grip(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    return bone_point(puppet, posture, limb->end, limb->grip);
}

// Brings a limb's grip to the goal by opening or closing its joints together, and then swinging it the least. A hand or
// foot keeps its turn. Returns the distance by which it falls short.
float limb_reach(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb, vec3 goal);

// Rolls a limb about the line from its top to its grip, so that its knee or elbow points that way as nearly as it can.
void limb_point(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb, vec3 direction);
