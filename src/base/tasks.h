// Runs unlike pieces of work side by side. Unlike the body of a parallel loop, a task may allocate and fail.
#pragma once

#include "base/arena.h"

typedef struct {
    void (*run)(arena_t *arena, void *argument); // may allocate only from the arena that it is given
    void *argument;
} task_t;

// What the tasks allocate lives as long as `arena`. If any fails, so does this call, once all have ended.
void run_tasks(arena_t *arena, const task_t *tasks, int count);
