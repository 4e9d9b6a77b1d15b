// Every stage, and the options that they all have.
#pragma once

#include "base/spelling.h"
#include "stage/stage.h"

// The settings that the common options fill.
typedef struct {
    const char *assets, *object;
    int max_file_mib, max_triangles, max_nesting;
    int input_units, input_axes;
} common_settings_t;

extern const stage_t make_stage, run_stage;

// Fails if there is none of that name.
const stage_t *stage_named(arena_t *arena, const char *name);

// The stage's own options, then the common ones. NULL past the last.
const option_t *stage_option(const stage_t *stage, int index);

// The other stages that a command may run, and whose options it therefore takes. NULL past the last.
const stage_t *stage_lender(const stage_t *stage, int index);

// The command's option of that name, its own or a lender's; or NULL, and then `spelling` has been offered every name.
const option_t *command_option(const stage_t *stage, const char *name, spelling_t *spelling);

// Whichever of the stage and its lenders has this row in its table; NULL for a common option.
const stage_t *stage_having(const stage_t *stage, const option_t *option);

// The same as `command_option`, over every stage, and `convert` first.
const option_t *any_option(const char *name, spelling_t *spelling);

// The first stage that makes an asset, or NULL.
const stage_t *stage_making(asset_t asset);

const char *asset_name(asset_t asset);
