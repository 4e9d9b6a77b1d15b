// Numbered things waiting their turn, the one with the least key first.
#pragma once

#include "base/arena.h"

typedef struct {
    float key;
    int item, tag; // both the caller's
} waiting_t;
typedef LIST(waiting_t) queue_t;

static inline void queue_push(arena_t *arena, queue_t *queue, waiting_t entry)
{
    int at = queue->count;
    PUSH(arena, *queue, entry);
    for (; at > 0 && queue->items[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
        queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = entry;
}

// The queue is not empty.
static inline waiting_t queue_pop(queue_t *queue)
{
    const waiting_t first = queue->items[0], last = queue->items[--queue->count];
    int at = 0;
    for (int child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->count && queue->items[child + 1].key < queue->items[child].key;
        if (queue->items[child].key >= last.key)
            break;
        queue->items[at] = queue->items[child];
    }
    queue->items[at] = last;
    return first;
}
