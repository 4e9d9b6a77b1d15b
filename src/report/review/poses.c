#include "report/review/poses.h"

#include "base/text.h"
#include "body/lookup.h"
#include "body/plan_names.h"
#include "body/scheme.h"
#include "doc/clip_names.h"

enum { POSES_VERSION = 1, MOST_POSES = 256, MOST_MOVES = 1024, USUAL_YAW = 30 };
static const float DEGREE = PI / 180;
static const float MOST_SPREAD = 35; // degrees that one joint takes of a turn which is spread over a short chain

typedef struct {
    arena_t *arena;
    const document_t *document;
    const puppet_t *puppet;
    bool strict;
} posing_t;

static bool is_named(const posing_t *posing, int bone, const char *joint)
{
    const puppet_bone_t *own = &posing->puppet->bones[bone];
    return (own->role.part != PART_NONE && role_matches(own->role, joint)) ||
           (posing->strict && name_answers_to(posing->document->nodes.items[own->node].name, joint));
}

// Fingers close towards the palm, which the order of the knuckles tells.
static vec3 knuckle_axis(const puppet_t *puppet, const puppet_bone_t *bone)
{
    role_t role = bone->role;
    role.index = 0;
    vec3 knuckles[8];
    int count = 0;
    for (role.digit = 1; role.digit <= COUNT_OF(knuckles); role.digit++)
        if (puppet_bone(puppet, role) >= 0)
            knuckles[count++] = puppet->bones[puppet_bone(puppet, role)].head;
    const vec3 thumbward = count > 1 ? v3_sub(knuckles[count > 2], knuckles[count - 1]) : v3(0, 0, 1);
    const vec3 axis = v3_unit(v3_reject(thumbward, v3_toward(bone->head, bone->tip)));
    return v3_scale(axis, role.side == SIDE_RIGHT ? 1 : -1);
}

static vec3 hinge_of(const puppet_t *puppet, const puppet_bone_t *bone)
{
    if (bone->role.digit)
        return knuckle_axis(puppet, bone);
    return v3_length(bone->hinge) > 0 ? bone->hinge : v3(1, 0, 0);
}

static float bend_at_rest(const puppet_t *puppet, const puppet_bone_t *bone)
{
    if (bone->parent < 0)
        return 0;
    const vec3 upper = v3_toward(puppet->bones[bone->parent].head, bone->head), own = v3_toward(bone->head, bone->tip);
    return atan2f(v3_dot(v3_cross(upper, own), hinge_of(puppet, bone)), v3_dot(upper, own));
}

static vec3 turn_within(vec3 turn, float most)
{
    return v3_length(turn) > most ? v3_scale(v3_unit(turn), most) : turn;
}

// What a move adds to a bone, as an axis times an angle in the body's space. The right side mirrors the left.
static vec3 turn_of_move(const puppet_t *puppet, form_t move, int bone, quat so_far)
{
    const puppet_bone_t *own = &puppet->bones[bone];
    const float side = own->role.side == SIDE_RIGHT ? -1 : 1;
    const vec3 along = quat_rotate(so_far, v3_toward(own->head, own->tip));
    vec3 given;
    if (form_numbers(move, "turn", given.at, 3))
        return v3_scale(quat_rotate(so_far, v3(given.x, side * given.y, side * given.z)), DEGREE);
    if (form_numbers(move, "aim", given.at, 3)) {
        const vec3 goal = v3_unit(v3(side * given.x, given.y, given.z));
        return v3_length(along) > 0 && v3_length(goal) > 0 ? quat_to_turn(quat_between(along, goal)) : v3(0, 0, 0);
    }
    if (json_has(move.json, "roll"))
        return v3_scale(along, side * DEGREE * (float)form_number(move, "roll", -180, 180, 0));
    const bool absolute = json_has(move.json, "bend");
    const float angle = DEGREE * (float)form_number(move, absolute ? "bend" : "curl", -180, 180, 0);
    return v3_scale(quat_rotate(so_far, hinge_of(puppet, own)), angle - (absolute ? bend_at_rest(puppet, own) : 0));
}

static void check_move(form_t move)
{
    static const char *const KEYS[] = {"turn", "aim", "roll", "bend", "curl", "joint", "most", "spread", NULL};
    form_allow(move, KEYS);
    int ways = 0;
    for (int i = 0; !text_equal(KEYS[i], "joint"); i++)
        ways += json_has(move.json, KEYS[i]);
    if (ways != 1 || !form_text(move, "joint", NULL))
        form_fail(move, "a move needs a \"joint\" and one of \"turn\", \"aim\", \"roll\", \"bend\" and \"curl\"");
}

