// Chains for whatever else sticks out and should move: ears, trunks, antennae, ponytails, capes and skirts.
#include "body/draft.h"

enum { MOST_CHAINS = 8, MOST_BONES = 5 };
#define LEAST_EXTRA 0.065f // lengths are in model sizes
#define BREADTH 0.09f      // of the strip of a cape or a skirt that one chain moves
#define SPACING 0.08f
#define CLEAR_OF_BONES 0.04f

// Flesh that is taken for a limb, but lies well clear of every bone, is a skirt or a limb too many.
static float extra_share(const draft_t *draft, int n)
{
    const ball_t *node = &draft->shape->graph.nodes[n];
    const float *tissues = draft->reading->tissues[n];
    float gap = 0;
    draft_bone_near(draft, node->centre, ANY_PART, &gap);
    const float clear = clamp((gap - node->radius) / CLEAR_OF_BONES, 0, 2);
    return tissues[TISSUE_EXTRA] * lesser(2 * clear, 1) + tissues[TISSUE_LEG] * greater(clear - 1, 0);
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

void fit_extras(draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float shares[MOST_NODES];
    for (int n = 0; n < graph->count; n++)
        shares[n] = extra_share(draft, n);
    branch_t *branches = NEW(draft->arena, branch_t, MOST_CHAINS);
    const int count =
        find_branches(graph, &(branch_search_t){shares, graph->root, LEAST_EXTRA, BREADTH / 2}, branches, MOST_CHAINS);
    int chains = 0;
    for (int b = 0; b < count && chains < MOST_CHAINS; b++) {
        curve_t *curve = &branches[b].curve;
        draft_centre(draft, curve);
        const curve_t image = draft_mirrored(draft, curve);
        if (!is_taken(draft, curve))
            add_extra(draft, curve, branches[b].base, chains++);
        if (draft_mirrors(draft, curve) && !is_taken(draft, &image))
            add_extra(draft, &image, branches[b].base, chains++);
    }
}
