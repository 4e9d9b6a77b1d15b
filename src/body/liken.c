#include "body/liken.h"

#include "body/bone_chain.h"
#include "body/frames.h"
#include "body/joints.h"
#include "body/lineage.h"

#include <assert.h>

// Bodies are much alike if their sizes, and their places in sizes, differ by less than this, and their facings by less
// than this angle.
static const float ALIKE = 0.1f, ALIKE_FACING = 0.35f;
// In reaches (see `reach_of`): the gap under which two joints are one, and under which an ear is taken for an ear.
static const float COINCIDENT = 0.01f, SAME_EXTRA = 0.25f;
enum { FOOT = 2 };

typedef struct {
    arena_t *arena;
    const skeleton_t *reference, *fitted;
    joint_t *joints;
    quat *turns, facing;
    int *leaders;
    bool *placed, *astray;
    float size, reach;
} likening_t;

// A length that no pose changes, and that sets how far a body moves: a person's leg to the ankle, a walker's whole hind
// leg, or else the trunk and tail.
static float reach_of(const skeleton_t *skeleton)
{
    const role_t hind = {.part = PART_LEG, .pair = skeleton->plan == PLAN_QUADRUPED, .side = SIDE_LEFT};
    const bone_chain_t leg = bone_chain_of(skeleton, hind);
    if (leg.count && skeleton->plan <= PLAN_OCTOPOD) {
        const joint_t *last = &skeleton->joints.items[leg.joints[leg.count > FOOT ? FOOT : leg.count - 1]];
        const float sole = greater(0, v3_dot(last->position, skeleton->up) - skeleton->ground);
        const float length = leg.ends[leg.count > FOOT ? FOOT : leg.count - 1] + sole;
        if (length > 0)
            return length;
    }
    float length = 0;
    for (const joint_t *joint = skeleton->joints.items; joint < skeleton->joints.items + skeleton->joints.count;
         joint++)
        if (joint->role.use == USE_BONE &&
            (joint->role.part == PART_SPINE || joint->role.part == PART_NECK || joint->role.part == PART_TAIL))
            length += bone_span(joint);
    return length > 0 ? length : 1;
}

static quat facing_of(const skeleton_t *skeleton)
{
    return quat_from_axes(body_left(skeleton), skeleton->up, skeleton->forward);
}

// Arms and legs bend at joints that both chains have; any other chain is shared out by length.
static bool matches_by_index(const likening_t *l, role_t role, int own, int other)
{
    const bool jointed = (role.part == PART_ARM || role.part == PART_LEG) && l->fitted->plan <= PLAN_QUADRUPED;
    const bool spine = role.part == PART_SPINE || role.part == PART_TAIL;
    return (own == other && !spine) || (own < other && (jointed || role.digit)) ||
           (jointed && !role.digit && l->fitted->plan == PLAN_BIPED);
}

// Returns false if the new body has nothing for this chain.
static bool lay_chain(likening_t *l, role_t role, role_t fitted_role)
{
    const bone_chain_t own = bone_chain_of(l->reference, role), other = bone_chain_of(l->fitted, fitted_role);
    if (!other.count)
        return false;
    const bool by_index = matches_by_index(l, role, own.count, other.count) || own.ends[own.count] == 0;
    // A last bone of unknown length is taken to be as long as the others.
    const float last = own.ends[own.count] - own.ends[own.count - 1];
    const float whole = own.ends[own.count] * (last > 0 || by_index ? 1 : (float)own.count / (float)(own.count - 1));
    for (int k = 0; k < own.count && (!by_index || k < other.count); k++) {
        joint_t *joint = &l->joints[own.joints[k]];
        const joint_t *match = by_index ? &l->fitted->joints.items[other.joints[k]] : NULL;
        joint->position = match ? match->position : bone_chain_point(l->fitted, &other, own.ends[k] / whole);
        joint->tip = match && (k + 1 < own.count || own.count == other.count)
                         ? match->tip
                         : bone_chain_point(l->fitted, &other, k + 1 < own.count ? own.ends[k + 1] / whole : 1);
        l->placed[own.joints[k]] = true;
        joint->deforms |= role.part == PART_SPINE;
    }
    return true;
}

