// The file in which a user corrects pairings; docs/retargeting.md has its keys.
#pragma once

#include "base/form.h"
#include "motion/retarget/pairing.h"

form_t map_open(arena_t *arena, const char *path, bytes_t text);

// `file` is the name of the source's file. Fails on a joint that its side does not have.
void map_apply(form_t map, const char *file, pairing_t *pairing);

// The first pairing holds for all files, and one that differs from it gets a section of its own.
json_t *map_new(arena_t *arena);
void map_add(arena_t *arena, json_t *map, const char *file, const pairing_t *pairing);
