#include "motion/rename.h"

#include "base/number.h"
#include "base/text.h"
#include "body/conform.h"
#include "body/extra_joints.h"
#include "body/frames.h"
#include "body/joints.h"
#include "body/lineage.h"
#include "body/naming.h"
#include "body/plan_names.h"
#include "doc/tree.h"
#include "motion/reframe.h"
#include "motion/reframe_skins.h"

// The skeleton that the rig is to have.
typedef struct {
    skeleton_t skeleton;
    const int *sources; // each joint's index in the known rig, or -1 for a new one
    int *nodes;
    const scheme_t *scheme; // or NULL
} target_t;

// Joints are inserted on the way, so each old one is known by its name: for now, its index as text.
static skeleton_t numbered(arena_t *arena, const skeleton_t *known, bool rehang)
{
    int *sources = NEW(arena, int, known->joints.count);
    skeleton_t skeleton = {.plan = known->plan, .up = known->up, .forward = known->forward, .ground = known->ground};
    for (int j = 0; j < known->joints.count; j++) {
        PUSH(arena, skeleton.joints, known->joints.items[j]);
        skeleton.joints.items[j].name = arena_format(arena, "%d", j);
    }
    return rehang ? hang_by_roles(arena, &skeleton, sources) : skeleton;
}

static int source_of(const joint_t *joint)
{
    int source = -1;
    if (joint->name)
        (void)number_parse_int(joint->name, joint->name + strlen(joint->name), &source);
    return source;
}

static void keep_frame(joint_t *joint, const found_joint_t *found)
{
    for (int axis = 0; axis < 3; axis++)
        joint->axes[axis] = quat_rotate(found->joint.rotation, v3(axis == 0, axis == 1, axis == 2));
}

// A joint of the trunk or a clavicle that the scheme has no place for may bear weight, so it stays. It loses its role,
// and the bones that it carried hang from the joint above it.
static void bypass_spare_joints(arena_t *arena, skeleton_t *skeleton, const scheme_t *scheme)
{
    joint_t *joints = skeleton->joints.items;
    skeleton_t lean = *skeleton;
    lean.joints.items = COPY(arena, joint_t, joints, skeleton->joints.count);
    drop_spare_joints(&lean, scheme, true);
    bool *spare = NEW(arena, bool, lean.joints.count + 1) + 1;
    for (int j = 0; j < lean.joints.count; j++) {
        const part_t part = joints[j].role.part;
        if (joints[j].role.use != USE_END && (part == PART_SPINE || part == PART_NECK || part == PART_CLAVICLE)) {
            joints[j].role = lean.joints.items[j].role;
            spare[j] = joints[j].role.part == PART_NONE;
        }
        while (joints[j].role.part != PART_NONE && spare[joints[j].parent])
            joints[j].parent = joints[joints[j].parent].parent;
    }
}

static target_t design_target(arena_t *arena, const known_rig_t *rig, const scheme_t *scheme, bool root)
{
    target_t target = {numbered(arena, &rig->skeleton, scheme), .scheme = scheme};
    skeleton_t *skeleton = &target.skeleton;
    if (scheme) {
        add_required_joints(arena, skeleton, scheme);
        add_twist_joints(arena, skeleton, scheme->twists);
    }
    const bool link = scheme && scheme->needs[NEEDS_ROOT_LINK];
    if (root || link || (scheme && scheme->needs[NEEDS_ROOT]))
        add_ground_root(arena, skeleton, link);
    const int count = skeleton->joints.count, most = count + (scheme ? scheme->followers.count : 0);
    int *sources = NEW(arena, int, most);
    for (int j = 0; j < most; j++)
        sources[j] = j < count ? source_of(&skeleton->joints.items[j]) : -1;
    frame_joints(skeleton, scheme ? scheme : &(scheme_t){.axes = FRAMES_BODY});
    for (int j = 0; j < count; j++) {
        joint_t *joint = &skeleton->joints.items[j];
        joint->name = sources[j] < 0 ? NULL : rig->found.joints[sources[j]].joint.name;
        if (sources[j] >= 0 && (!scheme || joint->role.part == PART_NONE))
            keep_frame(joint, &rig->found.joints[sources[j]]);
    }
    if (scheme) {
        bypass_spare_joints(arena, skeleton, scheme);
        name_joints(arena, skeleton, scheme);
        add_followers(arena, skeleton, scheme);
    } else if (sources[0] < 0) {
        skeleton->joints.items[0].name = unused_name(arena, skeleton, count, "root");
    }
    target.sources = sources;
    target.nodes = NEW(arena, int, most);
    return target;
}

