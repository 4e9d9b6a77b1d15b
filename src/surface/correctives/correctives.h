// Morph targets that give back the volume which linear skinning loses at a bent joint.
#pragma once

#include "body/recover.h"
#include "pose/puppet.h"

enum { CURVE_KEYS = 9 };

// One way in which one joint bends.
typedef struct {
    const char *name;
    int bone;        // of the puppet
    bool is_hinge;   // an elbow or a knee, rather than a shoulder or a hip
    vec3 world_axis; // unit, at rest
    vec3 axis;       // the same, in the joint's own frame
    float angle;     // radians from rest, at which the shape is at full weight
} flexion_t;
typedef LIST(flexion_t) flexions_t;

typedef struct {
    int point; // of the gathered soup
    vec3 by;   // in world space, at rest
} shift_t;

typedef struct {
    flexion_t flexion;
    float curve[CURVE_KEYS]; // its weight at even steps from 0 to the full angle
    LIST(shift_t) shifts;    // by rising point; none if the bend loses nothing
    float lost, restored;    // cubic metres, at the full angle
} corrective_t;
typedef LIST(corrective_t) correctives_t;

// A rigged document, unpacked.
typedef struct {
    const document_t *document;
    const known_rig_t *rig;
    puppet_t puppet;
    gathered_t gathered;
    rig_weights_t weights;
} flesh_t;

flexions_t flexions_of(arena_t *arena, const flesh_t *flesh);
corrective_t corrective_of(arena_t *arena, const flesh_t *flesh, flexion_t flexion);

// The weight when the joint has this local rotation.
float corrective_weight(const corrective_t *corrective, quat rest, quat rotation);

// Appends what drives the shape to a JSON array.
json_t *corrective_describe(arena_t *arena, json_t *list, const flesh_t *flesh, const corrective_t *corrective);

// Gives each skinned mesh the shapes that move it, in place of any that it had from here, and keys them in every clip.
document_t *document_with_correctives(arena_t *arena, const flesh_t *flesh, correctives_t correctives);

enum { CORRECTIVES_VERSION = 1 }; // of what `corrective_describe` writes

// A node's morph targets afterwards: those that it keeps, then its correctives.
typedef struct {
    int node;
    LIST(int) kept;
    LIST(const corrective_t *) added;
} morph_plan_t;

// Replaces the channel of that node's morph weights. The clip and the plan's `kept` are of the flesh's document.
clip_t clip_with_correctives(arena_t *arena, const flesh_t *flesh, const morph_plan_t *plan, clip_t clip);
