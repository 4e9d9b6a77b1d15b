// Parallel loops and tasks.
#include "base/pool.h"
#include "base/tasks.h"
#include "trial.h"

#include <string.h>

static void release_pool(void *pool)
{
    pool_destroy(pool);
}

static void use_threads(arena_t *arena, int threads)
{
    arena_adopt(arena, arena_context(arena)->pool = pool_create(threads), release_pool);
}

static void note_chunk(void *shared, int begin, int end, int worker)
{
    for (int i = begin; i < end && worker < 4; i++)
        ((int *)shared)[i] += begin + 1;
}

TRIAL(threads, a_loop_visits_each_item_once_in_fixed_chunks)
{
    use_threads(arena, 4);
    for (int count = 0; count < 300; count += 13) {
        int *visits = NEW(arena, int, count);
        parallel_for(arena, count, 7, note_chunk, visits);
        for (int i = 0; i < count; i++)
            cr_assert_eq(visits[i], i / 7 * 7 + 1);
    }
}

static void allocate(arena_t *arena, void *size)
{
    memset(arena_alloc(arena, *(size_t *)size, 1), 1, *(size_t *)size);
}

static void allocate_in_tasks(void *arena)
{
    size_t sizes[2] = {1000, (size_t)8 << 20U};
    run_tasks(arena, (const task_t[]){{allocate, &sizes[0]}, {allocate, &sizes[1]}}, 2);
}

TRIAL(threads, a_task_counts_against_the_limit_and_fails_its_caller)
{
    use_threads(arena, 2);
    cr_expect_str_empty(trial_failure(arena, allocate_in_tasks, arena));
    arena_context(arena)->memory_limit = (size_t)12 << 20U;
    EXPECT_PART(trial_failure(arena, allocate_in_tasks, arena), "out of memory");
}
