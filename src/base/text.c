#include "base/text.h"

#include <string.h>

static const char REPLACEMENT[] = "\xEF\xBF\xBD";

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool text_equal_any_case(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    while (*a && letter_lower(*a) == letter_lower(*b))
        a++, b++;
    return *a == *b;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

int text_index(const char *text, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (text_equal(text, names[i]))
            return i;
    return -1;
}

char *text_copy(arena_t *arena, const char *text, size_t length)
{
    return memcpy(NEW(arena, char, length + 1), text, length);
}

// Of the character that starts here, or 0 if none does.
static int character_length(const char *text)
{
    static const unsigned LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xC0 || at[0] > 0xF4)
        return 0;
    const int length = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    unsigned code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0U) != 0x80)
            return 0;
        code = code << 6U | (at[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < LEAST[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

// Returns the length, and only measures if `out` is NULL.
static size_t write_valid(const char *text, char *out)
{
    size_t written = 0;
    while (*text) {
        const int length = character_length(text);
        const size_t size = length ? (size_t)length : strlen(REPLACEMENT);
        if (out)
            memcpy(out + written, length ? text : REPLACEMENT, size);
        written += size;
        text += length ? length : 1;
    }
    return written;
}

char *text_valid(arena_t *arena, const char *text)
{
    char *valid = NEW(arena, char, write_valid(text, NULL) + 1);
    write_valid(text, valid);
    return valid;
}

char *text_lower(arena_t *arena, const char *text)
{
    char *copy = text_copy(arena, text, strlen(text));
    for (char *letter = copy; *letter; letter++)
        *letter = (char)letter_lower(*letter);
    return copy;
}
