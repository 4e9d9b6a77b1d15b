#include "surface/limbs/seams.h"

#define INLAND 0.45f       // in radii of the limb: clear of a crease
#define LEAST_GROOVE 0.27f // the two banks of a crease face each other by at least this chord of the unit circle

// A seam that gets no farther past the root, in lengths of the first bone, is only how the body is built.
#define LOW_ARMPIT 0.25f
#define LOW_CROTCH 0.5f
enum { FEWEST_SIDES = 8 }; // likewise one that is just a corner of a coarse mesh

typedef struct {
    const hide_t *hide;
    const limb_t *limb;
    outline_t outline;
    bool *traced; // for each corner
} tracing_t;

int step_inland(const hide_t *hide, const limb_t *limb, const outline_t *outline, int triangle)
{
    const float *depths = outline->depths;
    for (int from = -1; from != triangle && depths[triangle] < INLAND * limb->radius;) {
        from = triangle;
        // Two steps at a time, since a triangle may be deeper than all three of its neighbours.
        for (int way = 0; way < 9; way++) {
            const int near = hide_twin(hide, 3 * from + way / 3);
            const int far = near < 0 ? -1 : hide_twin(hide, near / 3 * 3 + way % 3);
            if (far >= 0 && outline->sides[far / 3] == outline->sides[from] && depths[far / 3] < INFINITY &&
                depths[far / 3] > depths[triangle])
                triangle = far / 3;
        }
    }
    return triangle;
}

// The next or the last side of the outline, by turning through the limb's triangles. -1 where the surface is torn.
static int follow(const tracing_t *tracing, int corner, bool onward)
{
    for (;;) {
        corner = onward ? next_corner(corner) : next_corner(next_corner(corner));
        const int twin = hide_twin(tracing->hide, corner);
        if (twin < 0)
            return -1;
        if (!tracing->outline.sides[twin / 3])
            return corner;
        corner = twin;
    }
}

// How much the surfaces on either hand face each other: 0 on flat skin, 2 in a slit, negative on a ridge.
static float groove_at(const tracing_t *tracing, int corner)
{
    const hide_t *hide = tracing->hide;
    const int here = step_inland(hide, tracing->limb, &tracing->outline, corner / 3);
    const int there = step_inland(hide, tracing->limb, &tracing->outline, hide_twin(hide, corner) / 3);
    return v3_dot(v3_sub(v3_unit(hide_area(hide, here)), v3_unit(hide_area(hide, there))),
                  v3_toward(hide_centre(hide, here), hide_centre(hide, there)));
}

static bool is_ahead(vec3 a, vec3 b, vec3 c, vec3 point)
{
    return v3_dot(v3_cross(v3_sub(b, a), v3_sub(c, a)), v3_sub(point, a)) > 0;
}

// 1 or -1 by the way that the segment passes through the triangle, or 0.
static int crossing(vec3 from, vec3 to, vec3 a, vec3 b, vec3 c)
{
    const bool turn = is_ahead(from, to, a, b);
    if (is_ahead(from, to, b, c) != turn || is_ahead(from, to, c, a) != turn)
        return 0;
    return is_ahead(a, b, c, to) - is_ahead(a, b, c, from);
}

// Whether the limb's long bones pass through the seam, as through a cuff. To cut there would take the limb off.
// The gap between an open seam's ends is no part of it, so a bone that passes there is not encircled.
static bool encircles(const hide_t *hide, const limb_t *limb, const seam_t *seam, vec3 middle)
{
    const joint_t *joints = hide->skeleton->joints.items;
    int crossings = 0;
    for (int j = 0; j < hide->skeleton->joints.count; j++) {
        const role_t role = joints[j].role;
        if (!same_chain(role, joints[limb->joint].role) || role.use != USE_BONE || role.index > 1)
            continue;
        for (int i = 0; i < seam->count - !seam->closed; i++)
            crossings += crossing(hide->heads[j], hide->tails[j], middle, hide_place(hide, seam->corners[i]),
                                  hide_place(hide, seam->corners[(i + 1) % seam->count]));
    }
    return crossings != 0;
}

