// Settles the network's landmarks on the shape: into the middle of each limb, and alike on both sides.
#include "body/draft.h"

enum { SPOKES = 12 };
#define SECTION_LIMIT 2.4f // in radii of the limb; a section that is wider runs on into something else
#define ALIKE 0.05f        // two landmarks nearer to each other's image than this may be made symmetric

// The centroid of the limb's section through the point, or the point itself where there is no clear section.
static vec3 section_centre(const solid_t *solid, vec3 point, vec3 axis, float radius)
{
    const float limit = SECTION_LIMIT * radius + solid->cell;
    const vec3 first = v3_perpendicular(axis);
    const vec3 second = v3_cross(axis, first);
    vec3 moment = v3(0, 0, 0);
    float area = 1e-12f;
    for (int s = 0; s < SPOKES; s++) {
        const float turn = 2 * PI * (float)s / SPOKES;
        const vec3 spoke = v3_step(v3_scale(first, cosf(turn)), second, sinf(turn));
        const float run = solid_run(solid, point, spoke, limit);
        if (run >= limit)
            return point;
        moment = v3_step(moment, spoke, 2 * run * run * run / 3);
        area += run * run;
    }
    return v3_step(point, moment, 1 / area);
}

static void settle_limb(draft_t *draft, pair_t pair, side_t side)
{
    const shape_t *shape = draft->shape;
    vec3 *marks = &draft->reading->marks[limb_mark(pair, side, 0)];
    for (int k = 1; k < LIMB_MARKS - 1; k++) {
        const ball_t *ball = &shape->graph.nodes[graph_node_at(&shape->graph, &shape->solid, marks[k])];
        const vec3 axis = v3_unit(v3_add(v3_toward(marks[k - 1], marks[k]), v3_toward(marks[k], marks[k + 1])));
        const vec3 inward = v3_add(marks[k], v3_reject(v3_sub(ball->centre, marks[k]), axis));
        if (!solid_contains(&shape->solid, marks[k]) && solid_contains(&shape->solid, inward) &&
            v3_distance(inward, marks[k]) < ball->radius + ALIKE / 2)
            marks[k] = inward;
        if (v3_length(axis) > 0 && k < 3)
            marks[k] = section_centre(&shape->solid, marks[k], axis, ball->radius);
    }
}

static void symmetrise(draft_t *draft, int mark)
{
    const solid_t *solid = &draft->shape->solid;
    vec3 *own = &draft->reading->marks[mark];
    vec3 *other = &draft->reading->marks[mark_opposite(mark)];
    const vec3 image = point_mirrored(&draft->reading->basis, *other);
    const vec3 mean = v3_lerp(*own, image, 0.5f);
    const vec3 mean_image = point_mirrored(&draft->reading->basis, mean);
    const float depth = lesser(solid_depth_at(solid, *own), solid_depth_at(solid, *other));
    if (v3_distance(*own, image) < ALIKE &&
        lesser(solid_depth_at(solid, mean), solid_depth_at(solid, mean_image)) >= 0.7f * depth - solid->cell) {
        *own = mean;
        *other = mean_image;
    }
}

void settle_marks(draft_t *draft)
{
    for (pair_t pair = PAIR_FORE; pair <= PAIR_HIND; pair++) {
        settle_limb(draft, pair, SIDE_LEFT);
        settle_limb(draft, pair, SIDE_RIGHT);
    }
    vec3 *marks = draft->reading->marks;
    for (int mark = limb_mark(PAIR_WING, SIDE_LEFT, 0); mark < MARK_COUNT; mark++)
        marks[mark] = solid_nearest_inside(&draft->shape->solid, marks[mark], ALIKE);
    for (int mark = 0; mark < MARK_COUNT && draft->symmetric; mark++)
        if (mark <= mark_opposite(mark))
            symmetrise(draft, mark);
}
