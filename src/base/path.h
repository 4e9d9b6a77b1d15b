// Paths as text. Nothing here looks at the disk.
#pragma once

#include "base/arena.h"

const char *path_name(const char *path);                   // "a/b.c.glb" gives "b.c.glb"
const char *path_extension(const char *path);              // ".glb", or ""
const char *path_stem(arena_t *arena, const char *path);   // "b.c"
const char *path_folder(arena_t *arena, const char *path); // "a/", or "" for a bare name
const char *path_join(arena_t *arena, const char *folder, const char *name);

bool path_is_absolute(const char *path);

// Puts an underscore for each character that some system does not allow in a file's name.
void path_make_safe(char *name);

// Whether `path` lies below `folder`. Both are real paths.
bool path_is_below(const char *path, const char *folder);
