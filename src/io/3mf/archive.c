#include "io/3mf/archive.h"

#include <stdlib.h>
#include <time.h>
#include <zip.h>

enum { DEFLATE_LEVEL = 3 }; // on a model's XML, higher levels take several times as long for a few percent

static void discard_archive(void *slot)
{
    zip_t **archive = slot;
    if (*archive)
        zip_discard(*archive);
}

static void free_source(void *source)
{
    zip_source_free(source);
}

static void close_entry(void *file)
{
    zip_fclose(file);
}

static zip_source_t *source_of(arena_t *arena, bytes_t bytes)
{
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.size, 0, NULL);
    if (!source)
        fail(arena_context(arena), FAILURE_MEMORY, "there is no memory for a zip archive");
    arena_adopt(arena, source, free_source);
    return source;
}

// Set the result's pointer to NULL once the archive is closed.
static zip_t **open_source(arena_t *arena, zip_source_t *source, int flags)
{
    zip_t **archive = NEW(arena, zip_t *, 1);
    arena_adopt(arena, archive, discard_archive);
    *archive = zip_open_from_source(source, flags, NULL);
    if (!*archive)
        fail(arena_context(arena), FAILURE_INPUT, "the zip archive is damaged or cut short; copy or export it again");
    zip_source_keep(source);
    return archive;
}

archive_t *archive_open(arena_t *arena, bytes_t bytes)
{
    return *open_source(arena, source_of(arena, bytes), ZIP_RDONLY);
}

static const char *unescaped(arena_t *arena, const char *path)
{
    char *plain = NEW(arena, char, strlen(path) + 1);
    for (char *at = plain; *path; at++) {
        const bool escape = path[0] == '%' && strspn(path + 1, "0123456789abcdefABCDEF") >= 2;
        *at = (char)(escape ? strtol((char[]){path[1], path[2], 0}, NULL, 16) : *path);
        path += escape ? 3 : 1;
    }
    return plain;
}

int archive_find(arena_t *arena, archive_t *archive, const char *path)
{
    path += strspn(path, "/");
    zip_int64_t index = zip_name_locate(archive, path, 0);
    if (index < 0)
        index = zip_name_locate(archive, path, ZIP_FL_NOCASE);
    return (int)(index >= 0 ? index : zip_name_locate(archive, unescaped(arena, path), ZIP_FL_NOCASE));
}

int archive_count(archive_t *archive)
{
    return (int)zip_get_num_entries(archive, 0);
}

size_t archive_unpacked_size(archive_t *archive)
{
    size_t sum = 0;
    zip_stat_t stat;
    for (int i = 0; i < archive_count(archive); i++)
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &stat) == 0 && __builtin_add_overflow(sum, stat.size, &sum))
            return SIZE_MAX;
    return sum;
}

bytes_t archive_unpack(arena_t *arena, reading_t *reading, archive_t *archive, int index)
{
    zip_stat_t stat;
    zip_file_t *file = NULL;
    if (zip_stat_index(archive, (zip_uint64_t)index, 0, &stat) == 0)
        file = zip_fopen_index(archive, (zip_uint64_t)index, 0);
    if (!file)
        fail(arena_context(arena), FAILURE_INPUT, "the archive cannot be unpacked (%s); export it again",
             zip_strerror(archive));
    arena_t *scratch = arena_open(arena);
    arena_adopt(scratch, file, close_entry);
    reading_unpack(reading, stat.size);
    uint8_t *data = NEW(arena, uint8_t, stat.size + 1);
    // Reading on past the end is what checks the sum.
    if (zip_fread(file, data, stat.size) != (zip_int64_t)stat.size || zip_fread(file, &(char){0}, 1) != 0)
        fail(arena_context(arena), FAILURE_INPUT, "%s is damaged in the archive; copy or export it again", stat.name);
    arena_close(scratch);
    return (bytes_t){data, stat.size};
}

static bool add_entry(arena_t *arena, zip_t *archive, const archive_entry_t *entry)
{
    // libzip stores local time, so the date is given in it too.
    const time_t date = mktime(&(struct tm){.tm_year = 80, .tm_mday = 2, .tm_hour = 12, .tm_isdst = -1});
    zip_source_t *source = source_of(arena, entry->bytes);
    const zip_int64_t index = zip_file_add(archive, entry->name, source, ZIP_FL_ENC_UTF_8);
    if (index < 0)
        return false;
    zip_source_keep(source);
    return zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, DEFLATE_LEVEL) == 0 &&
           zip_file_set_mtime(archive, (zip_uint64_t)index, date, 0) == 0;
}

bytes_t archive_pack(arena_t *arena, const archive_entry_t *entries, int count)
{
    arena_t *scratch = arena_open(arena);
    zip_source_t *source = source_of(scratch, (bytes_t){0});
    zip_t **archive = open_source(scratch, source, ZIP_TRUNCATE);
    bool added = true;
    for (int e = 0; e < count && added; e++)
        added = add_entry(scratch, *archive, &entries[e]);
    if (!added || zip_close(*archive) != 0)
        fail(arena_context(arena), FAILURE_MEMORY, "the zip archive cannot be made: %s", zip_strerror(*archive));
    *archive = NULL;
    zip_stat_t stat;
    uint8_t *data = zip_source_stat(source, &stat) == 0 ? NEW(arena, uint8_t, stat.size) : NULL;
    if (!data || zip_source_open(source) != 0 || zip_source_read(source, data, stat.size) != (zip_int64_t)stat.size)
        fail(arena_context(arena), FAILURE_MEMORY, "there is no memory for a zip archive");
    zip_source_close(source);
    arena_close(scratch);
    return (bytes_t){data, stat.size};
}
