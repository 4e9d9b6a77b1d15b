// An OBJ file's statements as lists, between the text and the document.
#pragma once

#include "io/reading.h"

typedef struct {
    int point, uv, normal; // from 0; the last two may be -1
} obj_corner_t;

typedef struct {
    int first, size; // of its corners
    int group;       // for smoothing; 0 for a flat face
    int line;
} obj_face_t;

// What becomes a primitive: the faces, lines or points of one object that have one material.
typedef struct {
    int node, material;
    primitive_shape_t shape;
    LIST(obj_face_t) faces;
} obj_part_t;

typedef struct {
    float u, v;
} obj_uv_t;

typedef struct {
    LIST(vec3) points;
    LIST(vec3) colors; // none, or one for each point up to the last that has one; negative where it has not
    LIST(obj_uv_t) uvs;
    LIST(vec3) normals;
    LIST(obj_corner_t) corners;
    LIST(obj_part_t) parts;
    LIST(const char *) libraries;
} obj_parsed_t;

// Adds a node for each object and group, and a plain material for each that is used. Indices come out in range.
obj_parsed_t obj_parse(arena_t *arena, reading_t *reading, bytes_t bytes, document_t *document);

// Gives normals to the parts that ask for smoothing and have none.
void obj_apply_smoothing(arena_t *arena, obj_parsed_t *parsed);

// Gives the nodes their meshes.
void obj_build_meshes(reading_t *reading, const obj_parsed_t *parsed, document_t *document);

// Fills in the materials from the MTL files, and adds those that no face uses.
void obj_read_materials(reading_t *reading, const obj_parsed_t *parsed, document_t *document);
