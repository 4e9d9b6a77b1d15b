// Makes a document's nodes match a partition.
#pragma once

#include "surface/parts/partition.h"

// Each part that has any triangle becomes a mesh node, marked as that part, with its origin at its pivot and its cuts
// capped. The file's own names, hierarchy and deliberate origins win over what was only guessed, and clips play as they
// did. A polygon goes whole to the part of its first triangle. Sets `caps` to the number of holes that were closed.
document_t *detach_parts(arena_t *arena, partition_t *partition, findings_t *findings, int *caps);
