// Every stage, and the options that they all have.
#pragma once

#include "stage/stage.h"

// The settings that the common options fill.
typedef struct {
    const char *assets;
    int max_file_mib, max_triangles, max_nesting;
} common_settings_t;

// Fails if there is none of that name.
const stage_t *stage_named(arena_t *arena, const char *name);

// The stage's own options, then the common ones. NULL past the last.
const option_t *stage_option(const stage_t *stage, int index);
int stage_option_count(const stage_t *stage);

// The first stage that makes an asset, or NULL.
const stage_t *stage_making(asset_t asset);

const char *asset_name(asset_t asset);
