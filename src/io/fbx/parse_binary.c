#include "io/fbx/parse.h"

#include "base/text.h"

#include <limits.h>
#include <zlib.h>

enum {
    VERSION_OFFSET = 23,
    FIRST_WIDE_VERSION = 7500, // whose records' offsets and counts have 64 bits
    MOST_DEFLATION = 1032,     // deflate cannot pack data smaller than this ratio
};

typedef struct {
    arena_t *arena;
    reading_t *reading;
    bytes_t bytes;
    size_t at, offset_size;
    bool measuring; // arrays are counted against the limits, and have a size but no data
} parser_t;

static _Noreturn void refuse(const parser_t *parser, const char *problem)
{
    fail(arena_context(parser->arena), FAILURE_INPUT, "byte %zu: %s; copy the file afresh, or " FBX_REMEDY, parser->at,
         problem);
}

static bytes_t take(parser_t *parser, uint64_t size)
{
    if (size > parser->bytes.size - parser->at)
        refuse(parser, "the file is cut short");
    parser->at += size;
    return (bytes_t){parser->bytes.data + parser->at - size, size};
}

static uint64_t take_unsigned(parser_t *parser, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, take(parser, size).data, size);
    return value;
}

static bytes_t take_array(parser_t *parser, size_t item_size)
{
    const uint64_t count = take_unsigned(parser, 4), encoding = take_unsigned(parser, 4), size = count * item_size;
    const bytes_t stored = take(parser, take_unsigned(parser, 4));
    if (count > INT_MAX || encoding > 1 || size > (uint64_t)stored.size * (encoding ? MOST_DEFLATION : 1))
        refuse(parser, "an array's length does not match its data");
    reading_unpack(parser->reading, size);
    if (parser->measuring)
        return (bytes_t){NULL, size};
    if (!encoding || !size)
        return (bytes_t){arena_copy(parser->arena, stored.data, size, 1), size};
    uint8_t *items = NEW(parser->arena, uint8_t, size);
    uLongf unpacked = (uLongf)size;
    if (uncompress(items, &unpacked, stored.data, (uLong)stored.size) != Z_OK || unpacked != size)
        refuse(parser, "a compressed array is damaged");
    return (bytes_t){items, size};
}

static fbx_value_t take_value(parser_t *parser)
{
    const fbx_type_t type = (fbx_type_t)take_unsigned(parser, 1);
    fbx_value_t value = {.type = type};
    float single;
    switch ((int)type) {
    case FBX_BOOL:
    case 'B': // another letter for it
    case 'Z': // a byte
        return (fbx_value_t){FBX_BOOL, .integer = (int64_t)take_unsigned(parser, 1)};
    case FBX_I16:
        return (fbx_value_t){type, .integer = (int16_t)take_unsigned(parser, 2)};
    case FBX_I32:
        return (fbx_value_t){type, .integer = (int32_t)take_unsigned(parser, 4)};
    case FBX_I64:
        return (fbx_value_t){type, .integer = (int64_t)take_unsigned(parser, 8)};
    case FBX_F32:
        memcpy(&single, take(parser, sizeof single).data, sizeof single);
        return (fbx_value_t){type, .real = single};
    case FBX_F64:
        memcpy(&value.real, take(parser, sizeof value.real).data, sizeof value.real);
        return value;
    case FBX_STRING:
    case FBX_RAW:
        return (fbx_value_t){type, .bytes = take(parser, take_unsigned(parser, 4))};
    case 'c': // an array of bytes
        return (fbx_value_t){FBX_BOOLS, .bytes = take_array(parser, 1)};
    default:
        if (!fbx_item_size(type))
            refuse(parser, "a value is of no known type");
        return (fbx_value_t){type, .bytes = take_array(parser, fbx_item_size(type))};
    }
}

// Up to `end`, or to the record of zeros that closes a list.
static fbx_record_t *take_records(parser_t *parser, size_t end, int depth)
{
    fbx_require_depth(parser->reading, depth);
    fbx_record_t *first = NULL, **link = &first;
    while (parser->at < end) {
        const uint64_t record_end = take_unsigned(parser, parser->offset_size);
        const uint64_t count = take_unsigned(parser, parser->offset_size);
        take(parser, parser->offset_size); // the size of the values
        const bytes_t name = take(parser, take_unsigned(parser, 1));
        if (!record_end)
            break;
        if (record_end > parser->bytes.size)
            refuse(parser, "the file is cut short");
        if (record_end > end || record_end < parser->at || count > record_end - parser->at || count > INT_MAX)
            refuse(parser, "a record does not fit its place");
        reading_unpack(parser->reading, sizeof(fbx_record_t) + count * sizeof(fbx_value_t));
        fbx_value_t *values = NEW(parser->arena, fbx_value_t, count);
        for (size_t i = 0; i < count; i++)
            values[i] = take_value(parser);
        if (count && fbx_item_size(values->type) && bytes_match(name, 0, "PolygonVertexIndex"))
            reading_foresee(parser->reading, 0, (int64_t)(values->bytes.size / fbx_item_size(values->type) / 3));
        fbx_record_t *record = *link = NEW(parser->arena, fbx_record_t, 1);
        *record = (fbx_record_t){text_copy(parser->arena, (const char *)name.data, name.size), values, (int)count,
                                 .first_child = take_records(parser, record_end, depth + 1)};
        if (parser->at > record_end)
            refuse(parser, "a record does not fit its place");
        parser->at = record_end;
        link = &record->next;
    }
    return first;
}

// Before any array is inflated.
static void require_within_limits(parser_t parser)
{
    reading_t trial = *parser.reading;
    parser.arena = arena_open(parser.arena);
    parser.reading = &trial;
    parser.measuring = true;
    take_records(&parser, parser.bytes.size, 0);
    arena_close(parser.arena);
}

fbx_record_t *fbx_parse_binary(arena_t *arena, reading_t *reading, bytes_t bytes)
{
    parser_t parser = {.arena = arena, .reading = reading, .bytes = bytes};
    take(&parser, VERSION_OFFSET);
    const int64_t version = (int64_t)take_unsigned(&parser, 4);
    fbx_require_version(reading, version);
    parser.offset_size = version >= FIRST_WIDE_VERSION ? 8 : 4;
    require_within_limits(parser);
    fbx_record_t *root = NEW(arena, fbx_record_t, 1);
    root->first_child = take_records(&parser, bytes.size, 0);
    return root;
}
