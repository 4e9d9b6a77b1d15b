#include "base/text.h"
#include "body/joints.h"
#include "body/plan_names.h"
#include "motion/contract.h"
#include "pose/pose.h"

#include <limits.h>

static const float SAME_PLACE = 0.002f;   // of the skeleton's size
static const float SAME_ANGLE = PI / 180; // of a joint's frame, or of an axis
static const float SAME_AMOUNT = 0.05f;   // of a speed or a reach

typedef struct {
    arena_t *arena;
    const document_t *document;
    const known_rig_t *rig;
    findings_t *findings;
    int breaches;
} checking_t;

#define SKELETON_BREACH(checking, ...)                                                                                 \
    ((checking)->breaches++,                                                                                           \
     findings_add((checking)->findings, SEVERITY_WARNING, "skeleton_contract_broken",                                  \
                  "rig it with --like the model that the contract came from, or update the contract", __VA_ARGS__))
#define CLIP_BREACH(checking, ...)                                                                                     \
    ((checking)->breaches++,                                                                                           \
     findings_add((checking)->findings, SEVERITY_WARNING, "clip_contract_broken",                                      \
                  "give the contract to 'sinew polish --contract', or update it", __VA_ARGS__))

static float skeleton_size(const skeleton_t *skeleton)
{
    vec3 low = skeleton->joints.items[0].position, high = low;
    for (int j = 1; j < skeleton->joints.count; j++) {
        low = v3_min(low, skeleton->joints.items[j].position);
        high = v3_max(high, skeleton->joints.items[j].position);
    }
    return v3_largest(v3_sub(high, low));
}

static int joint_named(const found_skeleton_t *found, const char *name)
{
    for (int j = 0; j < found->joint_count; j++)
        if (text_equal(found->joints[j].joint.name, name))
            return j;
    return -1;
}

static void check_joint(checking_t *checking, form_t entry, int index, float size)
{
    const found_skeleton_t *found = &checking->rig->found;
    const rig_joint_t *joint = &found->joints[index].joint;
    const char *parent = joint->parent < 0 ? "nothing" : found->joints[joint->parent].joint.name;
    const char *wanted = form_text(entry, "parent", "nothing");
    vec3 position = joint->position;
    quat rotation = joint->rotation;
    form_numbers(entry, "position", position.at, 3);
    form_numbers(entry, "rotation", rotation.at, 4);
    if (json_has(entry.json, "parent") && !text_equal(parent, wanted))
        SKELETON_BREACH(checking, "the joint '%s' hangs from %s, not from %s", joint->name, parent, wanted);
    if (v3_distance(position, joint->position) > SAME_PLACE * size)
        SKELETON_BREACH(checking, "the joint '%s' rests %.0f mm from its place in the contract", joint->name,
                        1000 * v3_distance(position, joint->position));
    if (quat_angle(quat_unit(rotation), joint->rotation) > SAME_ANGLE)
        SKELETON_BREACH(checking, "the axes of the joint '%s' are turned by %.0f degrees", joint->name,
                        quat_angle(quat_unit(rotation), joint->rotation) * 180 / PI);
}

static void check_joints(checking_t *checking, form_t joints)
{
    const found_skeleton_t *found = &checking->rig->found;
    const float size = skeleton_size(&checking->rig->skeleton);
    bool *listed = NEW(checking->arena, bool, found->joint_count);
    for (int i = 0; i < json_count(joints.json); i++) {
        const form_t entry = form_item(joints, i);
        const int joint = joint_named(found, form_text(entry, "name", NULL));
        if (joint < 0) {
            SKELETON_BREACH(checking, "the joint '%s' is missing", form_text(entry, "name", NULL));
            continue;
        }
        listed[joint] = true;
        check_joint(checking, entry, joint, size);
    }
    for (int j = 0; j < found->joint_count && joints.json; j++)
        if (!listed[j])
            SKELETON_BREACH(checking, "the joint '%s' is not in the contract", found->joints[j].joint.name);
}

static void check_axis(checking_t *checking, form_t contract, const char *key, vec3 axis)
{
    vec3 wanted = axis;
    form_numbers(contract, key, wanted.at, 3);
    if (v3_distance(v3_unit(wanted), axis) > SAME_ANGLE)
        SKELETON_BREACH(checking, "the body's %s is not the contract's", key);
}

static void check_skeleton(checking_t *checking, form_t contract)
{
    const skeleton_t *skeleton = &checking->rig->skeleton;
    if (!skeleton->joints.count) {
        SKELETON_BREACH(checking, "the model has no skeleton");
        return;
    }
    const char *plan = plan_name(skeleton->plan);
    const bool has_root = joint_with_role(skeleton, (role_t){.part = PART_ROOT}) >= 0;
    const int influences = most_influences(checking->arena, checking->document);
    if (!text_equal(form_text(contract, "plan", plan), plan))
        SKELETON_BREACH(checking, "the body plan is %s, not %s", plan, form_text(contract, "plan", plan));
    if (form_choice(contract, "root", (const char *[]){"hips", "ground", NULL}, has_root) != has_root)
        SKELETON_BREACH(checking, "the skeleton has %s ground root", has_root ? "a" : "no");
    if (influences > form_whole(contract, "influences", 0, INT_MAX, influences))
        SKELETON_BREACH(checking, "a vertex follows %d joints, which is more than the contract allows", influences);
    check_axis(checking, contract, "up", skeleton->up);
    check_axis(checking, contract, "forward", skeleton->forward);
    check_joints(checking, form_field(contract, "joints"));
}

