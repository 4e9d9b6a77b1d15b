// Nodes, scenes and skins.
#include "io/gltf/reader.h"

#include "doc/influences.h"
#include "doc/tree.h"

static node_t read_node(gltf_reader_t *reader, element_t element)
{
    node_t node = node_plain(element_name(element));
    const int mesh = element_index(element, "mesh", "meshes", -1);
    node.source = element.json;
    node.mesh = mesh >= 0 ? reader->mesh_of[mesh] : -1;
    node.skin = element_index(element, "skin", "skins", -1);
    node.camera = element_index(element, "camera", "cameras", -1);
    node.role = json_string(json_get(gltf_own_extras(element), "role"), NULL);
    node.part = part_from_json(json_get(gltf_own_extras(element), "part"));
    if (node.mesh >= 0)
        node.morph_weights =
            gltf_morph_weights(reader, element, reader->document->meshes.items[node.mesh].target_count);
    element_floats(element, "translation", node.local.translation.at, 3);
    element_floats(element, "rotation", node.local.rotation.at, 4);
    element_floats(element, "scale", node.local.scale.at, 3);
    const quat q = node.local.rotation;
    if (!(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-6f))
        node.local.rotation = quat_unit(q);
    return node;
}

static void link_children(gltf_reader_t *reader, element_t element)
{
    const int *children = element_indices(reader->arena, element, "children", "nodes");
    for (int i = 0; i < json_count(json_get(element.json, "children")); i++) {
        node_t *child = &reader->document->nodes.items[children[i]];
        if (child->parent >= 0 && child->parent != element.index)
            element_fail(element, "its child nodes[%d] is also a child of nodes[%d], which makes a cycle or a join",
                         children[i], child->parent);
        child->parent = element.index;
        child->rank = i;
    }
}

static void require_tree(gltf_reader_t *reader, const tree_t *tree)
{
    const document_t *document = reader->document;
    bool *reached = NEW(reader->arena, bool, document->nodes.count);
    for (int i = 0; i < tree->count; i++)
        reached[tree->order[i]] = true;
    for (int n = 0; n < document->nodes.count; n++) {
        if (!reached[n])
            element_fail(element_in(reader->top, "nodes", n), "its ancestors form a cycle");
        if (tree->depth[n] >= reader->reading->options.limits.nesting)
            fail(reader->top.context, FAILURE_LIMIT,
                 "nodes[%d]: nodes nest over %d deep; raise the limit with --max-nesting", n,
                 reader->reading->options.limits.nesting);
    }
}

// A scene that lists a node with a parent is given that node's root.
static scene_t read_scene(gltf_reader_t *reader, element_t element, const tree_t *tree, int *last_scene)
{
    int *roots = element_indices(reader->arena, element, "nodes", "nodes");
    scene_t scene = {.name = element_name(element), .roots = roots, .source = element.json};
    for (int i = 0; i < json_count(json_get(element.json, "nodes")); i++) {
        const int root = tree->root[roots[i]];
        if (last_scene[root] != element.index + 1)
            roots[scene.root_count++] = root;
        last_scene[root] = element.index + 1;
    }
    return scene;
}

// With no scene, every root is shown; with no node either, every mesh.
static void invent_scene(gltf_reader_t *reader)
{
    document_t *document = reader->document;
    for (int m = 0; m < document->meshes.count && !element_list_count(reader->top, "nodes"); m++) {
        PUSH(reader->arena, document->nodes, node_plain(document->meshes.items[m].name));
        document->nodes.items[m].mesh = m;
    }
    scene_show_all(reader->arena, document);
}

static void read_scenes(gltf_reader_t *reader, const tree_t *tree)
{
    const int count = element_list_count(reader->top, "scenes");
    if (count == 0) {
        invent_scene(reader);
        return;
    }
    document_t *document = reader->document;
    int *last_scene = NEW(reader->arena, int, tree->count); // to list each root, + 1
    document->scenes.count = 0;
    for (int s = 0; s < count; s++)
        PUSH(reader->arena, document->scenes,
             read_scene(reader, element_in(reader->top, "scenes", s), tree, last_scene));
    document->scene = element_index(reader->top, "scene", "scenes", -1);
    document->scene += document->scene < 0;
}

