#include "io/io.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/text.h"
#include "doc/transform.h"
#include "doc/tree.h"
#include "io/formats.h"
#include "io/mend.h"
#include "io/vrm/vrm.h"

const char *const axes_names[] = {[AXES_OF_FORMAT] = "auto", [AXES_Y_UP] = "y-up", [AXES_Z_UP] = "z-up", NULL};
const char *const unit_names[] = {"auto", "m", "cm", "mm", "in", "ft", "stud", NULL};
const double unit_lengths[] = {0, 1, 0.01, 0.001, 0.0254, 0.3048, 0.28};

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
    const format_t *format = format_to_read(parse->reading.arena, parse->bytes);
    parse->document = format->read(&parse->reading, parse->bytes);
    limit_instances(&parse->reading, parse->document);
    mend_document(&parse->reading, parse->document);
    parse->document = vrm_adopt(&parse->reading, parse->document);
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

bool io_can_read(const char *path)
{
    const format_t *format = format_of_extension(path);
    return format && format->read;
}

bool io_can_hold(const char *path, const document_t *before, const document_t *after)
{
    const format_t *format = format_to_write(path);
    const bool gained = after->skins.count || after->clips.count || after->nodes.count > before->nodes.count ||
                        after->images.count > before->images.count;
    return format && !(format->still && gained);
}

bool io_holds_terms(const char *extension)
{
    static const char *const GLTF[] = {".glb", ".gltf", ".vrm"};
    return text_index(extension, GLTF, COUNT_OF(GLTF)) >= 0;
}

bool io_can_write(const char *path)
{
    return format_to_write(path) != NULL;
}

void io_require_writable(arena_t *arena, const char *path)
{
    if (!io_can_write(path))
        fail(arena_context(arena), FAILURE_USAGE, "%s: Sinew writes no format with this extension; end the name in %s",
             path, format_extensions(arena, true));
    file_require_writable(arena, path);
}

static write_options_t options_of_format(const format_t *format, const write_options_t *wanted)
{
    write_options_t options = wanted ? *wanted : (write_options_t){0};
    if (format->unit == 0) {
        options.unit = 1;
        options.axes = AXES_Y_UP;
    }
    options.unit = options.unit > 0 ? options.unit : format->unit;
    options.axes = options.axes != AXES_OF_FORMAT ? options.axes : format->axes;
    return options;
}

static const document_t *in_convention(arena_t *arena, const document_t *document, const write_options_t *options)
{
    const quat stand = quat_from_angle(v3(1, 0, 0), (float)M_PI_2);
    return document_transform(arena, document,
                              (similarity_t){.scale = (float)(1 / options->unit),
                                             .rotation = options->axes == AXES_Z_UP ? stand : QUAT_IDENTITY});
}

void io_encode(arena_t *arena, const document_t *document, const char *path, const write_options_t *options,
               findings_t *findings, file_set_t *files)
{
    io_require_writable(arena, path);
    const format_t *format = format_to_write(path);
    writing_t writing = {arena, format->name, path_stem(arena, path), options_of_format(format, options),
                         .findings = findings};
    const pieces_t pieces = format->write(&writing, in_convention(arena, document, &writing.options));
    for (int i = 0; i < writing.side_files.count; i++) {
        const side_file_t *side = &writing.side_files.items[i];
        PUSH(arena, *files,
             {path_join(arena, path_folder(arena, path), side->name), side->pieces.items, side->pieces.count});
    }
    PUSH(arena, *files, {path, pieces.items, pieces.count});
}

bytes_t io_encode_glb(arena_t *arena, const document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const format_t *format = format_to_write("model.glb");
    writing_t writing = {scratch, format->name, "model", options_of_format(format, NULL),
                         .findings = &(findings_t){.arena = scratch}};
    const pieces_t pieces = format->write(&writing, document);
    buffer_t glb = {.arena = arena};
    for (int i = 0; i < pieces.count; i++)
        buffer_add(&glb, pieces.items[i].data, pieces.items[i].size);
    arena_close(scratch);
    return buffer_bytes(&glb);
}

void io_write(arena_t *arena, const document_t *document, const char *path, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    file_set_t files = {0};
    io_encode(scratch, document, path, NULL, findings, &files);
    file_write_set(scratch, &files);
    arena_close(scratch);
}
