#include "surface/limbs/hide.h"

#include "geom/edges.h"

#include <assert.h>

// Where a limb leaves the body, in lengths of its first bone. A beast's thigh lies in its flank, and so does anyone's
// lie against the belly.
#define ARMPIT 0.2f
#define CROTCH 0.25f
#define FLANK 1.15f
#define LEAST_ROOT 0.85f // in radii of the limb
enum { MOST_AT_EDGE = 16 };

// Of the sides that run back along this one, that whose triangle is met first on turning through the flesh; or -1.
static int side_across_flesh(const hide_t *hide, const int *ring, int corner)
{
    const vec3 start = hide_place(hide, corner), axis = v3_unit(hide_side(hide, corner));
    const vec3 flat = v3_unit(v3_reject(v3_sub(hide_centre(hide, corner / 3), start), axis));
    const vec3 inward = v3_scale(v3_unit(hide_area(hide, corner / 3)), -1);
    int best = -1;
    float least = INFINITY;
    for (int other = ring[corner], tried = 0; other != corner && tried < MOST_AT_EDGE; other = ring[other], tried++) {
        const vec3 offset = v3_sub(hide_centre(hide, other / 3), start);
        const float angle = atan2f(-v3_dot(offset, inward), -v3_dot(offset, flat));
        if (hide_point(hide, other) != hide_point(hide, corner) && hide_twin(hide, other) < 0 && angle < least) {
            least = angle;
            best = other;
        }
    }
    return best;
}

void hide_link(hide_t *hide)
{
    arena_t *scratch = arena_open(hide->arena);
    const int count = 3 * hide->triangles.count;
    int *corners = NEW(scratch, int, count);
    for (int c = 0; c < count; c++)
        corners[c] = hide_point(hide, c);
    const int *ring = edge_rings(scratch, corners, hide->triangles.count, hide->points.count);
    for (int c = 0; c < count; c++)
        hide->triangles.items[c / 3].twins[c % 3] = ring[ring[c]] == c && corners[ring[c]] != corners[c] ? ring[c] : -1;
    for (int c = 0; c < count; c++) {
        const int twin = ring[ring[c]] != c && hide_twin(hide, c) < 0 ? side_across_flesh(hide, ring, c) : -1;
        if (twin >= 0) {
            hide->triangles.items[c / 3].twins[c % 3] = twin;
            hide->triangles.items[twin / 3].twins[twin % 3] = c;
        }
    }
    arena_close(scratch);
}

static void take_points(hide_t *hide, rig_weights_t weights)
{
    for (int p = 0; p < hide->first.point_count; p++)
        PUSH(hide->arena, hide->points, {.place = hide->first.points[p], .kin = p});
    for (int v = 0; v < hide->first.source_count; v++) {
        assert(hide->points.items);
        blend_t *blend = &hide->points.items[hide->first.point_of[v]].weights;
        blend->count = 0;
        for (size_t slot = (size_t)v * weights.width; slot < (size_t)(v + 1) * weights.width; slot++)
            if (weights.amounts[slot] > 0)
                blend_offer(blend, weights.joints[slot], weights.amounts[slot], BLEND_WIDTH);
    }
}

hide_t hide_of(arena_t *arena, const soup_t *soup, const skeleton_t *skeleton, rig_weights_t weights)
{
    hide_t hide = {arena,
                   surface_weld(arena, soup),
                   .skeleton = skeleton,
                   .heads = NEW(arena, vec3, skeleton->joints.count),
                   .tails = NEW(arena, vec3, skeleton->joints.count),
                   .outward = 1};
    hide.rays = rays_build(
        arena, &(soup_t){hide.first.points, hide.first.corners, hide.first.point_count, hide.first.triangle_count});
    take_points(&hide, weights);
    double volume = 0;
    for (int t = 0; t < soup->triangle_count; t++) {
        const int *corners = &soup->corners[3 * t], *welded = hide.first.point_of;
        const int a = welded[corners[0]], b = welded[corners[1]], c = welded[corners[2]];
        if (a == b || b == c || c == a)
            continue;
        PUSH(arena, hide.triangles, {{a, b, c}, .source = t});
        volume += v3_dot(hide_area(&hide, hide.triangles.count - 1), hide.first.points[a]);
    }
    hide.outward = volume < 0 ? -1 : 1;
    for (int j = 0; j < skeleton->joints.count; j++) {
        hide.heads[j] = surface_from_world(&hide.first, skeleton->joints.items[j].position);
        hide.tails[j] = surface_from_world(&hide.first, skeleton->joints.items[j].tip);
    }
    hide_link(&hide);
    return hide;
}