// Returns how many joints it moved. The pelvis takes no part in what is spread: it would only turn the whole body.
static int apply_move(const posing_t *posing, form_t move, posture_t *posture)
{
    const puppet_t *puppet = posing->puppet;
    check_move(move);
    const bool spread = form_flag(move, "spread", false);
    const float most = DEGREE * (float)form_number(move, "most", 0, 360, 360);
    LIST(int) bones = {0};
    for (int b = 0; b < puppet->bone_count; b++)
        if (is_named(posing, b, form_text(move, "joint", "")) && !(spread && b == puppet->pelvis))
            PUSH(posing->arena, bones, b);
    if (!bones.count && posing->strict)
        form_fail(move, "the rig has no joint '%s' to move; give a name or a role that 'sinew convert --json' lists",
                  form_text(move, "joint", ""));
    for (int i = 0; i < bones.count; i++) {
        const int bone = bones.items[i];
        vec3 turn = turn_within(turn_of_move(puppet, move, bone, posture[bone].turn), most);
        if (spread)
            turn = turn_within(v3_scale(turn, 1 / (float)bones.count), MOST_SPREAD * DEGREE);
        posture_turn(puppet, posture, bone, quat_from_turn(turn));
    }
    return bones.count;
}

static bool suits_plan(form_t entry, plan_t plan)
{
    const char *names[PLAN_COUNT + 1] = {0};
    for (plan_t each = 0; each < PLAN_COUNT; each++)
        names[each] = plan_name(each);
    const form_t plans = form_field(entry, "plans");
    bool suits = !plans.json;
    for (int i = 0; i < form_count(plans, PLAN_COUNT); i++)
        suits |= form_word(plans, "plan", json_string(json_at(plans.json, i), ""), names) == (int)plan;
    return suits;
}

// Returns false if the model has no such clip.
static bool play_clip(const posing_t *posing, form_t entry, pose_t *pose)
{
    const char *label = form_text(entry, "clip", NULL);
    const int clip = label ? clip_with_label(posing->arena, posing->document, label) : -1;
    if (label && clip < 0 && posing->strict)
        form_fail(entry, "the model has no clip '%s'", label);
    if (clip >= 0)
        pose_play(pose, &posing->document->clips.items[clip], (float)form_number(entry, "time", 0, 1e6, 0));
    return clip >= 0;
}

// Returns false if it leaves the body at rest.
static bool read_pose(const posing_t *posing, form_t entry, stress_pose_t *pose)
{
    arena_t *arena = posing->arena;
    take_t take = take_at_rest(arena, posing->document, 1, 1);
    const bool played = play_clip(posing, entry, take.frames);
    const motion_t motion = motion_of_take(arena, posing->document, posing->puppet, &take);
    const form_t moves = form_field(entry, "moves");
    int moved = 0;
    for (int m = 0; m < form_count(moves, MOST_MOVES); m++)
        moved += apply_move(posing, form_item(moves, m), motion.postures);
    take_set_motion(arena, posing->document, posing->puppet, &motion, &take);
    pose->title = form_text(entry, "title", arena_format(arena, "in the pose '%s'", pose->name));
    pose->posture = motion.postures;
    pose->pose = take.frames[0];
    pose->yaw = (float)form_number(entry, "view", -360, 360, USUAL_YAW);
    pose->focus = posing->puppet->bone_count - 1;
    while (pose->focus >= 0 && !is_named(posing, pose->focus, form_text(entry, "focus", "-")))
        pose->focus--;
    return played || moved;
}

form_t poses_open(arena_t *arena, const char *path, bytes_t text)
{
    const form_t file = form_open(arena, path, text, "a file of poses", POSES_VERSION);
    form_allow(file, (const char *[]){"version", "poses", NULL});
    return form_field(file, "poses");
}

void poses_add(arena_t *arena, stress_poses_t *poses, form_t file, const document_t *document, const puppet_t *puppet,
               bool strict)
{
    const posing_t posing = {arena, document, puppet, strict};
    for (int i = 0; i < form_count(file, MOST_POSES); i++) {
        const form_t entry = form_item(file, i);
        form_allow(entry, (const char *[]){"name", "title", "plans", "view", "focus", "clip", "time", "moves", NULL});
        stress_pose_t pose = {.name = form_text(entry, "name", NULL)};
        if (!pose.name)
            form_fail(entry, "a pose needs a \"name\"");
        if (!suits_plan(entry, puppet->plan) || (!read_pose(&posing, entry, &pose) && !strict))
            continue;
        int at = 0;
        while (at < poses->count && !text_equal(poses->items[at].name, pose.name))
            at++;
        if (at == poses->count)
            PUSH(arena, *poses, pose);
        poses->items[at] = pose;
    }
}
