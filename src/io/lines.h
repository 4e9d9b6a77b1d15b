// The statements of a text file such as OBJ: a keyword and its words, a line each, unless a backslash joins the next.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct {
    const char *begin, *end;
} word_t;

typedef struct {
    const char *at, *line_end; // what is left of the statement
    const char *end;           // of the file
    int number;                // of the line on which the statement starts
    int next_number;
    word_t keyword;
} lines_t;

lines_t lines_of(bytes_t bytes);

// Moves to the next statement, past comments and empty lines. Returns false at the end.
bool lines_next(lines_t *lines);

// Empty at the end of the statement, or at a comment.
word_t lines_word(lines_t *lines);

// The rest of the statement as a name, which may hold spaces, without quotes around it.
char *lines_rest(arena_t *arena, lines_t *lines);

// Takes words as long as they are numbers, up to `most`, and returns how many it took.
int lines_numbers(lines_t *lines, double *values, int most);

// For formats in which line breaks do not matter: the next word wherever it is, empty only at the file's end.
word_t lines_any_word(lines_t *lines);

// Whether the whole word is a number. A decimal comma counts as a point, as exporters that follow the locale write it.
bool word_number(word_t word, double *value);

// `text` is in lower case.
bool word_is_any_case(word_t word, const char *text);

static inline bool word_is(word_t word, const char *text)
{
    return (size_t)(word.end - word.begin) == strlen(text) && memcmp(word.begin, text, strlen(text)) == 0;
}
