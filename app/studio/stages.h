// The stages as the page sees them: those that it may run, and its requests to run them.
#pragma once

#include "queue/queue.h"

// Appends each with its table of options.
void stages_describe(arena_t *arena, json_t *list);

// From {"stage", "model", "output", "options"}, whose files are on the folder's shelves. The job is confined to the
// folder. Fails on whatever the command would refuse as wrong usage.
job_request_t stages_read_request(arena_t *arena, const char *folder, const json_t *asked);
