#include "base/tasks.h"

#include "base/pool.h"

// Each task has a context of its own to fail in, with no threads and no progress.
typedef struct {
    task_t task;
    context_t context;
    arena_t *arena;
} lane_t;

static void run_lane(void *argument)
{
    const lane_t *lane = argument;
    lane->task.run(lane->arena, lane->task.argument);
}

static void try_lanes(void *shared, int begin, int end, int worker)
{
    (void)worker;
    lane_t *lanes = shared;
    for (int i = begin; i < end; i++)
        context_try(&lanes[i].context, run_lane, &lanes[i]);
}

void run_tasks(arena_t *arena, const task_t *tasks, int count)
{
    context_t *context = arena_context(arena);
    lane_t *lanes = NEW(arena, lane_t, count);
    for (int i = 0; i < count; i++) {
        lanes[i].task = tasks[i];
        lanes[i].context.payer = context->payer ? context->payer : context;
        lanes[i].arena = arena_open_for(arena, &lanes[i].context);
    }
    parallel_for(arena, count, 1, try_lanes, lanes);
    for (int i = 0; i < count; i++)
        if (lanes[i].context.failure != FAILURE_NONE)
            fail(context, lanes[i].context.failure, "%s", lanes[i].context.message);
}
