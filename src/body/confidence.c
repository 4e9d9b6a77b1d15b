#include "body/confidence.h"

// What each sign of trouble adds to the risk. Lengths are in model sizes.
#define SCATTER_RISK 50.0f
#define OUTSIDE_RISK 2.0f
#define UNREACHED_RISK 5.0f
#define UNSURE_RISK 3.0f
#define MADE_UP_RISK 0.3f
#define CHANCE_RISK 2.0f
#define EVEN_RISK 1.5f // gives a confidence of one half

float reading_doubt(const reading_t *reading, plan_t plan)
{
    const layout_t *layout = plan_layout(plan);
    float sum = reading->doubts[MARK_HEAD] + reading->doubts[layout->trunk == TRUNK_SNAKE ? MARK_TAIL_TIP : MARK_CHEST];
    int count = 2;
    for (pair_t pair = 0; pair < PAIR_COUNT; pair++) {
        for (int k = 0; k < 3 && layout->pairs[pair].part != PART_NONE && !layout->pairs[pair].optional;
             k++, count += 2)
            sum += reading->doubts[limb_mark(pair, SIDE_LEFT, k)] + reading->doubts[limb_mark(pair, SIDE_RIGHT, k)];
    }
    return sum / (float)count;
}

// The share of the bones' length that lies outside the body.
static float share_outside(const draft_t *draft)
{
    float outside = 0, total = 1e-6f;
    for (int j = 0; j < draft->skeleton.joints.count; j++) {
        const joint_t *joint = &draft->skeleton.joints.items[j];
        const float step = v3_distance(joint->position, joint->tip) / 8;
        for (int k = 0; k < 8; k++) {
            outside += solid_contains(&draft->shape->solid, v3_lerp(joint->position, joint->tip, ((float)k + 0.5f) / 8))
                           ? 0
                           : step;
            total += step;
        }
    }
    return outside / total;
}

// The mean distance from the flesh to the nearest bone, beyond its own thickness; and how unsure its tissues are.
static void measure_flesh(const draft_t *draft, float *unreached, float *unsure)
{
    const limb_graph_t *graph = &draft->shape->graph;
    float total = 1e-9f;
    for (int n = 0; n < graph->count; n++) {
        const ball_t *node = &graph->nodes[n];
        float gap = 0, surest = 0;
        draft_bone_near(draft, node->centre, ANY_PART, &gap);
        for (int t = 0; t < TISSUE_COUNT; t++)
            surest = greater(surest, draft->reading->tissues[n][t]);
        *unreached += node->area * greater(gap - node->radius, 0);
        *unsure += node->area * (1 - surest);
        total += node->area;
    }
    *unreached /= total;
    *unsure /= total;
}

float draft_confidence(const draft_t *draft, float plan_chance, float bearing_chance)
{
    float unreached = 0, unsure = 0;
    measure_flesh(draft, &unreached, &unsure);
    const float scatter = reading_doubt(draft->reading, draft->skeleton.plan) * draft->reading->spread;
    const float risk = (SCATTER_RISK * scatter + OUTSIDE_RISK * share_outside(draft) + UNREACHED_RISK * unreached +
                        UNSURE_RISK * unsure + MADE_UP_RISK * (float)draft->made_up_limbs -
                        CHANCE_RISK * logf(plan_chance * bearing_chance + 1e-6f)) /
                       EVEN_RISK;
    const float has_volume = clamp(draft->shape->graph.nodes[0].radius / draft->shape->solid.cell - 0.5f, 0, 1);
    return has_volume / (1 + square(square(risk)));
}
