// The limbs that have landmarks: arms, the legs of two- and four-legged bodies, and the first wings or fins.
#include "body/draft.h"

#define CLAVICLE_START 0.3f // from the spine to the shoulder
#define WING_SPACING 0.09f  // these are in model sizes
#define LEAST_VANE 0.05f
#define VANE_START 0.25f // from the bone to the trailing edge
enum { MOST_WING_BONES = 5 };

static int last_spine(const draft_t *draft)
{
    int last = 0;
    while (draft->skeleton.joints.items[last + 1].role.part == PART_SPINE)
        last++;
    return last;
}

static int add_clavicle(draft_t *draft, role_t limb, vec3 shoulder)
{
    const vec3 collar = v3_lerp(draft->reading->marks[MARK_CHEST], shoulder, CLAVICLE_START);
    const role_t clavicle = {.part = PART_CLAVICLE, .pair = limb.pair, .side = limb.side};
    return draft_bones(draft, last_spine(draft), clavicle, &(curve_t){{collar, shoulder}, 2});
}

static void add_arm(draft_t *draft, role_t role, const vec3 *marks)
{
    draft_chain(draft, add_clavicle(draft, role, marks[0]), role,
                &(curve_t){{marks[0], marks[1], marks[2], marks[4]}, 4});
}

static void add_leg(draft_t *draft, pair_t pair, role_t role, const vec3 *marks)
{
    const int parent = pair == PAIR_FORE ? add_clavicle(draft, role, marks[0]) : 0;
    draft_chain(draft, parent, role, &(curve_t){{marks[0], marks[1], marks[2], marks[3], marks[4]}, LIMB_MARKS});
}

// A broad wing has a digit from each bone to the trailing edge, which spreads its feathers or its membrane.
static void add_vanes(draft_t *draft, int first, int last, const vec3 *marks)
{
    const limb_graph_t *graph = &draft->shape->graph;
    vec3 backward = v3(0, 0, 0);
    vec3 edges[MOST_WING_BONES];
    float depths[MOST_WING_BONES] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int n = 0; n < graph->count; n++) {
            const vec3 place = graph->nodes[n].centre;
            const int bone = draft_bone_near(draft, place, PART_BIT(PART_WING), NULL);
            if (draft->reading->tissues[n][TISSUE_WING] < 0.6f || bone < first || bone > last ||
                draft_leftness(draft, place) * draft_leftness(draft, marks[2]) < 0)
                continue;
            const joint_t *joint = &draft->skeleton.joints.items[bone];
            const vec3 offset = v3_reject(v3_sub(place, joint->position), v3_toward(joint->position, joint->tip));
            const float depth = v3_dot(offset, v3_unit(backward));
            if (pass == 0) {
                backward = v3_step(backward, offset, graph->nodes[n].area);
            } else if (depth > depths[bone - first]) {
                depths[bone - first] = depth;
                edges[bone - first] = solid_nearest_inside(
                    &draft->shape->solid, v3_step(v3_lerp(joint->position, joint->tip, 0.5f), offset, 1.15f),
                    LEAST_VANE);
            }
        }
    }
    role_t role = draft->skeleton.joints.items[first].role;
    for (int bone = last; bone >= first; bone--) {
        const joint_t joint = draft->skeleton.joints.items[bone];
        const vec3 edge = edges[bone - first];
        if (depths[bone - first] < LEAST_VANE)
            continue;
        role.digit++;
        draft_chain(draft, bone, role,
                    &(curve_t){{v3_lerp(v3_lerp(joint.position, joint.tip, 0.5f), edge, VANE_START), edge}, 2});
    }
}

// A wing has its three bones, and more towards the tip if it is long. A fin has as many as it has room for.
static void add_wing(draft_t *draft, role_t role, const vec3 *marks)
{
    curve_t ends = {{marks[0], marks[1], marks[2], marks[3]}, WING_MARKS};
    const int bones = clamp_int((int)(curve_length(&ends) / WING_SPACING + 0.8f), 2, MOST_WING_BONES);
    if (role.part == PART_FIN) {
        ends = curve_divided(&ends, bones);
    } else if (bones > 3) {
        ends.count = 3;
        for (int k = 1; k <= bones - 2; k++)
            curve_add(&ends, v3_lerp(marks[2], marks[3], (float)k / (float)(bones - 2)));
    }
    const int first = draft->skeleton.joints.count;
    const int last = draft_chain(draft, draft_bone_near(draft, marks[0], PART_BIT(PART_SPINE), NULL), role, &ends);
    if (role.part == PART_WING && draft->layout->traced_legs == 0)
        add_vanes(draft, first, last, marks);
}

void fit_limbs(draft_t *draft)
{
    for (pair_t pair = 0; pair < PAIR_COUNT; pair++) {
        const pair_layout_t *layout = &draft->layout->pairs[pair];
        if (layout->part == PART_NONE || (layout->optional && draft->reading->has_pair[pair] < 0.5f))
            continue;
        for (side_t side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
            const vec3 *marks = &draft->reading->marks[limb_mark(pair, side, 0)];
            const role_t role = {.part = layout->part, .pair = layout->pair, .side = side};
            if (role.part == PART_ARM)
                add_arm(draft, role, marks);
            else if (role.part == PART_LEG)
                add_leg(draft, pair, role, marks);
            else
                add_wing(draft, role, marks);
        }
    }
}
