// Checked reading of glTF's JSON. An element knows its place in the file, so that every failure can name it.
#pragma once

#include "base/json.h"

typedef struct {
    context_t *context;
    const json_t *root;
    const json_t *json;         // may be NULL, and then every field is absent
    const char *list, *sublist; // "meshes" and "primitives"; either may be NULL
    int index, subindex;
} element_t;

// As a fallback, makes a field's absence a failure.
enum { REQUIRED = -2 };

// A remedy follows a semicolon in `format`; without one, it is to export again.
_Noreturn void element_fail(element_t element, const char *format, ...) PRINTF_LIKE(2, 3);

// An object in one of the file's top-level lists.
element_t element_in(element_t any, const char *list, int index);
int element_list_count(element_t any, const char *list);

// An object in one of this element's lists.
element_t element_item(element_t element, const char *sublist, int subindex);

element_t element_field(element_t element, const char *key);
element_t element_extension(element_t element, const char *name);

// A whole number from 0 to `most`.
int64_t element_whole(element_t element, const char *key, int64_t most, int64_t fallback);

// An index into a top-level list. The fallback is -1 or REQUIRED.
int element_index(element_t element, const char *key, const char *list, int fallback);

// An array of such indices, as long as the JSON's.
int *element_indices(arena_t *arena, element_t element, const char *key, const char *list);

// Finite. Both leave their destination alone if the field is absent.
void element_float(element_t element, const char *key, float *value);
bool element_floats(element_t element, const char *key, float *values, int count);

const char *element_name(element_t element);