// Nothing shows where a snake's neck ends or its tail begins, so its whole length is shared out at once.
static void lay_snake(likening_t *l)
{
    const snake_t own = snake_of(l->arena, l->reference), other = snake_of(l->arena, l->fitted);
    const float whole = own.chain.ends[own.chain.count];
    for (int k = 0; k < own.chain.count && whole > 0; k++) {
        joint_t *joint = &l->joints[own.chain.joints[k]];
        const int toward = joint->role.part == PART_TAIL ? k + 1 : k - 1;
        joint->position = bone_chain_point(&other.skeleton, &other.chain, own.chain.ends[k] / whole);
        if (toward >= 0)
            joint->tip = bone_chain_point(&other.skeleton, &other.chain, own.chain.ends[toward] / whole);
        l->placed[own.chain.joints[k]] = true;
    }
}

// A copy that has only the roles of the placed joints, and only the directions that the reference has too.
static const quat *standard_frames(const likening_t *l, const skeleton_t *body, const joint_t *joints)
{
    const int count = l->reference->joints.count;
    skeleton_t bare = *body;
    bare.joints.items = COPY(l->arena, joint_t, joints, count);
    bare.joints.count = count;
    for (int j = 0; j < count; j++) {
        bare.joints.items[j].role = l->placed[j] ? joints[j].role : (role_t){.part = PART_NONE};
        if (bone_span(&l->reference->joints.items[j]) == 0)
            bare.joints.items[j].tip = joints[j].position;
    }
    int *sources = NEW(l->arena, int, count);
    skeleton_t hung = hang_by_roles(l->arena, &bare, sources);
    orient_joints(&hung, true);
    square_frames(&hung);
    quat *frames = NEW(l->arena, quat, count);
    for (int j = 0; j < count; j++)
        frames[sources[j]] = joint_frame(&hung.joints.items[j]);
    return frames;
}

// Whether the way that a bone points is its pose, which clips set, or its build, which they must leave alone.
static bool is_posed(const likening_t *l, int j)
{
    const role_t role = l->joints[j].role;
    role_t next = role;
    next.index++;
    if (role.part == PART_LEG)
        return !role.digit && (role.index < FOOT || joint_with_role(l->reference, next) >= 0);
    if (role.part == PART_SPINE || role.part == PART_NECK || role.part == PART_HEAD)
        return l->fitted->plan == PLAN_SERPENTINE || l->fitted->plan == PLAN_CHAIN;
    return role.part == PART_ARM || role.part == PART_WING || role.part == PART_TAIL;
}

// In a trunk that hangs from its head, a joint moves the flesh behind it. Returns the joint where that ends, or -1.
static int joint_behind(const likening_t *l, int j)
{
    const joint_t *joints = l->reference->joints.items;
    const int parent = joints[j].parent;
    if ((joints[j].role.part != PART_SPINE && joints[j].role.part != PART_NECK) || parent < 0 || !l->placed[parent] ||
        v3_distance(joints[j].tip, joints[parent].position) > COINCIDENT * l->reach)
        return -1;
    for (int child = j + 1; child < l->reference->joints.count; child++)
        if (joints[child].parent == j && l->placed[child] && joints[child].role.side == SIDE_MIDDLE)
            return child;
    return -1;
}

