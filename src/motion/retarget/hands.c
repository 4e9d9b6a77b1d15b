#include "motion/retarget/hands.h"

#include "geom/rays.h"
#include "measure/contacts.h"
#include "motion/polish/easing.h"

enum { FACES = 32, ROUNDS = 3 };
// In arm lengths:
static const float HANDS_TOUCH = 0.25f, HANDS_APART = 0.6f; // between the source's wrists
static const float THICKEST_HAND = 0.1f;                    // what is thicker is a sleeve or a shield
static const float FARTHEST_PUSH = 0.4f;
static const float LEAST_LOAD = 0.4f; // that a hand reaches beyond its wrist, if it holds something
static const float EASING = 0.1f;     // seconds over which a push comes and goes

void hands_meet(const pairing_t *pairing, const motion_t *source, motion_t *motion)
{
    const puppet_t *theirs = &pairing->source->puppet, *puppet = &pairing->target->puppet;
    const puppet_limb_t *arms[] = {puppet_limb(puppet, PART_ARM, 0, SIDE_LEFT),
                                   puppet_limb(puppet, PART_ARM, 0, SIDE_RIGHT)};
    const puppet_limb_t *left = arms[0] ? paired_limb(pairing, arms[0]) : NULL;
    const puppet_limb_t *right = arms[1] ? paired_limb(pairing, arms[1]) : NULL;
    if (!left || !right || left->length <= 0)
        return;
    for (int f = 0; f < motion->frame_count; f++) {
        const posture_t *from = motion_frame(source, f);
        posture_t *posture = motion_frame(motion, f);
        const vec3 gap =
            v3_scale(v3_sub(limb_grip(theirs, from, left), limb_grip(theirs, from, right)), 1 / left->length);
        const float near = clamp((HANDS_APART - v3_length(gap)) / (HANDS_APART - HANDS_TOUCH), 0, 1);
        const vec3 grips[] = {limb_grip(puppet, posture, arms[0]), limb_grip(puppet, posture, arms[1])};
        const vec3 error = v3_step(v3_sub(grips[1], grips[0]), gap, arms[0]->length);
        for (int i = 0; i < 2 && near > 0; i++)
            limb_reach(puppet, posture, arms[i],
                       v3_step(grips[i], error, (i ? -0.5f : 0.5f) * near * near * (3 - 2 * near)));
    }
}

// A bone's flesh at rest, as a convex solid with fixed faces.
typedef struct {
    int bone;
    vec3 centre, axis; // a hand leaves it away from this line, since beyond a spine bone's ends lies more body
    float radius;
    float reaches[FACES]; // from the centre
} hull_t;

typedef struct {
    const puppet_t *puppet;
    LIST(hull_t) hulls;
    vec3 normals[FACES];
} body_t;

static bool is_obstacle(role_t role)
{
    return role.use == USE_BONE &&
           (role.part == PART_SPINE || role.part == PART_HEAD || (role.part == PART_LEG && !role.index && !role.digit));
}

static void add_hull(arena_t *arena, body_t *body, int bone)
{
    const puppet_t *puppet = body->puppet;
    const puppet_bone_t *own = &puppet->bones[bone];
    hull_t hull = {bone, .axis = own->role.part == PART_HEAD ? v3(0, 0, 0) : v3_toward(own->head, own->tip)};
    float count = 0;
    for (int p = 0; p < puppet->outline.count; p++)
        if (puppet->outline.items[p].bones[0] == bone)
            hull.centre = v3_lerp(hull.centre, puppet->outline.items[p].place, 1 / ++count);
    for (int p = 0; p < puppet->outline.count; p++) {
        if (puppet->outline.items[p].bones[0] != bone)
            continue;
        const vec3 place = v3_sub(puppet->outline.items[p].place, hull.centre);
        hull.radius = greater(hull.radius, v3_length(place));
        for (int i = 0; i < FACES; i++)
            hull.reaches[i] = greater(hull.reaches[i], v3_dot(place, body->normals[i]));
    }
    if (hull.radius > 0)
        PUSH(arena, body->hulls, hull);
}

