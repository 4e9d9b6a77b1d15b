// Draco's decoder, which has no C interface. Nothing here throws or fails: each says whether it worked.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh_t;

// What the data's header says, for which the decoder would make room at once. False if it is damaged.
bool draco_stated_size(const uint8_t *data, size_t size, uint32_t *vertices, uint32_t *triangles);

// NULL if the data is damaged.
draco_mesh_t *draco_decode(const uint8_t *data, size_t size);
void draco_release(void *mesh);

size_t draco_vertex_count(const draco_mesh_t *mesh);
size_t draco_triangle_count(const draco_mesh_t *mesh);
void draco_copy_corners(const draco_mesh_t *mesh, uint32_t *corners);

// Fills a row of `width` numbers a vertex, of glTF's `component_type`.
bool draco_copy_attribute(const draco_mesh_t *mesh, int id, int component_type, int width, void *rows);

#ifdef __cplusplus
}
#endif
