// The few bones that matter at one place.
#pragma once

#include "math/vec3.h"

enum { BLEND_WIDTH = 10 };

// Heaviest first.
typedef struct {
    int bones[BLEND_WIDTH];
    float amounts[BLEND_WIDTH];
    int count;
} blend_t;

// Keeps the bone if it is among the `width` heaviest so far. It must not be in the blend already.
static inline void blend_offer(blend_t *blend, int bone, float amount, int width)
{
    if (blend->count == width && amount <= blend->amounts[width - 1])
        return;
    int at = blend->count < width ? blend->count++ : width - 1;
    for (; at > 0 && blend->amounts[at - 1] < amount; at--) {
        blend->bones[at] = blend->bones[at - 1];
        blend->amounts[at] = blend->amounts[at - 1];
    }
    blend->bones[at] = bone;
    blend->amounts[at] = amount;
}

// Sums blends. `amounts` has a slot for each bone, all zero between uses; `touched` has as many, and one more.
typedef struct {
    float *amounts;
    int *touched;
    int count;
} mixer_t;

static inline void mixer_add(mixer_t *mixer, const blend_t *blend, float share)
{
    for (int k = 0; k < blend->count; k++) {
        mixer->touched[mixer->count] = blend->bones[k];
        mixer->count += mixer->amounts[blend->bones[k]] == 0;
        mixer->amounts[blend->bones[k]] += share * blend->amounts[k] + 1e-20f;
    }
}

// The heaviest bones as shares of the whole. Empties the mixer.
static inline blend_t mixer_pour(mixer_t *mixer, int width)
{
    blend_t blend = {.count = 0};
    float sum = 0;
    for (int k = 0; k < mixer->count; k++) {
        float *amount = &mixer->amounts[mixer->touched[k]];
        blend_offer(&blend, mixer->touched[k], *amount, width);
        sum += *amount;
        *amount = 0;
    }
    for (int k = 0; k < blend.count; k++)
        blend.amounts[k] /= sum;
    mixer->count = 0;
    return blend;
}