// For each node, whether it is a joint or lies above one.
static const bool *find_bearers(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    bool *bears = NEW(arena, bool, document->nodes.count);
    for (int j = 0; j < rig->found.joint_count; j++)
        for (int n = rig->found.joints[j].node; n >= 0 && !bears[n]; n = document->nodes.items[n].parent)
            bears[n] = true;
    return bears;
}

// A mesh or camera on a node whose frame will change moves to a child, whose frame need not.
static void unload_bearers(arena_t *arena, document_t *document, const bool *bears)
{
    for (int n = 0, count = document->nodes.count; n < count; n++) {
        node_t *old = &document->nodes.items[n], child = *old;
        if (!bears[n] || (old->mesh < 0 && old->camera < 0))
            continue;
        old->mesh = old->skin = old->camera = -1;
        old->morph_weights = NULL;
        child = (node_t){arena_format(arena, "%s_object", child.name ? child.name : ""),
                         n,
                         0,
                         TRANSFORM_IDENTITY,
                         child.mesh,
                         child.skin,
                         child.camera,
                         .morph_weights = child.morph_weights};
        const int carrier = document_add_node(arena, document, child);
        for (clip_t *clip = document->clips.items; clip < document->clips.items + document->clips.count; clip++) {
            channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
            for (int c = 0; c < clip->channel_count; c++)
                if (channels[c].path == PATH_MORPH_WEIGHTS && channels[c].node == n)
                    channels[c].node = carrier;
            clip->channels = channels;
        }
    }
}

// The node above a joint that has no joint above it.
static int holder_of(const document_t *document, const known_rig_t *rig)
{
    return document->nodes.items[rig->found.joints[0].node].parent;
}

static void place_nodes(arena_t *arena, document_t *document, const known_rig_t *rig, const target_t *target)
{
    const int holder = holder_of(document, rig);
    for (int j = 0; j < target->skeleton.joints.count; j++) {
        const joint_t *joint = &target->skeleton.joints.items[j];
        const found_joint_t *found = target->sources[j] >= 0 ? &rig->found.joints[target->sources[j]] : NULL;
        if (!found)
            PUSH(arena, document->nodes, node_plain(NULL));
        target->nodes[j] = found ? found->node : document->nodes.count - 1;
        node_t *node = &document->nodes.items[target->nodes[j]];
        node->name = arena_format(arena, "%s", joint->name);
        node->role = joint->role.part == PART_NONE ? NULL : arena_format(arena, "%s", role_text(joint->role).text);
        const bool under_new = joint->parent >= 0 && target->sources[joint->parent] < 0;
        if (!found || under_new || found->joint.parent != (joint->parent < 0 ? -1 : target->sources[joint->parent]))
            node->parent = joint->parent < 0 ? holder : target->nodes[joint->parent];
    }
}

// The joint that a weightless follower stays with, or -1.
static int followed_joint(const target_t *target, int joint)
{
    const joint_t *own = &target->skeleton.joints.items[joint];
    for (int i = 0;
         target->scheme && own->role.part == PART_NONE && !own->deforms && i < target->scheme->followers.count; i++)
        if (text_equal(target->scheme->followers.items[i].name, own->name))
            return joint_with_name(&target->skeleton, target->scheme->followers.items[i].follows);
    return -1;
}

static seat_t rigid_seat(int leader, vec3 position, quat rotation)
{
    return (seat_t){leader, mat4_from_transform((transform_t){position, quat_unit(rotation), v3(1, 1, 1)}), true};
}

