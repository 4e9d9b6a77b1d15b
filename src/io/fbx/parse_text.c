// ASCII FBX. A record is `Name: value, value { records }`, and an array is `*count { a: number, number }`.
#include "io/fbx/parse.h"

#include "base/number.h"
#include "base/text.h"

#include <limits.h>
#include <math.h>

typedef struct {
    arena_t *arena;
    reading_t *reading;
    const char *begin, *at, *end;
    LIST(fbx_value_t) values; // of the record at hand
} parser_t;

static _Noreturn void refuse(const parser_t *parser, const char *problem)
{
    size_t line = 1;
    for (const char *at = parser->begin; at < parser->at; at++)
        line += *at == '\n';
    fail(arena_context(parser->arena), FAILURE_INPUT, "line %zu: %s; correct it, or " FBX_REMEDY, line,
         parser->at == parser->end ? "the file is cut short" : problem);
}

// Skips spaces and comments, and returns the next character, or 0 at the end.
static char peek(parser_t *parser)
{
    for (bool comment = false; parser->at < parser->end; parser->at++) {
        const char next = *parser->at;
        comment = next == ';' || (comment && next != '\n' && next != '\r');
        if (!comment && (uint8_t)next > ' ')
            return next;
    }
    return 0;
}

static bool accept(parser_t *parser, char wanted)
{
    const bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static const char *word_end(const parser_t *parser)
{
    const char *at = parser->at;
    while (at < parser->end && (uint8_t)*at > ' ' && *at != ',' && *at != ':' && *at != ';' && *at != '{' && *at != '}')
        at++;
    return at;
}

static bool at_name(parser_t *parser)
{
    const char *end = peek(parser) == '"' ? parser->end : word_end(parser);
    return end < parser->end && *end == ':';
}

// Ids and times need all 64 bits, which a double does not have.
static bool parse_integer(const char *at, const char *end, int64_t *value)
{
    const bool negative = at < end && *at == '-';
    uint64_t size = 0;
    if (end - at == negative)
        return false;
    for (at += negative; at < end; at++)
        if (*at < '0' || *at > '9' || __builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *at - '0', &size))
            return false;
    *value = (int64_t)(negative ? 0 - size : size);
    return true;
}

// A number, or a bare word such as `T`.
static fbx_value_t take_word(parser_t *parser)
{
    peek(parser);
    const char *begin = parser->at, *end = word_end(parser);
    if (begin == end)
        refuse(parser, "a value is missing");
    parser->at = end;
    fbx_value_t value = {.type = FBX_I64};
    if (parse_integer(begin, end, &value.integer))
        return value;
    const char *stop = number_parse_double(begin, end, &value.real);
    if (stop && (stop == end || *stop == '#')) // Windows prints 1.#INF and -1.#IND
        return (fbx_value_t){FBX_F64, .real = stop == end ? value.real : NAN};
    return (fbx_value_t){FBX_STRING, .bytes = {(const uint8_t *)begin, (size_t)(end - begin)}};
}

static bytes_t unescape(arena_t *arena, bytes_t text)
{
    static const char *const ESCAPES[] = {"&quot;", "&cr;", "&lf;"};
    static const uint8_t MEANINGS[] = {'"', '\r', '\n'};
    uint8_t *plain = NEW(arena, uint8_t, text.size);
    size_t size = 0;
    for (size_t at = 0; at < text.size; size++) {
        int kind = 0;
        while (kind < COUNT_OF(ESCAPES) && !bytes_match(text, at, ESCAPES[kind]))
            kind++;
        plain[size] = kind < COUNT_OF(ESCAPES) ? MEANINGS[kind] : text.data[at];
        at += kind < COUNT_OF(ESCAPES) ? strlen(ESCAPES[kind]) : 1;
    }
    return (bytes_t){plain, size};
}

