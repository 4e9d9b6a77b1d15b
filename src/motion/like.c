#include "motion/like.h"

#include "body/plan_names.h"
#include "pose/pose.h"

static const float MOST_FRAMES = 1e5f; // of a follower in one clip

typedef struct {
    arena_t *arena, *scratch;
    const reference_t *reference;
    tree_t tree; // of the reference
    document_t *result;
    int *copies; // of each of the reference's nodes, or -1
    int *joints; // which joint each is, or -1
    vec3 lift;   // the likeness's, in the space of the bearer's parent
} copying_t;

// The joints in the order in which the reference's skins list them.
static const int *skin_order(const copying_t *c)
{
    const document_t *from = c->reference->document;
    const int count = c->reference->rig.found.joint_count;
    int *order = NEW(c->scratch, int, count), listed = 0;
    bool *taken = NEW(c->scratch, bool, count + 1) + 1;
    taken[-1] = true;
    for (int s = 0; s < from->skins.count; s++)
        for (int i = 0; i < from->skins.items[s].joint_count; i++) {
            const int joint = c->joints[from->skins.items[s].joints[i]];
            if (!taken[joint])
                order[listed++] = joint;
            taken[joint] = true;
        }
    for (int j = 0; j < count; j++)
        if (!taken[j])
            order[listed++] = j;
    return order;
}

// Binds the objects to joints that have their names and their order, and are yet to be put in place.
static void attach_joints(copying_t *c, const document_t *document, const gathered_t *gathered, rig_weights_t weights,
                          findings_t *findings)
{
    const known_rig_t *known = &c->reference->rig;
    const int count = known->found.joint_count, *order = skin_order(c);
    rig_joint_t *joints = NEW(c->scratch, rig_joint_t, count);
    uint16_t *places = NEW(c->scratch, uint16_t, count);
    for (int i = 0; i < count; i++) {
        const joint_t *joint = &known->skeleton.joints.items[order[i]];
        const char *role =
            joint->role.part == PART_NONE ? NULL : arena_format(c->scratch, "%s", role_text(joint->role).text);
        joints[i] = (rig_joint_t){joint->name, role, i ? 0 : -1, .rotation = QUAT_IDENTITY};
        places[order[i]] = (uint16_t)i;
    }
    const size_t slots = (size_t)gathered->soup.point_count * (size_t)weights.width;
    uint16_t *moved = NEW(c->scratch, uint16_t, slots);
    for (size_t i = 0; i < slots; i++)
        moved[i] = places[weights.joints[i]];
    weights.joints = moved;
    const rig_t rig = {joints, count, weights, plan_name(known->skeleton.plan)};
    c->result = document_attach_rig(c->arena, document, gathered, &rig, findings);
    for (int i = 0; i < count; i++)
        c->copies[known->found.joints[order[i]].node] = c->result->skins.items[c->result->skins.count - 1].joints[i];
}

// Those above a joint, and those under one that lead to no mesh or camera.
static void copy_other_nodes(const copying_t *c)
{
    const node_t *nodes = c->reference->document->nodes.items;
    bool *bears = NEW(c->scratch, bool, c->tree.count + 1) + 1, *loaded = NEW(c->scratch, bool, c->tree.count + 1) + 1;
    bool *under = NEW(c->scratch, bool, c->tree.count + 1) + 1;
    for (int i = c->tree.count - 1; i >= 0; i--) {
        const int n = c->tree.order[i];
        loaded[n] |= nodes[n].mesh >= 0 || nodes[n].camera >= 0;
        bears[nodes[n].parent] |= bears[n] || c->joints[n] >= 0;
        loaded[nodes[n].parent] |= loaded[n];
    }
    for (int i = 0; i < c->tree.count; i++) {
        const int n = c->tree.order[i];
        under[n] = c->joints[n] >= 0 || (under[nodes[n].parent] && (bears[n] || !loaded[n]));
        if (c->joints[n] < 0 && (bears[n] || under[n]))
            c->copies[n] = document_add_node(
                c->arena, c->result, node_plain(nodes[n].name ? arena_format(c->arena, "%s", nodes[n].name) : NULL));
    }
}

// A turn in world space, as seen from a node whose world matrix is `frame`.
static quat turn_seen_from(const mat4 *frame, quat turn)
{
    mat4 back, seen = mat4_from_transform((transform_t){.rotation = turn, .scale = v3(1, 1, 1)});
    if (!mat4_invert(frame, &back))
        return QUAT_IDENTITY;
    seen = mat4_multiply(&seen, frame);
    seen = mat4_multiply(&back, &seen);
    const vec3 x = v3_unit(mat4_direction(&seen, v3(1, 0, 0)));
    const vec3 y = v3_unit(v3_reject(mat4_direction(&seen, v3(0, 1, 0)), x));
    return quat_unit(quat_from_axes(x, y, v3_cross(x, y)));
}

