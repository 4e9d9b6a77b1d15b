// The parts of the glTF reader.
#pragma once

#include "io/gltf/element.h"
#include "io/gltf/schema.h"
#include "io/reading.h"

// Buffers, views and accessors are decoded when first asked for, and once.
typedef struct {
    reading_t *reading;
    arena_t *arena;
    element_t top;
    bytes_t binary; // a GLB's own buffer
    bytes_t *buffers, *views;
    const array_t **accessors;
    int *mesh_of; // the document's index for each of the file's meshes, or -1 for an empty one
    document_t *document;
} gltf_reader_t;

// read_buffers.c
bytes_t gltf_uri(gltf_reader_t *reader, element_t holder, const char *uri); // NULL data if there is no such file
bytes_t gltf_view(gltf_reader_t *reader, int index);

// read_accessors.c
array_t gltf_accessor_shape(gltf_reader_t *reader, int index); // with no data
const array_t *gltf_accessor(gltf_reader_t *reader, int index);
void gltf_require_finite(element_t user, const array_t *array, const char *what);

// read_draco.c: makes the primitive's accessors hold what its compressed data does
void gltf_unpack_draco(gltf_reader_t *reader, element_t primitive);

// read_meshes.c: of a mesh or a node, or NULL
const float *gltf_morph_weights(gltf_reader_t *reader, element_t element, int target_count);

// In this order.
void gltf_foresee(const gltf_reader_t *reader);
void gltf_read_materials(gltf_reader_t *reader);
void gltf_read_meshes(gltf_reader_t *reader);
void gltf_read_nodes(gltf_reader_t *reader);
void gltf_read_skins(gltf_reader_t *reader);
void gltf_read_clips(gltf_reader_t *reader);
void gltf_expand_instances(gltf_reader_t *reader);

// What we saved on an element, or NULL.
static inline const json_t *gltf_own_extras(element_t element)
{
    return json_get(json_get(element.json, "extras"), "sinew");
}
