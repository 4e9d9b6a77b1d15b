// glTF's words and numbers for the document's enumerations, and what is known of its extensions.
#pragma once

#include "doc/document.h"

enum { GLB_MAGIC = 0x46546C67, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942 };
enum { MODE_STRIP = 5, MODE_FAN = 6 }; // the other modes are the values of primitive_shape_t

extern const int GLTF_SCALARS[SCALAR_F32 + 1];
extern const char *const GLTF_PATHS[PATH_OTHER];
extern const char *const GLTF_INTERPOLATIONS[INTERPOLATE_CUBIC + 1];
extern const char *const GLTF_ALPHAS[ALPHA_BLEND + 1];
extern const char *const GLTF_MAPS[MAP_COUNT]; // the first two lie in pbrMetallicRoughness

typedef struct {
    const char *name;
    int width;
    bool square;
} gltf_row_t;
extern const gltf_row_t GLTF_ROWS[7];

// An image that core glTF does not allow, and the extension by which a texture names one.
typedef struct {
    const char *media_type, *extension;
} gltf_image_kind_t;
extern const gltf_image_kind_t GLTF_IMAGE_KINDS[4];

// Whether reading unpacks what the extension holds, so that it is not written again.
bool extension_is_unpacked(const char *name);

// Whether it is known to refer to no node, skin, accessor or buffer view once it has been read, or is VRM's,
// whose references `vrm_follow` keeps true.
bool extension_is_known(const char *name);

// Adds the name of every extension that `json` uses to the keys of `names`.
void extensions_collect(arena_t *arena, const json_t *json, json_t *names);
