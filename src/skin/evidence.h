// What speaks for a bone's moving a site, in numbers. tools/fit trains on the output of these same functions.
#pragma once

#include "skin/blend.h"
#include "skin/heat.h"

enum { CONTENDERS = 6, BOND_FEATURES = 40 };

typedef struct {
    solid_t solid;
    bones_t bones;
    proxy_t proxy;
    heat_t heat;
    float area;
    struct bone_record *bone_records;
    struct piece_record *piece_records;
    float area_in_plates; // the share of the surface in small pieces that one bone dominates
} evidence_t;

evidence_t evidence_gather(arena_t *arena, const surface_t *surface, const skeleton_t *skeleton);

// The warmest bones at a site, with their heat. `features` receives BOND_FEATURES for each.
blend_t evidence_at(const evidence_t *evidence, int site, float *features);
