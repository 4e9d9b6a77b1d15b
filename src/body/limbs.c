// The limbs that have landmarks: arms, the legs of two- and four-legged bodies, and the first wings or fins.
#include "body/draft.h"

#define CLAVICLE_START 0.3f // from the spine to the shoulder
#define WING_SPACING 0.09f
enum { MOST_WING_BONES = 5 };

static int last_spine(const draft_t *draft)
{
    int last = 0;
    while (draft->skeleton.joints.items[last + 1].role.part == PART_SPINE)
        last++;
    return last;
}

static void add_arm(draft_t *draft, role_t role, const vec3 *marks)
{
    const vec3 collar = v3_lerp(draft->reading->marks[MARK_CHEST], marks[0], CLAVICLE_START);
    const role_t clavicle = {.part = PART_CLAVICLE, .pair = role.pair, .side = role.side};
    const int parent = draft_bones(draft, last_spine(draft), clavicle, &(curve_t){{collar, marks[0]}, 2});
    draft_chain(draft, parent, role, &(curve_t){{marks[0], marks[1], marks[2], marks[4]}, 4});
}

// A wing has its three bones, and more towards the tip if it is long. A fin has as many as it has room for.
static void add_wing(draft_t *draft, role_t role, const vec3 *marks)
{
    curve_t ends = {{marks[0], marks[1], marks[2], marks[3]}, WING_MARKS};
    const int bones = clamp_int((int)(curve_length(&ends) / WING_SPACING + 0.8f), 1, MOST_WING_BONES);
    if (role.part == PART_FIN) {
        ends = curve_divided(&ends, bones);
    } else if (bones > 3) {
        ends.count = 3;
        for (int k = 1; k <= bones - 2; k++)
            curve_add(&ends, v3_lerp(marks[2], marks[3], (float)k / (float)(bones - 2)));
    }
    draft_chain(draft, draft_bone_near(draft, marks[0], PART_BIT(PART_SPINE), NULL), role, &ends);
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
                draft_chain(draft, pair == PAIR_FORE ? last_spine(draft) : 0, role,
                            &(curve_t){{marks[0], marks[1], marks[2], marks[3], marks[4]}, LIMB_MARKS});
            else
                add_wing(draft, role, marks);
        }
    }
}
