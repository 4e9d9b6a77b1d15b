// The syntax of a USD layer in text: prims, names, strings and values.
#pragma once

#include "base/buffer.h"
#include "base/json.h"
#include "math/mat4.h"

typedef struct {
    buffer_t text;
    int depth;
} layer_t;

// An identifier like `name` that is not yet a key of `taken`, and now is. `fallback` is for a name with no ASCII
// letter or digit, or NULL.
const char *layer_identifier(arena_t *arena, json_t *taken, const char *name, const char *fallback);

// `text` as a string, with its quotes.
const char *layer_quoted(arena_t *arena, const char *text);

typedef struct {
    const char *type, *identifier;
    const char *name;     // shown in place of the identifier, or NULL
    const char *metadata; // one more statement, or NULL
} prim_t;

void layer_open_prim(layer_t *layer, prim_t prim);
void layer_open(layer_t *layer); // a block that the last line began
void layer_close(layer_t *layer);

// Starts a line, which the functions below continue. For text and integers only.
void layer_line(layer_t *layer, const char *format, ...) PRINTF_LIKE(2, 3);

void layer_tuple(layer_t *layer, const float *values, int width); // one number stands bare
void layer_tuples(layer_t *layer, const float *values, size_t count, int width);
void layer_ints(layer_t *layer, const int *values, size_t count);
void layer_strings(layer_t *layer, const char *const *texts, int count);
void layer_matrix(layer_t *layer, const mat4 *matrix);
void layer_matrices(layer_t *layer, const mat4 *matrices, int count);
