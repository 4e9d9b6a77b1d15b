// USDZ: a zip whose files are stored as they are, each at a multiple of 64 bytes, with the root layer first. libzip
// cannot align them.
#include "io/usd/usd.h"

#include "io/usd/writer.h"

#include <zlib.h>

enum { ALIGNMENT = 64, HEADER_SIZE = 30, NAME_LENGTH_AT = 26, FIELD_HEADER_SIZE = 4 };
enum { ZIP_VERSION = 10, EARLIEST_DATE = 0x21, PADDING_FIELD = 0x1986 }; // 1980-01-01; the field that OpenUSD uses

bool usdz_recognise(bytes_t bytes)
{
    static const char *const LAYERS[] = {".usd", ".usda", ".usdc"};
    if (!bytes_match(bytes, 0, "PK\3\4") || bytes.size < HEADER_SIZE)
        return false;
    uint16_t length;
    memcpy(&length, bytes.data + NAME_LENGTH_AT, sizeof length);
    for (int i = 0; i < COUNT_OF(LAYERS); i++)
        if (length > strlen(LAYERS[i]) && bytes_match(bytes, HEADER_SIZE + length - strlen(LAYERS[i]), LAYERS[i]))
            return true;
    return false;
}

typedef struct {
    arena_t *arena;
    pieces_t pieces;
    size_t size;
    buffer_t directory;
    size_t file_count;
} zip_t;

static void put_number(buffer_t *buffer, size_t value, size_t size)
{
    buffer_add(buffer, &(uint64_t){value}, size);
}

static void append(zip_t *zip, bytes_t bytes)
{
    PUSH(zip->arena, zip->pieces, bytes);
    zip->size += bytes.size;
}

// What a file's header and its entry in the directory have in common.
static void describe(buffer_t *buffer, const char *name, size_t size, uLong checksum, size_t padding)
{
    put_number(buffer, ZIP_VERSION, 2);
    buffer_extend(buffer, 6); // flags, method and time
    put_number(buffer, EARLIEST_DATE, 2);
    put_number(buffer, checksum, 4);
    put_number(buffer, size, 4);
    put_number(buffer, size, 4);
    put_number(buffer, strlen(name), 2);
    put_number(buffer, padding, 2);
}

static void add_file(zip_t *zip, const char *name, bytes_t bytes)
{
    const uLong checksum = crc32_z(0, bytes.data, bytes.size);
    buffer_text(&zip->directory, "PK\1\2");
    put_number(&zip->directory, ZIP_VERSION, 2);
    describe(&zip->directory, name, bytes.size, checksum, 0);
    buffer_extend(&zip->directory, 10); // comment, disk and attributes
    put_number(&zip->directory, zip->size, 4);
    buffer_text(&zip->directory, name);

    const size_t filler = -(zip->size + HEADER_SIZE + strlen(name) + FIELD_HEADER_SIZE) % ALIGNMENT;
    buffer_t header = {.arena = zip->arena};
    buffer_text(&header, "PK\3\4");
    describe(&header, name, bytes.size, checksum, FIELD_HEADER_SIZE + filler);
    buffer_text(&header, name);
    put_number(&header, PADDING_FIELD, 2);
    put_number(&header, filler, 2);
    buffer_extend(&header, filler);
    append(zip, buffer_bytes(&header));
    append(zip, bytes);
    zip->file_count++;
}

static void finish(zip_t *zip)
{
    if (zip->size + zip->directory.size >= UINT32_MAX || zip->file_count >= UINT16_MAX)
        fail(arena_context(zip->arena), FAILURE_LIMIT,
             "the result would take %zu MiB in %zu files, which is more than a USDZ holds; save it as .usda",
             zip->size >> 20U, zip->file_count);
    buffer_t end = {.arena = zip->arena};
    buffer_text(&end, "PK\5\6");
    buffer_extend(&end, 4); // disks
    put_number(&end, zip->file_count, 2);
    put_number(&end, zip->file_count, 2);
    put_number(&end, zip->directory.size, 4);
    put_number(&end, zip->size, 4);
    buffer_extend(&end, 2); // comment
    append(zip, buffer_bytes(&zip->directory));
    append(zip, buffer_bytes(&end));
}

// Names inside are ASCII, since readers differ on how a zip encodes anything else.
pieces_t usdz_write(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    writing_t inside = *writing;
    inside.stem = layer_identifier(arena, json_new_object(arena), writing->stem, "Model");
    zip_t zip = {arena, .directory = {.arena = arena}};
    add_file(&zip, arena_format(arena, "%s.usda", inside.stem), usd_write_layer(&inside, document));
    for (int i = 0; i < inside.side_files.count; i++)
        add_file(&zip, inside.side_files.items[i].name, inside.side_files.items[i].pieces.items[0]);
    finish(&zip);
    return zip.pieces;
}
