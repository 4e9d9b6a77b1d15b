#include "io/gltf/element.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void element_fail(element_t element, const char *format, ...)
{
    char problem[1024], place[128] = "the top level";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    if (element.sublist)
        (void)snprintf(place, sizeof place, "%s[%d].%s[%d]", element.list, element.index, element.sublist,
                       element.subindex);
    else if (element.list)
        (void)snprintf(place, sizeof place, "%s[%d]", element.list, element.index);
    const bool has_remedy = strchr(format, ';');
    fail(element.context, FAILURE_INPUT, "%s: %s%s", place, problem, has_remedy ? "" : "; export the model again");
}

static element_t require_object(element_t element)
{
    if (json_kind(element.json) != JSON_OBJECT)
        element_fail(element, "this is not an object");
    return element;
}

element_t element_in(element_t any, const char *list, int index)
{
    return require_object((element_t){.context = any.context,
                                      .root = any.root,
                                      .json = json_at(json_get(any.root, list), index),
                                      .list = list,
                                      .index = index});
}

int element_list_count(element_t any, const char *list)
{
    return json_count(json_get(any.root, list));
}

element_t element_item(element_t element, const char *sublist, int subindex)
{
    element.json = json_at(json_get(element.json, sublist), subindex);
    element.sublist = sublist;
    element.subindex = subindex;
    return require_object(element);
}

element_t element_field(element_t element, const char *key)
{
    element.json = json_get(element.json, key);
    return element;
}

element_t element_extension(element_t element, const char *name)
{
    return element_field(element_field(element, "extensions"), name);
}

static int64_t whole_number(element_t element, const char *key, const json_t *value, int64_t most)
{
    const double number = json_number(value, NAN);
    if (!value)
        element_fail(element, "%s is missing", key);
    if (number != floor(number))
        element_fail(element, "%s is not a whole number", key);
    if (number < 0 || number > (double)most)
        element_fail(element, "%s is %.0f, which is out of range", key, number);
    return (int64_t)number;
}

int64_t element_whole(element_t element, const char *key, int64_t most, int64_t fallback)
{
    const json_t *value = json_get(element.json, key);
    return value || fallback == REQUIRED ? whole_number(element, key, value, most) : fallback;
}

// Some exporters write -1 for none.
int element_index(element_t element, const char *key, const char *list, int fallback)
{
    if (fallback == -1 && json_number(json_get(element.json, key), 0) == -1)
        return -1;
    return (int)element_whole(element, key, element_list_count(element, list) - 1, fallback);
}

int *element_indices(arena_t *arena, element_t element, const char *key, const char *list)
{
    const json_t *array = json_get(element.json, key);
    int *indices = NEW(arena, int, json_count(array));
    for (int i = 0; i < json_count(array); i++)
        indices[i] = (int)whole_number(element, key, json_at(array, i), element_list_count(element, list) - 1);
    return indices;
}

static float finite_number(element_t element, const char *key, const json_t *value)
{
    const double number = json_number(value, NAN);
    if (!(fabs(number) <= FLT_MAX))
        element_fail(element, "%s holds NaN, or something else that is not a finite number", key);
    return (float)number;
}

void element_float(element_t element, const char *key, float *value)
{
    if (json_get(element.json, key))
        *value = finite_number(element, key, json_get(element.json, key));
}

bool element_floats(element_t element, const char *key, float *values, int count)
{
    const json_t *array = json_get(element.json, key);
    if (array && json_count(array) < count)
        element_fail(element, "%s does not hold %d numbers", key, count);
    for (int i = 0; array && i < count; i++)
        values[i] = finite_number(element, key, json_at(array, i));
    return array != NULL;
}

const char *element_name(element_t element)
{
    return json_string(json_get(element.json, "name"), NULL);
}
