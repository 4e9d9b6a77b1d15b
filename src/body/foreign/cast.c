// Gives roles to the trunk, the face and all that is left over, once the anatomy is known.
#include "body/foreign/anatomy.h"

// Shares of the size: how near two bones are to count as one pelvis, and how far behind it a nameless tail must end.
static const float ONE_PELVIS = 0.06f, TAIL_BEHIND = 0.08f;
static const float ON_GROUND = 0.06f; // how far above the lowest joint a root may be

typedef struct {
    const armature_t *armature;
    const anatomy_t *anatomy;
    role_t *roles;
    int *path; // room for every bone
} casting_t;

void cast_chain(const armature_t *armature, const int *path, int count, role_t first, role_t *roles)
{
    for (int i = 0; i < count; i++, first.index++) {
        roles[path[i]] = first;
        if (i == count - 1 && first.index && armature->bones[path[i]].marker)
            roles[path[i]].use = USE_END;
    }
}

// The end of the chain in the middle that runs farthest back from `from` without passing a bone with a role; or -1.
static int find_tail_end(const casting_t *casting, int from)
{
    const armature_t *armature = casting->armature;
    const bone_t *bones = armature->bones;
    int best = -1;
    float most = casting->anatomy->plan == PLAN_BIPED ? 2 * TAIL_BEHIND : TAIL_BEHIND;
    for (int i = 0; i < armature->order_count; i++) {
        const int end = armature->order[i], count = bones_between(armature, from, end, casting->path);
        float length = v3_distance(bones[end].position, bones[end].tip), named = 0;
        bool free = count > 1 && !casting->anatomy->sided[end];
        for (int k = 1; k < count; k++) {
            const bone_t *bone = &bones[casting->path[k]];
            free &= casting->roles[casting->path[k]].part == PART_NONE && bone->cue.part != PART_EXTRA &&
                    bone->cue.part != PART_ROOT;
            length += v3_distance(bone->position, bones[casting->path[k - 1]].position);
            named += bone->cue.part == PART_TAIL;
        }
        const float behind = v3_dot(v3_sub(bones[from].position, bones[end].tip), casting->anatomy->forward);
        const bool limbless = casting->anatomy->hind < 0; // and so it may be coiled
        const float score =
            (limbless ? length : behind + lesser(length, 2 * behind)) + 0.3f * named + 0.02f * (float)count;
        if (free && score > most) {
            most = score;
            best = end;
        }
    }
    return best;
}

// With no legs, the pelvis is the top of the hierarchy, unless that is at one end of the body.
static int legless_pelvis(const casting_t *casting)
{
    const int head = casting->anatomy->head, end = find_tail_end(casting, head);
    if (end < 0)
        return casting->armature->order[0];
    const int top = common_bone(casting->armature, head, end);
    const int count = bones_between(casting->armature, head, end, casting->path);
    return top == head || top == end ? casting->path[count / 2] : top;
}

// Rigs often hang the legs from a bone just under or just above the one that carries the whole body.
static int find_pelvis(const casting_t *casting)
{
    const anatomy_t *anatomy = casting->anatomy;
    const bone_t *bones = casting->armature->bones;
    if (anatomy->hind < 0)
        return legless_pelvis(casting);
    int pelvis = common_bone(casting->armature, anatomy->hind, anatomy->head);
    if (anatomy->plan != PLAN_BIPED && v3_distance(bones[pelvis].position, bones[anatomy->hind].position) > ONE_PELVIS)
        return anatomy->hind;
    const int above = bones[pelvis].parent;
    if (above >= 0 && bones[pelvis].cue.segment != SEGMENT_GIRDLE && bones[above].cue.part != PART_ROOT &&
        (bones[above].cue.segment == SEGMENT_GIRDLE || (anatomy->plan == PLAN_BIPED && bones[above].flesh > 0.005f)))
        return above;
    if (pelvis != anatomy->hind && bones[anatomy->hind].parent == pelvis && anatomy->plan == PLAN_BIPED)
        casting->roles[anatomy->hind] = (role_t){.part = PART_SPINE, .use = USE_LINK};
    return pelvis;
}

