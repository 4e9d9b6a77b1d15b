#include "base/spelling.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_WORD = 64 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

// Letters to insert, drop, change or swap with a neighbour.
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const int changed = cost[i - 1][j - 1] + (letter_lower(a[i - 1]) != letter_lower(b[j - 1]));
            cost[i][j] = least(changed, 1 + least(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && letter_lower(a[i - 1]) == letter_lower(b[j - 2]) &&
                letter_lower(a[i - 2]) == letter_lower(b[j - 1]))
                cost[i][j] = least(cost[i][j], 1 + cost[i - 2][j - 2]);
        }
    return cost[a_length][b_length];
}

static void compare(spelling_t *spelling, const char *candidate, const char *form)
{
    const size_t length = strlen(spelling->word), form_length = strlen(form);
    if (length > LONGEST_WORD || form_length > LONGEST_WORD)
        return;
    const int cost = edit_distance(spelling->word, (int)length, form, (int)form_length);
    const bool abbreviates = length >= 3 && strncmp(spelling->word, form, length) == 0;
    if ((abbreviates || 3 * cost <= (int)length + 1) && (!spelling->best || cost < spelling->cost)) {
        spelling->best = candidate;
        spelling->cost = cost;
    }
}

void spelling_offer(spelling_t *spelling, const char *candidate)
{
    compare(spelling, candidate, candidate);
    const char *colon = strrchr(candidate, ':');
    if (colon)
        compare(spelling, candidate, colon + 1);
}

const char *spelling_advice(arena_t *arena, const spelling_t *spelling, const char *otherwise)
{
    return spelling->best ? arena_format(arena, "did you mean '%s'?", spelling->best) : otherwise;
}
