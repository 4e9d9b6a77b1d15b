// The stages as an agent's tools: their descriptions and schemas, and their arguments as options.
#pragma once

#include "front/front.h"

// Appends a tool for each stage.
void schema_list_stages(arena_t *arena, json_t *tools);

// "model", or what the stage takes in its place.
const char *schema_operand(const sinew_stage_info *stage);

// Whether the tool waits a little for its result, which an agent needs before it can go on.
bool schema_is_quick(const sinew_stage_info *stage);

// All the arguments but the operand and "output". Fails for one that the tool does not take.
given_options_t schema_read_options(arena_t *arena, const sinew_stage_info *stage, const json_t *arguments);