// A person's limbs take their roll from their hinges and palms. Any other bone takes the least turn after its parent's.
static void turn_placed(likening_t *l)
{
    const int count = l->reference->joints.count;
    const quat *then = standard_frames(l, l->reference, l->reference->joints.items);
    const quat *now = standard_frames(l, l->fitted, l->joints);
    int *order = NEW(l->arena, int, count);
    (void)hang_by_roles(l->arena, l->reference, order);
    for (int i = 0; i < count; i++) {
        const int j = order[i], before = bone_before(l->reference, j);
        const joint_t *old = &l->reference->joints.items[j];
        joint_t *joint = &l->joints[j];
        if (!l->placed[j])
            continue;
        if (l->fitted->plan == PLAN_BIPED && (old->role.part == PART_ARM || old->role.part == PART_LEG)) {
            l->turns[j] = quat_unit(quat_multiply(now[j], quat_inverse(then[j])));
        } else if (is_posed(l, j)) {
            const quat carried = before >= 0 ? l->turns[before] : l->facing;
            const int behind = joint_behind(l, j);
            const vec3 was =
                v3_toward(old->position, behind < 0 ? old->tip : l->reference->joints.items[behind].position);
            joint->tip = behind < 0 ? joint->tip : l->joints[behind].position;
            const vec3 is = v3_toward(joint->position, joint->tip);
            const bool aimed = v3_length(was) > 0 && v3_length(is) > 0;
            l->turns[j] = aimed ? quat_multiply(quat_between(quat_rotate(carried, was), is), carried) : carried;
        }
    }
}

// A point near a bone of the reference, beside that bone on the new body: stretched along it as the bone is.
static vec3 carried_point(const likening_t *l, int bone, vec3 point)
{
    const joint_t *old = &l->reference->joints.items[bone], *now = &l->joints[bone];
    const bool long_bone = bone_span(old) > COINCIDENT * l->reach && bone_span(now) > 0;
    const float along = long_bone ? segment_fraction(point, old->position, old->tip) : 0;
    const vec3 aside = v3_sub(point, v3_lerp(old->position, old->tip, along));
    const float size = long_bone && (old->role.part == PART_HEAD || (old->role.part == PART_ARM && old->role.index > 1))
                           ? clamp(bone_span(now) / bone_span(old), l->size / 2, 2 * l->size)
                           : l->size;
    return v3_step(v3_lerp(now->position, now->tip, along), quat_rotate(l->turns[bone], aside), size);
}

static int placed_joint_at(const likening_t *l, vec3 point)
{
    for (int j = 0; j < l->reference->joints.count; j++)
        if (l->placed[j] && v3_distance(l->reference->joints.items[j].position, point) < COINCIDENT * l->reach)
            return j;
    return -1;
}

// The bone that a joint with no counterpart goes with: that which it serves, lies at or hangs from. -1 for the floor.
static int anchor_of(const likening_t *l, int j, const int *anchors)
{
    const joint_t *old = &l->reference->joints.items[j];
    role_t served = old->role;
    served.use = USE_BONE;
    const int bone = old->role.use == USE_TWIST ? joint_with_role(l->reference, served) : bone_before(l->reference, j);
    if (bone >= 0 && l->placed[bone])
        return bone;
    if (old->role.part == PART_ROOT && old->role.use == USE_BONE)
        return -1;
    int above = old->parent;
    while (above >= 0 && !l->placed[above])
        above = l->reference->joints.items[above].parent;
    const int met = above < 0 ? placed_joint_at(l, old->position) : -1;
    return met >= 0 || old->parent < 0 ? met : anchors[old->parent];
}

// Extra chains are numbered in no fixed order, so one is laid on the fitted one that starts nearest to it.
static void lay_extra(likening_t *l, int j)
{
    float least = SAME_EXTRA * l->reach * l->size;
    const joint_t *nearest = NULL;
    for (const joint_t *other = l->fitted->joints.items; other < l->fitted->joints.items + l->fitted->joints.count;
         other++) {
        const float distance = v3_distance(other->position, l->joints[j].position);
        if (other->role.part == PART_EXTRA && !other->role.index && other->role.use == USE_BONE && distance < least) {
            least = distance;
            nearest = other;
        }
    }
    if (nearest && lay_chain(l, l->joints[j].role, nearest->role))
        for (int k = j; k < l->reference->joints.count; k++)
            l->turns[k] = same_chain(l->joints[k].role, l->joints[j].role) ? l->turns[j] : l->turns[k];
}