static fbx_value_t take_string(parser_t *parser)
{
    const char *close = memchr(parser->at, '"', (size_t)(parser->end - parser->at));
    if (!close)
        refuse(parser, "a string has no closing quote");
    const bytes_t text = {(const uint8_t *)parser->at, (size_t)(close - parser->at)};
    parser->at = close + 1;
    return (fbx_value_t){FBX_STRING, .bytes = memchr(text.data, '&', text.size) ? unescape(parser->arena, text) : text};
}

// Of integers, until a number comes that is not one.
static fbx_value_t take_array(parser_t *parser)
{
    const fbx_value_t stated = take_word(parser);
    if (stated.type != FBX_I64 || stated.integer < 0 || stated.integer > INT_MAX ||
        stated.integer > parser->end - parser->at || !accept(parser, '{'))
        refuse(parser, "an array's length does not match its data");
    if (accept(parser, 'a') && !accept(parser, ':'))
        refuse(parser, "an array does not begin with `a:`");
    const size_t count = (size_t)stated.integer;
    reading_unpack(parser->reading, count * sizeof(double));
    union {
        int64_t integer;
        double real;
    } *items = arena_alloc(parser->arena, count, sizeof *items);
    fbx_type_t type = FBX_I64S;
    for (size_t i = 0; i < count; i++) {
        const fbx_value_t value = take_word(parser);
        if (value.type == FBX_STRING)
            refuse(parser, "an array holds something other than a number");
        if (value.type == FBX_F64 && type == FBX_I64S) {
            type = FBX_F64S;
            for (size_t k = 0; k < i; k++)
                items[k].real = (double)items[k].integer;
        }
        if (type == FBX_I64S)
            items[i].integer = value.integer;
        else
            items[i].real = value.type == FBX_F64 ? value.real : (double)value.integer;
        accept(parser, ',');
    }
    if (!accept(parser, '}'))
        refuse(parser, "an array's length does not match its data");
    return (fbx_value_t){type, .bytes = {(const uint8_t *)items, count * sizeof *items}};
}

// Embedded files begin with a comma.
static void take_values(parser_t *parser, fbx_record_t *record)
{
    parser->values.count = 0;
    accept(parser, ',');
    while (peek(parser) && peek(parser) != '{' && peek(parser) != '}' && !at_name(parser)) {
        reading_unpack(parser->reading, sizeof(fbx_value_t));
        if (accept(parser, '"'))
            PUSH(parser->arena, parser->values, take_string(parser));
        else
            PUSH(parser->arena, parser->values, accept(parser, '*') ? take_array(parser) : take_word(parser));
        if (!accept(parser, ','))
            break;
    }
    record->value_count = parser->values.count;
    record->values = COPY(parser->arena, fbx_value_t, parser->values.items, parser->values.count);
}

static fbx_record_t *take_records(parser_t *parser, int depth)
{
    fbx_require_depth(parser->reading, depth);
    fbx_record_t *first = NULL, **link = &first;
    while (depth ? !accept(parser, '}') : peek(parser) != 0) {
        if (!at_name(parser))
            refuse(parser, "a name and a colon should come here");
        reading_unpack(parser->reading, sizeof(fbx_record_t));
        fbx_record_t *record = *link = NEW(parser->arena, fbx_record_t, 1);
        const char *colon = word_end(parser);
        record->name = text_copy(parser->arena, parser->at, (size_t)(colon - parser->at));
        parser->at = colon + 1;
        take_values(parser, record);
        if (text_equal(record->name, "FBXVersion"))
            fbx_require_version(parser->reading, fbx_integer(record, 0, 0));
        if (accept(parser, '{'))
            record->first_child = take_records(parser, depth + 1);
        link = &record->next;
    }
    return first;
}

fbx_record_t *fbx_parse_text(arena_t *arena, reading_t *reading, bytes_t bytes)
{
    bytes = bytes_unmarked(bytes);
    const char *text = (const char *)bytes.data;
    parser_t parser = {.arena = arena, .reading = reading, .begin = text, .at = text, .end = text + bytes.size};
    fbx_record_t *root = NEW(arena, fbx_record_t, 1);
    root->first_child = take_records(&parser, 0);
    return root;
}