static void read_matrices(gltf_reader_t *reader)
{
    document_t *document = reader->document;
    arena_t *scratch = arena_open(reader->arena);
    const document_t *before = document_derive(scratch, document);
    for (int n = 0; n < element_list_count(reader->top, "nodes"); n++) {
        const element_t element = element_in(reader->top, "nodes", n);
        float values[16];
        if (!element_floats(element, "matrix", values, 16))
            continue;
        mat4 matrix = MAT4_IDENTITY;
        for (int i = 0; i < 16; i++)
            if (i % 4 != 3)
                matrix.at[i] = values[i];
        if (!mat4_is_identity(&matrix))
            node_set_matrix(reader->arena, document, n, &matrix);
        const vec3 scale = document->nodes.items[document->nodes.count - 1].local.scale;
        if (!isfinite(v3_length(v3_add(scale, document->nodes.items[n].local.scale))))
            element_fail(element, "its matrix is too large to work with");
    }
    if (document->nodes.count > before->nodes.count) {
        scenes_follow(reader->arena, document, before);
        reading_mended(reader->reading, "a node's matrix had shear, and was spread over two nodes");
    }
    arena_close(scratch);
}

void gltf_read_nodes(gltf_reader_t *reader)
{
    const int count = element_list_count(reader->top, "nodes");
    for (int n = 0; n < count; n++)
        PUSH(reader->arena, reader->document->nodes, read_node(reader, element_in(reader->top, "nodes", n)));
    for (int n = 0; n < count; n++)
        link_children(reader, element_in(reader->top, "nodes", n));
    arena_t *scratch = arena_open(reader->arena);
    const tree_t tree = tree_of(scratch, reader->document);
    require_tree(reader, &tree);
    read_scenes(reader, &tree);
    arena_close(scratch);
    read_matrices(reader);
}

// A node that is listed again is stood in for by a child, so that the weights' indices hold.
static void replace_repeats(gltf_reader_t *reader, int *joints, int count, bool *listed)
{
    for (int j = 0; j < count; j++) {
        if (!listed[joints[j]]) {
            listed[joints[j]] = true;
            continue;
        }
        node_t child = node_plain(NULL);
        child.parent = joints[j];
        joints[j] = document_add_node(reader->arena, reader->document, child);
        reading_mended(reader->reading, "a skin listed a joint twice, and was given a child of it instead");
    }
    for (int j = 0; j < count; j++)
        if (joints[j] < element_list_count(reader->top, "nodes"))
            listed[joints[j]] = false;
}

static skin_t read_skin(gltf_reader_t *reader, element_t element, bool *listed)
{
    int *joints = element_indices(reader->arena, element, "joints", "nodes");
    skin_t skin = {.name = element_name(element),
                   .joints = joints,
                   .joint_count = json_count(json_get(element.json, "joints")),
                   .skeleton = element_index(element, "skeleton", "nodes", -1),
                   .source = element.json};
    if (skin.joint_count == 0 || skin.joint_count > MOST_SKIN_JOINTS)
        element_fail(element, "it has %d joints, and must have from 1 to %d", skin.joint_count, MOST_SKIN_JOINTS);
    replace_repeats(reader, joints, skin.joint_count, listed);
    const int binds = element_index(element, "inverseBindMatrices", "accessors", -1);
    if (binds < 0)
        return skin;
    skin.inverse_binds = gltf_accessor(reader, binds);
    if (skin.inverse_binds->width != 16 || skin.inverse_binds->count < skin.joint_count)
        element_fail(element, "its inverseBindMatrices do not hold a MAT4 for each of its %d joints", skin.joint_count);
    gltf_require_finite(element, skin.inverse_binds, "inverse bind matrix");
    return skin;
}

void gltf_read_skins(gltf_reader_t *reader)
{
    bool *listed = NEW(reader->arena, bool, reader->document->nodes.count);
    for (int s = 0; s < element_list_count(reader->top, "skins"); s++)
        PUSH(reader->arena, reader->document->skins, read_skin(reader, element_in(reader->top, "skins", s), listed));
}
