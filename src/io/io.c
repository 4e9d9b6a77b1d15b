#include "io/io.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "doc/tree.h"
#include "io/gltf/gltf.h"
#include "io/mend.h"
#include "io/obj/obj.h"

typedef struct {
    const char *name, *extension;
    bool (*recognise)(bytes_t bytes);
    document_t *(*read)(reading_t *reading, bytes_t bytes);                              // or NULL
    pieces_t (*write)(arena_t *arena, const document_t *document, findings_t *findings); // or NULL
} format_t;

static bool is_fbx(bytes_t bytes)
{
    return bytes_match(bytes, 0, "Kaydara FBX") || bytes_match(bytes_unmarked(bytes), 0, "; FBX");
}

static bool is_ply(bytes_t bytes)
{
    return bytes_match(bytes, 0, "ply\n") || bytes_match(bytes, 0, "ply\r");
}

// A binary one has no mark, but its count of triangles gives its size.
static bool is_stl(bytes_t bytes)
{
    uint32_t count = 0;
    if (bytes.size >= 84)
        memcpy(&count, bytes.data + 80, sizeof count);
    return bytes_match(bytes, 0, "solid") || bytes.size == 84 + 50 * (size_t)count;
}

static bool is_usd(bytes_t bytes)
{
    return bytes_match(bytes, 0, "#usda") || bytes_match(bytes, 0, "PXR-USDC");
}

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
    {"GLB", ".glb", glb_recognise, glb_read, glb_write},
    {"glTF", ".gltf", gltf_recognise, gltf_read, NULL},
    {"FBX", ".fbx", is_fbx, NULL, NULL},
    {"PLY", ".ply", is_ply, NULL, NULL},
    {"USD", ".usda", is_usd, NULL, NULL},
    {"3MF, USDZ or another zip archive", ".3mf", is_zip, NULL, NULL},
    {"Blender's own format", ".blend", is_blend, NULL, NULL},
    {"STL", ".stl", is_stl, NULL, NULL},
    {"OBJ", ".obj", obj_recognise, obj_read, NULL},
};

static const format_t *format_to_read(context_t *context, bytes_t bytes)
{
    for (int i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!FORMATS[i].recognise(bytes))
            continue;
        if (!FORMATS[i].read)
            fail(context, FAILURE_INPUT,
                 "this is %s, which Sinew does not read; convert it to GLB, glTF or OBJ, for instance with Blender",
                 FORMATS[i].name);
        return &FORMATS[i];
    }
    if (bytes_match(bytes, 0, "\xFF\xFE") || bytes_match(bytes, 0, "\xFE\xFF"))
        fail(context, FAILURE_INPUT, "this is text in UTF-16; save it as UTF-8");
    if (bytes_match(bytes, 0, "version https://git-lfs"))
        fail(context, FAILURE_INPUT, "this is a Git LFS pointer, not the model; fetch it with `git lfs pull`");
    fail(context, FAILURE_INPUT, "%s; give a GLB, glTF or OBJ file",
         bytes.size ? "this is not a model in a known format" : "the file is empty");
}

// Instances multiply what was read. Vertices that no triangle uses cost memory too, so three count as a triangle.
static void limit_instances(reading_t *reading, const document_t *document)
{
    arena_t *scratch = arena_open(reading->arena);
    int64_t *of_mesh = NEW(scratch, int64_t, document->meshes.count + 1) + 1;
    for (int m = 0; m < document->meshes.count; m++) {
        const mesh_t *mesh = &document->meshes.items[m];
        int64_t triangles = 0, vertices = 0;
        for (int p = 0; p < mesh->primitive_count; p++) {
            triangles += primitive_triangle_count(&mesh->primitives[p]);
            vertices += mesh_repeats_vertices(mesh, p) ? 0 : mesh->primitives[p].vertex_count;
        }
        of_mesh[m] = triangles > vertices / 3 ? triangles : vertices / 3;
    }
    const tree_t tree = tree_of(scratch, document);
    reading->triangles = 0;
    for (int n = 0; n < tree.count; n++)
        reading_count_triangles(reading, tree.shown[n] ? of_mesh[document->nodes.items[n].mesh] : 0);
    arena_close(scratch);
}

typedef struct {
    reading_t reading;
    bytes_t bytes;
    document_t *document;
} parse_t;

static void parse_model(void *argument)
{
    parse_t *parse = argument;
    const format_t *format = format_to_read(arena_context(parse->reading.arena), parse->bytes);
    parse->document = format->read(&parse->reading, parse->bytes);
    limit_instances(&parse->reading, parse->document);
    mend_document(&parse->reading, parse->document);
}

document_t *io_parse(arena_t *arena, const char *path, bytes_t bytes, const read_options_t *options,
                     findings_t *findings)
{
    context_t *context = arena_context(arena);
    parse_t parse = {{.arena = arena, .path = path, .options = *options, .findings = findings}, bytes, NULL};
    if (!context_try(context, parse_model, &parse))
        fail(context, context->failure, "%s: %s", path, context->message);
    return parse.document;
}

document_t *io_read(arena_t *arena, const char *path, const read_options_t *options, findings_t *findings)
{
    return io_parse(arena, path, file_read(arena, path, options->limits.file_size), options, findings);
}

static const format_t *format_to_write(const char *path)
{
    for (int i = 0; i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].write && text_equal_any_case(path_extension(path), FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

bool io_can_write(const char *path)
{
    return format_to_write(path) != NULL;
}

void io_require_writable(arena_t *arena, const char *path)
{
    if (!io_can_write(path))
        fail(arena_context(arena), FAILURE_USAGE,
             "%s: Sinew writes no format with this extension; end the name in .glb", path);
    file_require_writable(arena, path);
}

void io_write(arena_t *arena, const document_t *document, const char *path, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    io_require_writable(scratch, path);
    const pieces_t pieces = format_to_write(path)->write(scratch, document, findings);
    file_write(scratch, path, pieces.items, pieces.count);
    arena_close(scratch);
}
