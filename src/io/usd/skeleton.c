// Which nodes are joints, and their bind poses.
#include "io/usd/writer.h"

#include "base/path.h"
#include "doc/placement.h"

// Bind poses this close, as a share of the matrices' size, differ only by the rounding of a file's floats.
static const double SAME_BIND = 2e-5;

static int common_ancestor(const usd_writer_t *writer, int a, int b)
{
    const node_t *nodes = writer->document->nodes.items;
    while (a != b && a >= 0 && b >= 0)
        if (writer->tree.depth[a] > writer->tree.depth[b])
            a = nodes[a].parent;
        else
            b = nodes[b].parent;
    return a == b ? a : -1;
}

static int find_anchor(const usd_writer_t *writer, const bool *in_skin)
{
    int anchor = -1;
    for (int n = 0, found = 0; n < writer->tree.count; n++) {
        const int parent = writer->document->nodes.items[n].parent;
        if (in_skin[n] && writer->tree.shown[n])
            anchor = found++ ? common_ancestor(writer, anchor, parent) : parent;
    }
    return anchor;
}

// No prim can lie under a joint. So what does is a joint too, but for a mesh that only rides on one.
static void list_joints(usd_writer_t *writer)
{
    usd_rig_t *rig = &writer->rig;
    const node_t *nodes = writer->document->nodes.items;
    const tree_t *tree = &writer->tree;
    bool *needed = nodes_in_skins(writer->arena, writer->document);
    rig->anchor = find_anchor(writer, needed);
    for (int i = tree->count - 1; i >= 0; i--) {
        const int n = tree->order[i];
        if (needed[n] && nodes[n].parent >= 0 && nodes[n].parent != rig->anchor)
            needed[nodes[n].parent] = true;
    }
    rig->joint_of = NEW(writer->arena, int, tree->count);
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i];
        const channel_t *const *channels = writer->motion.channels[n];
        const bool moves = channels[PATH_TRANSLATION] || channels[PATH_ROTATION] || channels[PATH_SCALE];
        const bool rides = nodes[n].mesh >= 0 && !moves && !writer->has_children[n];
        const bool under_joint = nodes[n].parent >= 0 && rig->joint_of[nodes[n].parent] >= 0;
        rig->joint_of[n] = tree->shown[n] && (needed[n] || (under_joint && !rides)) ? rig->joints.count : -1;
        if (rig->joint_of[n] >= 0)
            PUSH(writer->arena, rig->joints, n);
    }
}

int usd_carrier(const usd_writer_t *writer, int node)
{
    const int *joint_of = writer->rig.joint_of, parent = writer->document->nodes.items[node].parent;
    return joint_of[node] >= 0 || parent < 0 ? joint_of[node] : joint_of[parent];
}

static mat4 invertible(mat4 matrix)
{
    mat4 inverse;
    return mat4_invert(&matrix, &inverse) ? matrix : MAT4_IDENTITY;
}

// Morph targets need a skeleton even where there is no joint, and a skeleton needs a joint.
static int joints_written(const usd_rig_t *rig)
{
    return rig->joints.count ? rig->joints.count : 1;
}

static void add_skeleton(usd_writer_t *writer)
{
    usd_rig_t *rig = &writer->rig;
    mat4 *binds = NEW(writer->arena, mat4, joints_written(rig));
    binds[0] = MAT4_IDENTITY;
    for (int j = 0; j < rig->joints.count; j++)
        binds[j] = invertible(writer->tree.world[rig->joints.items[j]]);
    PUSH(writer->arena, rig->skeletons, {.binds = binds, .bound = NEW(writer->arena, bool, joints_written(rig))});
}

// `reach` is the size of the skeleton, which translations are judged by.
static bool are_alike(const mat4 *a, const mat4 *b, double reach)
{
    const double scale = cbrt(fabs(mat4_determinant(a)));
    for (int i = 0; i < 15; i++)
        if (!(fabs(a->at[i] - b->at[i]) <= SAME_BIND * (i < 12 ? scale : reach)))
            return false;
    return true;
}

// Whether one transform takes the skin's bind pose to the skeleton's. `geometry` is left alone if they share no joint.
static bool skin_fits(const usd_rig_t *rig, const usd_skeleton_t *skeleton, const skin_t *skin, mat4 *geometry)
{
    double reach = 0;
    for (int j = 0; j < rig->joints.count; j++)
        reach = fmax(reach, v3_length(mat4_translation(&skeleton->binds[j])));
    for (int k = 0, shared = 0; k < skin->joint_count; k++) {
        const int j = rig->joint_of[skin->joints[k]];
        const mat4 inverse_bind = skin_inverse_bind(skin, k), own = mat4_multiply(&skeleton->binds[j], &inverse_bind);
        if (!skeleton->bound[j] || are_alike(geometry, &own, reach)) {
            shared += skeleton->bound[j];
            continue;
        }
        if (shared++)
            return false;
        *geometry = own;
    }
    return true;
}

