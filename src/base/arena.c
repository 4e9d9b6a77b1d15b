#include "base/arena.h"

#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each allocation is a block of its own, so that the sanitizers see its bounds. Blocks hang in a ring by age.
typedef struct block {
    struct block *older, *newer;
    size_t size;
    void (*release)(void *resource);
    void *resource;
    max_align_t bytes[];
} block_t;

struct arena {
    context_t *context;
    block_t *ring;      // an empty block that closes the ring
    block_t *in_parent; // the parent's claim on this arena; NULL for a root
};

static context_t *payer_of(context_t *context)
{
    return context->payer ? context->payer : context;
}

static _Noreturn void fail_memory(context_t *context)
{
    fail(context, FAILURE_MEMORY, "out of memory with %zu MiB in use; use a smaller model or free some memory",
         atomic_load(&payer_of(context)->memory_used) >> 20U);
}

static block_t *try_block(context_t *context, size_t size)
{
    context = payer_of(context);
    if (context->memory_limit && context->memory_used + size > context->memory_limit)
        return NULL;
    block_t *block = calloc(1, sizeof *block + size);
    if (block) {
        block->older = block->newer = block;
        block->size = size;
        context->memory_used += size;
    }
    return block;
}

static void attach(arena_t *arena, block_t *block)
{
    block->newer = arena->ring;
    block->older = arena->ring->older;
    block->older->newer = block->newer->older = block;
}

static void discard(context_t *context, block_t *block)
{
    block->older->newer = block->newer; // NOLINT(clang-analyzer-unix.Malloc): it cannot follow the ring
    block->newer->older = block->older;
    payer_of(context)->memory_used -= block->size;
    free(block);
}

arena_t *arena_create(context_t *context)
{
    block_t *ring = try_block(context, sizeof(arena_t));
    if (!ring)
        fail_memory(context);
    arena_t *arena = (arena_t *)ring->bytes;
    *arena = (arena_t){.context = context, .ring = ring};
    return arena;
}

static void release_arena(void *resource)
{
    arena_t *arena = resource;
    block_t *block = arena->ring->older;
    while (block != arena->ring) {
        if (block->release)
            block->release(block->resource);
        block_t *older = block->older;
        discard(arena->context, block);
        block = older;
    }
    discard(arena->context, arena->ring);
}

arena_t *arena_open_for(arena_t *parent, context_t *context)
{
    arena_t *arena = arena_create(parent->context);
    arena_adopt(parent, arena, release_arena);
    arena->in_parent = parent->ring->older;
    arena->context = context;
    return arena;
}

arena_t *arena_open(arena_t *parent)
{
    return arena_open_for(parent, parent->context);
}

void arena_close(arena_t *arena)
{
    if (!arena)
        return;
    if (arena->in_parent)
        discard(arena->context, arena->in_parent);
    release_arena(arena);
}

context_t *arena_context(const arena_t *arena)
{
    return arena->context;
}

void *arena_alloc(arena_t *arena, size_t count, size_t size)
{
    const bool fits = size == 0 || count <= SIZE_MAX / 4 / size;
    block_t *block = fits ? try_block(arena->context, count * size) : NULL;
    if (!block)
        fail_memory(arena->context);
    attach(arena, block);
    return block->bytes;
}

void *arena_copy(arena_t *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_format(arena_t *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(arena, char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(arena_t *arena, void *resource, void (*release)(void *resource))
{
    block_t *block = try_block(arena->context, 0);
    if (!block) {
        release(resource);
        fail_memory(arena->context);
    }
    block->release = release;
    block->resource = resource;
    attach(arena, block);
}

void *arena_reserve(arena_t *arena, void *items, int count, int *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        fail_memory(arena->context);
    const int wanted = count < 4 ? 8 : 2 * count;
    void *moved = arena_alloc(arena, (size_t)wanted, size);
    if (items) {
        memcpy(moved, items, (size_t)count * size);
        discard(arena->context, (block_t *)((char *)items - offsetof(block_t, bytes)));
    }
    *capacity = wanted;
    return moved;
}
