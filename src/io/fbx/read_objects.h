// An FBX scene as the file means it: objects that have properties and are connected to each other.
#pragma once

#include "io/fbx/parse.h"

typedef struct fbx_object fbx_object_t;

typedef struct {
    fbx_object_t *object;
    const char *property; // of the object that is connected to; "" for the object itself
} fbx_link_t;

struct fbx_object {
    int64_t id;
    const char *class, *kind, *name; // "Model", "LimbNode", "mixamorig:Hips"
    const fbx_record_t *record;
    const fbx_record_t *properties, *defaults; // its own, and its template's
    LIST(fbx_link_t) inputs, outputs;          // what is connected to it, and what it is connected to, in order
    int made;                                  // one more than the index of what it became, or 0
    struct fbx_track *tracks;                  // what animates it in the clip at hand, lowest layer first
};

typedef struct {
    fbx_object_t *items; // in the file's order
    fbx_object_t **by_id;
    int count;
} fbx_objects_t;

fbx_objects_t fbx_objects_of(arena_t *arena, reading_t *reading, const fbx_record_t *root);
fbx_object_t *fbx_object_find(const fbx_objects_t *objects, int64_t id); // or NULL

// A NULL `kind` matches any. These and all below accept a NULL object.
bool fbx_is(const fbx_object_t *object, const char *class, const char *kind);
fbx_object_t *fbx_input(const fbx_object_t *object, const char *class, const char *kind); // the first, or NULL

enum { FBX_PROPERTY_VALUE = 4 }; // the index of a property's first value, after its name, types and flags

const fbx_record_t *fbx_own_property(const fbx_object_t *object, const char *name);
const fbx_record_t *fbx_property(const fbx_object_t *object, const char *name); // its own, or else its template's
double fbx_property_number(const fbx_object_t *object, const char *name, double fallback);
int64_t fbx_property_integer(const fbx_object_t *object, const char *name, int64_t fallback);
vec3 fbx_property_vector(const fbx_object_t *object, const char *name, float fallback); // one number fills all three
