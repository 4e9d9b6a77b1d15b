// Inverse kinematics for a limb of any number of bones.
#include "pose/posture.h"

enum { MOST_SEGMENTS = 32, HALVINGS = 22 };
static const float TIGHTEST = 0.88f * PI; // the most that a joint closes
static const float SLIGHT_BEND = 0.25f;   // the sine under which a joint's own hinge is trusted over its bend

// The joints between its segments are numbered from 1.
typedef struct {
    int bones[MOST_SEGMENTS];
    vec3 spans[MOST_SEGMENTS], axes[MOST_SEGMENTS];
    float bends[MOST_SEGMENTS];
    int count;
} linkage_t;

static linkage_t linkage_of(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    linkage_t linkage = {.count = 0};
    const vec3 grip = bone_point(puppet, posture, limb->end, limb->grip);
    for (int b = limb->first; b >= 0 && !(limb->flat && b == limb->end) && linkage.count < MOST_SEGMENTS;
         b = puppet->bones[b].next) {
        const int k = linkage.count++;
        const bool is_last = b == limb->end || linkage.count == MOST_SEGMENTS;
        linkage.bones[k] = b;
        linkage.spans[k] = v3_sub(is_last ? grip : posture[puppet->bones[b].next].place, posture[b].place);
        if (k == 0)
            continue;
        const vec3 upper = v3_unit(linkage.spans[k - 1]), lower = v3_unit(linkage.spans[k]);
        const vec3 bend = v3_cross(upper, lower),
                   hinge = quat_rotate(posture[linkage.bones[k - 1]].turn, puppet->bones[b].hinge);
        const float doubt = clamp(1 - v3_length(bend) / SLIGHT_BEND, 0, 1);
        const vec3 axis = v3_step(bend, hinge, 2 * SLIGHT_BEND * doubt);
        linkage.axes[k] = v3_length(axis) > 0 ? v3_unit(axis) : hinge;
        linkage.bends[k] = atan2f(v3_dot(bend, linkage.axes[k]), v3_dot(v3_reject(upper, linkage.axes[k]), lower));
    }
    return linkage;
}

// `closing` runs from -1, which is straight, through 0, which is as it is, to 1. A long chain shares one coil.
static quat joint_change(const linkage_t *linkage, int k, float closing)
{
    const float tightest = TIGHTEST * lesser(1, 2 / (float)(linkage->count - 1));
    const float bend = linkage->bends[k];
    return quat_from_angle(linkage->axes[k], closing * (closing < 0 ? greater(bend, 0) : greater(tightest - bend, 0)));
}

static float extent(const linkage_t *linkage, float closing)
{
    vec3 beyond = v3(0, 0, 0);
    for (int k = linkage->count - 1; k > 0; k--)
        beyond = quat_rotate(joint_change(linkage, k, closing), v3_add(beyond, linkage->spans[k]));
    return v3_length(v3_add(beyond, linkage->spans[0]));
}

static float closing_for(const linkage_t *linkage, float distance)
{
    const float now = extent(linkage, 0);
    if (fabsf(now - distance) <= 1e-6f * distance)
        return 0;
    float open = now < distance ? -1 : 0, closed = open + 1;
    for (int i = 0; i < HALVINGS; i++) {
        const float middle = (open + closed) / 2;
        *(extent(linkage, middle) > distance ? &open : &closed) = middle;
    }
    return (open + closed) / 2;
}

float limb_reach(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb, vec3 goal)
{
    const linkage_t linkage = linkage_of(puppet, posture, limb);
    const vec3 top = posture[limb->first].place;
    const quat held = posture[limb->end].turn;
    const float closing = closing_for(&linkage, v3_distance(top, goal));
    for (int k = linkage.count - 1; k > 0; k--)
        posture_turn(puppet, posture, linkage.bones[k], joint_change(&linkage, k, closing));
    const vec3 grip = bone_point(puppet, posture, limb->end, limb->grip);
    if (v3_distance(top, grip) > 0 && v3_distance(top, goal) > 0)
        posture_turn(puppet, posture, limb->first, quat_between(v3_toward(top, grip), v3_toward(top, goal)));
    if (limb->flat)
        posture_set_turn(puppet, posture, limb->end, held);
    return v3_distance(bone_point(puppet, posture, limb->end, limb->grip), goal);
}

void limb_point(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb, vec3 direction)
{
    const linkage_t linkage = linkage_of(puppet, posture, limb);
    if (linkage.count < 2)
        return;
    const quat held = posture[limb->end].turn;
    const vec3 line = v3_toward(posture[limb->first].place, bone_point(puppet, posture, limb->end, limb->grip));
    const vec3 now = v3_cross(line, linkage.axes[1]);
    posture_turn(puppet, posture, limb->first,
                 quat_from_angle(line, atan2f(v3_dot(line, v3_cross(now, direction)), v3_dot(now, direction))));
    if (limb->flat)
        posture_set_turn(puppet, posture, limb->end, held);
}