static void cast_trunk(const casting_t *casting)
{
    const armature_t *armature = casting->armature;
    const int pelvis = find_pelvis(casting), *path = casting->path;
    const int count = bones_between(armature, pelvis, casting->anatomy->head, casting->path);
    int neck = count - 1;
    for (int i = 0; i < count - 1; i++)
        if (path[i] == casting->anatomy->fore && casting->anatomy->hind >= 0)
            neck = i + 1;
    // An unnamed neck that carries the clavicles, as in 3ds Max, is the last bone before the head.
    if (neck == count - 1 && count > 5 && casting->anatomy->plan == PLAN_BIPED &&
        armature->bones[path[neck - 1]].cue.part == PART_NONE)
        neck--;
    for (int i = count - 2; i > 0; i--)
        if (armature->bones[path[i]].cue.part == PART_NECK)
            neck = i;
    neck = clamp_int(neck, 1, count);
    cast_chain(armature, path, neck, (role_t){.part = PART_SPINE}, casting->roles);
    cast_chain(armature, path + neck, count - 1 - neck, (role_t){.part = PART_NECK}, casting->roles);
    if (count > 1)
        casting->roles[path[count - 1]] = (role_t){.part = PART_HEAD};
    const int bases[] = {casting->anatomy->hind, pelvis, count > 2 ? path[1] : -1};
    for (int i = 0, end = -1; i < COUNT_OF(bases) && end < 0; i++) {
        end = bases[i] < 0 ? -1 : find_tail_end(casting, bases[i]);
        if (end >= 0)
            cast_chain(armature, path + 1, bones_between(armature, bases[i], end, casting->path) - 1,
                       (role_t){.part = PART_TAIL}, casting->roles);
    }
}

// Pairs of one part are numbered from the front, and a biped's from the top.
static void cast_limbs(arena_t *arena, const casting_t *casting)
{
    const anatomy_t *anatomy = casting->anatomy;
    const bone_t *bones = casting->armature->bones;
    const vec3 way = anatomy->plan == PLAN_BIPED ? anatomy->up : anatomy->forward;
    float along[MOST_LIMB_PAIRS];
    for (int p = 0; p < anatomy->pair_count; p++)
        along[p] =
            v3_dot(v3_add(bones[anatomy->pairs[p].tops[0]].centre, bones[anatomy->pairs[p].tops[1]].centre), way);
    for (int p = 0; p < anatomy->pair_count; p++) {
        role_t limb = {.part = anatomy->pairs[p].part};
        for (int q = 0; q < anatomy->pair_count; q++)
            limb.pair +=
                anatomy->pairs[q].part == limb.part && (along[q] > along[p] || (q < p && !(along[q] < along[p])));
        for (int side = 0; side < 2 && limb.part != PART_NONE; side++) {
            limb.side = side ? SIDE_RIGHT : SIDE_LEFT;
            cast_limb(arena, casting->armature, anatomy, &anatomy->pairs[p], limb, casting->roles);
        }
    }
}

static bool is_taken(const casting_t *casting, role_t role)
{
    for (int j = 0; j < casting->armature->count; j++)
        if (role_equal(casting->roles[j], role))
            return true;
    return false;
}

static void offer(const casting_t *casting, int joint, role_t role)
{
    if (casting->roles[joint].part == PART_NONE && !is_taken(casting, role))
        casting->roles[joint] = role;
}

// Nameless eyes are the only pair of short leaves in front of the head's joint; a jaw's flesh is below and before it.
static void cast_face(const casting_t *casting)
{
    const armature_t *armature = casting->armature;
    const anatomy_t *anatomy = casting->anatomy;
    const bone_t *bones = armature->bones, *head = &bones[anatomy->head];
    for (int i = 0; i < armature->order_count; i++) {
        const int j = armature->order[i];
        const bool left = v3_dot(v3_sub(bones[j].position, head->position), anatomy->left) > 0;
        if (bones[j].cue.part == PART_JAW && !anatomy->sided[j] && !bones[j].marker)
            offer(casting, j, (role_t){.part = PART_JAW});
        if (bones[j].cue.part == PART_EYE && (anatomy->sided[j] || bones[j].cue.side) && !bones[j].marker)
            offer(casting, j, (role_t){.part = PART_EYE, .side = left ? SIDE_LEFT : SIDE_RIGHT});
    }
    const limb_pair_t *eyes = NULL;
    int found = 0;
    for (int p = 0; p < anatomy->pair_count; p++) {
        const bone_t *eye = &bones[anatomy->pairs[p].tops[0]];
        const vec3 way = v3_toward(head->position, eye->position);
        if (eye->parent == anatomy->head && eye->cue.part == PART_NONE && eye->reach < 0.03f &&
            v3_dot(way, anatomy->forward) > 0.4f) {
            eyes = &anatomy->pairs[p];
            found++;
        }
    }
    for (int side = 0; side < 2 && found == 1; side++)
        offer(casting, eyes->tops[side], (role_t){.part = PART_EYE, .side = side ? SIDE_RIGHT : SIDE_LEFT});
    for (int j = head->child; j >= 0; j = bones[j].sibling) {
        const vec3 way = v3_toward(head->position, bones[j].centre), crown = v3_toward(head->position, head->tip);
        if ((bones[j].marker || (head->count == 2 && bones[j].reach <= 0 && bones[j].cue.part == PART_NONE)) &&
            !anatomy->sided[j])
            offer(casting, j, (role_t){.part = PART_HEAD, .index = 1, .use = USE_END});
        else if (!anatomy->sided[j] && bones[j].cue.part == PART_NONE && v3_dot(way, anatomy->forward) > 0.5f &&
                 v3_dot(v3_sub(way, crown), anatomy->up) < -0.2f && bones[j].reach < 0.2f && bones[j].count <= 4)
            offer(casting, j, (role_t){.part = PART_JAW});
    }
}

