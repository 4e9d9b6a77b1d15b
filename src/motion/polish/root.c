// Gives a rig a root for its travel.
#include "base/text.h"
#include "body/joints.h"
#include "doc/tree.h"
#include "motion/polish/travel.h"

static const char *free_name(arena_t *arena, const document_t *document)
{
    const char *name = "root";
    for (int n = 0, tries = 1; n < document->nodes.count; n++)
        if (text_equal_any_case(document->nodes.items[n].name, name)) {
            name = arena_format(arena, "root%d", ++tries);
            n = -1;
        }
    return name;
}

// The new joint is bound as the skin's first is, so that the bind pose stays of one piece.
static void join_skin(arena_t *arena, skin_t *skin, const tree_t *tree, int root)
{
    const int count = skin->joint_count;
    int *joints = NEW(arena, int, count + 1);
    float *binds = NEW(arena, float, 16 * (size_t)(count + 1));
    const mat4 first = skin_inverse_bind(skin, 0), bound = mat4_multiply(&tree->world[skin->joints[0]], &first);
    mat4 back;
    mat4_invert(&tree->world[root], &back);
    for (int j = 0; j <= count; j++) {
        const mat4 bind = j < count ? skin_inverse_bind(skin, j) : mat4_multiply(&back, &bound);
        joints[j] = j < count ? skin->joints[j] : root;
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    array_t *array = array_of(arena, SCALAR_F32, binds, count + 1, 16);
    array->square = true;
    *skin = (skin_t){skin->name, joints, array, count + 1, -1, skin->source};
}

const document_t *document_with_root(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    if (!rig->skeleton.joints.count || joint_with_role(&rig->skeleton, (role_t){.part = PART_ROOT}) >= 0)
        return document;
    document_t *rooted = document_derive(arena, document);
    document_keep_roles(arena, rooted, rig);
    int top = clamp_int(joint_with_role(&rig->skeleton, (role_t){.part = PART_SPINE}), 0, rig->found.joint_count);
    while (rig->found.joints[top].joint.parent >= 0)
        top = rig->found.joints[top].joint.parent;
    node_t node = node_plain(free_name(arena, document));
    node.parent = document->nodes.items[rig->found.joints[top].node].parent;
    node.role = "root";
    const int root = document_add_node(arena, rooted, node);
    bool *under = NEW(arena, bool, rooted->nodes.count);
    for (int j = 0; j < rig->found.joint_count; j++) {
        const found_joint_t *joint = &rig->found.joints[j];
        if (joint->joint.parent < 0 && document->nodes.items[joint->node].parent == node.parent)
            rooted->nodes.items[joint->node].parent = root;
        under[joint->node] = joint->joint.parent < 0 ? rooted->nodes.items[joint->node].parent == root
                                                     : under[rig->found.joints[joint->joint.parent].node];
    }
    scenes_follow(arena, rooted, document);
    const tree_t tree = tree_of(arena, rooted);
    for (int s = 0; s < rooted->skins.count; s++)
        if (under[rooted->skins.items[s].joints[0]])
            join_skin(arena, &rooted->skins.items[s], &tree, root);
    return rooted;
}
