#include "body/words.h"

#include <string.h>

static bool is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

// A run of capitals that no small letter follows, or at most one capital and then small letters.
static int word_length(const char *text)
{
    int length = 0;
    while (is_upper(text[length]) && !is_lower(text[length + 1]))
        length++;
    if (length)
        return length;
    length = is_upper(text[0]);
    while (is_lower(text[length]))
        length++;
    return length;
}

static bool spells(const char *text, int length, const char *word)
{
    if ((int)strlen(word) != length)
        return false;
    for (int i = 0; i < length; i++)
        if ((is_upper(text[i]) ? text[i] - 'A' + 'a' : text[i]) != word[i])
            return false;
    return true;
}

const char *name_find_word(const char *name, const char *const *words, int *length)
{
    for (int span; *name; name += span ? span : 1) {
        span = word_length(name);
        for (const char *const *word = words; *word; word++)
            if (spells(name, span, *word)) {
                if (length)
                    *length = span;
                return name;
            }
    }
    return NULL;
}
