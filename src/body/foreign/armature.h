// A foreign rig as a body: its machinery set aside, and its bones joined into one tree as flesh would join them.
#pragma once

#include "body/foreign/cues.h"
#include "body/skeleton.h"
#include "doc/rig.h"

typedef enum {
    DUTY_BONE,
    DUTY_STAND, // above the body: a root, an armature's node
    DUTY_CONTROL,
    DUTY_TWIST,
    DUTY_SOCKET,
} duty_t;

// Lengths are shares of the armature's size. The tree's fields hold only for DUTY_BONE, but `parent` for all.
typedef struct {
    cue_t cue;
    duty_t duty;
    vec3 position;
    vec3 tip;           // where the bone would end if nothing followed it
    float flesh;        // its share of the skin's area
    bool marker;        // a leaf that only marks its parent's tip
    int parent;         // a bone, or -1; not always an earlier joint
    int child, sibling; // lists the children, the main one first; -1 ends
    int depth, count;   // bones above; bones at and under
    float reach;        // along the longest way down, to its tip
    float load;         // the flesh at and under
    vec3 centre;        // of the bones at and under
} bone_t;

typedef struct {
    bone_t *bones; // one for each of the skeleton's joints
    int count;
    int *order; // of those with DUTY_BONE, parents first
    int order_count;
    bool fleshed; // the weights tell which joints deform
    vec3 origin;  // world = origin + position * size
    float size;
} armature_t;

// The soup may be empty.
armature_t armature_of(arena_t *arena, const found_skeleton_t *found, const soup_t *soup, rig_weights_t weights);

// Fills the tree's fields and the order from the bones' parents.
void armature_link(armature_t *armature);

// The lowest bone that is at or above both, or -1.
int common_bone(const armature_t *armature, int a, int b);

// The end of the longest way down from a bone.
int farthest_bone(const armature_t *armature, int bone);

// Lists the bones from one to another, both included, and returns how many.
int bones_between(const armature_t *armature, int from, int to, int *path);
