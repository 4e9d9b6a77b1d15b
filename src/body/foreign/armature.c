#include "body/foreign/armature.h"

// Shares of the size: under which two joints are one, and within which a pelvis has its spine and its thighs.
static const float COINCIDENT = 0.003f, PELVIS_SPAN = 0.22f;
// A share of the skin's area that is only a stray weight.
static const float STRAY_FLESH = 2e-5f;
// A rig is driven by machinery if this share of its deforming joints have a weightless double.
static const float MACHINE_SHARE = 0.6f;
// A twist joint lies this near its bone, as a share of the bone's length.
static const float ON_BONE = 0.04f;
// And that bone is a limb's, at least this share of the size.
static const float TWISTED_BONE = 0.08f;
// A leaf named as a tip is a marker still with this share of its parent's flesh.
static const float TIP_FLESH = 0.25f;
enum { LEAST_BODY = 6 }; // joints that make weights, or Rigify's prefix, worth believing

static bool has_flesh(const bone_t *bone)
{
    return bone->flesh > STRAY_FLESH;
}

// Sets `flesh`, and puts each tip as far beyond the middle of the flesh as the joint is before it.
static void weigh_flesh(arena_t *arena, armature_t *armature, const soup_t *soup, rig_weights_t weights)
{
    vec3 *sums = NEW(arena, vec3, armature->count);
    float total = 0;
    for (size_t t = 0; t < (size_t)soup->triangle_count; t++) {
        const int *corners = soup->corners + 3 * t;
        const vec3 a = soup->points[corners[0]];
        const float area =
            v3_length(v3_cross(v3_sub(soup->points[corners[1]], a), v3_sub(soup->points[corners[2]], a)));
        for (int k = 0; k < 3 * weights.width; k++) {
            const size_t point = (size_t)corners[k / weights.width], slot = point * weights.width + k % weights.width;
            const float amount = area * weights.amounts[slot];
            armature->bones[weights.joints[slot]].flesh += amount;
            sums[weights.joints[slot]] = v3_step(sums[weights.joints[slot]], soup->points[point], amount);
            total += amount;
        }
    }
    int fleshed = 0;
    for (int j = 0; j < armature->count && total > 0; j++) {
        bone_t *bone = &armature->bones[j];
        if (bone->flesh > STRAY_FLESH * total)
            bone->tip = v3_lerp(bone->position, v3_scale(sums[j], 1 / bone->flesh), 2);
        bone->flesh /= total;
        fleshed += has_flesh(bone);
    }
    armature->fleshed = fleshed >= LEAST_BODY || 2 * fleshed > armature->count;
    for (int j = 0; j < armature->count && !armature->fleshed; j++) {
        armature->bones[j].flesh = 0;
        armature->bones[j].tip = armature->bones[j].position;
    }
}

// Measures the bones proper, since a root may be left far behind and a control may float anywhere.
static void normalise(armature_t *armature)
{
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int j = 0; j < armature->count; j++) {
        const bone_t *bone = &armature->bones[j];
        if (armature->fleshed ? has_flesh(bone) : bone->duty == DUTY_BONE && bone->parent >= 0) {
            low = v3_min(low, v3_min(bone->position, bone->tip));
            high = v3_max(high, v3_max(bone->position, bone->tip));
        }
    }
    const float size = v3_largest(v3_sub(high, low));
    if (!(size > 1e-12f && isfinite(size)))
        return;
    const vec3 middle = v3_lerp(low, high, 0.5f);
    armature->origin = v3_step(armature->origin, middle, armature->size);
    armature->size *= size;
    for (int j = 0; j < armature->count; j++) {
        armature->bones[j].position = v3_scale(v3_sub(armature->bones[j].position, middle), 1 / size);
        armature->bones[j].tip = v3_scale(v3_sub(armature->bones[j].tip, middle), 1 / size);
    }
}