static bool has_event(const clip_terms_t *terms, const clip_event_t *wanted, float slack)
{
    for (int i = 0; i < terms->events.count; i++) {
        const clip_event_t *event = &terms->events.items[i];
        if (text_equal(event->name, wanted->name) && fabsf(event->time - wanted->time) <= slack &&
            (!wanted->joint || text_equal(event->joint, wanted->joint)))
            return true;
    }
    return false;
}

static bool same_windows(const clip_windows_t *a, const clip_windows_t *b, float slack)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same =
            fabsf(a->items[i].start - b->items[i].start) <= slack && fabsf(a->items[i].end - b->items[i].end) <= slack;
    return same;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || text_equal(a, b);
}

static void check_terms(checking_t *checking, const char *name, const clip_terms_t *has, const clip_terms_t *wanted,
                        float slack)
{
    const struct {
        const char *key;
        bool kept;
    } terms[] = {
        {"loop", has->loop == wanted->loop},
        {"root_motion", has->travel == wanted->travel || wanted->travel == TRAVEL_UNKNOWN},
        {"speed", fabsf(has->speed - wanted->speed) <= SAME_AMOUNT * wanted->speed},
        {"reach", fabsf(has->reach - wanted->reach) <= SAME_AMOUNT * wanted->reach},
        {"priority", has->priority == wanted->priority},
        {"state", same_text(has->state, wanted->state)},
        {"entry", same_text(has->entry, wanted->entry)},
        {"exit", same_text(has->exit, wanted->exit)},
        {"striking_joint", same_text(has->striking_joint, wanted->striking_joint)},
        {"cancel", same_windows(&has->cancel, &wanted->cancel, slack)},
        {"invulnerable", same_windows(&has->invulnerable, &wanted->invulnerable, slack)},
    };
    for (int i = 0; i < COUNT_OF(terms); i++)
        if (!terms[i].kept)
            CLIP_BREACH(checking, "the clip '%s' differs from the contract in \"%s\"", name, terms[i].key);
    for (int i = 0; i < wanted->events.count; i++)
        if (!has_event(has, &wanted->events.items[i], slack))
            CLIP_BREACH(checking, "the clip '%s' has no event '%s' at %.0f ms", name, wanted->events.items[i].name,
                        1000 * wanted->events.items[i].time);
}

// A format with no place for terms has only the clip's length to show.
static void check_clip(checking_t *checking, form_t entry)
{
    const char *name = form_text(entry, "name", NULL);
    const int index = clip_with_label(checking->arena, checking->document, name);
    if (index < 0) {
        CLIP_BREACH(checking, "the clip '%s' is missing", name);
        return;
    }
    const clip_t *clip = &checking->document->clips.items[index];
    const float rate = (float)form_number(entry, "fps", 1, INFINITY, clip_frame_rate(clip)),
                frames = clip_duration(clip) * rate;
    float range[2] = {0, frames};
    form_numbers(entry, "range", range, 2);
    if (fabsf(range[1] - range[0] - frames) > 1)
        CLIP_BREACH(checking, "the clip '%s' lasts %.0f frames, not %.0f", name, frames, range[1] - range[0]);
    if (!clip->terms)
        return;
    clip_terms_t wanted = terms_parse(checking->arena, entry, (clip_terms_t){0});
    if (range[0] > 0)
        wanted = terms_between(checking->arena, &wanted, INFINITY, range[0] / rate, range[1] / rate);
    clip_terms_t merged = terms_parse(checking->arena, entry, *clip->terms);
    merged.events = wanted.events;
    merged.cancel = json_has(entry.json, "cancel") ? wanted.cancel : merged.cancel;
    merged.invulnerable = json_has(entry.json, "invulnerable") ? wanted.invulnerable : merged.invulnerable;
    while (merged.events.count && merged.events.items[merged.events.count - 1].time * rate > range[1] - range[0] + 0.5f)
        merged.events.count--;
    check_terms(checking, name, clip->terms, &merged, 1 / rate);
}

int contract_check(arena_t *arena, const document_t *document, const known_rig_t *rig, form_t contract,
                   findings_t *findings)
{
    checking_t checking = {arena, document, rig, findings, 0};
    const form_t skeleton = form_field(contract, "skeleton"), clips = form_field(contract, "clips");
    if (skeleton.json)
        check_skeleton(&checking, skeleton);
    for (int c = 0; c < json_count(clips.json); c++)
        check_clip(&checking, form_item(clips, c));
    return checking.breaches;
}
