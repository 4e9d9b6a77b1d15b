// Gives flesh to the bone that it belongs to, where distance alone would give it to another.
#include "body/draft.h"

#define SURE 0.7f
#define ARMS_REACH 0.05f // in model sizes
#define GRIP 6.0f        // how much more a hand's touch counts
#define CARRYING_SHARE 0.45f

#define HEAD_PARTS (PART_BIT(PART_HEAD) | PART_BIT(PART_JAW) | PART_BIT(PART_EXTRA))
#define TRUNK_PARTS (PART_BIT(PART_SPINE) | PART_BIT(PART_NECK) | PART_BIT(PART_CLAVICLE) | PART_BIT(PART_TAIL))

// The parts that may move each tissue. An extra with no chain of its own is carried like a prop.
static const unsigned movers[TISSUE_COUNT] = {
    [TISSUE_TRUNK] = TRUNK_PARTS | PART_BIT(PART_EXTRA),
    [TISSUE_HEAD] = HEAD_PARTS,
    [TISSUE_TAIL] = TRUNK_PARTS,
    [TISSUE_ARM] = PART_BIT(PART_ARM),
    [TISSUE_LEG] = PART_BIT(PART_LEG) | PART_BIT(PART_EXTRA),
    [TISSUE_WING] = PART_BIT(PART_WING) | PART_BIT(PART_EXTRA),
    [TISSUE_FIN] = PART_BIT(PART_FIN),
};

static tissue_t likeliest_tissue(const float *tissues)
{
    tissue_t best = TISSUE_TRUNK;
    for (tissue_t t = 0; t < TISSUE_COUNT; t++)
        best = tissues[t] > tissues[best] ? t : best;
    return best;
}

// What a bone runs through is flesh, whatever it looks like. Artists bind what a hand holds to the arm, and the network
// follows them, so arm that lies far from every bone is carried too.
bool is_carried(const draft_t *draft, int node)
{
    const float *tissues = draft->reading->tissues[node];
    const ball_t *ball = &draft->shape->graph.nodes[node];
    float gap = 0;
    const joint_t *nearest = &draft->skeleton.joints.items[draft_bone_near(draft, ball->centre, ANY_PART, &gap)];
    const bool beyond_arm = gap > ball->radius + ARMS_REACH && !draft->layout->traced_legs;
    return tissues[TISSUE_PROP] + tissues[TISSUE_EXTRA] + (beyond_arm ? tissues[TISSUE_ARM] : 0) > 0.5f &&
           nearest->role.part != PART_EXTRA && gap > ball->radius;
}

// What is held belongs to the hand, not to a finger; what is worn on the head, to the skull.
static int bone_for(const draft_t *draft, int node, bool whole)
{
    const joint_t *joints = draft->skeleton.joints.items;
    const unsigned parts = movers[likeliest_tissue(draft->reading->tissues[node])];
    int bone = draft_bone_near(draft, draft->shape->graph.nodes[node].centre, parts, NULL);
    while (whole && bone >= 0 && (joints[bone].role.digit || joints[bone].role.part == PART_JAW))
        bone = joints[bone].parent;
    return bone;
}

// A carried thing may touch the body in several places. A hand that touches it holds it; else it hangs where it
// touches most. What touches many bones alike has no carrier.
static int find_carrier(const draft_t *draft, const bool *members)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float *contacts = NEW(draft->arena, float, draft->skeleton.joints.count);
    float total = 0;
    int carrier = -1;
    for (int pair = 0; pair < graph->count * graph->count; pair++) {
        const int outside = pair % graph->count;
        const int bone = graph->throat[pair] > 0 && members[pair / graph->count] && !members[outside]
                             ? bone_for(draft, outside, true)
                             : -1;
        if (bone < 0)
            continue;
        const role_t role = draft->skeleton.joints.items[bone].role;
        const float contact = graph->throat[pair] * (role.part == PART_ARM && role.index == 2 ? GRIP : 1);
        contacts[bone] += contact;
        total += contact;
        carrier = carrier < 0 || contacts[bone] > contacts[carrier] ? bone : carrier;
    }
    return carrier >= 0 && contacts[carrier] > CARRYING_SHARE * total ? carrier : -1;
}

static void claim(draft_t *draft, int bone, vec3 from, vec3 to)
{
    PUSH(draft->arena, draft->skeleton.claims, (claim_t){draft->skeleton.joints.items[bone].role, from, to});
}

static void claim_carried_thing(draft_t *draft, int seed, float *pending)
{
    const limb_graph_t *graph = &draft->shape->graph;
    int queue[MOST_NODES] = {seed}, reached_from[MOST_NODES] = {seed};
    const int count = graph_flood(graph, pending, queue, 1, reached_from);
    bool members[MOST_NODES] = {false};
    for (int k = 0; k < count; k++)
        members[queue[k]] = true;
    const int carrier = find_carrier(draft, members);
    for (int k = 0; k < count && carrier >= 0; k++)
        claim(draft, carrier, graph->nodes[reached_from[k]].centre, graph->nodes[queue[k]].centre);
}

// A limb that was given no bones moves with what it grows from, and not with another limb of its kind.
static void find_boneless_limbs(const draft_t *draft, bool *boneless)
{
    static const tissue_t limbs[] = {TISSUE_ARM, TISSUE_LEG, TISSUE_WING, TISSUE_FIN};
    for (int k = 0; k < COUNT_OF(limbs); k++) {
        float shares[MOST_NODES];
        boneless_shares(draft, limbs[k], movers[limbs[k]], shares);
        for (int n = 0; n < draft->shape->graph.count; n++)
            boneless[n] |= shares[n] > SURE;
    }
}

void stake_claims(draft_t *draft)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float pending[MOST_NODES] = {0};
    for (int n = 0; n < graph->count; n++)
        pending[n] = is_carried(draft, n) ? 1 : 0;
    bool boneless[MOST_NODES] = {false};
    find_boneless_limbs(draft, boneless);
    for (int n = 0; n < graph->count; n++) {
        const float *tissues = draft->reading->tissues[n];
        const vec3 centre = graph->nodes[n].centre;
        const int bone = tissues[likeliest_tissue(tissues)] > SURE && !boneless[n] ? bone_for(draft, n, false) : -1;
        if (pending[n] > 0)
            claim_carried_thing(draft, n, pending);
        else if (bone >= 0 && !is_carried(draft, n) &&
                 bone != draft_bone_near(draft, centre, ANY_PART & ~PART_BIT(PART_EYE), NULL))
            claim(draft, bone, centre, centre);
    }
}
