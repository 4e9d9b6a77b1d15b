#include "io/fbx/read.h"

#include "base/text.h"
#include "doc/tree.h"
#include "io/fbx/reader.h"

#include <stdarg.h>
#include <stdio.h>

enum { MARK_REACH = 1024 }; // bytes of comments that may come before a text file's first section

bool fbx_recognise(bytes_t bytes)
{
    for (size_t at = 0; at < MARK_REACH && at < bytes.size && bytes.data[at]; at++)
        if (bytes_match(bytes, at, "FBXHeaderExtension:"))
            return true;
    return bytes_match(bytes, 0, FBX_BINARY_MARK) || bytes_match(bytes_unmarked(bytes), 0, "; FBX");
}

void fbx_drops(const fbx_reader_t *reader, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    findings_add(reader->reading->findings, SEVERITY_INFO, "fbx_not_read", NULL, "left out of the FBX: %s", what);
}

// The settings say which of the file's axes point right, up and to the front, and how many centimetres a unit is.
static mat4 document_from_file(const fbx_reader_t *reader)
{
    static const char *const AXES[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit = fbx_property_number(&reader->settings, "UnitScaleFactor", 1) / 100;
    if (!(unit > 1e-12 && unit < 1e12)) {
        reading_mended(reader->reading, "the file's unit made no sense, and was taken as centimetres");
        unit = 0.01;
    }
    mat4 change = {.at[15] = 1};
    for (int row = 0; row < 3; row++) {
        const int64_t axis = fbx_property_integer(&reader->settings, AXES[row][0], row);
        if (axis >= 0 && axis < 3)
            change.at[4 * axis + row] = copysign(unit, fbx_property_number(&reader->settings, AXES[row][1], 1));
    }
    if (mat4_determinant(&change) != 0)
        return change;
    reading_mended(reader->reading, "the file's axes made no sense, and Y was taken as up");
    return fbx_scaling(v3((float)unit, (float)unit, (float)unit));
}

static void report_unread(const fbx_reader_t *reader)
{
    static const struct {
        const char *class, *kind, *what;
    } UNREAD[] = {
        {"Model", "Camera", "cameras, whose nodes are kept"},
        {"Model", "Light", "lights, whose nodes are kept"},
        {"Model", "LodGroup", "the switching between levels of detail, which are all shown"},
        {"Constraint", NULL, "constraints; bake them into the animation before exporting"},
        {"Character", NULL, "character definitions"},
        {"Deformer", "VertexCacheDeformer", "vertex caches"},
        {"Audio", NULL, "sound"},
    };
    for (int i = 0; i < reader->objects.count; i++) {
        const fbx_object_t *object = &reader->objects.items[i];
        for (int k = 0; k < COUNT_OF(UNREAD); k++)
            if (fbx_is(object, UNREAD[k].class, UNREAD[k].kind))
                fbx_drops(reader, "%s", UNREAD[k].what);
        if (fbx_is(object, "Geometry", NULL) && !text_equal(object->kind, "Mesh") && !text_equal(object->kind, "Shape"))
            fbx_drops(reader, "%s geometry; convert it to polygons before exporting", object->kind);
    }
}

document_t *fbx_read(reading_t *reading, bytes_t bytes)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    const fbx_record_t *root = bytes_match(bytes, 0, FBX_BINARY_MARK) ? fbx_parse_binary(scratch, reading, bytes)
                                                                      : fbx_parse_text(scratch, reading, bytes);
    fbx_reader_t reader = {
        .reading = reading,
        .arena = arena,
        .scratch = scratch,
        .document = document_create(arena),
        .objects = fbx_objects_of(scratch, reading, root),
        .settings = {.properties = fbx_child(fbx_child(root, "GlobalSettings"), "Properties70")},
        .creator = fbx_text(scratch, fbx_child(fbx_child(root, "FBXHeaderExtension"), "Creator"), 0),
        .image_numbers = json_new_object(scratch),
    };
    reader.to_document = document_from_file(&reader);
    fbx_read_models(&reader);
    fbx_rest_in_bind_pose(&reader);
    fbx_make_nodes(&reader);
    fbx_read_meshes(&reader);
    fbx_skin_bare_skeletons(&reader);
    fbx_read_clips(&reader);
    scene_show_all(arena, reader.document);
    report_unread(&reader);
    arena_close(scratch);
    return reader.document;
}
