// The images of FBX textures, and how they lie on a mesh.
#pragma once

#include "io/fbx/reader.h"

// The texture that is connected to a material's property, or NULL. Accepts a NULL property.
const fbx_object_t *fbx_texture_on(const fbx_reader_t *reader, const fbx_object_t *material, const char *property);

// Embedded, or else from a file. Its bytes are empty, and that is reported, if it is missing. Accepts a NULL texture.
image_t fbx_image_of(fbx_reader_t *reader, const fbx_object_t *texture);

// Adds the image to the document, unless it is there or is empty, and lays it out as `texture` says.
map_t fbx_map(fbx_reader_t *reader, image_t image, const fbx_object_t *texture, const fbx_object_t *geometry);
