// The parts of the glTF writer. Each adds its lists to the root.
#pragma once

#include "io/gltf/carry.h"
#include "io/gltf/packer.h"
#include "io/gltf/schema.h"
#include "io/writing.h"

typedef struct {
    arena_t *arena;
    const document_t *document;
    packer_t *packer;
    json_t *root;
    json_t *required;  // its keys are the extensions without which the file cannot be read
    writing_t *beside; // takes the buffer and the images as files of their own; NULL in a GLB
} gltf_writer_t;

void gltf_write_nodes(const gltf_writer_t *writer);    // and scenes and skins
void gltf_write_settings(const gltf_writer_t *writer); // samplers and cameras
void gltf_write_clips(const gltf_writer_t *writer);
void gltf_write_meshes(const gltf_writer_t *writer);
void gltf_write_materials(const gltf_writer_t *writer); // and textures and images

// Saves a file beside the model, and names it in the `uri` of `holder`.
void gltf_write_beside(const gltf_writer_t *writer, json_t *holder, const char *ending, pieces_t pieces);

// One value is written as a number, and more as a list.
static inline void put_unless_default(arena_t *arena, json_t *object, const char *key, const float *values,
                                      const float *defaults, int count)
{
    int same = 0;
    while (same < count && values[same] == defaults[same])
        same++;
    if (same < count && count == 1)
        json_put_float(arena, object, key, values[0]);
    else if (same < count)
        json_put_floats(arena, object, key, values, count);
}
