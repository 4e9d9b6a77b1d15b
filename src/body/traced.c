// Limbs that are followed through the limb graph: the legs of many-legged bodies, and any pairs beyond the plan's.
#include "body/draft.h"

enum { MOST_BRANCHES = 14, MOST_PAIRS = 5, TENTACLE_BONES = 6 };
#define LEAST_LEG 0.03f // lengths are in model sizes
#define LEAST_SPARE 0.08f
#define CLAIMED 0.025f // flesh this near to a bone is that bone's
#define LEG_SPACING 0.09f
#define FULL_LEG 0.4f // of the median leg's worth; what has less is a toe or a bristle

// Limbs on one side, from the front.
typedef struct {
    curve_t limbs[MOST_PAIRS];
    int count;
    float worth;
} rank_t;

static float frontness(const draft_t *draft, const curve_t *limb)
{
    const basis_t *basis = &draft->reading->basis;
    return point_into(basis, limb->points[0]).z + point_into(basis, curve_at(limb, 0.3f)).z +
           point_into(basis, curve_at(limb, 0.7f)).z / 2;
}

static void enlist(const draft_t *draft, rank_t *rank, const curve_t *limb)
{
    int at = rank->count++;
    for (; at > 0 && frontness(draft, &rank->limbs[at - 1]) < frontness(draft, limb); at--)
        rank->limbs[at] = rank->limbs[at - 1];
    rank->limbs[at] = *limb;
}

// Sorts the worthiest branches to the left and the right, at most `pairs` to each.
static void form_ranks(const draft_t *draft, const branch_t *branches, int count, int pairs, rank_t ranks[2])
{
    ranks[0].count = ranks[1].count = 0;
    ranks[0].worth = ranks[1].worth = 0;
    for (int b = 0; b < count; b++) {
        const curve_t *limb = &branches[b].curve;
        rank_t *rank =
            &ranks[draft_leftness(draft, curve_at(limb, 0.2f)) + draft_leftness(draft, curve_at(limb, 0.5f)) / 2 < 0];
        if (rank->count < pairs) {
            enlist(draft, rank, limb);
            rank->worth += branches[b].worth;
        }
    }
}

// The better side stands in for the other where the body is symmetric, or where limbs are missing.
static void match_ranks(const draft_t *draft, rank_t ranks[2])
{
    const bool right_better =
        ranks[1].count != ranks[0].count ? ranks[1].count > ranks[0].count : ranks[1].worth > ranks[0].worth;
    const rank_t *better = &ranks[right_better];
    rank_t *worse = &ranks[!right_better];
    bool mirrors = true;
    for (int l = 0; l < better->count; l++)
        mirrors = mirrors && draft_mirrors(draft, &better->limbs[l]);
    worse->count = mirrors ? 0 : worse->count;
    while (worse->count < better->count) {
        curve_t loneliest = {.count = 0};
        float widest = -1;
        for (int l = 0; l < better->count; l++) {
            const curve_t image = draft_mirrored(draft, &better->limbs[l]);
            float gap = 1;
            for (int w = 0; w < worse->count; w++)
                gap = lesser(gap, v3_distance(curve_at(&image, 0.6f), curve_at(&worse->limbs[w], 0.6f)));
            if (gap > widest) {
                widest = gap;
                loneliest = image;
            }
        }
        enlist(draft, worse, &loneliest);
    }
}

static void add_ranks(draft_t *draft, const rank_t ranks[2], role_t role, int least_bones, int most_bones)
{
    for (int l = 0; l < ranks[0].count; l++, role.pair++) {
        const int bones = clamp_int((int)(curve_length(&ranks[0].limbs[l]) / LEG_SPACING), least_bones, most_bones);
        for (int s = 0; s < 2; s++) {
            const curve_t ends = curve_jointed(&ranks[s].limbs[l], bones);
            role.side = s ? SIDE_RIGHT : SIDE_LEFT;
            draft_chain(draft, draft_bone_near(draft, ends.points[0], PART_BIT(PART_SPINE), NULL), role, &ends);
        }
    }
}

static int find_legs(const draft_t *draft, branch_t *branches)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float shares[MOST_NODES];
    for (int n = 0; n < graph->count; n++) {
        const float *tissues = draft->reading->tissues[n];
        shares[n] = tissues[TISSUE_LEG] + 0.35f * (tissues[TISSUE_ARM] + tissues[TISSUE_EXTRA]);
    }
    const int root = graph_node_at(graph, &draft->shape->solid, draft->reading->marks[MARK_WAIST]);
    return find_branches(graph, &(branch_search_t){shares, root, LEAST_LEG, 0}, branches, MOST_BRANCHES);
}

float count_leg_pairs(const draft_t *draft)
{
    branch_t *branches = NEW(draft->arena, branch_t, MOST_BRANCHES);
    const int count = find_legs(draft, branches);
    float legs = 0;
    for (int b = 0; b < count; b++)
        legs += clamp(3 * (branches[b].worth / branches[count < 4 ? 0 : 3].worth - FULL_LEG), 0, 1);
    return legs / 2;
}

