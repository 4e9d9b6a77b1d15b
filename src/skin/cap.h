// Holds a finished skin to the number of influences that an engine reads.
#pragma once

#include "doc/document.h"

// Keeps each vertex's heaviest joints. Returns how many vertices had more.
int cap_influences(arena_t *arena, document_t *document, int most);
