// From welded triangles to quads at a budget.
#pragma once

#include "surface/retopo/quads.h"

typedef struct {
    facets_t facets; // without the halves that are mirrored
    mirror_t mirror;
    const guides_t *guides;
    bool keeps_sharp, keeps_materials; // their edges stay edges
} shape_t;

typedef struct {
    quads_t quads; // both halves
    float miss;    // how far the source lies from them on average, in model sizes
    float worst;   // and at most
    vec3 worst_at;
} remeshed_t;

// With as near to `faces` as the shape allows.
remeshed_t remesh(arena_t *arena, const shape_t *shape, int faces);

bool is_over_budget(const remeshed_t *remeshed, int faces);

// How far the count may be from the budget, and the source from the quads, before the budget is called too small.
#define BUDGET_SLACK 0.1f
#define LOST_DISTANCE 0.025f
