#include "base/number.h"
#include "base/text.h"
#include "doc/transform.h"
#include "doc/tree.h"
#include "image/pixels.h"
#include "io/3mf/3mf.h"
#include "io/3mf/archive.h"
#include "io/3mf/part.h"
#include "io/3mf/xml.h"
#include "io/faces.h"

typedef struct {
    arena_t *scratch;
    reading_t *reading;
    document_t *document;
    archive_t *archive;
    tmf_part_t **parts; // for each entry of the archive, once it is read
    const char *root_path;
    tmf_part_t *root;
    tmf_resource_t *configured;  // the object whose slicer settings are being read
    LIST(int) group_of_material; // + 1, in the object at hand; material -1 comes first
} reader_t;

// Goes by the header before each entry, which an archive that is cut short still has.
bool tmf_recognise(bytes_t bytes)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };
    static const char ENDING[] = ".model";
    if (!bytes_match(bytes, 0, "PK\3\4"))
        return false;
    for (size_t name = NAME_AT; name < bytes.size; name++) {
        if (!bytes_match(bytes, name - NAME_AT, "PK\3\4"))
            continue;
        uint16_t length;
        memcpy(&length, bytes.data + name - NAME_AT + NAME_LENGTH_AT, sizeof length);
        if (length >= strlen(ENDING) && bytes_match(bytes, name + length - strlen(ENDING), ENDING))
            return true;
    }
    return false;
}

static tmf_part_t *part_at(reader_t *reader, const char *path)
{
    const int index = archive_find(reader->scratch, reader->archive, path);
    if (index < 0)
        fail(arena_context(reader->scratch), FAILURE_INPUT, "the archive lacks %s; export the 3MF file again", path);
    if (!reader->parts[index]) {
        arena_t *text = arena_open(reader->scratch);
        reader->parts[index] = tmf_parse_part(reader->scratch, reader->reading, path,
                                              archive_unpack(text, reader->reading, reader->archive, index));
        arena_close(text);
    }
    return reader->parts[index];
}

static void walk_if_present(reader_t *reader, const char *path, void (*visit)(void *user, const xml_element_t *element))
{
    const int index = archive_find(reader->scratch, reader->archive, path);
    if (index >= 0)
        xml_walk(reader->reading, path, archive_unpack(reader->scratch, reader->reading, reader->archive, index), visit,
                 reader);
}

static void find_root(void *user, const xml_element_t *element)
{
    reader_t *reader = user;
    const char *type = xml_attribute(element, "Type"), *target = xml_attribute(element, "Target");
    if (type && target && text_equal(strrchr(type, '/'), "/3dmodel"))
        reader->root_path = text_copy(reader->scratch, target, strlen(target));
}

// Bambu Studio and its forks keep objects' names with their settings.
static void find_names(void *user, const xml_element_t *element)
{
    reader_t *reader = user;
    const char *id = xml_attribute(element, "id"), *value = xml_attribute(element, "value");
    int number = -1;
    if (element->depth == 1) {
        if (id && text_equal(element->name, "object"))
            number_parse_int(id, id + strlen(id), &number);
        reader->configured = tmf_find(reader->root, number);
    } else if (element->depth == 2 && reader->configured && !reader->configured->name && value &&
               text_equal(xml_attribute(element, "key"), "name")) {
        reader->configured->name = text_copy(reader->reading->arena, value, strlen(value));
    }
}

static int base_material(const reader_t *reader, tmf_entry_t *base)
{
    if (!base->material) {
        material_t material = material_plain(base->name);
        for (int i = 0; i < 3; i++)
            material.color[i] = lesser(srgb_to_linear((float)base->rgba[i] / 255), 1);
        material.color[3] = (float)base->rgba[3] / 255;
        material.alpha = base->rgba[3] < 255 ? ALPHA_BLEND : ALPHA_OPAQUE;
        PUSH(reader->reading->arena, reader->document->materials, material);
        base->material = reader->document->materials.count;
    }
    return base->material - 1;
}

static int texture_material(const reader_t *reader, tmf_resource_t *texture)
{
    if (!texture || texture->kind != TMF_TEXTURE || !texture->name)
        return -1;
    if (!texture->made) {
        reading_t *reading = reader->reading;
        const int index = archive_find(reader->scratch, reader->archive, texture->name);
        const bytes_t bytes =
            index < 0 ? (bytes_t){0} : archive_unpack(reading->arena, reading, reader->archive, index);
        texture->made = 1 + faces_add_textured_material(reading, reader->document, texture->name, bytes);
    }
    return texture->made - 1;
}

static tmf_entry_t *entry_of(const reader_t *reader, const tmf_resource_t *group, int index)
{
    if (group && index >= 0 && index < group->entries.count)
        return &group->entries.items[index];
    if (!group || group->kind != TMF_UNKNOWN)
        reading_mended(reader->reading, "a triangle named a colour that the file lacks, and was left plain");
    return NULL;
}

