// Anyone's rig as a body to be moved. It hides what differs between files: joint axes, units, scaled parents, which way
// the model faces, and hierarchies that are not the anatomy's.
//
// All is in the body's space: +X is its left, +Y up and +Z forward, in metres, with the origin on the ground under the
// pelvis at rest.
#pragma once

#include "body/recover.h"
#include "math/basis.h"

typedef struct {
    role_t role;
    int joint, node; // in the known rig, and in the document
    int parent;      // an earlier bone, which carries it in the flesh; or -1
    int end;         // it carries the bones after it and before this one
    int next, twin;  // along its chain, and on the other side; or -1
    bool deforms;
    vec3 head, tip; // at rest
    vec3 hinge;     // in a limb, the unit axis at rest about which a positive turn bends this joint further
    float radius;   // of its flesh, on average; 0 if it has none
    float mass;     // its share of the body's
} puppet_bone_t;

// A point of the skin, or a joint where there is no skin.
typedef struct {
    vec3 place;   // at rest
    int bones[4]; // heaviest first
    float amounts[4];
} skin_point_t;

// An arm, leg, wing or fin.
typedef struct {
    int first, last; // bones; the first has the limb's role
    int end;         // the hand or foot; the last bone if there is none
    bool flat;       // `end` is a hand or foot, which holds its own angle. Otherwise the limb ends in a point.
    vec3 grip;       // at rest: the head of a hand or foot, else the limb's far end
    float length;    // along the bones, to the grip
    const int *sole; // the points of the outline on `end` and what that carries, lowest at rest first
    int sole_count;
} puppet_limb_t;

typedef struct {
    plan_t plan;
    basis_t basis; // the body's space in the world
    puppet_bone_t *bones;
    int bone_count;
    int root, pelvis, chest, head; // bones. Only the pelvis and the chest, which may be one, are always there.
    LIST(puppet_limb_t) limbs;     // by part, then pair, left first
    LIST(skin_point_t) outline;    // each bone's outermost points, so that one is about the lowest in any pose
    bool has_skin;
    float size; // the longest side of its box at rest
} puppet_t;

// Fails if the rig has no joints.
puppet_t puppet_of(arena_t *arena, const document_t *document, const known_rig_t *rig);

// Each gives -1, or NULL, if there is none.
int puppet_bone(const puppet_t *puppet, role_t role);
const puppet_limb_t *puppet_limb(const puppet_t *puppet, part_t part, int pair, side_t side);

static inline bool bone_carries(const puppet_t *puppet, int carrier, int bone) // or is that bone
{
    return bone >= carrier && bone < puppet->bones[carrier].end;
}

// Up to about `most` of the skin's points, for when the outline is too sparse. `document` is the puppet's.
typedef LIST(skin_point_t) skin_points_t;
skin_points_t puppet_skin(arena_t *arena, const puppet_t *puppet, const document_t *document, int most);

// The steps of `puppet_of` that follow the bones.
void puppet_add_flesh(arena_t *arena, puppet_t *puppet, const document_t *document, const known_rig_t *rig);
void puppet_add_limbs(arena_t *arena, puppet_t *puppet);
