#include "body/role.h"

#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Which of a role's fields mean something for each part.
static const struct {
    const char *name;
    bool paired, sided, chained;
} parts[PART_COUNT] = {
    [PART_NONE] = {"none", false, false, false},
    [PART_ROOT] = {"root", false, false, false},
    [PART_SPINE] = {"spine", false, false, true},
    [PART_NECK] = {"neck", false, false, true},
    [PART_HEAD] = {"head", false, false, false},
    [PART_JAW] = {"jaw", false, false, false},
    [PART_EYE] = {"eye", false, true, false},
    [PART_TAIL] = {"tail", false, false, true},
    [PART_CLAVICLE] = {"clavicle", true, true, false},
    [PART_ARM] = {"arm", true, true, true},
    [PART_LEG] = {"leg", true, true, true},
    [PART_WING] = {"wing", true, true, true},
    [PART_FIN] = {"fin", true, true, true},
    [PART_EXTRA] = {"extra", true, false, true},
};
static const char *const sides[] = {[SIDE_MIDDLE] = ".middle", [SIDE_LEFT] = ".left", [SIDE_RIGHT] = ".right"};
static const char *const uses[] = {
    [USE_BONE] = "", [USE_END] = ".end", [USE_TWIST] = ".twist", [USE_SOCKET] = ".socket", [USE_LINK] = ".link"};

enum { MOST_DIGITS_IN_INDEX = 4 };

static bool shows_index(role_t role)
{
    return parts[role.part].chained && role.use != USE_END;
}

PRINTF_LIKE(2, 3) static void append(role_text_t *out, const char *format, ...)
{
    const size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

role_text_t role_text(role_t role)
{
    role_text_t out = {""};
    append(&out, "%s", parts[role.part].name);
    if (parts[role.part].paired)
        append(&out, "[%d]", role.pair);
    if (parts[role.part].sided)
        append(&out, "%s", sides[role.side]);
    if (role.digit)
        append(&out, ".digit[%d]", role.digit - 1);
    if (shows_index(role))
        append(&out, "[%d]", role.index);
    append(&out, "%s", uses[role.use]);
    if (role.use == USE_TWIST)
        append(&out, "[%d]", role.twist);
    return out;
}

static bool take(const char **text, const char *word)
{
    const size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

// 0 where there is none.
static int take_index(const char **text)
{
    int value = 0;
    if (!take(text, "["))
        return 0;
    for (int i = 0; i < MOST_DIGITS_IN_INDEX && **text >= '0' && **text <= '9'; i++)
        value = 10 * value + (*(*text)++ - '0');
    (void)take(text, "]");
    return value;
}

// The position of the word taken, or 0.
static int take_one_of(const char **text, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (words[i][0] && take(text, words[i]))
            return i;
    return 0;
}

// Reads loosely, and accepts the result only if it is written the same way.
bool role_parse(const char *text, role_t *role)
{
    const char *rest = text;
    role_t read = {0};
    for (int part = 0; part < PART_COUNT && rest == text; part++)
        if (take(&rest, parts[part].name))
            read.part = part;
    read.pair = parts[read.part].paired ? take_index(&rest) : 0;
    read.side = take_one_of(&rest, sides, COUNT_OF(sides));
    read.digit = take(&rest, ".digit") ? 1 + take_index(&rest) : 0;
    read.index = take_index(&rest);
    read.use = take_one_of(&rest, uses, COUNT_OF(uses));
    read.twist = take_index(&rest);
    if (strcmp(role_text(read).text, text) != 0)
        return false;
    *role = read;
    return true;
}

bool role_equal(role_t a, role_t b)
{
    return a.part == b.part && a.use == b.use && a.digit == b.digit && (!parts[a.part].paired || a.pair == b.pair) &&
           (!parts[a.part].sided || a.side == b.side) && (!shows_index(a) || a.index == b.index) &&
           (a.use != USE_TWIST || a.twist == b.twist);
}