// Puts an entry's colour or UV on a corner, and what kind of face that makes it in `kind`.
static void paint_corner(const reader_t *reader, const tmf_part_t *part, const tmf_resource_t *group, int index,
                         face_corner_t *corner, faces_t *kind)
{
    tmf_entry_t *entry = entry_of(reader, group, index);
    if (!entry || !group)
        return;
    if (group->kind == TMF_BASES) {
        kind->material = base_material(reader, entry);
    } else if (group->kind == TMF_COLORS) {
        memcpy(corner->rgba, entry->rgba, sizeof corner->rgba);
        kind->material = kind->has_uvs ? kind->material : -1; // a colour covers a base material
        kind->has_colors = true;
    } else if (group->kind == TMF_UVS) {
        memcpy(corner->uv, entry->uv, sizeof corner->uv);
        kind->material = texture_material(reader, tmf_find(part, group->sources[0]));
        kind->has_uvs = true;
    } else if (group->kind == TMF_LAYERS) {
        for (int l = 0; l < group->source_count; l++) {
            const tmf_resource_t *layer = tmf_find(part, group->sources[l]);
            if (!layer || layer->kind != TMF_LAYERS)
                paint_corner(reader, part, layer, entry->layers[l], corner, kind);
        }
    }
}

static int make_mesh(reader_t *reader, const tmf_part_t *part, const tmf_resource_t *object)
{
    arena_t *scratch = arena_open(reader->scratch);
    LIST(faces_t) groups = {0};
    for (int t = 0; t < object->triangles.count; t++) {
        const tmf_triangle_t *triangle = &object->triangles.items[t];
        face_corner_t corners[] = {FACE_CORNER_WHITE, FACE_CORNER_WHITE, FACE_CORNER_WHITE};
        faces_t kind = {.material = -1};
        for (int k = 2; k >= 0; k--) { // the first corner has the last word on the material
            corners[k].point = triangle->points[k];
            if (triangle->group >= 0)
                paint_corner(reader, part, tmf_find(part, triangle->group), triangle->entries[k], &corners[k], &kind);
        }
        while (reader->group_of_material.count <= kind.material + 1)
            PUSH(reader->scratch, reader->group_of_material, 0);
        int *number = &reader->group_of_material.items[kind.material + 1];
        if (!*number || !groups.items) {
            PUSH(scratch, groups, kind);
            *number = groups.count;
        }
        faces_t *group = &groups.items[*number - 1];
        group->has_colors |= kind.has_colors;
        group->has_uvs |= kind.has_uvs;
        faces_add(scratch, reader->reading, group, corners, 3);
    }
    for (int g = 0; g < groups.count; g++)
        reader->group_of_material.items[groups.items[g].material + 1] = 0;
    const face_points_t points = {object->points.items, NULL, object->points.count, .numbered = true};
    const int mesh =
        faces_add_mesh(reader->reading, reader->document, object->name, &points, groups.items, groups.count);
    arena_close(scratch);
    return mesh;
}

static void add_use(reader_t *reader, const tmf_part_t *part, const tmf_use_t *use, int parent, int depth)
{
    arena_t *arena = reader->reading->arena;
    part = use->path ? part_at(reader, use->path) : part;
    tmf_resource_t *object = tmf_find(part, use->object);
    if (!object || object->kind != TMF_OBJECT)
        fail(arena_context(arena), FAILURE_INPUT, "%s has no object %d; export the file again", part->path,
             use->object);
    if (depth >= reader->reading->options.limits.nesting)
        fail(arena_context(arena), FAILURE_LIMIT,
             "object %d contains itself, or components nest over %d deep; raise the limit with --max-nesting",
             use->object, depth);
    reading_count_instances(reader->reading, 1);
    if (!object->printed && !object->components.count) {
        findings_add(reader->reading->findings, SEVERITY_INFO, "data_skipped", NULL,
                     "object %d is a support or a modifier, and was left out", object->id);
        return;
    }
    node_t node = node_plain(object->name);
    if (!object->made && object->triangles.count)
        object->made = 1 + make_mesh(reader, part, object);
    node.mesh = object->made - 1;
    node.parent = parent;
    const int index = reader->document->nodes.count;
    PUSH(arena, reader->document->nodes, node);
    node_set_matrix(arena, reader->document, index, &use->transform);
    for (int c = 0; c < object->components.count; c++)
        add_use(reader, part, &object->components.items[c], index, depth + 1);
}

document_t *tmf_read(reading_t *reading, bytes_t bytes)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    reader_t reader = {scratch, reading, document_create(arena), archive_open(scratch, bytes),
                       .root_path = "/3D/3dmodel.model"};
    reading_foresee(reading, archive_unpacked_size(reader.archive), 0);
    reader.parts = NEW(scratch, tmf_part_t *, archive_count(reader.archive));
    walk_if_present(&reader, "_rels/.rels", find_root);
    reader.root = part_at(&reader, reader.root_path);
    walk_if_present(&reader, "Metadata/model_settings.config", find_names);
    for (int i = 0; i < reader.root->build.count; i++)
        add_use(&reader, reader.root, &reader.root->build.items[i], -1, 0);
    if (!reader.document->meshes.count)
        fail(arena_context(arena), FAILURE_INPUT,
             "the 3MF file builds no mesh; if it is a sliced plate, save the project or export the model instead");
    const similarity_t to_metres = {.scale = (float)reader.root->unit,
                                    .rotation = quat_from_angle(v3(1, 0, 0), -PI / 2)};
    arena_close(scratch);
    scene_show_all(arena, reader.document);
    return document_transform(arena, reader.document, to_metres);
}