// Hangs each joint from the nearest bone above it.
static void bypass(armature_t *armature)
{
    bone_t *bones = armature->bones;
    for (int j = 0; j < armature->count; j++)
        while (bones[j].parent >= 0 && bones[bones[j].parent].duty != DUTY_BONE)
            bones[j].parent = bones[bones[j].parent].parent;
    armature_link(armature);
}

// Joints with no flesh that stand exactly where one with flesh does.
static int count_shadows(const armature_t *armature)
{
    int shadows = 0;
    for (const bone_t *bone = armature->bones; bone < armature->bones + armature->count; bone++) {
        bool shadow = false;
        for (int j = 0; j < armature->count && !has_flesh(bone) && !shadow; j++)
            shadow =
                has_flesh(&armature->bones[j]) && v3_distance(armature->bones[j].position, bone->position) < COINCIDENT;
        shadows += shadow;
    }
    return shadows;
}

static void set_aside_machinery(armature_t *armature)
{
    int deformers = 0, fleshed = 0;
    for (int j = 0; j < armature->count; j++) {
        deformers += armature->bones[j].cue.deformer;
        fleshed += has_flesh(&armature->bones[j]);
    }
    const bool machine = armature->fleshed && (float)count_shadows(armature) > MACHINE_SHARE * (float)fleshed;
    for (int j = 0; j < armature->count; j++) {
        bone_t *bone = &armature->bones[j];
        const cue_t *cue = &bone->cue;
        const bool spare = !has_flesh(bone) && !cue->deformer;
        const bool body_part = cue->part > PART_ROOT && !cue->control && !cue->goal;
        if (cue->twist && !cue->control)
            bone->duty = DUTY_TWIST;
        else if (cue->socket && (spare || cue->part == PART_NONE || cue->segment == SEGMENT_HAND))
            bone->duty = DUTY_SOCKET;
        else if (spare && (cue->control || cue->goal || deformers >= LEAST_BODY || (machine && !body_part)))
            bone->duty = cue->part == PART_ROOT && bone->parent < 0 ? DUTY_STAND : DUTY_CONTROL;
    }
}

// A joint on top with no flesh is part of the body only if, like a pelvis, it has several chains that start near it.
static bool is_stand(const armature_t *armature, const bone_t *top)
{
    const bone_t *bones = armature->bones;
    if (has_flesh(top) || top->child < 0 || (top->cue.part > PART_ROOT && top->cue.part != PART_EXTRA))
        return false;
    int near = 0, largest = top->child;
    for (int child = top->child; child >= 0; child = bones[child].sibling) {
        if (armature->fleshed && bones[child].load <= STRAY_FLESH)
            continue;
        near += bones[child].count > 1 && v3_distance(bones[child].position, top->position) < PELVIS_SPAN;
        largest = bones[child].count > bones[largest].count || bones[child].load > top->load / 2 ? child : largest;
    }
    const float gap = v3_distance(bones[largest].position, top->position);
    // With no weights to go by, the first bone of a fish or a snake is told from a root only by its place or its name.
    const bool at_origin =
        v3_length(v3_step(armature->origin, top->position, armature->size)) < COINCIDENT * armature->size;
    const bool suspect = armature->fleshed || top->cue.part == PART_ROOT || at_origin ||
                         (gap < COINCIDENT && top->count == bones[largest].count + 1);
    return suspect && (near < 2 || gap > PELVIS_SPAN);
}

static void set_aside_stands(armature_t *armature)
{
    for (bool again = true; again; bypass(armature)) {
        again = false;
        for (int i = 0; i < armature->order_count; i++) {
            bone_t *bone = &armature->bones[armature->order[i]];
            if (bone->parent < 0 && is_stand(armature, bone)) {
                bone->duty = DUTY_STAND;
                again = true;
            }
        }
    }
}

