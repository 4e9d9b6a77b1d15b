// Chains for whatever else sticks out and should move: ears, trunks, antennae, ponytails, capes and skirts.
#include "body/draft.h"

#include <string.h>

enum { MOST_CHAINS = 8, MOST_BONES = 5 };
#define LEAST_EXTRA 0.065f // lengths are in model sizes
#define LEAST_EAR 0.035f   // and at least 0.7 of the skull's radius
#define BREADTH 0.09f      // of the strip of a cape or a skirt that one chain moves
#define SPACING 0.08f
#define CLEAR_OF_BONES 0.04f
#define SLIGHT 0.35f // of the skull's radius

// The largest ball in the head; balls come largest first.
static const ball_t *find_skull(const draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    int skull = graph_node_at(graph, &draft->shape->solid, draft->reading->marks[MARK_HEAD]);
    for (int n = graph->count - 1; n >= 0; n--)
        skull = draft->reading->tissues[n][TISSUE_HEAD] > 0.5f ? n : skull;
    return &graph->nodes[skull];
}

// Artists often bind ears to the head and skirts to the legs, and the network follows them. So what is thin and stands
// clear of the skull counts too, unless it is more like a horn or a hat; and so does a sheet well clear of the legs.
static float extra_share(const draft_t *draft, const ball_t *skull, int n)
{
    const ball_t *node = &draft->shape->graph.nodes[n];
    const float *tissues = draft->reading->tissues[n];
    float gap = 0;
    draft_bone_near(draft, node->centre, ANY_PART, &gap);
    const float clear = clamp((gap - node->radius) / CLEAR_OF_BONES, 0, 2);
    const float sheet = clamp(2 - node->radius / (1.5f * draft->shape->solid.cell), 0, 1);
    const bool slight =
        node->radius < SLIGHT * skull->radius && v3_distance(node->centre, skull->centre) > skull->radius;
    const float supple = tissues[TISSUE_EXTRA] / (tissues[TISSUE_EXTRA] + tissues[TISSUE_PROP] + 0.02f);
    const float ear = slight ? tissues[TISSUE_HEAD] * supple : 0;
    return (tissues[TISSUE_EXTRA] + ear) * lesser(2 * clear, 1) + tissues[TISSUE_LEG] * sheet * greater(clear - 1, 0);
}

static void add_extra(draft_t *draft, const curve_t *curve, int base, int chain)
{
    const float *tissues = draft->reading->tissues[base];
    const unsigned parts = tissues[TISSUE_HEAD] > 0.5f
                               ? PART_BIT(PART_HEAD)
                               : ~(PART_BIT(PART_EXTRA) | PART_BIT(PART_EYE) | PART_BIT(PART_JAW));
    int parent = draft_bone_near(draft, curve->points[0], parts, NULL);
    while (draft->skeleton.joints.items[parent].role.digit)
        parent = draft->skeleton.joints.items[parent].parent;
    const curve_t ends = curve_divided(curve, bones_for(draft, curve, SPACING, MOST_BONES));
    draft_chain(draft, parent, (role_t){.part = PART_EXTRA, .pair = chain}, &ends);
}

static bool is_taken(const draft_t *draft, const curve_t *curve)
{
    float gap = 0;
    draft_bone_near(draft, curve_at(curve, 0.85f), PART_BIT(PART_EXTRA), &gap);
    return gap < lesser(BREADTH, curve_length(curve) / 3);
}

// Whether what the branch is part of goes round the head from side to side, as a brim or a mane of hair does.
static bool wraps_head(const draft_t *draft, const ball_t *skull, const float *shares, const branch_t *branch)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float left[MOST_NODES];
    memcpy(left, shares, (size_t)graph->count * sizeof *left);
    int nodes[MOST_NODES] = {branch->tip};
    float least = 0, most = 0;
    for (int k = graph_flood(graph, left, nodes, 1, NULL) - 1; k >= 0; k--) {
        const float aside = draft_leftness(draft, graph->nodes[nodes[k]].centre) - draft_leftness(draft, skull->centre);
        least = lesser(least, aside);
        most = greater(most, aside);
    }
    return lesser(most, -least) > skull->radius;
}

// What starts part way down a limb is armour or a cuff.
static bool deserves_chain(const draft_t *draft, const ball_t *skull, const float *shares, const branch_t *branch)
{
    if (draft->reading->tissues[branch->base][TISSUE_HEAD] > 0.5f)
        return branch->worth > 0.7f * skull->radius && !wraps_head(draft, skull, shares, branch);
    const joint_t *base =
        &draft->skeleton.joints.items[draft_bone_near(draft, branch->curve.points[0], ANY_PART, NULL)];
    const bool on_limb = base->role.part >= PART_ARM && base->role.part <= PART_FIN;
    const float down = (float)(base->role.index + base->role.digit) +
                       segment_fraction(branch->curve.points[0], base->position, base->tip);
    return branch->worth > LEAST_EXTRA && (!on_limb || down < 0.6f);
}

void fit_extras(draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float shares[MOST_NODES];
    const ball_t *skull = find_skull(draft);
    for (int n = 0; n < graph->count; n++)
        shares[n] = extra_share(draft, skull, n);
    branch_t *branches = NEW(draft->arena, branch_t, MOST_CHAINS);
    const int count =
        find_branches(graph, &(branch_search_t){shares, graph->root, LEAST_EAR, BREADTH / 2}, branches, MOST_CHAINS);
    int chains = 0;
    for (int b = 0; b < count && chains < MOST_CHAINS; b++) {
        if (!deserves_chain(draft, skull, shares, &branches[b]))
            continue;
        curve_t *curve = &branches[b].curve;
        draft_centre(draft, curve);
        const curve_t image = draft_mirrored(draft, curve);
        if (!is_taken(draft, curve))
            add_extra(draft, curve, branches[b].base, chains++);
        if (draft_mirrors(draft, curve) && !is_taken(draft, &image))
            add_extra(draft, &image, branches[b].base, chains++);
    }
}
