// Whole files, by UTF-8 path. Failures name the file and the remedy.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// The bytes are aligned for any type, and followed by a zero that `size` does not count.
bytes_t file_read(arena_t *arena, const char *path, size_t size_limit);

// Writes the pieces to a temporary file beside `path` and renames it, so a failure leaves what was there.
void file_write(arena_t *arena, const char *path, const bytes_t *pieces, int piece_count);

typedef struct {
    const char *path;
    const bytes_t *pieces;
    int piece_count;
} file_content_t;
typedef LIST(file_content_t) file_set_t;

// The same for several: none is renamed until all have been written, and then they are in order.
void file_write_set(arena_t *arena, const file_set_t *files);

// Fails now if `file_write` plainly would: the folder is missing, it or the file is read-only, or the path is not a
// plain file's.
void file_require_writable(arena_t *arena, const char *path);

// Renames it within one disk, over any file that is there.
void file_move(arena_t *arena, const char *from, const char *to);

// Its size and time of change, as text that differs once it has been written to; or "" if it is not there.
const char *file_stamp(arena_t *arena, const char *path);

// Whether it is a plain file, or a link to one.
bool file_exists(const char *path);

// The absolute path with links resolved and forward slashes, or NULL if there is nothing there.
const char *file_real_path(arena_t *arena, const char *path);

// The names in a folder, sorted; none if it cannot be listed.
typedef LIST(const char *) file_names_t;
file_names_t file_list(arena_t *arena, const char *folder);
