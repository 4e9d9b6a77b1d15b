// Binds gathered objects to a skeleton: a new one, or the one that the document has.
#include "doc/rig.h"

#include "doc/freeze.h"
#include "doc/placement.h"

#include <assert.h>

typedef struct {
    const gathered_t *gathered;
    rig_weights_t weights;
    const bool *chosen;  // for each node of the document that was gathered
    const int *carriers; // the node that has each one's mesh now, or NULL if none has moved
    const int *slots;    // each joint's place in the skin, or NULL if they are in order
    int skin;
} binding_t;

static attributes_t weigh_vertices(arena_t *arena, const binding_t *binding, const span_t *span, attributes_t old)
{
    arena_t *scratch = arena_open(arena);
    const rig_weights_t weights = binding->weights;
    const influences_t rows = influences_create(scratch, span->point_count, weights.width);
    const size_t first = (size_t)span->first_point * (size_t)weights.width;
    for (size_t i = 0; i < (size_t)span->point_count * (size_t)weights.width; i++) {
        const uint16_t joint = weights.joints[first + i];
        rows.amounts[i] = weights.amounts[first + i];
        rows.joints[i] = binding->slots && rows.amounts[i] > 0 ? (uint16_t)binding->slots[joint] : joint;
    }
    const attributes_t attributes = influences_store(arena, old, rows);
    arena_close(scratch);
    return attributes;
}

// An object's spans follow each other, one a primitive.
static mesh_t weigh_mesh(arena_t *arena, const binding_t *binding, const span_t *spans, mesh_t mesh)
{
    primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
    for (int p = 0; p < mesh.primitive_count; p++)
        primitives[p].attributes = p > 0 && spans[p].first_point == spans[p - 1].first_point
                                       ? primitives[p - 1].attributes
                                       : weigh_vertices(arena, binding, &spans[p], primitives[p].attributes);
    mesh.primitives = primitives;
    return mesh;
}

static void bind_objects(arena_t *arena, document_t *document, const binding_t *binding)
{
    int *users = mesh_users(arena, document);
    for (int s = 0; s < binding->gathered->span_count; s++) {
        const span_t *span = &binding->gathered->spans[s];
        if (span->primitive > 0 || !binding->chosen[span->node])
            continue;
        const int n = binding->carriers ? binding->carriers[span->node] : span->node;
        const mesh_t mesh = document->meshes.items[document->nodes.items[n].mesh];
        node_set_mesh(arena, document, users, n, weigh_mesh(arena, binding, span, mesh));
        document->nodes.items[n].skin = binding->skin;
    }
}

// Makes the skin's rest pose its bind pose, and returns its index.
static int add_skin(arena_t *arena, document_t *document, skin_t skin)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    float *inverse_binds = NEW(arena, float, 16 * skin.joint_count);
    for (int j = 0; j < skin.joint_count; j++) {
        mat4 inverse;
        mat4_invert(&tree.world[skin.joints[j]], &inverse);
        for (int i = 0; i < 16; i++)
            inverse_binds[16 * j + i] = (float)inverse.at[i];
    }
    skin.inverse_binds = array_of(arena, SCALAR_F32, inverse_binds, skin.joint_count, 16);
    skin.skeleton = -1;
    PUSH(arena, document->skins, skin);
    arena_close(scratch);
    return document->skins.count - 1;
}

// Each local transform is taken against its parent as that was rounded, so that errors do not add up along a chain.
static const int *add_joints(arena_t *arena, document_t *document, const rig_t *rig)
{
    int *nodes = NEW(arena, int, rig->joint_count);
    mat4 *worlds = NEW(arena, mat4, rig->joint_count);
    for (int j = 0; j < rig->joint_count; j++) {
        const rig_joint_t *joint = &rig->joints[j];
        assert(joint->parent < j && (joint->parent >= 0) == (j > 0));
        node_t node = node_plain(arena_format(arena, "%s", joint->name));
        node.role = joint->role ? arena_format(arena, "%s", joint->role) : NULL;
        node.local.translation = joint->position;
        node.local.rotation = quat_unit(joint->rotation);
        const mat4 above = j > 0 ? worlds[joint->parent] : MAT4_IDENTITY;
        if (j > 0) {
            mat4 inverse;
            mat4_invert(&above, &inverse);
            node.parent = nodes[joint->parent];
            node.local.translation = mat4_point(&inverse, joint->position);
            node.local.rotation =
                quat_unit(quat_multiply(quat_inverse(rig->joints[joint->parent].rotation), joint->rotation));
        }
        const mat4 local = mat4_from_transform(node.local);
        worlds[j] = mat4_multiply(&above, &local);
        nodes[j] = document_add_node(arena, document, node);
    }
    return nodes;
}

// Extends a mark on a node to everything under it.
static bool *inherit(const document_t *document, const tree_t *tree, bool *marks)
{
    for (int i = 0; i < tree->count; i++) {
        const int n = tree->order[i], parent = document->nodes.items[n].parent;
        marks[n] |= parent >= 0 && marks[parent];
    }
    return marks;
}

static void report_stilled(arena_t *arena, const document_t *document, const bool *chosen, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const bool *moved = inherit(document, &tree, nodes_in_clips(scratch, document));
    for (int n = 0; n < tree.count; n++)
        if (chosen[n] && moved[n])
            findings_add(findings, SEVERITY_WARNING, "clip_detached", "animate the joints instead",
                         "clips no longer move the object \"%s\", which now follows the skeleton",
                         document->nodes.items[n].name ? document->nodes.items[n].name : "");
    arena_close(scratch);
}