// The harmonic mean, which a pauldron or a badly weighted rib hardly sways.
static float flesh_radius(const hide_t *hide, const limb_t *limb)
{
    const vec3 head = hide->heads[limb->joint], tail = hide->tails[limb->joint];
    double area = 0, nearness = 0;
    for (int t = 0; t < hide->triangles.count; t++) {
        if (limb_share(limb, &hide->points.items[hide_point(hide, 3 * t)].weights) < 0.5f)
            continue;
        const vec3 centre = hide_centre(hide, t);
        const float fraction = segment_fraction(centre, head, tail);
        if (fraction > 0 && fraction < 1) {
            area += v3_length(hide_area(hide, t));
            nearness += v3_length(hide_area(hide, t)) / (v3_distance(centre, v3_lerp(head, tail, fraction)) + 1e-3f);
        }
    }
    return nearness > 0 ? (float)(area / nearness) : 0;
}

limb_t limb_of(arena_t *arena, const hide_t *hide, int joint)
{
    const joint_t *joints = hide->skeleton->joints.items;
    const int count = hide->skeleton->joints.count;
    limb_t limb = {joint, NEW(arena, bool, count), NEW(arena, float, count),
                   .length = v3_distance(hide->heads[joint], hide->tails[joint])};
    for (int j = 0; j < count; j++) {
        // A foreign rig's foot may hang from a control rather than from its shin.
        const bool in_chain = same_chain(joints[j].role, joints[joint].role);
        const int above = joints[j].parent >= 0 && limb.owns[joints[j].parent] ? joints[j].parent : joint;
        limb.owns[j] = j == joint || in_chain || (joints[j].parent >= 0 && limb.owns[joints[j].parent]);
        limb.along[j] = j == joint ? 0 : limb.along[above] + v3_distance(hide->heads[above], hide->heads[j]);
    }
    limb.radius = flesh_radius(hide, &limb);
    return limb;
}

bone_spot_t nearest_bone(const hide_t *hide, const limb_t *limb, bool own, vec3 place)
{
    bone_spot_t spot = {limb->joint, hide->heads[limb->joint]};
    float least = INFINITY;
    for (int j = 0; j < hide->skeleton->joints.count; j++) {
        const role_t role = hide->skeleton->joints.items[j].role;
        if (limb->owns[j] != own || role.use != USE_BONE || role.part == PART_NONE || role.part == PART_ROOT)
            continue;
        const vec3 nearest = segment_nearest(place, hide->heads[j], hide->tails[j]);
        if (v3_distance_squared(place, nearest) < least) {
            least = v3_distance_squared(place, nearest);
            spot = (bone_spot_t){j, nearest};
        }
    }
    return spot;
}

static float root_length(const hide_t *hide, const limb_t *limb, vec3 place)
{
    const joint_t *joints = hide->skeleton->joints.items;
    if (joints[limb->joint].role.part == PART_ARM)
        return ARMPIT;
    if (hide->skeleton->plan != PLAN_BIPED)
        return FLANK;
    const bone_spot_t own = nearest_bone(hide, limb, true, place);
    const vec3 across = v3_step(place, v3_sub(place, own.place), 0.5f);
    const part_t other = joints[nearest_bone(hide, limb, false, across).joint].role.part;
    return other == PART_LEG || other == PART_ARM ? CROTCH : FLANK;
}

float past_root(const hide_t *hide, const limb_t *limb, vec3 place)
{
    const bone_spot_t spot = nearest_bone(hide, limb, true, place);
    return limb->along[spot.joint] + v3_distance(hide->heads[spot.joint], spot.place) -
           greater(root_length(hide, limb, place) * limb->length, LEAST_ROOT * limb->radius);
}

float limb_share(const limb_t *limb, const blend_t *weights)
{
    float share = 0;
    for (int k = 0; k < weights->count; k++)
        share += limb->owns[weights->bones[k]] ? weights->amounts[k] : 0;
    return share;
}

// Each triangle hands its seed on to its neighbours, and is queued again if it is offered a nearer one.
float *hide_spread(arena_t *arena, const hide_t *hide, const bool *sides, const int *seeds, int count, float reach)
{
    float *distances = NEW(arena, float, hide->triangles.count);
    for (int t = 0; t < hide->triangles.count; t++)
        distances[t] = INFINITY;
    arena_t *scratch = arena_open(arena);
    vec3 *origins = NEW(scratch, vec3, hide->triangles.count);
    LIST(int) queue = {0};
    for (int i = 0; i < count; i++) {
        const int t = seeds[i] / 3;
        origins[t] = v3_step(hide_place(hide, seeds[i]), hide_side(hide, seeds[i]), 0.5f);
        distances[t] = v3_distance(origins[t], hide_centre(hide, t));
        PUSH(scratch, queue, t);
    }
    for (int i = 0; i < queue.count; i++) {
        const int t = queue.items[i];
        for (int k = 0; k < 3; k++) {
            const int twin = hide_twin(hide, 3 * t + k), next = twin / 3;
            if (twin < 0 || sides[next] != sides[t])
                continue;
            const float distance = greater(v3_distance(origins[t], hide_centre(hide, next)), distances[t]);
            if (distance < reach && distance < 0.95f * distances[next]) {
                distances[next] = distance;
                origins[next] = origins[t];
                PUSH(scratch, queue, next);
            }
        }
    }
    arena_close(scratch);
    return distances;
}
