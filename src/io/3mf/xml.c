#include "io/3mf/xml.h"

#include "base/text.h"

#include <expat.h>

enum { CHUNK_SIZE = 1 << 24 };

typedef struct {
    reading_t *reading;
    XML_Parser parser;
    bytes_t bytes;
    void (*visit)(void *user, const xml_element_t *element);
    void *user;
    int depth;
    xml_element_t element;
    failure_t failure; // of a handler
} walk_t;

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const xml_element_t *element, const char *name)
{
    for (const char *const *at = element->attributes; *at; at += 2)
        if (strcmp(without_prefix(*at), name) == 0)
            return at[1];
    return NULL;
}

// Expat will not free a parser that was left by a jump, so a handler's failure waits until the parser has stopped.
static void guard(walk_t *walk, void (*handle)(void *walk))
{
    if (walk->failure)
        return;
    context_t *context = arena_context(walk->reading->arena);
    if (context_try(context, handle, walk))
        return;
    walk->failure = context->failure;
    XML_StopParser(walk->parser, XML_FALSE);
}

static void visit_element(void *user)
{
    const walk_t *walk = user;
    if (walk->element.depth >= walk->reading->options.limits.nesting)
        fail(arena_context(walk->reading->arena), FAILURE_LIMIT,
             "elements nest over %d deep; raise the limit with --max-nesting", walk->element.depth);
    walk->visit(walk->user, &walk->element);
}

static void on_open(void *user, const char *name, const char **attributes)
{
    walk_t *walk = user;
    walk->element = (xml_element_t){without_prefix(name), attributes, walk->depth++};
    guard(walk, visit_element);
}

static void on_close(void *user, const char *name)
{
    (void)name;
    ((walk_t *)user)->depth--;
}

// 3MF forbids one, since its entities could multiply the text.
static void refuse_doctype(void *user)
{
    fail(arena_context(((walk_t *)user)->reading->arena), FAILURE_INPUT, "a DOCTYPE is not allowed; remove it");
}

static void on_doctype(void *user, const char *name, const char *system, const char *public, int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    guard(user, refuse_doctype);
}

static void feed(void *user)
{
    const walk_t *walk = user;
    for (size_t at = 0; at <= walk->bytes.size && !walk->failure; at += CHUNK_SIZE) {
        const size_t left = walk->bytes.size - at;
        const bool last = left < CHUNK_SIZE;
        if (!XML_Parse(walk->parser, (const char *)walk->bytes.data + at, last ? (int)left : CHUNK_SIZE, last) &&
            !walk->failure)
            fail(arena_context(walk->reading->arena), FAILURE_INPUT, "the XML is broken (%s); export it again",
                 XML_ErrorString(XML_GetErrorCode(walk->parser)));
    }
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

void xml_walk(reading_t *reading, const char *label, bytes_t bytes,
              void (*visit)(void *user, const xml_element_t *element), void *user)
{
    context_t *context = arena_context(reading->arena);
    arena_t *scratch = arena_open(reading->arena);
    walk_t walk = {reading, XML_ParserCreate(NULL), bytes, visit, user, .depth = 0};
    if (!walk.parser)
        fail(context, FAILURE_MEMORY, "there is no memory to read %s", label);
    arena_adopt(scratch, walk.parser, free_parser);
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, on_open, on_close);
    XML_SetStartDoctypeDeclHandler(walk.parser, on_doctype);
    if (!context_try(context, feed, &walk) || walk.failure)
        fail(context, walk.failure ? walk.failure : context->failure, "%s, line %llu: %s", label,
             (unsigned long long)XML_GetCurrentLineNumber(walk.parser), context->message);
    arena_close(scratch);
}

void xml_add_escaped(buffer_t *out, const char *text)
{
    for (const char *at = text_valid(out->arena, text); *at; at++)
        if (strchr("&<>\"\t\n\r", *at))
            buffer_format(out, "&#%d;", *at);
        else
            buffer_char(out, (char)((unsigned char)*at < ' ' ? ' ' : *at)); // XML has no way to write these
}
