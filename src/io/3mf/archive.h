// Zip archives in memory, over libzip.
#pragma once

#include "io/reading.h"

typedef struct zip archive_t;

// It is closed with the arena.
archive_t *archive_open(arena_t *arena, bytes_t bytes);

// The index of the entry with this path, in any case and with or without percent escapes and a first slash; or -1.
int archive_find(arena_t *arena, archive_t *archive, const char *path);
int archive_count(archive_t *archive);
size_t archive_unpacked_size(archive_t *archive); // of all entries, as they state it

// Counts the entry against the limit on unpacked size.
bytes_t archive_unpack(arena_t *arena, reading_t *reading, archive_t *archive, int index);

typedef struct {
    const char *name;
    bytes_t bytes;
} archive_entry_t;

// Every entry has the same date, so that the same entries give the same bytes.
bytes_t archive_pack(arena_t *arena, const archive_entry_t *entries, int count);
