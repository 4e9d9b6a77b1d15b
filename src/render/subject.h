// A document as the renderer holds it.
#pragma once

#include "math/extent.h"
#include "pose/deform.h"
#include "render/finish.h"
#include "render/render.h"

// What the triangles of one primitive share. Its arrays have a row a vertex, or are NULL.
typedef struct {
    const finish_t *finish;
    int first_point;
    const float *uvs[MAP_COUNT];
    const float *colors;
    int color_width;
    const vec3 *normals;        // NULL for flat faces
    const vec3 **normal_shifts; // of each morph target
    const float *tangents;
    bool mirrored;
} coat_t;

typedef struct {
    int node, parent; // the nearest joint above it, as a node, or -1
    int side;         // 1 on the left, -1 on the right, 0 in the middle
} drawn_joint_t;

struct subject {
    const document_t *document;
    tree_t tree;
    gathered_t gathered;  // has no spans if the triangles are bones
    deformer_t *deformer; // or NULL, likewise
    bool textured;
    const gamma_t *gamma;
    coat_t *coats;
    int *triangle_coats;
    uint8_t *diagonals; // a triangle: bit k is set if the edge from its corner k lies within a polygon
    LIST(drawn_joint_t) joints;
    float usual_bone; // length, where the triangles are bones
    int undecoded;    // images that were needed but could not be read
    float size;       // of the rest pose, corner to corner
    float floor;      // the ground's height

    // In the present pose:
    soup_t soup;
    vec3 *points, *normals;
    vec3 *tangents, *bitangents; // NULL with no normal map
    mat4 *worlds;
    extent_t extent;
};

static inline const coat_t *coat_of(const subject_t *subject, int triangle)
{
    return &subject->coats[subject->triangle_coats[triangle]];
}

// bones.c
void find_joints(arena_t *arena, subject_t *subject);
void build_bones(arena_t *arena, subject_t *subject); // as triangles, for a document that has none
void pose_bones(subject_t *subject);

// normals.c
void pose_normals(subject_t *subject, const pose_t *pose);
