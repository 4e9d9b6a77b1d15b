// Parallel loops. A loop is cut into the same chunks on any number of threads, so results do not depend on it.
#pragma once

#include "base/arena.h"

enum { CACHE_LINE = 64 }; // padding that keeps one worker's scratch space off another's

// Handles items [begin, end). `worker`, below `worker_count`, picks scratch space: a body may not allocate or fail.
typedef void loop_body_t(void *shared, int begin, int end, int worker);

// `threads` counts the caller's; 0 means one a core. Returns NULL if there is no memory. Threads start on first use.
pool_t *pool_create(int threads);
void pool_destroy(pool_t *pool); // accepts NULL

int worker_count(const arena_t *arena);
void parallel_for(const arena_t *arena, int count, int chunk, loop_body_t *body, void *shared);
