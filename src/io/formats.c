#include "io/formats.h"

#include "base/path.h"
#include "base/text.h"
#include "io/3mf/3mf.h"
#include "io/bvh/bvh.h"
#include "io/fbx/read.h"
#include "io/fbx/write.h"
#include "io/gltf/gltf.h"
#include "io/obj/obj.h"
#include "io/ply/ply.h"
#include "io/stl/stl.h"
#include "io/usd/usd.h"
#include "io/vrm/vrm.h"

static bool is_zip(bytes_t bytes)
{
    return bytes_match(bytes, 0, "PK\3\4");
}

static bool is_blend(bytes_t bytes)
{
    return bytes_match(bytes, 0, "BLENDER");
}

// Tried in order.
static const format_t FORMATS[] = {
    {"GLB", ".glb", .recognise = glb_recognise, .read = glb_read, .write = glb_write},
    {"VRM", ".vrm", .read = glb_read, .write = vrm_write}, // recognised as GLB
    {"VRM Animation", ".vrma", .read = glb_read},          // likewise
    {"glTF", ".gltf", .recognise = gltf_recognise, .read = gltf_read, .write = gltf_write},
    {"FBX", ".fbx", .recognise = fbx_recognise, .read = fbx_read, .write = fbx_write, .unit = 0.01, .axes = AXES_Y_UP},
    {"BVH", ".bvh", .recognise = bvh_recognise, .read = bvh_read},
    {"PLY", ".ply", .recognise = ply_recognise, .read = ply_read, .write = ply_write, .unit = 1, .axes = AXES_Y_UP,
     .still = true},
    {"USD", ".usda", .recognise = usd_recognise, .write = usda_write, .unit = 1, .axes = AXES_Y_UP},
    {"USDZ", ".usdz", .recognise = usdz_recognise, .write = usdz_write, .unit = 1, .axes = AXES_Y_UP},
    {"3MF", ".3mf", .recognise = tmf_recognise, .read = tmf_read, .write = tmf_write, .unit = 0.001, .axes = AXES_Z_UP,
     .still = true},
    {"a zip archive with no 3MF model in it", ".zip", .recognise = is_zip},
    {"Blender's own format", ".blend", .recognise = is_blend},
    {"STL", ".stl", .recognise = stl_recognise, .read = stl_read, .write = stl_write, .unit = 0.001, .axes = AXES_Z_UP,
     .still = true},
    {"OBJ", ".obj", .recognise = obj_recognise, .read = obj_read, .write = obj_write, .unit = 1, .axes = AXES_Y_UP,
     .still = true},
};

const format_t *format_to_read(arena_t *arena, bytes_t bytes)
{
    context_t *context = arena_context(arena);
    for (int i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!FORMATS[i].recognise || !FORMATS[i].recognise(bytes))
            continue;
        if (!FORMATS[i].read)
            fail(context, FAILURE_INPUT,
                 "this is %s, which Sinew does not read; convert it to GLB or FBX, for instance with Blender",
                 FORMATS[i].name);
        return &FORMATS[i];
    }
    if (bytes_match(bytes, 0, "\xFF\xFE") || bytes_match(bytes, 0, "\xFE\xFF"))
        fail(context, FAILURE_INPUT, "this is text in UTF-16; save it as UTF-8");
    if (bytes_match(bytes, 0, "version https://git-lfs"))
        fail(context, FAILURE_INPUT, "this is a Git LFS pointer, not the model; fetch it with `git lfs pull`");
    fail(context, FAILURE_INPUT, "%s; give a %s file",
         bytes.size ? "this is not a model in a known format" : "the file is empty", format_extensions(arena, false));
}

const format_t *format_of_extension(const char *path)
{
    for (int i = 0; i < COUNT_OF(FORMATS); i++)
        if (text_equal_any_case(path_extension(path), FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

const format_t *format_to_write(const char *path)
{
    const format_t *format = format_of_extension(path);
    return format && format->write ? format : NULL;
}

const char *format_extensions(arena_t *arena, bool written)
{
    const char *list = NULL, *last = NULL;
    for (int i = 0; i < COUNT_OF(FORMATS); i++) {
        if (written ? !FORMATS[i].write : !FORMATS[i].read)
            continue;
        list = list ? arena_format(arena, "%s, %s", list, last) : last;
        last = FORMATS[i].extension;
    }
    return list ? arena_format(arena, "%s or %s", list, last) : last;
}
