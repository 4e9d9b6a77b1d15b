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

// A safe and short part of a file's name, made from anyone's text, that differs from those made before even if case is
// ignored. The fallback stands in for a name that is NULL or empty.
typedef LIST(const char *) file_labels_t;
const char *path_label(arena_t *arena, file_labels_t *made, const char *name, const char *fallback);

// Whether `path` lies below `folder`. Both are real paths.
bool path_is_below(const char *path, const char *folder);

// Windows takes either separator. With one only, equal paths are equal texts.
const char *path_with_slashes(arena_t *arena, const char *path);
