// The studio's folder. The page's files lie on shelves, each a folder with a short hexadecimal name, and the page calls
// a file "SHELF/NAME". Beside the shelves is the page's saved state, which names all those that it still needs.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

enum { SHELF_DIGITS = 12 };

// The file's path on the disk. Fails unless the page's name has that form, and leads to a place within the folder.
const char *shelf_path(arena_t *arena, const char *folder, const char *name);

// The same, for a file that is to be written: its shelf is made.
const char *shelf_new_path(arena_t *arena, const char *folder, const char *name);

bytes_t state_read(arena_t *arena, const char *folder); // empty if none was saved
void state_write(arena_t *arena, const char *folder, bytes_t state);

// Removes the shelves that the state does not name.
void shelves_prune(arena_t *arena, const char *folder);
