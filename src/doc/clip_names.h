// Tells clips apart, although a file may leave them nameless or name two alike.
#pragma once

#include "doc/document.h"

// Its name, with a number where that is missing or taken.
const char *clip_label(arena_t *arena, const document_t *document, int clip);
int clip_with_label(arena_t *arena, const document_t *document, const char *label); // or -1

// The clip that a user means: by its label; failing that, in any case or by its number. Fails with those there are.
int clip_find(arena_t *arena, const document_t *document, const char *name);
