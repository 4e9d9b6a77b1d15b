// Geometry: faces, and the layers of values on them.
#include "base/text.h"
#include "image/pixels.h"
#include "io/fbx/writer.h"

enum { MOST_LAYERS = 8 }; // of UVs and of colours: as many as engines read

typedef struct {
    fbx_writer_t *writer;
    const polymesh_t *polymesh;
    fbx_draft_t *geometry;
    const char *elements[MOST_LAYERS][4]; // the kinds that each layer has
    int element_counts[MOST_LAYERS];
} layers_t;

typedef LIST(int) slots_t; // the document's materials, in the order that a model is connected to them

const char *fbx_uv_set_name(arena_t *arena, int set)
{
    return arena_format(arena, "map%d", set + 1);
}

static fbx_draft_t *put_element(layers_t *layers, const char *kind, int layer, const char *name, const char *mapping)
{
    fbx_draft_t *element = PUT(layers->geometry, kind, as_int(layer));
    layers->elements[layer][layers->element_counts[layer]++] = kind;
    PUT(element, "Version", as_int(101));
    PUT(element, "Name", as_text(name));
    PUT(element, "MappingInformationType", as_text(mapping));
    return element;
}

static void put_corner_values(layers_t *layers, fbx_draft_t *element, const char *rows_name, fbx_value_t rows,
                              const char *indices_name, const int *indices)
{
    PUT(element, "ReferenceInformationType", as_text("IndexToDirect"));
    PUT(element, rows_name, rows);
    PUT(element, indices_name, as_array(FBX_I32S, indices, (size_t)layers->polymesh->corner_count));
}

static void put_normals(layers_t *layers)
{
    arena_t *arena = layers->writer->arena;
    const corner_values_t normals = polymesh_normals(arena, layers->polymesh);
    if (normals.rows)
        put_corner_values(layers, put_element(layers, "LayerElementNormal", 0, "", "ByPolygonVertex"), "Normals",
                          as_reals(arena, normals.rows, 3 * (size_t)normals.row_count), "NormalsIndex",
                          normals.corner_rows);
}

// V runs upwards.
static void put_uvs(layers_t *layers, int set)
{
    arena_t *arena = layers->writer->arena;
    const corner_values_t uvs =
        polymesh_corner_values(arena, layers->polymesh, arena_format(arena, "TEXCOORD_%d", set), 2, (float[]){0, 0});
    if (!uvs.rows)
        return;
    const size_t count = 2 * (size_t)uvs.row_count;
    double *rows = NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = i % 2 ? 1.0 - uvs.rows[i] : uvs.rows[i];
    fbx_draft_t *element = put_element(layers, "LayerElementUV", set, fbx_uv_set_name(arena, set), "ByPolygonVertex");
    put_corner_values(layers, element, "UV", as_array(FBX_F64S, rows, count), "UVIndex", uvs.corner_rows);
}

// In sRGB, as Blender and Unreal take them.
static void put_colors(layers_t *layers, int set)
{
    arena_t *arena = layers->writer->arena;
    const corner_values_t colors =
        polymesh_corner_values(arena, layers->polymesh, arena_format(arena, "COLOR_%d", set), 4, (float[]){1, 1, 1, 1});
    if (!colors.rows)
        return;
    const size_t count = 4 * (size_t)colors.row_count;
    double *rows = NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = i % 4 == 3 ? colors.rows[i] : linear_to_srgb(colors.rows[i]);
    fbx_draft_t *element =
        put_element(layers, "LayerElementColor", set, arena_format(arena, "colorSet%d", set + 1), "ByPolygonVertex");
    put_corner_values(layers, element, "Colors", as_array(FBX_F64S, rows, count), "ColorIndex", colors.corner_rows);
}

static int slot_of(const slots_t *slots, int material)
{
    int slot = 0;
    while (slot < slots->count && slots->items[slot] != material)
        slot++;
    return slot;
}

// None if no face has a material.
static slots_t material_slots(arena_t *arena, const mesh_t *mesh)
{
    slots_t slots = {0};
    for (int p = 0; p < mesh->primitive_count; p++) {
        const primitive_t *primitive = &mesh->primitives[p];
        if (primitive_triangle_count(primitive) && slot_of(&slots, primitive->material) == slots.count)
            PUSH(arena, slots, primitive->material);
    }
    return slots.count == 1 && slots.items[0] < 0 ? (slots_t){0} : slots;
}

static void put_materials(layers_t *layers, const slots_t *slots)
{
    if (!slots->count)
        return;
    const int *materials = layers->polymesh->face_materials;
    const int count = slots->count > 1 ? layers->polymesh->face_count : 1;
    int *face_slots = NEW(layers->writer->arena, int, count);
    for (int f = 1; f < count; f++)
        face_slots[f] = materials[f] == materials[f - 1] ? face_slots[f - 1] : slot_of(slots, materials[f]);
    fbx_draft_t *element = put_element(layers, "LayerElementMaterial", 0, "", count > 1 ? "ByPolygon" : "AllSame");
    PUT(element, "ReferenceInformationType", as_text("IndexToDirect"));
    PUT(element, "Materials", as_array(FBX_I32S, face_slots, (size_t)count));
}