// A joint that was not fitted takes weight only where there is sure to be flesh: on a bone, in a hand or in a foot.
static bool lies_in_flesh(const likening_t *l, int j, int anchor)
{
    const joint_t *old = &l->reference->joints.items[j];
    if (anchor < 0 || old->role.use == USE_TWIST)
        return anchor >= 0;
    if (old->role.part != PART_NONE)
        return old->role.part != PART_EYE && old->role.part != PART_JAW && old->role.part != PART_EXTRA &&
               (old->role.part == PART_NECK || old->role.part == PART_CLAVICLE ||
                old->role.part == l->joints[anchor].role.part);
    for (int below = j + 1; below < l->reference->joints.count; below++)
        if (l->placed[below] && joint_is_under(l->reference, below, j))
            return true;
    return false;
}

static void carry_the_rest(likening_t *l, transform_t floor)
{
    const mat4 on_floor = mat4_from_transform(floor);
    int *anchors = NEW(l->arena, int, l->reference->joints.count);
    for (int j = 0; j < l->reference->joints.count; j++) {
        const joint_t *old = &l->reference->joints.items[j];
        joint_t *joint = &l->joints[j];
        const int anchor = anchors[j] = l->placed[j] ? j : anchor_of(l, j, anchors);
        const int leader = l->placed[j] ? bone_before(l->reference, j) : anchor;
        const bool apart =
            leader >= 0 && !joint_is_under(l->reference, j, leader) && !joint_is_under(l->reference, leader, j);
        l->leaders[j] = apart ? leader : -1;
        if (l->placed[j])
            continue;
        joint->position = anchor < 0 ? mat4_point(&on_floor, old->position) : carried_point(l, anchor, old->position);
        joint->tip = anchor < 0 ? mat4_point(&on_floor, old->tip) : carried_point(l, anchor, old->tip);
        l->turns[j] = anchor < 0 ? floor.rotation : l->turns[anchor];
        if (old->role.part == PART_EXTRA && old->role.use == USE_BONE && !old->role.index)
            lay_extra(l, j);
        anchors[j] = l->placed[j] ? j : anchor;
        joint->deforms &= l->placed[j] || lies_in_flesh(l, j, anchor);
        l->astray[j] = old->deforms && !joint->deforms;
    }
}

// How far below its hip a leg ends: as it rests, or with each bone turned back to the reference's direction.
static float leg_drop(const likening_t *l, role_t role, bool turned_back)
{
    const bone_chain_t leg = bone_chain_of(l->reference, role);
    float drop = 0;
    for (int k = 0; k < leg.count; k++) {
        const int j = leg.joints[k];
        const vec3 bone = v3_sub(l->joints[j].tip, l->joints[j].position);
        const quat back = turned_back ? quat_multiply(l->facing, quat_inverse(l->turns[j])) : QUAT_IDENTITY;
        drop -= v3_dot(quat_rotate(back, bone), l->fitted->up);
    }
    return drop;
}

static float height_of(const skeleton_t *skeleton, vec3 point)
{
    return v3_dot(point, skeleton->up) - skeleton->ground;
}

