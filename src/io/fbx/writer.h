// What the parts of the FBX writer share. A file is a flat list of objects, and a list of connections between them.
#pragma once

#include "doc/polymesh.h"
#include "io/fbx/write_records.h"
#include "io/writing.h"
#include "pose/pose.h"

typedef int64_t fbx_id_t; // 0 is the scene's root, or an object that is not written

typedef struct {
    fbx_id_t id;
    fbx_draft_t *draft;
} fbx_written_t;

typedef struct {
    const char *kind;
    int count;
} fbx_tally_t;

typedef struct {
    arena_t *arena;
    writing_t *writing;
    const document_t *document;
    tree_t tree;
    pose_t rest;
    fbx_draft_t *objects, *connections;
    LIST(fbx_tally_t) tallies;
    fbx_id_t last_id;
    const bool *is_joint;      // for each node; a joint's rest rotation is its PreRotation
    fbx_id_t *models;          // for each node
    fbx_id_t **morph_channels; // for each node, one a target; or NULL
    fbx_id_t *materials;       // for each material, and at -1 the default one
    struct fbx_video *videos;  // for each image
    float frame_rate;
} fbx_writer_t;

// `kind` names the record, and `class` follows the object's name.
fbx_written_t fbx_add_object(fbx_writer_t *writer, const char *kind, const char *name, const char *class,
                             const char *subclass);

// `property` is the parent's, or NULL.
void fbx_link(fbx_writer_t *writer, fbx_id_t child, fbx_id_t parent, const char *property);

// A document in which no joint has a mesh, and each skinned mesh lies at the origin for good, bound where it rests.
// FBX moves a skinned mesh with its node, which glTF does not.
const document_t *fbx_arrange(arena_t *arena, const document_t *document);
const bool *fbx_find_joints(arena_t *arena, const document_t *document, const tree_t *tree);

bool fbx_shows_faces(const document_t *document, const node_t *node);
const char *fbx_node_name(const fbx_writer_t *writer, int node);
const char *fbx_uv_set_name(arena_t *arena, int set);

void fbx_write_models(fbx_writer_t *writer);
void fbx_write_meshes(fbx_writer_t *writer);
void fbx_write_skin(fbx_writer_t *writer, int node, const polymesh_t *polymesh, fbx_id_t geometry);
void fbx_write_morphs(fbx_writer_t *writer, int node, const polymesh_t *polymesh, fbx_id_t geometry);
void fbx_write_bind_pose(fbx_writer_t *writer);
fbx_id_t fbx_material_id(fbx_writer_t *writer, int material); // written when first asked for
void fbx_write_clips(fbx_writer_t *writer, fbx_draft_t *takes);

// The nearest frame's, if the time is one but for a float's rounding.
int64_t fbx_ticks_at(const fbx_writer_t *writer, double seconds);
