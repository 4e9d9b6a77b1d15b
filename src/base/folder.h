// Folders, by UTF-8 path.
#pragma once

#include "base/arena.h"

bool folder_exists(const char *path);

// With any that are missing above it. Fails with the path and the remedy.
void folder_make(arena_t *arena, const char *path);

// The absolute path with links resolved, as far as it exists.
const char *folder_resolve(arena_t *arena, const char *path);

// Each fails if the path leads outside the folders: those given, which end with NULL, or any that the context is
// confined to.
void folder_require_within(arena_t *arena, const char *path, const char *const *folders);
void folder_require_allowed(arena_t *arena, const char *path);

// Where this user's Sinew keeps what it remembers. It may not exist yet.
const char *folder_of_state(arena_t *arena);

// A new one among the system's temporary files, which is removed with all in it when the arena closes.
const char *folder_temporary(arena_t *arena);

// Removes a file, or a folder with all in it, as far as it can. Links are not followed.
void folder_remove(const char *path);