// Gives the copies their parents and transforms.
static void arrange_nodes(copying_t *c)
{
    const likeness_t *likeness = &c->reference->likeness;
    mat4 *worlds = NEW(c->scratch, mat4, c->tree.count + 1) + 1;
    quat *turns = NEW(c->scratch, quat, c->tree.count + 1) + 1;
    worlds[-1] = mat4_from_transform(likeness->floor);
    turns[-1] = likeness->floor.rotation;
    node_t holder = node_plain("Placement");
    holder.local = likeness->floor;
    c->copies[-1] = mat4_is_identity(&worlds[-1]) ? -1 : document_add_node(c->arena, c->result, holder);
    for (int i = 0; i < c->tree.count; i++) {
        const int n = c->tree.order[i], joint = c->joints[n];
        const node_t *old = &c->reference->document->nodes.items[n];
        if (c->copies[n] < 0)
            continue;
        node_t *node = &c->result->nodes.items[c->copies[n]];
        node->parent = c->copies[old->parent];
        node->rank = i;
        node->local = old->local;
        turns[n] = joint < 0 ? turns[old->parent] : likeness->turns[joint];
        mat4 back;
        if (joint >= 0 && mat4_invert(&worlds[old->parent], &back)) {
            const quat own = quat_multiply(turns[n], quat_inverse(turns[old->parent]));
            node->local.rotation =
                quat_unit(quat_multiply(turn_seen_from(&worlds[old->parent], own), old->local.rotation));
            node->local.translation = mat4_point(&back, likeness->skeleton.joints.items[joint].position);
            c->lift = joint == likeness->bearer ? mat4_direction(&back, likeness->lift) : c->lift;
        }
        const mat4 local = mat4_from_transform(node->local);
        worlds[n] = mat4_multiply(&worlds[old->parent], &local);
    }
}

