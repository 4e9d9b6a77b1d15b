// Strings in UTF-8. Case is that of ASCII letters, whatever the locale.
#pragma once

#include "base/arena.h"

static inline int letter_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool is_letter(char letter)
{
    return letter_lower(letter) >= 'a' && letter_lower(letter) <= 'z';
}

// Both accept NULL, which equals nothing.
bool text_equal(const char *a, const char *b);
bool text_equal_any_case(const char *a, const char *b);

bool text_starts_with(const char *text, const char *start);

// The index of `text` among `names`, or -1.
int text_index(const char *text, const char *const *names, int count);

char *text_lower(arena_t *arena, const char *text);

// The first `length` bytes.
char *text_copy(arena_t *arena, const char *text, size_t length);

// A copy in which each byte that is not UTF-8 has become U+FFFD.
char *text_valid(arena_t *arena, const char *text);
