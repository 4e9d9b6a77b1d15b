#include "skin/judge.h"

#include "base/pool.h"
#include "math/layer.h"

#include <assert.h>

// Fitted on few models, the network does better on others when it is only partly believed. What it would have done
// to sharpen the heat is made up by a power.
#define TRUST 0.6f
#define SHARPNESS 1.2f

enum { HIDDEN = 24 };
enum { LAYER_TAKE, LAYER_COMPARE, LAYER_SCORE };

static const stored_layer_t stored_layers[] = {
#include "fitted/skin.inc"
};

typedef struct {
    const evidence_t *evidence;
    const layer_t *layers;
    blend_t *blends;
} judging_t;

// Each contender is looked at alone, then beside the mean of them all. The score scales its heat.
static blend_t judge_site(const judging_t *judging, int site)
{
    float features[CONTENDERS * BOND_FEATURES];
    blend_t blend = evidence_at(judging->evidence, site, features);
    float alone[CONTENDERS][HIDDEN];
    layer_apply(&judging->layers[LAYER_TAKE], features, alone[0], blend.count, true);
    float beside[CONTENDERS][2][HIDDEN];
    for (int h = 0; h < HIDDEN; h++) {
        float mean = 0;
        for (int k = 0; k < blend.count; k++)
            mean += blend.amounts[k] * alone[k][h];
        for (int k = 0; k < blend.count; k++) {
            beside[k][0][h] = alone[k][h];
            beside[k][1][h] = mean;
        }
    }
    layer_apply(&judging->layers[LAYER_COMPARE], beside[0][0], alone[0], blend.count, true);
    float scores[CONTENDERS];
    layer_apply(&judging->layers[LAYER_SCORE], alone[0], scores, blend.count, false);
    for (int k = 0; k < blend.count; k++)
        blend.amounts[k] = TRUST * scores[k] + SHARPNESS * features[k * BOND_FEATURES];
    softmax(blend.amounts, blend.count);
    return blend;
}

static void judge_chunk(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const judging_t *judging = shared;
    for (int s = begin; s < end; s++)
        judging->blends[s] = judge_site(judging, s);
}

blend_t *judge_sites(arena_t *arena, const evidence_t *evidence)
{
    assert(stored_layers[LAYER_TAKE].inputs == BOND_FEATURES && stored_layers[LAYER_TAKE].outputs == HIDDEN);
    judging_t judging = {evidence, layers_unpack(arena, stored_layers, COUNT_OF(stored_layers)),
                         NEW(arena, blend_t, evidence->proxy.count)};
    parallel_for(arena, evidence->proxy.count, 128, judge_chunk, &judging);
    return judging.blends;
}