// The top of the piece that is most like a trunk: large, central, or named as a pelvis.
static int main_top(const armature_t *armature)
{
    int best = -1;
    float most = -INFINITY;
    for (int i = 0; i < armature->order_count && armature->bones[armature->order[i]].parent < 0; i++) {
        const bone_t *bone = &armature->bones[armature->order[i]];
        const bool trunk = bone->cue.part == PART_SPINE && bone->cue.side == SIDE_MIDDLE;
        const float score = 3 * (float)bone->count / (float)armature->order_count - v3_length(bone->position) +
                            (float)trunk * (bone->cue.segment == SEGMENT_GIRDLE ? 1.5f : 1) -
                            0.3f * (float)armature->order[i] / (float)armature->count;
        if (best < 0 || score > most) {
            most = score;
            best = armature->order[i];
        }
    }
    return best;
}

// A loose piece is a control if it has no flesh or, where nothing has, if it is small and named as no part. A second
// figure in the scene is set aside too.
static void set_aside_loose(armature_t *armature, int top)
{
    bone_t *bones = armature->bones;

    for (int i = 0; i < armature->order_count; i++) {
        const int j = armature->order[i];
        const bool useful =
            armature->fleshed ? bones[j].load > STRAY_FLESH : bones[j].cue.part > PART_ROOT || bones[j].count > 3;
        const bool another_body = bones[j].cue.part == PART_SPINE && bones[j].cue.segment == SEGMENT_GIRDLE &&
                                  bones[top].cue.segment == SEGMENT_GIRDLE && bones[j].count > 2 * LEAST_BODY;
        if (bones[j].parent < 0 ? j != top && (!useful || another_body) : bones[bones[j].parent].duty == DUTY_CONTROL)
            bones[j].duty = DUTY_CONTROL;
    }
    bypass(armature);
}

// A bone is likely to carry a loose piece that lies at its tip or on its line, and on its own side.
static float joining_cost(const armature_t *armature, const found_skeleton_t *found, int host, int loose)
{
    const bone_t *from = &armature->bones[host], *to = &armature->bones[loose];
    const vec3 gap = v3_sub(to->position, from->position);
    const vec3 line = quat_rotate(found->joints[host].joint.rotation, v3(0, 1, 0));
    const vec3 end = from->child < 0 ? from->tip : armature->bones[from->child].position;
    const float off_line = v3_length(v3_dot(gap, line) > 0 ? v3_reject(gap, line) : gap);
    const float off_bone = v3_distance(to->position, segment_nearest(to->position, from->position, end));
    const bool crosses = from->cue.side != SIDE_MIDDLE && from->cue.side != to->cue.side;
    const bool strange = from->cue.part > PART_CLAVICLE && to->cue.part > PART_ROOT && from->cue.part != to->cue.part;
    float cost =
        lesser(off_line + 0.25f * v3_length(gap), off_bone + 0.1f * v3_length(gap)) + 0.2f * (float)(crosses + strange);
    // Rigify hangs a bone from machinery that stands in the place of its true parent.
    for (int above = found->joints[loose].joint.parent; above >= 0; above = found->joints[above].joint.parent)
        if (v3_distance(armature->bones[above].position, to->position) > COINCIDENT)
            return v3_distance(armature->bones[above].position, from->position) < COINCIDENT &&
                           armature->bones[above].duty == DUTY_CONTROL
                       ? 0.3f * cost
                       : cost;
    return cost;
}

// Grows the tree from `top`, by the cheapest join each time.
static void join_pieces(arena_t *arena, armature_t *armature, const found_skeleton_t *found, int top)
{
    bone_t *bones = armature->bones;
    int *piece = NEW(arena, int, armature->count), *host = NEW(arena, int, armature->count);
    float *cost = NEW(arena, float, armature->count);
    for (int i = 0; i < armature->order_count; i++) {
        const int j = armature->order[i];
        piece[j] = bones[j].parent < 0 ? j : piece[bones[j].parent];
        host[j] = -1;
    }
    for (int joined = top; joined >= 0;) {
        int next = -1;
        for (int l = 0; l < armature->order_count && !bones[armature->order[l]].depth; l++) {
            const int loose = armature->order[l];
            if (loose == top || bones[loose].parent >= 0)
                continue;
            for (int i = 0; i < armature->order_count; i++) {
                const int j = armature->order[i];
                if (piece[j] != joined || (bones[j].marker && j != joined))
                    continue;
                const float offer = joining_cost(armature, found, j, loose);
                if (host[loose] < 0 || offer < cost[loose]) {
                    cost[loose] = offer;
                    host[loose] = j;
                }
            }
            next = next < 0 || cost[loose] < cost[next] ? loose : next;
        }
        if (next >= 0)
            bones[next].parent = host[next];
        joined = next;
    }
    armature_link(armature);
}