// Clips straighten legs that rest bent, or bend straight ones, so they must carry the body at another height. Of each
// pair, the leg that reaches lower bears it.
static void find_lift(const likening_t *l, likeness_t *likeness)
{
    const joint_t *joints = l->reference->joints.items;
    int bearer = joint_with_role(l->reference, (role_t){.part = PART_SPINE}), pairs = 0;
    float lift = 0;
    for (;; pairs++) {
        const role_t left = {PART_LEG, pairs, .side = SIDE_LEFT}, right = {PART_LEG, pairs, .side = SIDE_RIGHT};
        const int hip = joint_with_role(l->reference, left);
        if (hip < 0 || !l->placed[hip])
            break;
        lift += greater(leg_drop(l, left, true), leg_drop(l, right, true)) -
                greater(leg_drop(l, left, false), leg_drop(l, right, false));
        while (bearer >= 0 && !joint_is_under(l->reference, hip, bearer))
            bearer = joints[bearer].parent;
    }
    const bool crawls = !pairs && l->fitted->plan == PLAN_SERPENTINE;
    while (crawls && joints[bearer].parent >= 0 && l->placed[joints[bearer].parent])
        bearer = joints[bearer].parent;
    if (crawls) // a snake may rest reared, and then its clips lay it down
        lift = l->size * height_of(l->reference, joints[bearer].position) -
               height_of(l->fitted, l->joints[bearer].position);
    likeness->bearer = pairs || crawls ? bearer : -1;
    likeness->lift = v3_scale(l->fitted->up, pairs ? lift / (float)pairs : lift);
}

static vec3 under_pelvis(const skeleton_t *skeleton)
{
    const vec3 pelvis = skeleton->joints.items[joint_with_role(skeleton, (role_t){.part = PART_SPINE})].position;
    return v3_step(pelvis, skeleton->up, skeleton->ground - v3_dot(pelvis, skeleton->up));
}

static transform_t find_floor(const likening_t *l)
{
    const vec3 then = under_pelvis(l->reference), now = under_pelvis(l->fitted);
    const vec3 shift = v3_sub(now, quat_rotate(l->facing, v3_scale(then, l->size)));
    const bool alike = fabsf(l->size - 1) < ALIKE && quat_angle(l->facing, QUAT_IDENTITY) < ALIKE_FACING &&
                       fabsf(v3_dot(shift, l->fitted->up)) < ALIKE * l->reach && v3_length(shift) < l->reach;
    return alike ? TRANSFORM_IDENTITY : (transform_t){shift, l->facing, v3(l->size, l->size, l->size)};
}

likeness_t liken_skeleton(arena_t *arena, const skeleton_t *reference, const skeleton_t *fitted)
{
    const int count = reference->joints.count;
    assert(count > 0);
    skeleton_t skeleton = {
        .plan = fitted->plan, .up = fitted->up, .forward = fitted->forward, .ground = fitted->ground};
    for (int j = 0; j < count; j++)
        PUSH(arena, skeleton.joints, reference->joints.items[j]);
    likening_t l = {arena,
                    reference,
                    fitted,
                    skeleton.joints.items,
                    NEW(arena, quat, count),
                    .facing = quat_unit(quat_multiply(facing_of(fitted), quat_inverse(facing_of(reference)))),
                    .leaders = NEW(arena, int, count),
                    .placed = NEW(arena, bool, count),
                    .astray = NEW(arena, bool, count),
                    .size = reach_of(fitted) / reach_of(reference),
                    .reach = reach_of(reference)};
    for (int j = 0; j < count; j++) {
        const role_t role = reference->joints.items[j].role;
        l.turns[j] = l.facing;
        if (role.use == USE_BONE && !role.index && role.part > PART_ROOT && role.part != PART_EXTRA)
            (void)lay_chain(&l, role, role);
    }
    if (fitted->plan == PLAN_SERPENTINE)
        lay_snake(&l);
    turn_placed(&l);
    const transform_t floor = find_floor(&l);
    carry_the_rest(&l, floor);
    for (int c = 0; c < fitted->claims.count; c++)
        if (fitted->claims.items[c].bone.part != PART_SPINE && fitted->claims.items[c].bone.part != PART_EXTRA)
            PUSH(arena, skeleton.claims, fitted->claims.items[c]);
    likeness_t likeness = {skeleton, l.turns, l.leaders, l.astray, l.size, .floor = floor};
    find_lift(&l, &likeness);
    return likeness;
}
