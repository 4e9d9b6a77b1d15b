#include "base/json.h"

#include "base/number.h"
#include "base/text.h"

#include <json-c/json.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

// What json-c spends on each, in bytes. It has no allocator hook, so a tree's size is reckoned from its text.
enum { OBJECT_COST = 800, ARRAY_COST = 160, VALUE_COST = 100 };

static void *allocated(arena_t *arena, void *pointer)
{
    if (!pointer)
        fail(arena_context(arena), FAILURE_MEMORY, "out of memory for JSON; use a smaller model or free some memory");
    return pointer;
}

static void release_tree(void *tree)
{
    json_object_put(tree);
}

static void release_tokener(void *tokener)
{
    json_tokener_free(tokener);
}

static json_t *owned(arena_t *arena, json_t *tree)
{
    arena_adopt(arena, tree, release_tree);
    return tree;
}

static size_t tree_cost(bytes_t text)
{
    size_t cost = 0;
    bool quoted = false;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t letter = text.data[i];
        if (letter == '"')
            quoted = !quoted;
        else if (quoted)
            i += letter == '\\';
        else
            cost += (letter == '{') * OBJECT_COST + (letter == '[') * ARRAY_COST + (letter == ',') * VALUE_COST;
    }
    return cost;
}

static _Noreturn void fail_syntax(arena_t *arena, bytes_t text, size_t offset, const char *problem)
{
    size_t line = 1, line_start = 0;
    for (size_t i = 0; i < offset && i < text.size; i++)
        if (text.data[i] == '\n')
            line++, line_start = i + 1;
    fail(arena_context(arena), FAILURE_INPUT, "line %zu, column %zu of the JSON: %s; mend it or save the file again",
         line, offset - line_start + 1, problem);
}

json_t *json_parse(arena_t *arena, bytes_t text, json_limits_t limits)
{
    text = bytes_unmarked(text);
    if (text.size >= INT_MAX || tree_cost(text) > limits.memory)
        fail(arena_context(arena), FAILURE_LIMIT,
             "the JSON would unpack to over %zu MiB; raise the limit with --max-file-mib", limits.memory >> 20U);
    const int depth = (size_t)limits.nesting < text.size ? limits.nesting : (int)text.size;
    json_tokener *tokener = allocated(arena, json_tokener_new_ex(depth + 1));
    arena_adopt(arena, tokener, release_tokener);
    json_t *tree = owned(arena, json_tokener_parse_ex(tokener, (const char *)text.data, (int)text.size));
    size_t end = json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        tree = owned(arena, json_tokener_parse_ex(tokener, "", 1)); // a bare number ends only here
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    if (error == json_tokener_error_depth)
        fail(arena_context(arena), FAILURE_LIMIT, "the JSON nests over %d deep; raise the limit with --max-nesting",
             limits.nesting);
    if (error != json_tokener_success)
        fail_syntax(arena, text, end, end == text.size ? "it is cut short" : json_tokener_error_desc(error));
    for (; end < text.size; end++)
        if (text.data[end] > ' ')
            fail_syntax(arena, text, end, "there is more after its end");
    return tree;
}

char *json_print(arena_t *arena, const json_t *value, bool indented)
{
    const int layout = indented ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : JSON_C_TO_STRING_PLAIN;
    const char *text = json_object_to_json_string_ext((json_t *)value, layout | JSON_C_TO_STRING_NOSLASHESCAPE);
    return text_valid(arena, allocated(arena, (void *)text));
}

json_kind_t json_kind(const json_t *value)
{
    static const json_kind_t KINDS[] = {
        [json_type_null] = JSON_NULL,     [json_type_boolean] = JSON_BOOL,  [json_type_double] = JSON_NUMBER,
        [json_type_int] = JSON_NUMBER,    [json_type_object] = JSON_OBJECT, [json_type_array] = JSON_ARRAY,
        [json_type_string] = JSON_STRING,
    };
    return KINDS[json_object_get_type(value)];
}

const json_t *json_get(const json_t *object, const char *key)
{
    return json_object_object_get(object, key);
}

const json_t *json_at(const json_t *array, int index)
{
    return index >= 0 && index < json_count(array) ? json_object_array_get_idx(array, (size_t)index) : NULL;
}

int json_count(const json_t *array)
{
    return json_kind(array) == JSON_ARRAY ? (int)json_object_array_length(array) : 0;
}

bool json_boolean(const json_t *value, bool fallback)
{
    return json_kind(value) == JSON_BOOL ? json_object_get_boolean(value) : fallback;
}

double json_number(const json_t *value, double fallback)
{
    return json_kind(value) == JSON_NUMBER ? json_object_get_double(value) : fallback;
}

const char *json_string(const json_t *value, const char *fallback)
{
    return json_kind(value) == JSON_STRING ? json_object_get_string((json_t *)value) : fallback;
}

static json_member_t member_at(const struct lh_entry *entry)
{
    return entry ? (json_member_t){lh_entry_k(entry), lh_entry_v(entry), entry} : (json_member_t){0};
}

