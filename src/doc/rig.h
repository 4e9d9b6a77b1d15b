// Taking a rig off a document, putting one on, and reading or reweighting the one that it has. No vertex moves in world
// space. Each change returns a new document that shares what it left alone.
#pragma once

#include "base/findings.h"
#include "doc/gather.h"

typedef struct {
    const char *name;
    const char *role; // or NULL
    int parent;       // an earlier joint, or -1
    vec3 position;    // world space
    quat rotation;    // world space
} rig_joint_t;

enum { RIG_MOST_INFLUENCES = 8 };

// `width` slots for each point of a gathered soup. A slot with amount 0 is unused.
typedef struct {
    const uint16_t *joints;
    const float *amounts;
    int width;
} rig_weights_t;

typedef struct {
    const rig_joint_t *joints; // one root, and unique names
    int joint_count;
    rig_weights_t weights; // every point has some; they are normalised here
    const char *plan;      // or NULL
} rig_t;

// Freezes skinned meshes at their rest shape, and removes skins, joints and the channels that moved them. Reports
// `rig_replaced`, unless there was no rig. Node indices change, so gather afterwards.
document_t *document_remove_rig(arena_t *arena, const document_t *document, findings_t *findings);

bool node_holds_something(const node_t *node); // a mesh, a camera or an extension
bool node_is_tip(const node_t *node);          // named as the empty node that exporters end each chain with

// `doomed` covers the first `count` nodes, and nothing that stays refers to them. Where nothing may be renumbered, they
// stay as blanks outside every scene.
void nodes_delete(arena_t *arena, document_t *document, const bool *doomed, int count);

// Binds the gathered objects, which have no skin, to a new skeleton. Their transforms are baked into their vertices.
document_t *document_attach_rig(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                const rig_t *rig, findings_t *findings);

typedef struct {
    rig_joint_t joint; // its name is never NULL, but may repeat
    int node;
    const vec3 *markers; // world positions of its children that are neither joints nor meshes, such as `_end` tips
    int marker_count;
    bool flattened; // scaled to nothing, so it cannot take weight
} found_joint_t;

// The joints of all the scene's skins, parents first. There may be several roots.
typedef struct {
    const found_joint_t *joints;
    int joint_count; // 0 if the scene has no skin
} found_skeleton_t;

found_skeleton_t document_skeleton(arena_t *arena, const document_t *document);

// The heaviest RIG_MOST_INFLUENCES weights of each point, heaviest first. A rigid mesh under a joint counts as bound to
// it; any other mesh with no skin has empty rows.
rig_weights_t document_weights(arena_t *arena, const document_t *document, const gathered_t *gathered,
                               const found_skeleton_t *skeleton);

// Gives the gathered objects new weights, but for rigid ones that a joint or a clip moves. Joints and clips stay.
// Unless one skin already binds them all at the rest pose, the objects are bound afresh at that pose.
document_t *document_replace_weights(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                     const found_skeleton_t *skeleton, rig_weights_t weights, findings_t *findings);
