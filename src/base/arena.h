// Memory that is released all at once. Arenas form a tree, and closing one closes those opened under it, so scratch
// space needs no cleaning up when a call fails. Allocation fails the call rather than return NULL.
//
// By convention a function's first argument is the arena that its result lives in.
#pragma once

#include "base/context.h"

typedef struct arena arena_t;

arena_t *arena_create(context_t *context);
arena_t *arena_open(arena_t *parent);
arena_t *arena_open_for(arena_t *parent, context_t *context); // whose payer is the parent's
void arena_close(arena_t *arena);                             // accepts NULL
context_t *arena_context(const arena_t *arena);

// Zeroed, and aligned for any type.
void *arena_alloc(arena_t *arena, size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *arena_copy(arena_t *arena, const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_format(arena_t *arena, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));

// Hands the arena a foreign resource. Resources are released newest first; if this call fails, at once.
void arena_adopt(arena_t *arena, void *resource, void (*release)(void *resource));

// Returns `items`, moved if need be to leave room for one more. `items` is NULL or came from this function.
void *arena_reserve(arena_t *arena, void *items, int count, int *capacity, size_t size)
    __attribute__((returns_nonnull));

#define NEW(arena, type, count) ((type *)arena_alloc(arena, (size_t)(count), sizeof(type)))
#define COPY(arena, type, items, count) ((type *)arena_copy(arena, items, (size_t)(count), sizeof(type)))

// A growing array. Pushing moves the items, so hold indices rather than pointers.
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        int count, capacity;                                                                                           \
    }
#define PUSH(arena, list, ...)                                                                                         \
    do {                                                                                                               \
        __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                                               \
        (list).items =                                                                                                 \
            arena_reserve(arena, (list).items, (list).count, &(list).capacity, sizeof(__typeof__(pushed_)[1]));        \
        (list).items[(list).count++] = pushed_;                                                                        \
    } while (0)

// Gives a list that was copied as a struct items of its own.
#define OWN(arena, list)                                                                                               \
    ((list).items = arena_copy(arena, (list).items, (size_t)(list).count, sizeof *(list).items),                       \
     (list).capacity = (list).count)