// What lies above the joints comes to the origin, as skinned meshes do, and what lies between them loses its scale.
static const seat_t *find_seats(arena_t *arena, document_t *after, const document_t *before, const known_rig_t *rig,
                                const target_t *target)
{
    const tree_t tree = tree_of(arena, before);
    const bool *bears = find_bearers(arena, before, rig), *in_skin = nodes_in_skins(arena, before);
    bool *is_joint = COPY(arena, bool, in_skin, tree.count);
    for (int j = 0; j < rig->found.joint_count; j++)
        is_joint[rig->found.joints[j].node] = true;
    seat_t *seats = NEW(arena, seat_t, after->nodes.count);
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i], parent = before->nodes.items[n].parent;
        const bool on_top = parent < 0 || seats[parent].leader < 0, skinned = before->nodes.items[n].skin >= 0;
        mat4 inverse;
        seats[n] = (seat_t){n, tree.world[n], false};
        if ((skinned && !is_joint[n]) || (bears[n] && !is_joint[n] && on_top))
            seats[n] = (seat_t){-1, MAT4_IDENTITY, true};
        else if (bears[n] && mat4_invert(&tree.world[n], &inverse))
            seats[n] = rigid_seat(n, mat4_translation(&tree.world[n]), QUAT_IDENTITY);
        if (skinned && !on_top)
            after->nodes.items[n].parent = -1;
    }
    for (int j = 0; j < target->skeleton.joints.count; j++) {
        const joint_t *joint = &target->skeleton.joints.items[j];
        const int node = target->nodes[j];
        if (target->sources[j] < 0)
            seats[node] = rigid_seat(joint->parent < 0 ? -1 : seats[target->nodes[joint->parent]].leader,
                                     joint->position, joint_frame(joint));
        else if (seats[node].clean)
            seats[node] = rigid_seat(node, mat4_translation(&tree.world[node]), joint_frame(joint));
    }
    for (int j = 0; j < target->skeleton.joints.count; j++)
        if (followed_joint(target, j) >= 0)
            seats[target->nodes[j]] = seats[target->nodes[followed_joint(target, j)]];
    return seats;
}

static void report_changes(const target_t *target, findings_t *findings)
{
    int added = 0, unknown = 0;
    for (int j = 0; j < target->skeleton.joints.count; j++) {
        added += target->sources[j] < 0;
        unknown += target->sources[j] >= 0 && target->skeleton.joints.items[j].role.part == PART_NONE;
    }
    if (added)
        findings_add(findings, SEVERITY_INFO, "joints_added", "'sinew skin' gives weight to those that are bones",
                     "joints were added, with no weight: %d", added);
    if (unknown && target->scheme)
        findings_add(findings, SEVERITY_INFO, "joints_kept", NULL,
                     "joints of no known role kept their names and frames: %d", unknown);
}

document_t *document_rename_rig(arena_t *arena, const document_t *document, const known_rig_t *rig,
                                const convention_t *convention, bool root, findings_t *findings)
{
    if (!rig->skeleton.joints.count)
        fail(arena_context(arena), FAILURE_INPUT, "the model has no skeleton to rename; 'sinew rig' makes one");
    arena_t *scratch = arena_open(arena);
    const target_t target =
        design_target(scratch, rig, convention ? &convention->schemes[rig->skeleton.plan] : NULL, root);
    document_t *before = document_derive(arena, document);
    unload_bearers(arena, before, find_bearers(scratch, document, rig));
    document_t *after = document_derive(arena, before);
    place_nodes(arena, after, rig, &target);
    document_reframe(arena, after, before, find_seats(scratch, after, before, rig, &target), findings);
    LIST(int) added = {0};
    for (int j = 0; j < target.skeleton.joints.count; j++)
        if (target.sources[j] < 0)
            PUSH(scratch, added, target.nodes[j]);
    skins_follow_frames(arena, after, before, added.items, added.count, findings);
    skins_join_roots(arena, after);
    scenes_follow(arena, after, before);
    after->plan = plan_name(rig->skeleton.plan);
    report_changes(&target, findings);
    arena_close(scratch);
    return after;
}