// An unnamed twist joint is a dead end that lies on its parent's bone.
static void set_aside_twists(armature_t *armature)
{
    bone_t *bones = armature->bones;
    for (int i = 0; i < armature->order_count; i++) {
        bone_t *bone = &bones[armature->order[i]];
        if (bone->parent < 0 || bones[bone->parent].duty == DUTY_TWIST) {
            bone->duty = bone->parent < 0 ? DUTY_BONE : DUTY_TWIST;
            continue;
        }
        const vec3 from = bones[bone->parent].position,
                   last = bones[farthest_bone(armature, armature->order[i])].position;
        for (int next = bones[bone->parent].child; next >= 0 && bone->count <= 2; next = bones[next].sibling) {
            const vec3 to = bones[next].position;
            const float off = greater(v3_distance(last, segment_nearest(last, from, to)),
                                      v3_distance(bone->position, segment_nearest(bone->position, from, to)));
            if (off < ON_BONE * v3_distance(from, to) && v3_distance(from, to) > TWISTED_BONE &&
                v3_distance(bone->position, to) > COINCIDENT && bone->cue.part == bones[bone->parent].cue.part &&
                bones[next].duty == DUTY_BONE)
                bone->duty = DUTY_TWIST;
        }
    }
    bypass(armature);
}

// A leaf is a marker if it has neither flesh nor a name that says otherwise. Automatic weights give named markers some
// flesh, but little, or none beyond them.
static bool is_marker(const armature_t *armature, const bone_t *leaf)
{
    const bone_t *parent = &armature->bones[leaf->parent];
    if (!has_flesh(leaf))
        return leaf->cue.marker || (armature->fleshed && leaf->cue.part == PART_NONE);
    if (leaf->cue.marker && leaf->flesh < TIP_FLESH * parent->flesh)
        return true;
    const vec3 bone = v3_sub(leaf->position, parent->position), flesh = v3_sub(leaf->tip, leaf->position);
    const bool behind = v3_dot(v3_unit(flesh), v3_unit(bone)) < -0.3f || v3_length(flesh) < 0.15f * v3_length(bone);
    return behind && leaf->cue.marker;
}

static void find_markers(armature_t *armature)
{
    for (int i = 0; i < armature->order_count; i++) {
        bone_t *bone = &armature->bones[armature->order[i]];
        bone->marker = bone->child < 0 && bone->parent >= 0 && is_marker(armature, bone);
    }
}

armature_t armature_of(arena_t *arena, const found_skeleton_t *found, const soup_t *soup, rig_weights_t weights)
{
    const int count = found->joint_count;
    armature_t armature = {
        .bones = NEW(arena, bone_t, count), .count = count, .order = NEW(arena, int, count), .size = 1};
    for (int j = 0; j < count; j++) {
        const rig_joint_t *joint = &found->joints[j].joint;
        armature.bones[j] = (bone_t){
            .cue = cue_of(joint->name), .position = joint->position, .tip = joint->position, .parent = joint->parent};
    }
    weigh_flesh(arena, &armature, soup, weights);
    for (int j = 0; j < count; j++)
        if (found->joints[j].marker_count == 1)
            armature.bones[j].tip = found->joints[j].markers[0];
    normalise(&armature);
    set_aside_machinery(&armature);
    bypass(&armature);
    normalise(&armature);
    set_aside_stands(&armature);
    const int top = main_top(&armature);
    if (top < 0)
        return armature;
    set_aside_loose(&armature, top);
    normalise(&armature);
    find_markers(&armature);
    join_pieces(arena, &armature, found, top);
    set_aside_twists(&armature);
    find_markers(&armature);
    return armature;
}
