#include "io/usd/layer.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { INDENT = 4, MOST_INDENTS = 16 };

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

// Readers before OpenUSD 24.03 take only ASCII.
static const char *plain_name(arena_t *arena, const char *name, const char *fallback)
{
    char *plain = NEW(arena, char, strlen(name) + 2);
    size_t length = 0;
    bool telling = false;
    if (is_digit(name[0]))
        plain[length++] = '_';
    for (; *name; name++) {
        if (is_letter(*name) || is_digit(*name)) {
            plain[length++] = *name;
            telling = true;
        } else if (*name == '_' || !length || plain[length - 1] != '_') {
            plain[length++] = '_';
        }
    }
    return telling ? plain : fallback;
}

// Each key holds the last number that was tried after it.
const char *layer_identifier(arena_t *arena, json_t *taken, const char *name, const char *fallback)
{
    const char *plain = plain_name(arena, name ? name : "", fallback), *unique = plain;
    int number = (int)json_number(json_get(taken, plain), 1);
    while (json_get(taken, unique))
        unique = arena_format(arena, "%s_%d", plain, ++number);
    json_put_int(arena, taken, unique, 1);
    json_put_int(arena, taken, plain, number);
    return unique;
}

const char *layer_quoted(arena_t *arena, const char *text)
{
    buffer_t quoted = {.arena = arena};
    buffer_char(&quoted, '"');
    for (const char *at = text_valid(arena, text); *at; at++) {
        if (*at == '"' || *at == '\\')
            buffer_format(&quoted, "\\%c", *at);
        else if ((unsigned char)*at < ' ')
            buffer_format(&quoted, "\\%03o", (unsigned)*at);
        else
            buffer_char(&quoted, *at);
    }
    buffer_char(&quoted, '"');
    return buffer_string(&quoted);
}

void layer_line(layer_t *layer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    buffer_format(&layer->text, "\n%*s", INDENT * clamp_int(layer->depth, 0, MOST_INDENTS), "");
    char *text = (char *)buffer_extend(&layer->text, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
}

void layer_open(layer_t *layer)
{
    buffer_text(&layer->text, " {");
    layer->depth++;
}

void layer_close(layer_t *layer)
{
    layer->depth--;
    layer_line(layer, "}");
}

void layer_open_prim(layer_t *layer, prim_t prim)
{
    const bool renamed = prim.name && *prim.name && !text_equal(prim.name, prim.identifier);
    buffer_char(&layer->text, '\n');
    layer_line(layer, "def %s \"%s\"", prim.type, prim.identifier);
    if (renamed || prim.metadata) {
        buffer_text(&layer->text, " (");
        layer->depth++;
        if (prim.metadata)
            layer_line(layer, "%s", prim.metadata);
        if (renamed)
            layer_line(layer, "displayName = %s", layer_quoted(layer->text.arena, prim.name));
        layer->depth--;
        layer_line(layer, ")");
    }
    layer_line(layer, "{");
    layer->depth++;
}

void layer_tuple(layer_t *layer, const float *values, int width)
{
    if (width > 1)
        buffer_char(&layer->text, '(');
    buffer_floats(&layer->text, values, width, ", ");
    if (width > 1)
        buffer_char(&layer->text, ')');
}

static void separate(layer_t *layer, size_t index)
{
    if (index)
        buffer_add(&layer->text, ", ", 2);
}

void layer_tuples(layer_t *layer, const float *values, size_t count, int width)
{
    buffer_char(&layer->text, '[');
    for (size_t i = 0; i < count; i++) {
        separate(layer, i);
        layer_tuple(layer, values + i * (size_t)width, width);
    }
    buffer_char(&layer->text, ']');
}

void layer_ints(layer_t *layer, const int *values, size_t count)
{
    buffer_char(&layer->text, '[');
    for (size_t i = 0; i < count; i++) {
        separate(layer, i);
        buffer_int(&layer->text, values[i]);
    }
    buffer_char(&layer->text, ']');
}

void layer_strings(layer_t *layer, const char *const *texts, int count)
{
    arena_t *scratch = arena_open(layer->text.arena);
    buffer_char(&layer->text, '[');
    for (size_t i = 0; i < (size_t)count; i++) {
        separate(layer, i);
        buffer_text(&layer->text, layer_quoted(scratch, texts[i]));
    }
    buffer_char(&layer->text, ']');
    arena_close(scratch);
}

// USD multiplies row vectors, so its rows are our columns.
void layer_matrix(layer_t *layer, const mat4 *matrix)
{
    for (int i = 0; i < 16; i++) {
        buffer_text(&layer->text, i == 0 ? "((" : i % 4 == 0 ? "), (" : ", ");
        buffer_double(&layer->text, matrix->at[i]);
    }
    buffer_text(&layer->text, "))");
}

void layer_matrices(layer_t *layer, const mat4 *matrices, int count)
{
    buffer_char(&layer->text, '[');
    for (size_t i = 0; i < (size_t)count; i++) {
        separate(layer, i);
        layer_matrix(layer, &matrices[i]);
    }
    buffer_char(&layer->text, ']');
}
