// The container, and what belongs to the file as a whole.
#include "io/gltf/gltf.h"

#include "base/buffer.h"
#include "io/gltf/writer.h"
#include "io/vrm/vrm.h"
#include "motion/contract.h"

static void put_asset(const gltf_writer_t *writer)
{
    json_t *asset = carry_object(writer->arena, writer->root, "asset", json_get(writer->document->source, "asset"),
                                 "version minVersion generator");
    json_put_string(writer->arena, asset, "version", "2.0");
    json_put_string(writer->arena, asset, "generator", "Sinew");
}

static void put_history(const gltf_writer_t *writer)
{
    arena_t *arena = writer->arena;
    const document_t *document = writer->document;
    json_t *ours = own_extras(arena, writer->root);
    json_put_int(arena, ours, "version", DOCUMENT_VERSION);
    if (document->plan)
        json_put_string(arena, ours, "plan", document->plan);
    if (document->notes)
        json_put_copy(arena, ours, "notes", document->notes);
    if (document->plan && document_has_terms(document)) {
        const known_rig_t rig = recover_rig(arena, document);
        if (rig.skeleton.joints.count)
            contract_put_skeleton(arena, document, &rig, json_put_object(arena, ours, "skeleton"));
    }
    for (int i = 0; i < document->history.count; i++) {
        json_t *step = json_put_object(arena, json_open_array(arena, ours, "history"), NULL);
        json_put_string(arena, step, "stage", document->history.items[i].stage);
        if (document->history.items[i].options)
            json_put_copy(arena, step, "options", document->history.items[i].options);
    }
}

// An extension that the source declared and no object holds stays declared if it is unknown: that may be all it needs.
static void add_declared(const gltf_writer_t *writer, const char *list, const json_t *held, json_t *names)
{
    const json_t *declared = json_get(writer->document->source, list);
    for (int i = 0; i < json_count(declared); i++) {
        const char *name = json_string(json_at(declared, i), NULL);
        if (name && (json_get(held, name) || !extension_is_known(name)))
            json_put_bool(writer->arena, names, name, true);
    }
}

static void put_extension_lists(const gltf_writer_t *writer)
{
    arena_t *arena = writer->arena;
    json_t *used = json_new_object(arena);
    extensions_collect(arena, writer->root, used);
    add_declared(writer, "extensionsUsed", used, used);
    add_declared(writer, "extensionsRequired", used, writer->required);
    for (json_member_t member = json_first(writer->required); member.key; member = json_next(member))
        json_put_bool(arena, used, member.key, true);
    for (json_member_t member = json_first(used); member.key; member = json_next(member)) {
        json_put_string(arena, json_open_array(arena, writer->root, "extensionsUsed"), NULL, member.key);
        if (json_get(writer->required, member.key))
            json_put_string(arena, json_open_array(arena, writer->root, "extensionsRequired"), NULL, member.key);
    }
}

static bytes_t words(arena_t *arena, const uint32_t *values, size_t count)
{
    return (bytes_t){arena_copy(arena, values, count, sizeof *values), count * sizeof *values};
}

static pieces_t frame(arena_t *arena, bytes_t text, pieces_t binary, size_t binary_size)
{
    const bytes_t spaces = {(const uint8_t *)"   ", -text.size % 4};
    const size_t text_size = text.size + spaces.size, size = 20 + text_size + (binary_size ? 8 + binary_size : 0);
    if (size > UINT32_MAX)
        fail(arena_context(arena), FAILURE_LIMIT,
             "the result would take %zu MiB, and a GLB holds at most 4096; simplify or split the model", size >> 20U);
    pieces_t pieces = {0};
    PUSH(arena, pieces, words(arena, (uint32_t[]){GLB_MAGIC, 2, (uint32_t)size, (uint32_t)text_size, GLB_JSON}, 5));
    PUSH(arena, pieces, text);
    PUSH(arena, pieces, spaces);
    if (binary_size)
        PUSH(arena, pieces, words(arena, (uint32_t[]){(uint32_t)binary_size, GLB_BINARY}, 2));
    for (int i = 0; i < binary.count; i++)
        PUSH(arena, pieces, binary.items[i]);
    return pieces;
}

static const char *escape_uri(arena_t *arena, const char *name)
{
    static const char UNRESERVED[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    buffer_t uri = {.arena = arena};
    for (; *name; name++)
        if (strchr(UNRESERVED, *name))
            buffer_char(&uri, *name);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)*name);
    return buffer_string(&uri);
}

void gltf_write_beside(const gltf_writer_t *writer, json_t *holder, const char *ending, pieces_t pieces)
{
    const char *name = writing_add_file(writer->beside, ending, pieces);
    json_put_string(writer->arena, holder, "uri", escape_uri(writer->arena, name));
}

static gltf_writer_t writer_of(const writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    return (gltf_writer_t){arena, document, packer_create(arena, document, writing->options.compress),
                           .root = json_new_object(arena), .required = json_new_object(arena)};
}

static packed_t put_document(const gltf_writer_t *writer)
{
    put_asset(writer);
    gltf_write_nodes(writer);
    gltf_write_meshes(writer);
    gltf_write_materials(writer);
    gltf_write_clips(writer);
    gltf_write_settings(writer);
    carry_members(writer->arena, writer->root, writer->document->source,
                  "asset scene scenes nodes skins meshes materials textures images animations accessors bufferViews "
                  "buffers samplers cameras extensionsUsed extensionsRequired");
    put_history(writer);
    const packed_t packed = packer_finish(writer->packer, writer->root, writer->required);
    put_extension_lists(writer);
    return packed;
}

pieces_t glb_write(writing_t *writing, const document_t *document)
{
    const gltf_writer_t writer = writer_of(writing, vrm_follow(writing->arena, document, writing->findings));
    const packed_t packed = put_document(&writer);
    return frame(writer.arena, bytes_of_text(json_print(writer.arena, writer.root, false)), packed.pieces, packed.size);
}

pieces_t gltf_write(writing_t *writing, const document_t *document)
{
    gltf_writer_t writer = writer_of(writing, vrm_follow(writing->arena, document, writing->findings));
    writer.beside = writing;
    const packed_t packed = put_document(&writer);
    if (packed.buffer)
        gltf_write_beside(&writer, packed.buffer, ".bin", packed.pieces);
    return pieces_of(writer.arena, bytes_of_text(json_print(writer.arena, writer.root, true)));
}