static void put_layers(layers_t *layers, const slots_t *slots)
{
    put_normals(layers);
    for (int set = 0; set < MOST_LAYERS; set++)
        put_colors(layers, set);
    for (int set = 0; set < MOST_LAYERS; set++)
        put_uvs(layers, set);
    put_materials(layers, slots);
    for (int i = 0; i < MOST_LAYERS && (i == 0 || layers->element_counts[i]); i++) {
        fbx_draft_t *layer = PUT(layers->geometry, "Layer", as_int(i));
        PUT(layer, "Version", as_int(100));
        for (int k = 0; k < layers->element_counts[i]; k++) {
            fbx_draft_t *entry = PUT_GROUP(layer, "LayerElement");
            PUT(entry, "Type", as_text(layers->elements[i][k]));
            PUT(entry, "TypedIndex", as_int(i));
        }
    }
}

// A face's last corner has its bits inverted.
static fbx_value_t marked_corners(arena_t *arena, const polymesh_t *polymesh)
{
    int *corners = COPY(arena, int, polymesh->corner_points, polymesh->corner_count);
    for (int f = 0, end = 0; f < polymesh->face_count; f++) {
        end += polymesh->face_sizes[f];
        corners[end - 1] = -1 - corners[end - 1];
    }
    return as_array(FBX_I32S, corners, (size_t)polymesh->corner_count);
}

static fbx_id_t write_geometry(fbx_writer_t *writer, int n, const slots_t *slots)
{
    const node_t *node = &writer->document->nodes.items[n];
    const mesh_t *mesh = &writer->document->meshes.items[node->mesh];
    const polymesh_t polymesh = polymesh_of(writer->arena, mesh);
    const fbx_written_t geometry =
        fbx_add_object(writer, "Geometry", mesh->name ? mesh->name : fbx_node_name(writer, n), "Geometry", "Mesh");
    PUT(geometry.draft, "Vertices",
        as_reals(writer->arena, (const float *)polymesh.points, 3 * (size_t)polymesh.point_count));
    PUT(geometry.draft, "PolygonVertexIndex", marked_corners(writer->arena, &polymesh));
    PUT(geometry.draft, "GeometryVersion", as_int(124));
    put_layers(&(layers_t){writer, &polymesh, .geometry = geometry.draft}, slots);
    if (node->skin >= 0)
        fbx_write_skin(writer, n, &polymesh, geometry.id);
    if (mesh->target_count)
        fbx_write_morphs(writer, n, &polymesh, geometry.id);
    return geometry.id;
}

static void report_losses(const fbx_writer_t *writer, int n, const mesh_t *mesh)
{
    for (int p = 0; p < mesh->primitive_count; p++) {
        const primitive_t *primitive = &mesh->primitives[p];
        if (primitive->shape != SHAPE_TRIANGLES)
            writing_drops(writer->writing, "the points and lines of '%s'", fbx_node_name(writer, n));
        if (attributes_find_set(primitive->attributes, "TEXCOORD", MOST_LAYERS) ||
            attributes_find_set(primitive->attributes, "COLOR", MOST_LAYERS))
            writing_drops(writer->writing, "more than %d sets of UVs or colours", MOST_LAYERS);
        if (attributes_find(primitive->attributes, "TANGENT") ||
            (mesh->target_count && attributes_find(primitive->targets[0], "NORMAL")))
            findings_add(writer->writing->findings, SEVERITY_INFO, "fbx_shading_left_out",
                         "have the importer calculate them, with MikkTSpace for tangents",
                         "tangents, and the normals of morph targets, are not written to FBX");
        for (int a = 0; a < primitive->attributes.count; a++)
            if (text_starts_with(primitive->attributes.items[a].name, "_"))
                writing_drops(writer->writing, "the vertex attribute %s", primitive->attributes.items[a].name);
    }
}

// Skins and morph weights belong to a geometry, so only a mesh with neither can be shared by its instances.
void fbx_write_meshes(fbx_writer_t *writer)
{
    const document_t *document = writer->document;
    fbx_id_t *shared = NEW(writer->arena, fbx_id_t, document->meshes.count);
    for (int i = 0; i < writer->tree.count; i++) {
        const int n = writer->tree.order[i];
        const node_t *node = &document->nodes.items[n];
        if (!writer->models[n] || node->mesh < 0)
            continue;
        checkpoint(arena_context(writer->arena), "writing", (double)i / writer->tree.count);
        const mesh_t *mesh = &document->meshes.items[node->mesh];
        report_losses(writer, n, mesh);
        if (!fbx_shows_faces(document, node))
            continue;
        const slots_t slots = material_slots(writer->arena, mesh);
        fbx_id_t own = 0, *geometry = node->skin < 0 && !mesh->target_count ? &shared[node->mesh] : &own;
        if (!*geometry)
            *geometry = write_geometry(writer, n, &slots);
        fbx_link(writer, *geometry, writer->models[n], NULL);
        for (int slot = 0; slot < slots.count; slot++)
            fbx_link(writer, fbx_material_id(writer, slots.items[slot]), writer->models[n], NULL);
    }
}