static body_t body_of(arena_t *arena, const puppet_t *puppet)
{
    body_t body = {.puppet = puppet};
    for (int i = 0; i < FACES; i++)
        body.normals[i] = sphere_direction(i, FACES);
    for (int b = 0; b < puppet->bone_count; b++)
        if (is_obstacle(puppet->bones[b].role))
            add_hull(arena, &body, b);
    return body;
}

// The move that takes a ball out of a hull, all at rest.
static vec3 way_out(const body_t *body, const hull_t *hull, vec3 centre, float radius)
{
    const vec3 place = v3_sub(centre, hull->centre);
    if (v3_length(place) > hull->radius + radius)
        return v3(0, 0, 0);
    const vec3 outwards = v3_unit(v3_reject(place, hull->axis));
    float distance = hull->radius;
    for (int i = 0; i < FACES; i++) {
        const float depth = hull->reaches[i] + radius - v3_dot(place, body->normals[i]);
        const float slope = v3_dot(outwards, body->normals[i]);
        if (depth <= 0)
            return v3(0, 0, 0);
        distance = depth < distance * slope ? depth / slope : distance;
    }
    return v3_scale(outwards, distance);
}

// The greatest move that the palm, the wrist or the forearm asks for.
static vec3 arm_push(const body_t *body, const posture_t *posture, const puppet_limb_t *arm)
{
    const puppet_t *puppet = body->puppet;
    const puppet_bone_t *hand = &puppet->bones[arm->end];
    const int forearm = arm->flat ? hand->parent : arm->end;
    const float radius = lesser(hand->radius, THICKEST_HAND * arm->length);
    const vec3 wrist = limb_grip(puppet, posture, arm);
    const vec3 probes[] = {wrist, bone_point(puppet, posture, arm->end, hand->tip),
                           v3_lerp(wrist, posture[forearm].place, 0.4f)};
    vec3 push = v3(0, 0, 0);
    for (int h = 0; h < body->hulls.count; h++) {
        const hull_t *hull = &body->hulls.items[h];
        const posture_t *bone = &posture[hull->bone];
        for (int i = 0; i < COUNT_OF(probes); i++) {
            const vec3 local = quat_rotate(quat_inverse(bone->turn), v3_sub(probes[i], bone->place));
            const vec3 out = way_out(body, hull, v3_add(puppet->bones[hull->bone].head, local), radius);
            if (v3_dot(out, out) > v3_dot(push, push))
                push = quat_rotate(bone->turn, out);
        }
    }
    return push;
}

// The hand turns with its forearm.
static void move_hand(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *arm, vec3 shift)
{
    const quat wrist = posture_bend(puppet, posture, arm->end);
    limb_reach(puppet, posture, arm, v3_add(limb_grip(puppet, posture, arm), shift));
    if (arm->flat)
        posture_set_bend(puppet, posture, arm->end, wrist);
}

// As the chest sees it, so that it can be smoothed while the body turns.
static vec3 needed_push(const body_t *body, const posture_t *posture, const puppet_limb_t *arm, posture_t *trial)
{
    const puppet_t *puppet = body->puppet;
    vec3 total = v3(0, 0, 0), push = arm_push(body, posture, arm);
    for (int round = 0; round < ROUNDS && v3_length(push) > 0; round++) {
        total = v3_add(total, push);
        total = v3_scale(v3_unit(total), lesser(v3_length(total), FARTHEST_PUSH * arm->length));
        memcpy(trial, posture, (size_t)puppet->bone_count * sizeof *trial);
        move_hand(puppet, trial, arm, total);
        push = arm_push(body, trial, arm);
    }
    return quat_rotate(quat_inverse(posture[puppet->chest].turn), total);
}

// A mean over nearby frames that leans to the greater pushes, so that the deepest is still met.
static vec3 eased_push(const motion_t *motion, bool loop, const vec3 *pushes, int frame)
{
    const int span = (int)ceilf(2 * EASING * motion->rate);
    vec3 sum = v3(0, 0, 0);
    float most = 0;
    for (int k = -span; k <= span; k++) {
        const float weight = 0.5f + 0.5f * cosf(PI * (float)k / (float)(span + 1));
        const vec3 push = pushes[contact_frame(motion, loop, frame + k)];
        sum = v3_step(sum, push, weight);
        most = greater(most, weight * v3_length(push));
    }
    return v3_scale(v3_unit(sum), lesser(most, v3_length(sum)));
}