json_member_t json_first(const json_t *object)
{
    return member_at(json_kind(object) == JSON_OBJECT ? json_object_get_object(object)->head : NULL);
}

json_member_t json_next(json_member_t member)
{
    return member_at(((const struct lh_entry *)member.entry)->next);
}

json_t *json_new_object(arena_t *arena)
{
    return owned(arena, allocated(arena, json_object_new_object()));
}

json_t *json_new_array(arena_t *arena)
{
    return owned(arena, allocated(arena, json_object_new_array()));
}

// `value` may be NULL, for null.
static json_t *link_value(arena_t *arena, json_t *parent, const char *key, json_t *value)
{
    if (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value)) {
        json_object_put(value);
        allocated(arena, NULL);
    }
    return value;
}

static json_t *put(arena_t *arena, json_t *parent, const char *key, json_t *made)
{
    return link_value(arena, parent, key, allocated(arena, made));
}

json_t *json_put_object(arena_t *arena, json_t *parent, const char *key)
{
    return put(arena, parent, key, json_object_new_object());
}

json_t *json_put_array(arena_t *arena, json_t *parent, const char *key)
{
    return put(arena, parent, key, json_object_new_array_ext(4));
}

// json-c reads numbers that JSON does not allow, such as NaN and "1.", so those with a fraction are spelt afresh.
json_t *json_put_copy(arena_t *arena, json_t *parent, const char *key, const json_t *value)
{
    json_t *copy = NULL;
    if (json_kind(value) == JSON_OBJECT) {
        copy = json_put_object(arena, parent, key);
        for (json_member_t member = json_first(value); member.key; member = json_next(member))
            json_put_copy(arena, copy, member.key, member.value);
    } else if (json_kind(value) == JSON_ARRAY) {
        copy = json_put_array(arena, parent, key);
        for (int i = 0; i < json_count(value); i++)
            json_put_copy(arena, copy, NULL, json_at(value, i));
    } else if (!value || !isfinite(json_number(value, 0))) {
        link_value(arena, parent, key, NULL);
    } else if (json_object_is_type(value, json_type_double)) {
        const double number = json_number(value, 0);
        const number_text_t digits = number_from_double(number);
        char text[sizeof digits.text + 2];
        (void)snprintf(text, sizeof text, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "" : ".0");
        copy = put(arena, parent, key, json_object_new_double_s(number, text));
    } else {
        json_object_deep_copy((json_t *)value, &copy, NULL);
        put(arena, parent, key, copy);
    }
    return copy;
}

void json_put_bool(arena_t *arena, json_t *parent, const char *key, bool value)
{
    put(arena, parent, key, json_object_new_boolean(value));
}

void json_put_int(arena_t *arena, json_t *parent, const char *key, int64_t value)
{
    put(arena, parent, key, json_object_new_int64(value));
}

static void put_number(arena_t *arena, json_t *parent, const char *key, double value, number_text_t digits)
{
    if (fabs(value) < INT_MAX && value == floor(value))
        json_put_int(arena, parent, key, (int64_t)value);
    else if (isfinite(value))
        put(arena, parent, key, json_object_new_double_s(value, digits.text));
    else
        link_value(arena, parent, key, NULL);
}

void json_put_double(arena_t *arena, json_t *parent, const char *key, double value)
{
    put_number(arena, parent, key, value, number_from_double(value));
}

// Holds the number that its text spells, so that a copy prints as briefly.
void json_put_float(arena_t *arena, json_t *parent, const char *key, float value)
{
    const number_text_t digits = number_from_float(value);
    double spelt = value;
    number_parse_double(digits.text, digits.text + strlen(digits.text), &spelt);
    put_number(arena, parent, key, spelt, digits);
}

void json_put_floats(arena_t *arena, json_t *parent, const char *key, const float *values, int count)
{
    json_t *array = json_put_array(arena, parent, key);
    for (int i = 0; i < count; i++)
        json_put_float(arena, array, NULL, values[i]);
}

void json_put_string(arena_t *arena, json_t *parent, const char *key, const char *value)
{
    link_value(arena, parent, key, value ? allocated(arena, json_object_new_string(value)) : NULL);
}

json_t *json_open_object(arena_t *arena, json_t *parent, const char *key)
{
    json_t *found = json_object_object_get(parent, key);
    return json_kind(found) == JSON_OBJECT ? found : json_put_object(arena, parent, key);
}

json_t *json_open_array(arena_t *arena, json_t *parent, const char *key)
{
    json_t *found = json_object_object_get(parent, key);
    return json_kind(found) == JSON_ARRAY ? found : json_put_array(arena, parent, key);
}

void json_remove(json_t *object, const char *key)
{
    if (json_kind(object) == JSON_OBJECT)
        json_object_object_del(object, key);
}

json_t *json_copy_object(arena_t *arena, const json_t *value)
{
    if (json_kind(value) != JSON_OBJECT)
        return json_new_object(arena);
    return json_put_copy(arena, json_new_array(arena), NULL, value);
}

bool json_has(const json_t *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}
