// The root layer: its settings, and the hierarchy of prims.
#include "io/usd/usd.h"

#include "base/path.h"
#include "io/omissions.h"
#include "io/usd/writer.h"

typedef struct {
    const char *path; // NULL for a node that gets no prim
    json_t *children; // its keys are the identifiers of the prims inside
} place_t;

bool usd_recognise(bytes_t bytes)
{
    return bytes_match(bytes_unmarked(bytes), 0, "#usda") || bytes_match(bytes, 0, "PXR-USDC");
}

static const char *child_path(arena_t *arena, const place_t *parent, const char *name, const char *fallback)
{
    return arena_format(arena, "%s/%s", parent->path, layer_identifier(arena, parent->children, name, fallback));
}

// The mesh on a node, if it has any faces.
static const mesh_t *faces_on(const usd_writer_t *writer, int node)
{
    const int index = writer->document->nodes.items[node].mesh;
    const mesh_t *mesh = index >= 0 && writer->tree.shown[node] ? &writer->document->meshes.items[index] : NULL;
    for (int p = 0; mesh && p < mesh->primitive_count; p++)
        if (primitive_triangle_count(&mesh->primitives[p]))
            return mesh;
    return NULL;
}

static bool follows_joints(const usd_writer_t *writer, int node)
{
    return writer->document->nodes.items[node].skin >= 0 || usd_carrier(writer, node) >= 0;
}

// An entry a node, and at -1 the root prim's.
static const place_t *place_nodes(usd_writer_t *writer)
{
    arena_t *arena = writer->arena;
    place_t *places = NEW(arena, place_t, writer->tree.count + 1) + 1;
    const char *root = layer_identifier(arena, json_new_object(arena), writer->writing->stem, "Model");
    places[-1] = (place_t){arena_format(arena, "/%s", root), json_new_object(arena)};
    for (int i = 0; i < writer->tree.count; i++) {
        const int n = writer->tree.order[i];
        const node_t *node = &writer->document->nodes.items[n];
        if (writer->tree.shown[n] && usd_carrier(writer, n) < 0 && (node->skin < 0 || writer->has_children[n]))
            places[n] = (place_t){child_path(arena, &places[node->parent], node->name, "Node"), json_new_object(arena)};
    }
    for (int s = 0; s < writer->rig.skeletons.count; s++)
        writer->rig.skeletons.items[s].path = child_path(arena, &places[writer->rig.anchor], NULL, "Skeleton");
    return places;
}

// Meshes may not nest, so a node with children holds its mesh as one more.
static void open_node(usd_writer_t *writer, const place_t *place, int node)
{
    const mesh_t *mesh = follows_joints(writer, node) ? NULL : faces_on(writer, node);
    layer_open_prim(&writer->layer,
                    (prim_t){"Xform", path_name(place->path), .name = writer->document->nodes.items[node].name});
    usd_write_transform(writer, node);
    if (mesh)
        usd_write_mesh(writer, node, child_path(writer->arena, place, mesh->name, "Mesh"), mesh->name, false);
    if (node == writer->rig.anchor)
        usd_write_skeletons(writer);
}

static void put_nodes(usd_writer_t *writer, const place_t *places)
{
    layer_t *layer = &writer->layer;
    const int root_depth = layer->depth;
    for (int i = 0; i < writer->tree.count; i++) {
        const int n = writer->tree.order[i];
        if (!places[n].path)
            continue;
        while (layer->depth > root_depth + writer->tree.depth[n])
            layer_close(layer);
        if (!writer->has_children[n] && faces_on(writer, n))
            usd_write_mesh(writer, n, places[n].path, writer->document->nodes.items[n].name, true);
        else
            open_node(writer, &places[n], n);
    }
    while (layer->depth > root_depth)
        layer_close(layer);
}

static void put_bound_meshes(usd_writer_t *writer, const place_t *root)
{
    for (int i = 0; i < writer->tree.count; i++) {
        const int n = writer->tree.order[i];
        const mesh_t *mesh = faces_on(writer, n);
        if (!mesh || !follows_joints(writer, n))
            continue;
        const char *name = writer->document->nodes.items[n].name ? writer->document->nodes.items[n].name : mesh->name;
        usd_write_mesh(writer, n, child_path(writer->arena, root, name, "Mesh"), name, false);
    }
}

static void put_setting(layer_t *layer, const char *name, double value)
{
    layer_line(layer, "%s = ", name);
    buffer_double(&layer->text, value);
}

static void put_settings(usd_writer_t *writer, const char *root)
{
    layer_t *layer = &writer->layer;
    const usd_motion_t *motion = &writer->motion;
    const char *copyright = json_string(json_get(json_get(writer->document->source, "asset"), "copyright"), NULL);
    buffer_text(&layer->text, "#usda 1.0\n(");
    layer->depth++;
    layer_line(layer, "customLayerData =");
    layer_open(layer);
    layer_line(layer, "string creator = \"Sinew\"");
    if (copyright)
        layer_line(layer, "string copyright = %s", layer_quoted(writer->arena, copyright));
    layer_close(layer);
    layer_line(layer, "defaultPrim = \"%s\"", root);
    put_setting(layer, "metersPerUnit", writer->writing->options.unit);
    layer_line(layer, "upAxis = \"%s\"", writer->writing->options.axes == AXES_Z_UP ? "Z" : "Y");
    if (motion->clip) {
        put_setting(layer, "startTimeCode", 0);
        put_setting(layer, "endTimeCode", usd_time_code(motion, motion->times.count - 1));
        put_setting(layer, "timeCodesPerSecond", motion->rate);
        put_setting(layer, "framesPerSecond", motion->rate);
    }
    layer->depth--;
    layer_line(layer, ")");
}

static const bool *find_parents(arena_t *arena, const document_t *document)
{
    bool *has_children = NEW(arena, bool, document->nodes.count + 1) + 1;
    for (int n = 0; n < document->nodes.count; n++)
        has_children[document->nodes.items[n].parent] = true;
    return has_children;
}

static void report_omissions(writing_t *writing, const document_t *document)
{
    if (document->scenes.count > 1)
        report_omission(writing, "the other scenes");
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].camera >= 0)
            report_omission(writing, "cameras");
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++)
            if (document->meshes.items[m].primitives[p].shape != SHAPE_TRIANGLES)
                report_omission(writing, "points and lines");
    report_gltf_only(writing, document);
}

bytes_t usd_write_layer(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    usd_writer_t writer = {arena,
                           writing,
                           document,
                           .tree = tree_of(arena, document),
                           .has_children = find_parents(arena, document),
                           .rest = pose_at_rest(arena, document),
                           .layer = {.text = {.arena = arena}}};
    report_omissions(writing, document);
    usd_plan_motion(&writer);
    usd_plan_rig(&writer);
    const place_t *places = place_nodes(&writer), *root = &places[-1];
    put_settings(&writer, path_name(root->path));
    layer_open_prim(&writer.layer, (prim_t){writer.rig.skeletons.count ? "SkelRoot" : "Xform", path_name(root->path),
                                            writing->stem, "kind = \"component\""});
    usd_write_materials(&writer, child_path(arena, root, NULL, "Materials"));
    if (writer.rig.anchor < 0)
        usd_write_skeletons(&writer);
    put_nodes(&writer, places);
    put_bound_meshes(&writer, root);
    layer_close(&writer.layer);
    buffer_char(&writer.layer.text, '\n');
    return buffer_bytes(&writer.layer.text);
}

pieces_t usda_write(writing_t *writing, const document_t *document)
{
    return pieces_of(writing->arena, usd_write_layer(writing, document));
}
