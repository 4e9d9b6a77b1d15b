// Numbers distinct keys in the order that they are first seen.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    uint64_t *keys; // by number
    int *slots;     // 1 + a number, or 0
    unsigned bits;
    int count;
} key_table_t;

static inline key_table_t key_table_create(arena_t *arena, int most_keys)
{
    unsigned bits = 4;
    while (((size_t)1 << bits) < 2 * (size_t)most_keys)
        bits++;
    return (key_table_t){NEW(arena, uint64_t, most_keys), NEW(arena, int, (size_t)1 << bits), bits, 0};
}

static inline size_t key_table_home(const key_table_t *table, uint64_t key)
{
    return (size_t)(((key ^ key >> 29U) * 0x9E3779B97F4A7C15ULL) >> (64 - table->bits));
}

// Starts to fetch the memory that numbering this key will need.
static inline void key_table_expect(const key_table_t *table, uint64_t key)
{
    __builtin_prefetch(&table->slots[key_table_home(table, key)]);
}

static inline int key_table_number(key_table_t *table, uint64_t key)
{
    const size_t mask = ((size_t)1 << table->bits) - 1;
    size_t at = key_table_home(table, key);
    while (table->slots[at] && table->keys[table->slots[at] - 1] != key)
        at = (at + 1) & mask;
    if (!table->slots[at]) {
        table->keys[table->count] = key;
        table->slots[at] = ++table->count;
    }
    return table->slots[at] - 1;
}
