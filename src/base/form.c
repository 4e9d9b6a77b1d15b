#include "base/form.h"

#include "base/spelling.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

// Beyond any model, and small enough that squares stay finite as floats.
static const double FARTHEST = 1e18;

void form_fail(form_t form, const char *format, ...)
{
    char problem[1536];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    fail(arena_context(form.arena), FAILURE_INPUT, "%s: %s", form.place, problem);
}

typedef struct {
    form_t form;
    bytes_t text;
} parsing_t;

static void parse(void *argument)
{
    parsing_t *parsing = argument;
    parsing->form.json = json_parse(parsing->form.arena, bytes_unmarked(parsing->text), JSON_DEFAULT_LIMITS);
}

form_t form_open(arena_t *arena, const char *path, bytes_t text, const char *kind, int version)
{
    context_t *context = arena_context(arena);
    parsing_t parsing = {{.arena = arena, .place = path}, text};
    if (!context_try(context, parse, &parsing))
        fail(context, context->failure, "%s: %s", path, context->message);
    const form_t file = parsing.form;
    if (json_kind(file.json) != JSON_OBJECT)
        form_fail(file, "%s is an object in braces, with \"version\": %d", kind, version);
    const double found = json_number(json_get(file.json, "version"), 0);
    if (found > version)
        form_fail(file, "this is %s for a newer Sinew; update Sinew", kind);
    if (!(found >= 1) || found != floor(found))
        form_fail(file, "%s needs \"version\": %d", kind, version);
    return file;
}

int form_word(form_t form, const char *kind, const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    spelling_t spelling = {.word = word};
    const char *all = "use one of";
    for (int i = 0; words[i]; i++) {
        spelling_offer(&spelling, words[i]);
        all = arena_format(form.arena, "%s%s %s", all, i ? "," : "", words[i]);
    }
    form_fail(form, "unknown %s '%s'; %s", kind, word, spelling_advice(form.arena, &spelling, all));
}

void form_allow(form_t form, const char *const *keys)
{
    if (form.json && json_kind(form.json) != JSON_OBJECT)
        form_fail(form, "expected an object in braces");
    for (json_member_t member = json_first(form.json); member.key; member = json_next(member))
        (void)form_word(form, "key", member.key, keys);
}

form_t form_field(form_t form, const char *key)
{
    return (form_t){form.arena, arena_format(form.arena, "%s: %s", form.place, key), json_get(form.json, key)};
}

form_t form_item(form_t list, int index)
{
    return (form_t){list.arena, arena_format(list.arena, "%s[%d]", list.place, index), json_at(list.json, index)};
}

int form_count(form_t list, int most)
{
    if ((list.json && json_kind(list.json) != JSON_ARRAY) || json_count(list.json) > most)
        form_fail(list, "expected a list in square brackets, of at most %d", most);
    return json_count(list.json);
}

const char *form_text(form_t form, const char *key, const char *fallback)
{
    const json_t *value = json_get(form.json, key);
    if (value && json_kind(value) != JSON_STRING)
        form_fail(form, "\"%s\" must be text in quotes", key);
    return json_string(value, fallback);
}

bool form_flag(form_t form, const char *key, bool fallback)
{
    const json_t *value = json_get(form.json, key);
    if (value && json_kind(value) != JSON_BOOL)
        form_fail(form, "\"%s\" must be true or false, without quotes", key);
    return json_boolean(value, fallback);
}

double form_number(form_t form, const char *key, double low, double high, double fallback)
{
    const json_t *value = json_get(form.json, key);
    const double number = json_number(value, NAN);
    if (value && !(number >= low && number <= high))
        form_fail(form, "\"%s\" must be a number from %g to %g, without quotes", key, low, high);
    return value ? number : fallback;
}

int form_whole(form_t form, const char *key, int low, int high, int fallback)
{
    const json_t *value = json_get(form.json, key);
    const double number = json_number(value, NAN);
    if (value && !(number >= low && number <= high && number == floor(number)))
        form_fail(form, "\"%s\" must be a whole number from %d to %d, without quotes", key, low, high);
    return value ? (int)number : fallback;
}

int form_choice(form_t form, const char *key, const char *const *choices, int fallback)
{
    const char *word = form_text(form, key, NULL);
    return word ? form_word(form, arena_format(form.arena, "value of \"%s\"", key), word, choices) : fallback;
}

bool form_numbers(form_t form, const char *key, float *values, int count)
{
    const json_t *list = json_get(form.json, key);
    for (int i = 0; list && i < count; i++) {
        const double value = json_number(json_at(list, i), NAN);
        if (json_count(list) != count || !(fabs(value) < FARTHEST))
            form_fail(form, "\"%s\" must be %d numbers in square brackets", key, count);
        values[i] = (float)value;
    }
    return list != NULL;
}