static void bind_where_they_rest(const copying_t *c)
{
    const tree_t tree = tree_of(c->scratch, c->result);
    skin_t *skin = &c->result->skins.items[c->result->skins.count - 1];
    float *binds = NEW(c->arena, float, 16 * skin->joint_count);
    for (int j = 0; j < skin->joint_count; j++) {
        mat4 bind;
        mat4_invert(&tree.world[skin->joints[j]], &bind);
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    skin->inverse_binds = array_of(c->arena, SCALAR_F32, binds, skin->joint_count, 16);
}

static const array_t *floats_of(arena_t *arena, const array_t *shape, const float *values)
{
    return array_of(arena, SCALAR_F32, values, shape->count, shape->width);
}

static bool is_bearer(const copying_t *c, int node)
{
    return c->joints[node] >= 0 && c->joints[node] == c->reference->likeness.bearer;
}

// Rotations and scales stay as they are. A translation leaves the new rest by as much as it left the old, to scale.
static channel_t copied_channel(const copying_t *c, const channel_t *old)
{
    const likeness_t *likeness = &c->reference->likeness;
    const vec3 then = c->reference->document->nodes.items[old->node].local.translation;
    const vec3 now =
        v3_step(c->result->nodes.items[c->copies[old->node]].local.translation, c->lift, is_bearer(c, old->node));
    float *values = array_copy_floats(c->arena, old->values);
    for (int row = 0; old->path == PATH_TRANSLATION && row < old->values->count; row++) {
        vec3 *key = (vec3 *)values + row;
        const float size = likeness->size / likeness->floor.scale.x;
        const bool tangent = old->interpolation == INTERPOLATE_CUBIC && row % 3 != 1;
        *key = tangent ? v3_scale(*key, size) : v3_step(now, v3_sub(*key, then), size);
    }
    return (channel_t){c->copies[old->node], old->path, old->interpolation,
                       floats_of(c->arena, old->times, array_copy_floats(c->arena, old->times)),
                       .values = floats_of(c->arena, old->values, values)};
}

// The path on which a joint stays with its leader, such as that of a foot which hangs from the root.
static channel_t following_channel(const copying_t *c, const clip_t *clip, const tree_t *tree, int node, int leader)
{
    arena_t *scratch = arena_open(c->scratch);
    const float duration = clip_duration(clip);
    const int count =
        (int)lesser(roundf(duration * clip_frame_rate(clip)), MOST_FRAMES) + 1 + (duration > 0 && duration < 0.05f);
    float *times = NEW(c->arena, float, count);
    vec3 *places = NEW(c->arena, vec3, count);
    mat4 *worlds = NEW(scratch, mat4, tree->count + 1) + 1, back;
    worlds[-1] = MAT4_IDENTITY;
    mat4_invert(&tree->world[leader], &back);
    const vec3 grip = mat4_point(&back, mat4_translation(&tree->world[node]));
    pose_t pose = pose_at_rest(scratch, c->result);
    for (int k = 0; k < count; k++) {
        times[k] = k ? duration * (float)k / (float)(count - 1) : 0;
        pose_play(&pose, clip, times[k]);
        pose_worlds(c->result, tree, pose.locals, worlds);
        mat4_invert(&worlds[c->result->nodes.items[node].parent], &back);
        places[k] = mat4_point(&back, mat4_point(&worlds[leader], grip));
    }
    arena_close(scratch);
    return (channel_t){node, PATH_TRANSLATION, INTERPOLATE_LINEAR, array_of(c->arena, SCALAR_F32, times, count, 1),
                       .values = array_of(c->arena, SCALAR_F32, places, count, 3)};
}

// A joint that the clip leaves alone must lie as it rests in the reference, which is not as it rests here.
static channel_t resting_channel(const copying_t *c, int node, channel_path_t path)
{
    const transform_t *rest = &c->reference->document->nodes.items[node].local;
    const array_t *value = path == PATH_ROTATION ? array_of(c->scratch, SCALAR_F32, rest->rotation.at, 1, 4)
                                                 : array_of(c->scratch, SCALAR_F32, rest->translation.at, 1, 3);
    const array_t *start = array_of(c->scratch, SCALAR_F32, NEW(c->scratch, float, 1), 1, 1);
    return copied_channel(c, &(channel_t){node, path, INTERPOLATE_LINEAR, start, .values = value});
}

static void copy_clip(const copying_t *c, const clip_t *old, const tree_t *tree)
{
    const found_skeleton_t *found = &c->reference->rig.found;
    const int *leaders = c->reference->likeness.leaders;
    LIST(channel_t) channels = {0};
    bool *turned = NEW(c->scratch, bool, c->tree.count), moves = false, lifted = false;
    for (const channel_t *channel = old->channels; channel < old->channels + old->channel_count; channel++) {
        if (channel->path > PATH_SCALE || c->copies[channel->node] < 0)
            continue;
        moves = true;
        lifted |= channel->path == PATH_TRANSLATION && is_bearer(c, channel->node);
        turned[channel->node] |= channel->path == PATH_ROTATION;
        if (channel->path != PATH_TRANSLATION || c->joints[channel->node] < 0 || leaders[c->joints[channel->node]] < 0)
            PUSH(c->arena, channels, copied_channel(c, channel));
    }
    if (!moves)
        return;
    for (int j = 0; j < found->joint_count; j++)
        if (!turned[found->joints[j].node])
            PUSH(c->arena, channels, resting_channel(c, found->joints[j].node, PATH_ROTATION));
    const int bearer = c->reference->likeness.bearer;
    if (!lifted && bearer >= 0 && leaders[bearer] < 0)
        PUSH(c->arena, channels, resting_channel(c, found->joints[bearer].node, PATH_TRANSLATION));
    for (int j = 0; j < found->joint_count; j++)
        if (leaders[j] >= 0)
            PUSH(c->arena, channels,
                 following_channel(c, &(clip_t){.channels = channels.items, .channel_count = channels.count}, tree,
                                   c->copies[found->joints[j].node], c->copies[found->joints[leaders[j]].node]));
    PUSH(c->arena, c->result->clips,
         (clip_t){old->name ? arena_format(c->arena, "%s", old->name) : NULL, channels.items,
                  .channel_count = channels.count});
}

document_t *document_attach_like(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                 rig_weights_t weights, const reference_t *reference, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const int count = reference->document->nodes.count;
    copying_t c = {arena,
                   scratch,
                   reference,
                   tree_of(scratch, reference->document),
                   .copies = NEW(scratch, int, count + 1) + 1,
                   .joints = NEW(scratch, int, count)};
    for (int n = 0; n < count; n++)
        c.copies[n] = c.joints[n] = -1;
    for (int j = 0; j < reference->rig.found.joint_count; j++)
        c.joints[reference->rig.found.joints[j].node] = j;
    attach_joints(&c, document, gathered, weights, findings);
    const document_t *flat = document_derive(scratch, c.result);
    copy_other_nodes(&c);
    arrange_nodes(&c);
    skins_join_roots(arena, c.result);
    scenes_follow(arena, c.result, flat);
    bind_where_they_rest(&c);
    const tree_t tree = tree_of(scratch, c.result);
    for (int i = 0; reference->with_clips && i < reference->document->clips.count; i++)
        copy_clip(&c, &reference->document->clips.items[i], &tree);
    arena_close(scratch);
    return c.result;
}
