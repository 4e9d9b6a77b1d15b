// The parts of the USD writer. Under one root prim lie the materials, the nodes that are not joints, and the meshes
// that joints move. Joints are entries of a Skeleton prim, which lies in the lowest node that is above them all.
#pragma once

#include "io/usd/layer.h"
#include "io/writing.h"
#include "pose/pose.h"

// A Skeleton has one bind pose, so skins that disagree on it get a Skeleton each, with the same joints and motion.
typedef struct {
    const char *path;
    mat4 *binds; // world space
    bool *bound; // whether a skin has set the joint's
} usd_skeleton_t;

typedef struct {
    int skeleton;
    mat4 geometry; // from the mesh's space to that of the bind pose
} usd_binding_t;

typedef struct {
    int anchor;       // the node that holds the skeletons, or -1 for the root prim
    LIST(int) joints; // nodes, parents first
    int *joint_of;    // for each node, or -1
    LIST(usd_skeleton_t) skeletons;
    usd_binding_t *bindings;   // for each skin
    const char ***shape_names; // for each node, what the animation calls its morph targets; NULL if it has none
} usd_rig_t;

typedef struct {
    const clip_t *clip;                       // or NULL
    float rate;                               // time codes a second
    LIST(float) times;                        // seconds, rising
    const channel_t *(*channels)[PATH_OTHER]; // by node and path; NULL where nothing drives it
} usd_motion_t;

typedef struct {
    arena_t *arena;
    writing_t *writing;
    const document_t *document;
    tree_t tree;
    const bool *has_children; // for each node
    pose_t rest;
    usd_rig_t rig;
    usd_motion_t motion;
    const char **material_paths;
    layer_t layer;
} usd_writer_t;

// Returns the root layer. Its textures are added to `writing`.
bytes_t usd_write_layer(writing_t *writing, const document_t *document);

void usd_plan_rig(usd_writer_t *writer); // all but the skeletons' paths
void usd_write_skeletons(usd_writer_t *writer);

// The joint that a node's mesh follows whole, or -1.
int usd_carrier(const usd_writer_t *writer, int node);

void usd_plan_motion(usd_writer_t *writer);
double usd_time_code(const usd_motion_t *motion, int sample);
void usd_write_transform(usd_writer_t *writer, int node);
// Binds the open Skeleton prim to the animation, which the first one holds.
void usd_write_animation(usd_writer_t *writer, int skeleton, const char *const *joint_paths);

// A node's mesh, which has faces. `placed` gives the prim the node's transform.
void usd_write_mesh(usd_writer_t *writer, int node, const char *path, const char *name, bool placed);

const char *usd_uv_name(arena_t *arena, int set);
void usd_write_materials(usd_writer_t *writer, const char *path);