// A leg that the plan needs and the shape lacks is a stub at the side of the trunk.
static curve_t stub_leg(const draft_t *draft, int pair, float side)
{
    const vec3 *marks = draft->reading->marks;
    const vec3 base = v3_lerp(marks[MARK_CHEST], marks[MARK_PELVIS], (float)pair / (float)draft->layout->traced_legs);
    const vec3 out = v3_unit(direction_out_of(&draft->reading->basis, v3(side, -1, 0)));
    const float run = greater(solid_run(&draft->shape->solid, base, out, 1), LEAST_LEG);
    return (curve_t){{v3_step(base, out, run / 2), v3_step(base, out, run)}, 2};
}

void fit_traced_legs(draft_t *draft)
{
    const int pairs = draft->layout->traced_legs;
    if (!pairs)
        return;
    branch_t *branches = NEW(draft->arena, branch_t, MOST_BRANCHES);
    rank_t *ranks = NEW(draft->arena, rank_t, 2);
    form_ranks(draft, branches, find_legs(draft, branches), pairs, ranks);
    draft->made_up_limbs += 2 * pairs - ranks[0].count - ranks[1].count;
    match_ranks(draft, ranks);
    for (int pair = ranks[0].count; pair < pairs; pair++)
        for (int s = 0; s < 2; s++)
            ranks[s].limbs[ranks[s].count++] = stub_leg(draft, pair, s ? -1.0f : 1.0f);
    // A head that stands on top of its legs is an octopus's.
    const vec3 *marks = draft->reading->marks;
    const bool tentacles = v3_dot(v3_toward(marks[MARK_PELVIS], marks[MARK_HEAD_TIP]), draft->skeleton.up) > 0.7f;
    add_ranks(draft, ranks, (role_t){.part = PART_LEG}, tentacles ? TENTACLE_BONES : 3, tentacles ? TENTACLE_BONES : 4);
}

void boneless_shares(const draft_t *draft, tissue_t tissue, unsigned parts, float *shares)
{
    const limb_graph_t *graph = &draft->shape->graph;
    int queue[MOST_NODES], count = 0;
    for (int n = 0; n < graph->count; n++) {
        float gap = 0;
        draft_bone_near(draft, graph->nodes[n].centre, parts, &gap);
        const bool claimed = gap < graph->nodes[n].radius + CLAIMED;
        shares[n] = claimed ? 0 : draft->reading->tissues[n][tissue];
        if (claimed && draft->reading->tissues[n][tissue] > 0.3f)
            queue[count++] = n;
    }
    graph_flood(graph, shares, queue, count, NULL);
}

// On a many-legged body, whatever limb the legs left over is a claw.
static void claw_shares(const draft_t *draft, float *shares)
{
    const limb_graph_t *graph = &draft->shape->graph;
    for (int n = 0; n < graph->count; n++) {
        const float *tissues = draft->reading->tissues[n];
        float gap = 0;
        draft_bone_near(draft, graph->nodes[n].centre, ANY_PART, &gap);
        shares[n] = gap < graph->nodes[n].radius + CLAIMED ? 0 : tissues[TISSUE_ARM] + tissues[TISSUE_LEG];
    }
}

static void add_spare_pairs(draft_t *draft, const float *shares, part_t part)
{
    const limb_graph_t *graph = &draft->shape->graph;
    branch_t *branches = NEW(draft->arena, branch_t, MOST_BRANCHES);
    const float least = part == PART_FIN ? LEAST_SPARE / 2 : LEAST_SPARE;
    const int found =
        find_branches(graph, &(branch_search_t){shares, graph->root, least, LEAST_SPARE / 2}, branches, MOST_BRANCHES);
    int count = 0;
    for (int b = 0; b < found; b++) {
        const float *base = draft->reading->tissues[branches[b].base];
        const bool on_body =
            draft->layout->traced_legs || base[TISSUE_TRUNK] + base[TISSUE_HEAD] + base[TISSUE_TAIL] > 0.5f;
        if (!branches[b].forked && branches[b].worth > curve_length(&branches[b].curve) / 3 && on_body)
            branches[count++] = branches[b];
    }
    rank_t *ranks = NEW(draft->arena, rank_t, 2);
    form_ranks(draft, branches, count, 2, ranks);
    form_ranks(draft, branches, count, ranks[0].count < ranks[1].count ? ranks[0].count : ranks[1].count, ranks);
    match_ranks(draft, ranks);
    const role_t role = {.part = part, .pair = draft_bone_near(draft, v3(0, 0, 0), PART_BIT(part), NULL) >= 0};
    add_ranks(draft, ranks, role, part == PART_ARM ? 3 : 1, 3);
}

void fit_spare_limbs(draft_t *draft)
{
    float shares[MOST_NODES];
    if (draft->layout->traced_legs)
        claw_shares(draft, shares);
    else
        boneless_shares(draft, TISSUE_ARM, PART_BIT(PART_ARM), shares);
    if (draft->layout->pairs[PAIR_FORE].part != PART_LEG)
        add_spare_pairs(draft, shares, PART_ARM);
    const part_t part = draft->layout->pairs[PAIR_WING].part;
    boneless_shares(draft, part == PART_FIN ? TISSUE_FIN : TISSUE_WING, PART_BIT(part), shares);
    add_spare_pairs(draft, shares, part);
}