static usd_binding_t bind_skin(usd_writer_t *writer, int node)
{
    usd_rig_t *rig = &writer->rig;
    const skin_t *skin = &writer->document->skins.items[writer->document->nodes.items[node].skin];
    const placement_t placement = placement_of(writer->arena, writer->document, &writer->tree, node);
    usd_binding_t binding = {0};
    for (;; binding.skeleton++) {
        if (binding.skeleton == rig->skeletons.count)
            add_skeleton(writer);
        binding.geometry = placement.joints ? MAT4_IDENTITY : invertible(placement.whole);
        if (skin_fits(rig, &rig->skeletons.items[binding.skeleton], skin, &binding.geometry))
            break;
    }
    const usd_skeleton_t *skeleton = &rig->skeletons.items[binding.skeleton];
    for (int k = 0; k < skin->joint_count; k++) {
        const int j = rig->joint_of[skin->joints[k]];
        const mat4 inverse_bind = skin_inverse_bind(skin, k);
        mat4 bind;
        if (!skeleton->bound[j] && mat4_invert(&inverse_bind, &bind)) {
            skeleton->binds[j] = mat4_multiply(&binding.geometry, &bind);
            skeleton->bound[j] = true;
        }
    }
    return binding;
}

static const char **name_shapes(arena_t *arena, json_t *taken, const mesh_t *mesh)
{
    const char **names = NEW(arena, const char *, mesh->target_count);
    for (int t = 0; t < mesh->target_count; t++)
        names[t] = layer_identifier(arena, taken, mesh_target_name(mesh, t), "Shape");
    return names;
}

void usd_plan_rig(usd_writer_t *writer)
{
    arena_t *arena = writer->arena;
    const document_t *document = writer->document;
    usd_rig_t *rig = &writer->rig;
    list_joints(writer);
    rig->bindings = NEW(arena, usd_binding_t, document->skins.count);
    rig->shape_names = NEW(arena, const char **, document->nodes.count);
    bool *planned = NEW(arena, bool, document->skins.count);
    json_t *shapes = json_new_object(arena);
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        if (!writer->tree.shown[n] || node->mesh < 0)
            continue;
        if (node->skin >= 0 && !planned[node->skin]) {
            rig->bindings[node->skin] = bind_skin(writer, n);
            planned[node->skin] = true;
        }
        if (document->meshes.items[node->mesh].target_count)
            rig->shape_names[n] = name_shapes(arena, shapes, &document->meshes.items[node->mesh]);
    }
    if (!rig->skeletons.count && (rig->joints.count || json_first(shapes).key))
        add_skeleton(writer);
}

typedef struct {
    const char **paths, **names;
    mat4 *rests;
} joint_table_t;

static const char *unique_name(arena_t *arena, json_t *taken, const char *name)
{
    const char *unique = name;
    for (int number = 2; json_get(taken, unique); number++)
        unique = arena_format(arena, "%s_%d", name, number);
    json_put_bool(arena, taken, unique, true);
    return unique;
}

// Identifiers are unique in the whole skeleton, since importers name bones by them.
static joint_table_t tabulate_joints(const usd_writer_t *writer)
{
    arena_t *arena = writer->arena;
    const usd_rig_t *rig = &writer->rig;
    const int count = joints_written(rig);
    const joint_table_t table = {NEW(arena, const char *, count), NEW(arena, const char *, count),
                                 NEW(arena, mat4, count)};
    table.paths[0] = table.names[0] = "Root";
    table.rests[0] = MAT4_IDENTITY;
    json_t *identifiers = json_new_object(arena), *names = json_new_object(arena);
    for (int j = 0; j < rig->joints.count; j++) {
        const node_t *node = &writer->document->nodes.items[rig->joints.items[j]];
        const char *identifier = layer_identifier(arena, identifiers, node->name, "Joint");
        const int parent = node->parent >= 0 ? rig->joint_of[node->parent] : -1;
        table.paths[j] = parent >= 0 ? arena_format(arena, "%s/%s", table.paths[parent], identifier) : identifier;
        table.names[j] = unique_name(arena, names, node->name && *node->name ? node->name : identifier);
        table.rests[j] = mat4_from_transform(node->local);
    }
    return table;
}

void usd_write_skeletons(usd_writer_t *writer)
{
    layer_t *layer = &writer->layer;
    const usd_rig_t *rig = &writer->rig;
    const joint_table_t table = tabulate_joints(writer);
    const int count = joints_written(rig);
    for (int s = 0; s < rig->skeletons.count; s++) {
        layer_open_prim(layer, (prim_t){"Skeleton", path_name(rig->skeletons.items[s].path),
                                        .metadata = "prepend apiSchemas = [\"SkelBindingAPI\"]"});
        layer_line(layer, "uniform token[] joints = ");
        layer_strings(layer, table.paths, count);
        layer_line(layer, "uniform token[] jointNames = ");
        layer_strings(layer, table.names, count);
        layer_line(layer, "uniform matrix4d[] bindTransforms = ");
        layer_matrices(layer, rig->skeletons.items[s].binds, count);
        layer_line(layer, "uniform matrix4d[] restTransforms = ");
        layer_matrices(layer, table.rests, count);
        usd_write_animation(writer, s, table.paths);
        layer_close(layer);
    }
}
