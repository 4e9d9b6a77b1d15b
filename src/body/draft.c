#include "body/draft.h"

#define LEAST_BONE 0.002f
#define OFF_CENTRE 0.035f  // a curve that strays farther is bent aside, not down the middle
#define STOUTEST_BONE 1.1f // a flexible part's bones are at least this many radii long

int draft_bones(draft_t *draft, int parent, role_t role, const curve_t *ends)
{
    vec3 position = ends->points[0];
    for (int k = 1; k < ends->count; k++, role.index++) {
        const bool too_short = v3_distance(position, ends->points[k]) < LEAST_BONE;
        const vec3 tip = too_short ? v3_step(position, draft->skeleton.up, LEAST_BONE) : ends->points[k];
        PUSH(draft->arena, draft->skeleton.joints,
             (joint_t){.role = role, .parent = parent, .position = position, .tip = tip, .deforms = true});
        parent = draft->skeleton.joints.count - 1;
        position = tip;
    }
    return parent;
}

int draft_chain(draft_t *draft, int parent, role_t role, const curve_t *ends)
{
    const int last = draft_bones(draft, parent, role, ends);
    const vec3 end = draft->skeleton.joints.items[last].tip;
    role.index += ends->count - 1;
    role.use = USE_END;
    PUSH(draft->arena, draft->skeleton.joints, (joint_t){.role = role, .parent = last, .position = end, .tip = end});
    return last;
}

int draft_bone_near(const draft_t *draft, vec3 point, unsigned parts, float *distance)
{
    int nearest = -1;
    float least = INFINITY;
    for (int j = 0; j < draft->skeleton.joints.count; j++) {
        const joint_t *joint = &draft->skeleton.joints.items[j];
        const float gap = v3_distance(point, segment_nearest(point, joint->position, joint->tip));
        if (joint->deforms && (parts & PART_BIT(joint->role.part)) && gap < least) {
            least = gap;
            nearest = j;
        }
    }
    if (distance)
        *distance = least;
    return nearest;
}

int bones_for(const draft_t *draft, const curve_t *curve, float spacing, int most)
{
    float radius = 0;
    for (int k = 0; k < 4; k++)
        radius += solid_depth_at(&draft->shape->solid, curve_at(curve, ((float)k + 0.5f) / 4)) / 4;
    return clamp_int((int)(curve_length(curve) / greater(spacing, STOUTEST_BONE * radius) + 0.5f), 1, most);
}

curve_t draft_route(const draft_t *draft, vec3 from, vec3 to)
{
    curve_t route = trace_route(&draft->shape->graph, &draft->shape->solid, from, to);
    draft_centre(draft, &route);
    return route;
}

curve_t draft_mirrored(const draft_t *draft, const curve_t *curve)
{
    curve_t image = *curve;
    for (int i = 0; i < image.count; i++)
        image.points[i] = point_mirrored(&draft->reading->basis, image.points[i]);
    return image;
}

bool draft_mirrors(const draft_t *draft, const curve_t *curve)
{
    const solid_t *solid = &draft->shape->solid;
    int misses = 0;
    for (int k = 0; k < 10; k++) {
        const vec3 point = curve_at(curve, ((float)k + 0.5f) / 10);
        misses += solid_contains(solid, point) && !solid_contains(solid, point_mirrored(&draft->reading->basis, point));
    }
    return draft->symmetric && misses <= 1;
}

void draft_centre(const draft_t *draft, curve_t *curve)
{
    const basis_t *basis = &draft->reading->basis;
    const float ends = greater(fabsf(draft_leftness(draft, curve->points[0])),
                               fabsf(draft_leftness(draft, curve->points[curve->count - 1])));
    if (ends > OFF_CENTRE || !draft_mirrors(draft, curve))
        return;
    for (int i = 0; i < curve->count; i++)
        curve->points[i] = v3_lerp(curve->points[i], point_mirrored(basis, curve->points[i]), 0.5f);
}