void hands_clear(arena_t *arena, const pairing_t *pairing, motion_t *motion, bool loop)
{
    const puppet_t *puppet = &pairing->target->puppet;
    if (!puppet->has_skin)
        return;
    arena_t *scratch = arena_open(arena);
    const body_t body = body_of(scratch, puppet);
    posture_t *trial = posture_at_rest(scratch, puppet);
    vec3 *pushes = NEW(scratch, vec3, motion->frame_count);
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *arm = &puppet->limbs.items[i];
        if (puppet->bones[arm->first].role.part != PART_ARM || !paired_limb(pairing, arm))
            continue;
        for (int f = 0; f < motion->frame_count; f++)
            pushes[f] = needed_push(&body, motion_frame(motion, f), arm, trial);
        for (int f = 0; f < motion->frame_count; f++) {
            posture_t *posture = motion_frame(motion, f);
            const vec3 push = eased_push(motion, loop, pushes, f);
            if (v3_length(push) > 0)
                move_hand(puppet, posture, arm, quat_rotate(posture[puppet->chest].turn, push));
        }
    }
    arena_close(scratch);
}

// The point of the hand, or of what it holds, that lies farthest from the wrist; -1 for a hand that holds nothing.
static int load_tip(const puppet_t *puppet, const puppet_limb_t *arm)
{
    int tip = -1;
    float farthest = LEAST_LOAD * arm->length;
    for (int i = 0; i < arm->sole_count; i++) {
        const float distance = v3_distance(puppet->outline.items[arm->sole[i]].place, arm->grip);
        tip = distance > farthest ? arm->sole[i] : tip;
        farthest = greater(farthest, distance);
    }
    return tip;
}

// The level way in which a load swings up: the way that it leans, but out and forward while it hangs straight down.
static vec3 swing_of(const puppet_t *puppet, const posture_t *posture, int bone, int tip)
{
    const vec3 aside = v3(puppet->bones[bone].role.side == SIDE_RIGHT ? -0.3f : 0.3f, 0, 0.3f);
    const vec3 along = v3_toward(posture[bone].place, outline_point(puppet, posture, tip));
    return v3_unit(v3_level(v3_add(along, quat_rotate(posture[puppet->chest].turn, aside))));
}

static float swing_needed(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *arm, int bone,
                          vec3 way)
{
    const vec3 pivot = posture[bone].place;
    float most = 0;
    for (int i = 0; i < arm->sole_count && pivot.y > 0; i++) {
        const vec3 point = v3_sub(outline_point(puppet, posture, arm->sole[i]), pivot);
        const float out = v3_dot(point, way);
        if (point.y < -pivot.y)
            most = greater(most, acosf(pivot.y / hypotf(out, point.y)) - atan2f(out, -point.y));
    }
    return lesser(most, PI / 2);
}

void hands_lift_loads(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    float *angles = NEW(arena, float, motion->frame_count);
    for (int i = 0; i < 2 * puppet->limbs.count; i++) {
        const puppet_limb_t *arm = &puppet->limbs.items[i / 2];
        const int bone = i % 2 ? arm->first : arm->end;
        const int tip = puppet->bones[bone].role.part == PART_ARM ? load_tip(puppet, arm) : -1;
        if (tip < 0)
            continue;
        for (int f = 0; f < motion->frame_count; f++) {
            const posture_t *posture = motion_frame(motion, f);
            angles[f] = swing_needed(puppet, posture, arm, bone, swing_of(puppet, posture, bone, tip));
        }
        values_envelop(arena, motion, loop, 2 * EASING, angles);
        for (int f = 0; f < motion->frame_count; f++) {
            posture_t *posture = motion_frame(motion, f);
            const vec3 axis = v3_cross(swing_of(puppet, posture, bone, tip), v3(0, 1, 0));
            posture_turn(puppet, posture, bone, quat_from_turn(v3_scale(axis, angles[f])));
        }
    }
}
