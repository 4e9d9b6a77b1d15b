// One model part of a 3MF archive, as its XML lists it. Resources refer to each other by id, and -1 is none.
#pragma once

#include "io/reading.h"

#define TMF_SCHEMAS "http://schemas.microsoft.com/3dmanufacturing/"

enum { TMF_MOST_LAYERS = 4 };

typedef enum { TMF_OBJECT, TMF_BASES, TMF_COLORS, TMF_TEXTURE, TMF_UVS, TMF_LAYERS, TMF_UNKNOWN } tmf_kind_t;

// An item of the build, or a component of an object.
typedef struct {
    const char *path; // of another part, or NULL
    int object;
    mat4 transform;
} tmf_use_t;

typedef struct {
    int points[3];
    int group, entries[3];
} tmf_triangle_t;

// A member of a group: a base material, a colour, a UV, or an entry from each of several groups.
typedef struct {
    const char *name;
    uint8_t rgba[4];
    float uv[2];
    int layers[TMF_MOST_LAYERS];
    int material; // the document's, + 1, once it is made
} tmf_entry_t;

typedef struct {
    int id;
    tmf_kind_t kind;
    const char *name; // of an object; a texture's path
    bool printed;     // not a support or a slicer's modifier
    LIST(vec3) points;
    LIST(tmf_triangle_t) triangles;
    LIST(tmf_use_t) components;
    LIST(tmf_entry_t) entries;
    int sources[TMF_MOST_LAYERS], source_count; // the texture of UVs; the groups of layers
    int made;                                   // the document's mesh or material, + 1, once it is made
} tmf_resource_t;

typedef struct {
    const char *path;
    double unit;                    // metres
    LIST(tmf_resource_t) resources; // by rising id
    LIST(tmf_use_t) build;
} tmf_part_t;

// Triangles' points are in range; other references are not checked.
tmf_part_t *tmf_parse_part(arena_t *arena, reading_t *reading, const char *path, bytes_t bytes);

// Or NULL.
tmf_resource_t *tmf_find(const tmf_part_t *part, int id);

// The name of a unit of so many metres, or NULL if 3MF has none.
const char *tmf_unit_name(double unit);
