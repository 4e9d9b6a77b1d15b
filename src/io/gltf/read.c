// The two containers, and what belongs to the file as a whole.
#include "io/gltf/gltf.h"

#include "base/text.h"
#include "io/gltf/reader.h"

static void require_version(element_t top)
{
    const json_t *asset = json_get(top.json, "asset");
    const char *version = json_string(json_get(asset, "version"), "2.0");
    if (!asset && !json_get(top.json, "meshes"))
        fail(top.context, FAILURE_INPUT, "this is JSON, but not a model; give a GLB, glTF or OBJ file");
    if (!text_equal(json_string(json_get(asset, "minVersion"), "2.0"), "2.0"))
        fail(top.context, FAILURE_INPUT, "asset.minVersion: the file needs more than glTF 2.0; convert it to that");
    if (!(text_equal(version, "2") || text_starts_with(version, "2.")) ||
        json_kind(json_get(top.json, "meshes")) == JSON_OBJECT)
        fail(top.context, FAILURE_INPUT, "this is not glTF 2, which is all that Sinew reads; convert it to glTF 2.0");
    const double ours = json_number(json_get(gltf_own_extras(top), "version"), DOCUMENT_VERSION);
    if (ours > DOCUMENT_VERSION)
        fail(top.context, FAILURE_INPUT, "extras.sinew: version %g was saved by a later Sinew; upgrade to read it",
             ours);
}

static const char *find_unknown_extension(gltf_reader_t *reader)
{
    json_t *names = json_new_object(reader->arena);
    extensions_collect(reader->arena, reader->top.json, names);
    const json_t *required = json_get(reader->top.json, "extensionsRequired");
    for (int i = 0; i < json_count(required); i++) {
        const char *name = json_string(json_at(required, i), "");
        if (!extension_is_known(name))
            findings_add(reader->reading->findings, SEVERITY_WARNING, "extension_unknown",
                         "check the result, or export the model without it",
                         "the model requires the extension %s, which is kept but not understood", name);
    }
    for (json_member_t member = json_first(names); member.key; member = json_next(member))
        if (!extension_is_known(member.key))
            return member.key;
    return NULL;
}

static void keep_foreign_data(gltf_reader_t *reader)
{
    foreign_t *foreign = &reader->document->foreign;
    foreign->accessors = reader->accessors;
    foreign->accessor_count = element_list_count(reader->top, "accessors");
    for (int i = 0; i < foreign->accessor_count; i++)
        gltf_accessor(reader, i);
    foreign->view_count = element_list_count(reader->top, "bufferViews");
    bytes_t *views = NEW(reader->arena, bytes_t, foreign->view_count);
    for (int i = 0; i < foreign->view_count; i++)
        if (!reader->views[i].data) {
            views[i] = gltf_view(reader, i);
            reading_unpack(reader->reading, views[i].size);
        }
    foreign->views = views;
}

static void read_history(gltf_reader_t *reader)
{
    const json_t *ours = gltf_own_extras(reader->top), *history = json_get(ours, "history");
    reader->document->plan = json_string(json_get(ours, "plan"), NULL);
    if (json_kind(json_get(ours, "notes")) == JSON_OBJECT)
        reader->document->notes = json_get(ours, "notes");
    for (int i = 0; i < json_count(history); i++) {
        const json_t *step = json_at(history, i);
        PUSH(reader->arena, reader->document->history,
             {json_string(json_get(step, "stage"), ""), json_get(step, "options")});
    }
}

static document_t *read_model(reading_t *reading, bytes_t text, bytes_t binary)
{
    arena_t *arena = reading->arena;
    const io_limits_t limits = reading->options.limits;
    const json_t *root = json_parse(arena, text, (json_limits_t){limits.nesting, limits.file_size});
    const element_t top = {.context = arena_context(arena), .root = root, .json = root};
    require_version(top);
    gltf_reader_t reader = {.reading = reading,
                            .arena = arena,
                            .top = top,
                            .binary = binary,
                            .buffers = NEW(arena, bytes_t, element_list_count(top, "buffers")),
                            .views = NEW(arena, bytes_t, element_list_count(top, "bufferViews")),
                            .accessors = NEW(arena, const array_t *, element_list_count(top, "accessors")),
                            .document = document_create(arena)};
    reader.document->source = root;
    reader.document->foreign.extension = find_unknown_extension(&reader);
    gltf_foresee(&reader);
    gltf_read_materials(&reader);
    gltf_read_meshes(&reader);
    gltf_read_nodes(&reader);
    gltf_read_skins(&reader);
    gltf_read_clips(&reader);
    gltf_expand_instances(&reader);
    read_history(&reader);
    if (reader.document->foreign.extension)
        keep_foreign_data(&reader);
    return reader.document;
}

bool gltf_recognise(bytes_t bytes)
{
    bytes = bytes_unmarked(bytes);
    while (bytes.size && bytes.data[0] && bytes.data[0] <= ' ')
        bytes = bytes_after(bytes, 1);
    return bytes_match(bytes, 0, "{");
}

document_t *gltf_read(reading_t *reading, bytes_t bytes)
{
    return read_model(reading, bytes, (bytes_t){0});
}

bool glb_recognise(bytes_t bytes)
{
    return bytes_match(bytes, 0, "glTF");
}

static void require_bytes(context_t *context, bytes_t bytes, size_t end)
{
    if (end > bytes.size)
        fail(context, FAILURE_INPUT, "the file is cut short at byte %zu of at least %zu; copy or download it again",
             bytes.size, end);
}

static uint32_t word_at(context_t *context, bytes_t bytes, size_t offset)
{
    uint32_t word;
    require_bytes(context, bytes, offset + sizeof word);
    memcpy(&word, bytes.data + offset, sizeof word);
    return word;
}

document_t *glb_read(reading_t *reading, bytes_t bytes)
{
    context_t *context = arena_context(reading->arena);
    const uint32_t version = word_at(context, bytes, 4), length = word_at(context, bytes, 8);
    if (version != 2)
        fail(context, FAILURE_INPUT, "this is GLB version %u, and Sinew reads 2; convert it to glTF 2.0", version);
    require_bytes(context, bytes, length);
    bytes_t text = {0}, binary = {0};
    for (size_t at = 12; at + 8 <= length;) {
        const uint32_t size = word_at(context, bytes, at), kind = word_at(context, bytes, at + 4);
        require_bytes(context, bytes, at + 8 + size);
        const bytes_t chunk = {bytes.data + at + 8, size};
        if (kind == GLB_JSON && !text.data)
            text = chunk;
        else if (kind == GLB_BINARY && !binary.data)
            binary = chunk;
        else
            findings_add(reading->findings, SEVERITY_WARNING, "data_dropped", NULL,
                         "a chunk of the GLB is neither its JSON nor its data, and was left out");
        at += 8 + (size_t)size;
    }
    if (!text.data)
        fail(context, FAILURE_INPUT, "byte 12: the GLB has no JSON chunk; export the model again");
    return read_model(reading, text, binary);
}
