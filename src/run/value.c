#include "run/value.h"

#include "base/number.h"
#include "base/path.h"
#include "base/spelling.h"
#include "base/text.h"

#include <string.h>

static _Noreturn void refuse(arena_t *arena, const sinew_option_info *option, const char *text, const char *wanted)
{
    fail(arena_context(arena), FAILURE_USAGE, "--%s takes %s, not '%s'", option->name, wanted, text);
}

static bool value_flag(arena_t *arena, const sinew_option_info *option, const char *text)
{
    if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        refuse(arena, option, text, "no value but true or false");
    return text[0] == 't';
}

static int value_integer(arena_t *arena, const sinew_option_info *option, const char *text)
{
    const char *end = text + strlen(text);
    int value = 0;
    if (number_parse_int(text, end, &value) != end || value < option->low || value > option->high)
        refuse(arena, option, text, arena_format(arena, "a whole number from %.0f to %.0f", option->low, option->high));
    return value;
}

static float value_number(arena_t *arena, const sinew_option_info *option, const char *text)
{
    static const char *const UNITS[] = {"", "m", "mm", "cm", "in", "ft"};
    static const double METRES[] = {1, 1, 0.001, 0.01, 0.0254, 0.3048};
    const bool is_length = option->type == SINEW_OPTION_LENGTH;
    double value = 0;
    const char *rest = number_parse_double(text, text + strlen(text), &value);
    const int unit = rest ? text_index(rest + strspn(rest, " "), UNITS, is_length ? COUNT_OF(UNITS) : 1) : -1;
    if (unit < 0 || !(value * METRES[unit] >= option->low && value * METRES[unit] <= option->high))
        refuse(arena, option, text,
               arena_format(
                   arena, is_length ? "a length from %g to %g m, such as 1.8, 120mm or 6ft" : "a number from %g to %g",
                   option->low, option->high));
    return (float)(value * METRES[unit]);
}

int value_choice(arena_t *arena, const sinew_option_info *option, const char *text)
{
    spelling_t spelling = {.word = text};
    const char *all = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcmp(option->choices[i], text) == 0)
            return i;
        spelling_offer(&spelling, option->choices[i]);
        all = arena_format(arena, "%s%s%s", all, i ? ", " : "", option->choices[i]);
    }
    fail(arena_context(arena), FAILURE_USAGE, "--%s takes one of %s, not '%s'%s%s", option->name, all, text,
         spelling.best ? "; " : "", spelling_advice(arena, &spelling, ""));
}

// These two give the zero vector for text of another form.
static vec3 named_axis(const char *text)
{
    static const char axes[] = "xyzXYZ";
    const char *letter = text + (text[0] == '+' || text[0] == '-');
    const char *found = strlen(letter) == 1 ? strchr(axes, letter[0]) : NULL;
    vec3 axis = {{0}};
    if (found)
        axis.at[(found - axes) % 3] = text[0] == '-' ? -1 : 1;
    return axis;
}

static vec3 listed_vector(const char *text)
{
    const char *end = text + strlen(text);
    vec3 vector = {{0}};
    for (int i = 0; i < 3; i++) {
        double value = 0;
        text = number_parse_double(text + strspn(text, " "), end, &value);
        if (!text || !(fabs(value) < 1e18) || *text++ != (i < 2 ? ',' : '\0'))
            return v3(0, 0, 0);
        vector.at[i] = (float)value;
    }
    return vector;
}

static vec3 value_direction(arena_t *arena, const sinew_option_info *option, const char *text)
{
    const vec3 direction = strchr(text, ',') ? listed_vector(text) : named_axis(text);
    if (v3_length(direction) == 0)
        refuse(arena, option, text, "an axis such as +y or -z, or a direction such as 1,0,1");
    return v3_unit(direction);
}

void value_store(arena_t *arena, const sinew_option_info *option, const char *text, void *field)
{
    if (!text[0])
        fail(arena_context(arena), FAILURE_USAGE, "--%s needs a value", option->name);
    switch (option->type) {
    case SINEW_OPTION_FLAG:
        *(bool *)field = value_flag(arena, option, text);
        break;
    case SINEW_OPTION_INTEGER:
        *(int *)field = value_integer(arena, option, text);
        break;
    case SINEW_OPTION_NUMBER:
    case SINEW_OPTION_LENGTH:
        *(float *)field = value_number(arena, option, text);
        break;
    case SINEW_OPTION_CHOICE:
        *(int *)field = value_choice(arena, option, text);
        break;
    case SINEW_OPTION_DIRECTION:
        *(vec3 *)field = value_direction(arena, option, text);
        break;
    case SINEW_OPTION_TEXT:
    case SINEW_OPTION_FOLDER:
        if (option->repeats)
            PUSH(arena, *(texts_t *)field, text);
        else
            *(const char **)field = text;
        break;
    case SINEW_OPTION_MODEL:
    case SINEW_OPTION_FILE:
    case SINEW_OPTION_OUTPUT:
        break;
    }
}

bool value_is_choice(const sinew_option_info *option, const char *text)
{
    return option->choices && path_name(text) == text && !*path_extension(text);
}

void value_check(arena_t *arena, const sinew_option_info *option, const char *text)
{
    arena_t *scratch = arena_open(arena);
    value_store(scratch, option, text, NEW(scratch, texts_t, 1)); // the largest kind of field
    if (value_is_choice(option, text))
        (void)value_choice(scratch, option, text);
    arena_close(scratch);
}
