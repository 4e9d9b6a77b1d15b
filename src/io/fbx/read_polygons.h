// A geometry's polygons, with every layer brought to one form: a value for each corner.
#pragma once

#include "io/fbx/reader.h"

typedef enum { LAYER_NORMAL, LAYER_UV, LAYER_COLOR } fbx_layer_kind_t;

typedef struct {
    fbx_layer_kind_t kind;
    const char *attribute; // "TEXCOORD_1"
    int width;
    float *values; // `width` for each corner, as the file means them
} fbx_corner_layer_t;

typedef struct {
    vec3 *points;
    int point_count;
    int *corners; // points, round one face after another
    int corner_count;
    int *starts; // each face's first corner, and then the count of corners
    int *slots;  // each face's material, among those of the model
    int face_count;
    LIST(fbx_corner_layer_t) layers;
} fbx_polygons_t;

fbx_polygons_t fbx_polygons_of(arena_t *arena, const fbx_reader_t *reader, const fbx_model_t *model);
