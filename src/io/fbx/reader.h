// What the steps of reading an FBX scene share.
//
// A model's node lies at `to_document` x (the model's world matrix) x `correction`. The correction is constant. It
// takes units, mirroring and scale out of the node, and its inverse goes into the node's vertices and children, so
// nothing moves.
#pragma once

#include "io/fbx/read_objects.h"

typedef enum {
    INHERIT_AXES,        // the parent's scale applies along the child's own axes
    INHERIT_MATRIX,      // as in glTF
    INHERIT_COMPENSATED, // the parent's own scale is ignored: Maya's segment scale compensate
} fbx_inherit_t;

// The properties that clips animate.
typedef enum { FBX_TRANSLATION, FBX_ROTATION, FBX_SCALING, FBX_PERCENT, FBX_WEIGHT, FBX_DRIVEN_COUNT } fbx_driven_t;

// One part of a blend shape channel, which has several if it has in-betweens.
typedef struct {
    const fbx_object_t *channel, *shape;
    float before, full, after; // percentages: of the shape before, its own, and of the one after or else INFINITY
    bool first;
} fbx_morph_t;
typedef LIST(fbx_morph_t) fbx_morphs_t;

// Models are numbered parents first, and each becomes the node of its number.
typedef struct {
    const fbx_object_t *object;
    fbx_object_t *geometry; // or NULL
    int parent;
    bool is_joint;

    vec3 translation, angles, scaling; // while no clip plays; angles in degrees
    vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    quat pre_rotation, post_rotation;
    int rotation_order;
    fbx_inherit_t inherit;
    mat4 geometric; // moves its mesh and not its children

    mat4 rest;    // in the file's world
    bool rebound; // its rest is the bind pose, and not what its properties say
    mat4 correction, uncorrection;

    int mesh_node; // the node that shows its mesh
    fbx_morphs_t morphs;
} fbx_model_t;

typedef struct {
    reading_t *reading;
    arena_t *arena, *scratch; // the document's, and one that ends with the reading
    document_t *document;
    fbx_objects_t objects;
    fbx_object_t settings;
    const char *creator;
    mat4 to_document; // from the file's units and axes
    LIST(fbx_model_t) models;
    LIST(image_t) images;  // all that were looked for; empty where one is missing
    json_t *image_numbers; // the place of each in that list, by its name in the file
} fbx_reader_t;

// Reports something that the file has and the document does not: "cameras".
void fbx_drops(const fbx_reader_t *reader, const char *format, ...) PRINTF_LIKE(2, 3);

// read_models.c
void fbx_read_models(fbx_reader_t *reader);
quat fbx_euler(vec3 degrees, int order);
mat4 fbx_model_local(const fbx_reader_t *reader, int model, double time); // in seconds, under the current tracks

// read_nodes.c
void fbx_make_nodes(fbx_reader_t *reader);
mat4 fbx_node_local(const fbx_reader_t *reader, int model, const mat4 *local);
bool fbx_split(const fbx_reader_t *reader, const mat4 *matrix, transform_t *transform); // returns whether it shears

// read_skins.c
typedef struct {
    int skin;         // or -1
    mat4 bake;        // from the geometry's vertices to the mesh's
    uint16_t *joints; // `width` for each control point
    float *amounts;
    int width;
} fbx_binding_t;

void fbx_rest_in_bind_pose(fbx_reader_t *reader);
fbx_binding_t fbx_bind(arena_t *arena, fbx_reader_t *reader, int model);
void fbx_skin_bare_skeletons(fbx_reader_t *reader);

// read_meshes.c
void fbx_read_meshes(fbx_reader_t *reader);

// read_morphs.c
fbx_morphs_t fbx_morphs_of(const fbx_reader_t *reader, const fbx_object_t *geometry);
float fbx_morph_weight(const fbx_morph_t *morph, double time);
void fbx_add_targets(const fbx_reader_t *reader, const fbx_model_t *model, const mat4 *bake, mesh_t *mesh);

// read_materials.c. The first geometry to use a material settles which UV sets its maps name.
int fbx_material(fbx_reader_t *reader, fbx_object_t *material, const fbx_object_t *geometry);

// read_clips.c
void fbx_read_clips(fbx_reader_t *reader);

static inline mat4 fbx_product(mat4 a, mat4 b)
{
    return mat4_multiply(&a, &b);
}

static inline mat4 fbx_inverse(mat4 m)
{
    mat4_invert(&m, &m);
    return m;
}

static inline mat4 fbx_scaling(vec3 scale)
{
    return mat4_from_transform((transform_t){.rotation = QUAT_IDENTITY, .scale = scale});
}
