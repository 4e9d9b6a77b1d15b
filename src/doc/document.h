// A model: what every reader makes, every stage changes and every writer saves. Metres, +Y up, right-handed.
//
// Elements refer to each other by index, and -1 is none. Names may be NULL. An element that came from glTF keeps its
// JSON as `source`, which carries all that is not modelled here: extras, extensions, samplers, cameras.
#pragma once

#include "doc/clip_terms.h"
#include "doc/material.h"
#include "doc/mesh.h"
#include "doc/part.h"
#include "math/mat4.h"

enum { DOCUMENT_VERSION = 1 }; // of what is saved under extras.sinew

typedef struct {
    const char *name;
    int parent;
    int rank; // orders siblings; ties go by index
    transform_t local;
    int mesh, skin, camera;
    const float *morph_weights; // NULL to use the mesh's
    const char *role;           // of a joint, as text, or NULL
    node_part_t part;
    const json_t *source;
} node_t;

typedef struct {
    const char *name;
    const int *roots; // nodes with no parent
    int root_count;
    const json_t *source;
} scene_t;

typedef struct {
    const char *name;
    const int *joints;            // nodes
    const array_t *inverse_binds; // a matrix of floats a joint, or NULL for identities
    int joint_count;
    int skeleton; // a common ancestor of the joints that the file named, or -1
    const json_t *source;
} skin_t;

typedef enum { PATH_TRANSLATION, PATH_ROTATION, PATH_SCALE, PATH_MORPH_WEIGHTS, PATH_OTHER } channel_path_t;
typedef enum { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } interpolation_t;

typedef struct {
    int node; // may be -1 with PATH_OTHER, whose target is in `source`
    channel_path_t path;
    interpolation_t interpolation;
    const array_t *times;  // seconds, rising
    const array_t *values; // a cubic key is an in-tangent, a value and an out-tangent
    const json_t *source, *sampler_source;
} channel_t;

typedef struct {
    const char *name;
    const channel_t *channels; // at least one
    int channel_count;
    const json_t *source;
    const clip_terms_t *terms; // or NULL
} clip_t;

typedef struct {
    const char *stage;
    const json_t *options; // an object, or NULL
} step_t;

// An extension that we do not know may refer to anything by index. While a document has one, nothing is renumbered,
// and the source's accessors and buffer views are saved where they were.
typedef struct {
    const char *extension; // the first such, or NULL
    const array_t *const *accessors;
    const bytes_t *views; // empty where a view is used by something that we do know
    int accessor_count, view_count;
} foreign_t;

typedef struct document {
    LIST(node_t) nodes;
    LIST(scene_t) scenes; // at least one
    LIST(mesh_t) meshes;
    LIST(material_t) materials;
    LIST(texture_t) textures;
    LIST(image_t) images;
    LIST(skin_t) skins;
    LIST(clip_t) clips;
    LIST(step_t) history;
    int scene;           // the one that stages work on
    const char *plan;    // the body plan that the roles belong to, or NULL
    const json_t *notes; // what people have said of its origin and purpose: an object of texts and lists; or NULL
    foreign_t foreign;
    const struct document *origin; // as it was when the VRM extensions in `source` were true of it, or NULL
    const json_t *source;
} document_t;

// Has one empty scene.
document_t *document_create(arena_t *arena);

// A document whose lists may be edited. All that their elements point to is shared, so `from` must outlive it.
document_t *document_derive(arena_t *arena, const document_t *from);

// Appends to the history, copying both arguments.
void document_record(arena_t *arena, document_t *document, const char *stage, const json_t *options);

mat4 skin_inverse_bind(const skin_t *skin, int joint);

// At the origin, with no parent and nothing on it.
node_t node_plain(const char *name);

// Returns the new node's index. One with no parent joins the document's scene.
int document_add_node(arena_t *arena, document_t *document, node_t node);

bool document_has_terms(const document_t *document); // on any clip

// The triangles that the scene shows, each instance counted.
int64_t document_triangle_count(arena_t *arena, const document_t *document);

// NULL if the document keeps every rule that its headers state, else the first broken one.
const char *document_check(arena_t *arena, const document_t *document);
