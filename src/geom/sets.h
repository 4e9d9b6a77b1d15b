// Disjoint sets of the numbers below a count. A set is named by its smallest member.
#pragma once

#include "base/arena.h"

static inline int *sets_create(arena_t *arena, int count)
{
    int *sets = NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

static inline int sets_find(int *sets, int member)
{
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

// Returns false if the two were in one set already.
static inline bool sets_join(int *sets, int a, int b)
{
    a = sets_find(sets, a);
    b = sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

// Replaces each entry by its set's number, from 0, and returns how many there are.
static inline int sets_number(int *sets, int count)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        sets[i] = sets[i] == i ? found++ : sets[sets[i]];
    return found;
}

// For sets whose members agree or disagree, as triangles do in their winding. A link is the next member times two, plus
// one if the two disagree. Returns the set's smallest member in that form.
static inline int sets_find_with_parity(int *links, int member)
{
    int parity = 0;
    while (links[member] >> 1 != member) {
        links[member] = links[links[member] >> 1] ^ (links[member] & 1);
        parity ^= links[member] & 1;
        member = links[member] >> 1;
    }
    return 2 * member + parity;
}