static void offer_seam(arena_t *arena, tracing_t *tracing, seam_t seam, bool torn)
{
    const hide_t *hide = tracing->hide;
    const limb_t *limb = tracing->limb;
    float length = 0, groove = 0, farthest = 0, *across = NEW(arena, float, hide->skeleton->joints.count);
    vec3 sum = v3(0, 0, 0);
    for (int i = 0; i < seam.count; i++) {
        const vec3 place = hide_place(hide, seam.corners[i]);
        const float side = v3_length(hide_side(hide, seam.corners[i]));
        const int joint = nearest_bone(hide, limb, false, place).joint;
        length += side;
        sum = v3_step(sum, place, side);
        groove += side * groove_at(tracing, seam.corners[i]);
        farthest = greater(farthest, past_root(hide, limb, place));
        across[joint] += side;
        seam.other = across[joint] > across[seam.other] ? joint : seam.other;
    }
    const joint_t *joints = hide->skeleton->joints.items;
    const bool is_leg = joints[limb->joint].role.part == PART_LEG;
    if (seam.count < (seam.closed ? 3 : FEWEST_SIDES) || farthest < (is_leg ? LOW_CROTCH : LOW_ARMPIT) * limb->length)
        return;
    const vec3 middle = v3_scale(sum, 1 / length);
    const bool girdles = encircles(hide, limb, &seam, middle);
    // A leg meets the trunk or a skirt's bones where it comes out of its clothes.
    const part_t other = joints[seam.other].role.part;
    const bool is_hem = is_leg && (other == PART_EXTRA || (!seam.closed && other != PART_LEG));
    if (is_hem || (girdles && farthest < limb->length))
        return;
    const fusion_kind_t creased = torn ? FUSION_TORN : FUSION_CREASED;
    seam.fusion =
        (fusion_t){groove > LEAST_GROOVE * length && !girdles ? creased : FUSION_DRAPED, joints[limb->joint].role,
                   joints[seam.other].role, surface_to_world(&hide->first, middle), length * hide->first.size};
    PUSH(arena, tracing->outline.seams, seam);
}

static bool is_past_root(const tracing_t *tracing, int corner)
{
    return past_root(tracing->hide, tracing->limb, hide_place(tracing->hide, corner)) > 0;
}

static void trace_seam(arena_t *arena, tracing_t *tracing, int seed)
{
    int first = seed, before = follow(tracing, seed, false);
    for (; before >= 0 && before != seed && is_past_root(tracing, before); before = follow(tracing, first, false))
        first = before;
    border_t run = {0};
    int corner = first;
    for (; corner >= 0 && !tracing->traced[corner] && is_past_root(tracing, corner);
         corner = follow(tracing, corner, true)) {
        tracing->traced[corner] = true;
        PUSH(arena, run, corner);
    }
    offer_seam(arena, tracing, (seam_t){run.items, run.count, .closed = corner == first}, before < 0 || corner < 0);
}

outline_t limb_outline(arena_t *arena, const hide_t *hide, const limb_t *limb)
{
    const bool *sides = limb->radius > 0 ? limb_sides(arena, hide, limb) : NULL;
    if (!sides)
        return (outline_t){0};
    border_t banks = limb_border(arena, hide, sides);
    const int count = banks.count;
    for (int i = 0; i < count; i++)
        PUSH(arena, banks, hide_twin(hide, banks.items[i]));
    tracing_t tracing = {hide,
                         limb,
                         {sides, .depths = hide_spread(arena, hide, sides, banks.items, banks.count, limb->radius)},
                         NEW(arena, bool, 3 * hide->triangles.count)};
    for (int i = 0; i < count; i++)
        if (!tracing.traced[banks.items[i]] && is_past_root(&tracing, banks.items[i]))
            trace_seam(arena, &tracing, banks.items[i]);
    return tracing.outline;
}
