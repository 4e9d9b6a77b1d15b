// Small models for tests, made in memory. JSON is written with ' for ".
#pragma once

#include "io/io.h"
#include "trial.h"

// The accessor and view of a triangle's positions, first in their lists; its data; and a mesh of it.
#define TRIANGLE_ACCESSOR "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}"
#define TRIANGLE_VIEW "{'buffer':0,'byteLength':36}"
#define TRIANGLE_DATA 0, 0, 0, 1, 0, 0, 0, 1, 0
#define TRIANGLE_MESH "{'primitives':[{'attributes':{'POSITION':0}}]}"
#define TRIANGLE "'accessors':[" TRIANGLE_ACCESSOR "],'bufferViews':[" TRIANGLE_VIEW "],'meshes':[" TRIANGLE_MESH "]"

#define BYTES_OF(object) ((bytes_t){(const uint8_t *)&(object), sizeof(object)})

typedef struct {
    document_t *document; // has passed `document_check`; NULL after a failure
    findings_t findings;
    const char *failure; // or ""
} outcome_t;

char *model_quoted(arena_t *arena, const char *json);

// A GLB with these top-level members besides its asset and its buffer. With no data, it has a triangle's.
bytes_t model_glb(arena_t *arena, const char *members, bytes_t data);

// `options` may be NULL. The path is in a folder that does not exist.
outcome_t model_try(arena_t *arena, bytes_t bytes, const read_options_t *options);
outcome_t model_try_file(arena_t *arena, const char *path, const read_options_t *options);

// These fail the test rather than return a failure.
document_t *model_parse(arena_t *arena, bytes_t bytes);
bytes_t model_save(arena_t *arena, const document_t *document);
const char *model_saved_json(arena_t *arena, const document_t *document); // with ' for "
document_t *model_reread(arena_t *arena, const document_t *document);     // which must need no mending
void model_check(arena_t *arena, const document_t *document);

// Of the first primitive of the first mesh.
const float *model_values(arena_t *arena, const document_t *document, const char *attribute);

// A tree of nodes with mirrored, uneven transforms, over shared meshes that have normals, tangents, a morph target
// and a line; a camera; and a clip. With skins, also two that overlap, posed away from their bind poses.
document_t *model_random(arena_t *arena, uint32_t seed, bool with_skins);

// A PNG of one pixel.
bytes_t model_png(arena_t *arena, uint8_t grey);