// What is left and hangs free is an extra chain. A bone that only carries limbs or digits keeps no role.
static void cast_extras(arena_t *arena, const casting_t *casting)
{
    const armature_t *armature = casting->armature;
    const bone_t *bones = armature->bones;
    bool *carries = NEW(arena, bool, armature->count);
    for (int i = armature->order_count - 1; i > 0; i--)
        carries[bones[armature->order[i]].parent] |=
            carries[armature->order[i]] || casting->roles[armature->order[i]].part;
    for (int i = 0, chains = 0; i < armature->order_count; i++) {
        const int j = armature->order[i];
        if (bones[j].marker && casting->roles[bones[j].parent].part == PART_JAW)
            offer(casting, j, (role_t){.part = PART_JAW, .index = 1, .use = USE_END});
        if (casting->roles[j].part || carries[j] || bones[j].marker || (armature->fleshed && bones[j].load <= 0))
            continue;
        if (bones[j].cue.marker && bones[j].child < 0) // a tip that was given some of its bone's flesh
            continue;
        const int count = bones_between(armature, j, farthest_bone(armature, j), casting->path);
        cast_chain(armature, casting->path, count, (role_t){.part = PART_EXTRA, .pair = chains++}, casting->roles);
    }
}

// The root is named so, or is on the ground. A joint that floats above the pelvis, as 3ds Max has, keeps no role.
static void cast_root(const casting_t *casting)
{
    const armature_t *armature = casting->armature;
    float ground = INFINITY;
    for (int i = 0; i < armature->order_count; i++)
        ground = lesser(ground, v3_dot(armature->bones[armature->order[i]].position, casting->anatomy->up));
    for (int pass = 0; pass < 2; pass++)
        for (int j = 0; j < armature->count; j++) {
            const bone_t *bone = &armature->bones[j];
            const bool stand = bone->duty == DUTY_STAND || (j == armature->order[0] && bone->flesh <= 0);
            if (stand && (pass ? v3_dot(bone->position, casting->anatomy->up) < ground + ON_GROUND
                               : bone->cue.part == PART_ROOT))
                offer(casting, j, (role_t){.part = PART_ROOT});
        }
}

static void cast_twists_and_sockets(const casting_t *casting)
{
    const armature_t *armature = casting->armature;
    for (int j = 0; j < armature->count; j++) {
        const bone_t *bone = &armature->bones[j];
        if ((bone->duty != DUTY_TWIST && bone->duty != DUTY_SOCKET) || bone->parent < 0)
            continue;
        role_t role = casting->roles[bone->parent];
        if (role.part == PART_NONE || (role.use != USE_BONE && role.use != USE_TWIST))
            continue;
        role.use = bone->duty == DUTY_TWIST ? USE_TWIST : USE_SOCKET;
        while (role.use == USE_TWIST && is_taken(casting, role))
            role.twist++;
        offer(casting, j, role);
    }
}

role_t *cast_roles(arena_t *arena, const armature_t *armature, const anatomy_t *anatomy)
{
    const casting_t casting = {armature, anatomy, NEW(arena, role_t, armature->count),
                               NEW(arena, int, armature->count)};
    cast_limbs(arena, &casting);
    if (anatomy->plan == PLAN_CHAIN) {
        const int top = armature->order[0],
                  count = bones_between(armature, top, farthest_bone(armature, top), casting.path);
        cast_chain(armature, casting.path, count, (role_t){.part = PART_SPINE}, casting.roles);
    } else if (anatomy->head >= 0) {
        cast_trunk(&casting);
        if (casting.roles[anatomy->head].part == PART_HEAD)
            cast_face(&casting);
    }
    cast_extras(arena, &casting);
    cast_twists_and_sockets(&casting);
    cast_root(&casting);
    return casting.roles;
}
