// Lays arrays and images out as the accessors, the views and the one buffer of a glTF file.
#pragma once

#include "doc/document.h"
#include "io/pieces.h"

typedef enum {
    PACK_UNCLAIMED, // kept only for an unknown extension
    PACK_PLAIN,
    PACK_TIMES,
    PACK_INDICES,
    PACK_TRIANGLES, // indices, where it does not matter which corner of a triangle comes first
    PACK_VERTICES,
    PACK_POSITIONS,
} pack_use_t;

typedef struct packer packer_t;

packer_t *packer_create(arena_t *arena, const document_t *document, bool compress);

// Returns the accessor. An array that is given twice for one use is saved once.
int packer_add_array(packer_t *packer, const array_t *array, pack_use_t use);

// Returns the view.
int packer_add_bytes(packer_t *packer, bytes_t bytes);

// Adds the accessors, views and buffer to `root`. `required` gets a key for each extension that they need.
typedef struct {
    pieces_t pieces;
    size_t size;    // a multiple of four
    json_t *buffer; // NULL if the size is 0
} packed_t;

packed_t packer_finish(packer_t *packer, json_t *root, json_t *required);
