#include "io/lines.h"

#include "base/number.h"
#include "base/text.h"

static bool is_break(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_blank(const lines_t *lines, const char *at)
{
    return (unsigned char)*at <= ' ' || (*at == '\\' && at + 1 < lines->end && is_break(at[1]));
}

static void skip_blanks(lines_t *lines)
{
    while (lines->at < lines->line_end && is_blank(lines, lines->at))
        lines->at++;
}

lines_t lines_of(bytes_t bytes)
{
    bytes = bytes_unmarked(bytes);
    const char *text = (const char *)bytes.data;
    return (lines_t){.at = text, .line_end = text, .end = text + bytes.size, .next_number = 1};
}

// A comment ends at its line's end even after a backslash, with which Windows paths often end.
static void take_line(lines_t *lines)
{
    const char *at = lines->at = lines->line_end;
    lines->number = lines->next_number;
    while (at < lines->end && (*at == ' ' || *at == '\t'))
        at++;
    const bool comment = at < lines->end && *at == '#';
    for (bool joined = true; joined && at < lines->end; lines->next_number++) {
        while (at < lines->end && !is_break(*at))
            at++;
        joined = !comment && at > lines->at && at[-1] == '\\';
        if (at < lines->end)
            at += at[0] == '\r' && at + 1 < lines->end && at[1] == '\n' ? 2 : 1;
    }
    lines->line_end = at;
}

bool lines_next(lines_t *lines)
{
    while (lines->line_end < lines->end) {
        take_line(lines);
        lines->keyword = lines_word(lines);
        if (lines->keyword.end > lines->keyword.begin)
            return true;
    }
    return false;
}

word_t lines_word(lines_t *lines)
{
    skip_blanks(lines);
    const char *begin = lines->at, *end = begin;
    while (end < lines->line_end && *end != '#' && !is_blank(lines, end))
        end++;
    lines->at = end;
    return (word_t){begin, end};
}

// A name may hold '#', as in 3ds Max's "Material #25", so only one between blanks starts a comment.
char *lines_rest(arena_t *arena, lines_t *lines)
{
    skip_blanks(lines);
    const char *begin = lines->at, *end = begin;
    for (const char *at = begin; at < lines->line_end; at++) {
        if (*at == '#' && at > end && at + 1 < lines->line_end && is_blank(lines, at + 1))
            break;
        if (!is_blank(lines, at))
            end = at + 1;
    }
    lines->at = lines->line_end;
    const int quoted = end - begin >= 2 && begin[0] == '"' && end[-1] == '"';
    return text_copy(arena, begin + quoted, (size_t)(end - begin - 2 * quoted));
}

int lines_numbers(lines_t *lines, double *values, int most)
{
    for (int count = 0; count < most; count++) {
        skip_blanks(lines);
        double value;
        const char *end = number_parse_double(lines->at, lines->line_end, &value);
        if (!end || (end < lines->line_end && !is_blank(lines, end) && !(*end == '#' && end[-1] != '.')))
            return count;
        values[count] = value;
        lines->at = end;
    }
    return most;
}

word_t lines_any_word(lines_t *lines)
{
    const word_t word = lines_word(lines);
    return word.end == word.begin && lines_next(lines) ? lines->keyword : word;
}

bool word_number(word_t word, double *value)
{
    const char *stop = number_parse_double(word.begin, word.end, value);
    if (stop == word.end)
        return true;
    char text[64];
    const size_t length = (size_t)(word.end - word.begin);
    if (!stop || *stop != ',' || length > sizeof text)
        return false;
    memcpy(text, word.begin, length);
    text[stop - word.begin] = '.';
    return number_parse_double(text, text + length, value) == text + length;
}

bool word_is_any_case(word_t word, const char *text)
{
    for (const char *at = word.begin; at < word.end; at++, text++)
        if (!*text || (*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *text)
            return false;
    return !*text;
}