document_t *document_attach_rig(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                const rig_t *rig, findings_t *findings)
{
    assert(rig->joint_count > 0 && rig->joint_count <= MOST_SKIN_JOINTS);
    bool *chosen = NEW(arena, bool, document->nodes.count);
    for (int s = 0; s < gathered->span_count; s++)
        chosen[gathered->spans[s].node] = true;
    report_stilled(arena, document, chosen, findings);

    document_t *rigged = document_derive(arena, document);
    binding_t binding = {.gathered = gathered, .weights = rig->weights, .chosen = chosen};
    binding.carriers = freeze_objects(arena, rigged, chosen);
    const skin_t skin = {.name = "Armature", .joints = add_joints(arena, rigged, rig), .joint_count = rig->joint_count};
    binding.skin = add_skin(arena, rigged, skin);
    bind_objects(arena, rigged, &binding);
    scenes_follow(arena, rigged, rigged);
    rigged->plan = rig->plan ? arena_format(arena, "%s", rig->plan) : NULL;
    return rigged;
}

// Skinned objects, and those that neither a joint nor a clip moves.
static const bool *choose_reweighted(arena_t *arena, const document_t *document, const tree_t *tree,
                                     const gathered_t *gathered)
{
    const bool *carried = inherit(document, tree, nodes_in_skins(arena, document));
    const bool *moved = inherit(document, tree, nodes_in_clips(arena, document));
    bool *chosen = NEW(arena, bool, tree->count);
    for (int s = 0; s < gathered->span_count; s++) {
        const int n = gathered->spans[s].node;
        chosen[n] = document->nodes.items[n].skin >= 0 || !(carried[n] || moved[n]);
    }
    return chosen;
}

// The one skin that has every joint and binds every chosen object at the rest pose, or -1.
static int find_fitting_skin(arena_t *arena, const document_t *document, const tree_t *tree, const bool *chosen,
                             int joint_count)
{
    int skin = -1;
    for (int n = 0; n < tree->count; n++) {
        if (!chosen[n])
            continue;
        const int own = document->nodes.items[n].skin;
        if (own < 0 || (skin >= 0 && own != skin) || document->skins.items[own].joint_count != joint_count ||
            placement_of(arena, document, tree, n).joints)
            return -1;
        skin = own;
    }
    return skin;
}

static const int *slots_in_skin(arena_t *arena, const document_t *document, int skin, const found_skeleton_t *skeleton)
{
    int *of_node = NEW(arena, int, document->nodes.count), *slots = NEW(arena, int, skeleton->joint_count);
    for (int j = 0; j < skeleton->joint_count; j++)
        of_node[document->skins.items[skin].joints[j]] = j;
    for (int j = 0; j < skeleton->joint_count; j++)
        slots[j] = of_node[skeleton->joints[j].node];
    return slots;
}

// Drops the skins that `before` used and the document no longer does.
static void drop_spent_skins(arena_t *arena, document_t *document, const document_t *before)
{
    bool *spent = NEW(arena, bool, document->skins.count + 1) + 1;
    int *new_index = NEW(arena, int, document->skins.count + 1) + 1, kept = 0;
    for (int n = 0; n < before->nodes.count; n++)
        spent[before->nodes.items[n].skin] = true;
    for (int n = 0; n < document->nodes.count; n++)
        spent[document->nodes.items[n].skin] = false;
    new_index[-1] = -1;
    for (int s = 0; s < document->skins.count; s++)
        if (!spent[s]) {
            new_index[s] = kept;
            document->skins.items[kept++] = document->skins.items[s];
        }
    document->skins.count = kept;
    for (int n = 0; n < document->nodes.count; n++)
        document->nodes.items[n].skin = new_index[document->nodes.items[n].skin];
}

static void bind_afresh(arena_t *arena, document_t *document, const found_skeleton_t *skeleton, binding_t *binding)
{
    int *joints = NEW(arena, int, skeleton->joint_count);
    for (int j = 0; j < skeleton->joint_count; j++)
        joints[j] = skeleton->joints[j].node;
    skin_t skin = document->skins.items[0];
    skin.joints = joints;
    skin.joint_count = skeleton->joint_count;
    binding->carriers = freeze_objects(arena, document, binding->chosen);
    binding->skin = add_skin(arena, document, skin);
    bind_objects(arena, document, binding);
    const document_t *apart = document_derive(arena, document);
    skins_join_roots(arena, document);
    scenes_follow(arena, document, apart);
}

document_t *document_replace_weights(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                     const found_skeleton_t *skeleton, rig_weights_t weights, findings_t *findings)
{
    assert(skeleton->joint_count > 0);
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    binding_t binding = {.gathered = gathered, .weights = weights};
    binding.chosen = choose_reweighted(scratch, document, &tree, gathered);
    binding.skin = find_fitting_skin(scratch, document, &tree, binding.chosen, skeleton->joint_count);
    document_t *result = document_derive(arena, document);
    if (!memchr(binding.chosen, true, (size_t)tree.count)) {
        fail(arena_context(arena), FAILURE_INPUT,
             "every object is a rigid part that a joint or a clip carries, so none takes weights; use `sinew rig`");
    } else if (binding.skin >= 0) {
        binding.slots = slots_in_skin(scratch, document, binding.skin, skeleton);
        bind_objects(arena, result, &binding);
    } else {
        bind_afresh(arena, result, skeleton, &binding);
        if (!document->foreign.extension)
            drop_spent_skins(arena, result, document);
        findings_add(findings, SEVERITY_INFO, "skin_rebound", NULL,
                     "the objects were bound afresh to one skin, at the pose in which the joints rest");
    }
    arena_close(scratch);
    return result;
}
