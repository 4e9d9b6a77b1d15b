// From the bytes of an FBX file to its tree, and values out of the tree.
//
// Every accessor accepts a NULL record, so look-ups can be chained.
#pragma once

#include "io/fbx/tree.h"
#include "io/reading.h"

#define FBX_REMEDY "export the model again"
#define FBX_BINARY_MARK "Kaydara FBX Binary"

// Each returns a nameless record whose children are the file's sections. Values may point into `bytes`.
fbx_record_t *fbx_parse_binary(arena_t *arena, reading_t *reading, bytes_t bytes);
fbx_record_t *fbx_parse_text(arena_t *arena, reading_t *reading, bytes_t bytes);

// Each fails with the remedy: for a version before 7.1, given as 7100; and for a depth over the limit.
void fbx_require_version(const reading_t *reading, int64_t version);
void fbx_require_depth(const reading_t *reading, int depth);

const fbx_record_t *fbx_first(const fbx_record_t *parent);
const fbx_record_t *fbx_child(const fbx_record_t *parent, const char *name);

// Each takes the value at `index`, and gives `fallback`, or nothing, for one of another kind or that is not finite.
int64_t fbx_integer(const fbx_record_t *record, int index, int64_t fallback);
double fbx_number(const fbx_record_t *record, int index, double fallback);
bytes_t fbx_bytes(const fbx_record_t *record, int index);
const char *fbx_text(arena_t *arena, const fbx_record_t *record, int index); // valid UTF-8, up to the first zero
bool fbx_says(const fbx_record_t *record, int index, const char *text);

// An array of any type of number.
typedef struct {
    fbx_type_t type;
    const void *items;
    int count;
} fbx_array_t;

// That of the child with this name; empty if there is none.
fbx_array_t fbx_array(const fbx_record_t *parent, const char *name);
double fbx_number_at(fbx_array_t array, int index);
int64_t fbx_integer_at(fbx_array_t array, int index);
