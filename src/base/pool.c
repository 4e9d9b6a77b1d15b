#include "base/pool.h"

#include <stdlib.h>
#include <uv.h>

typedef struct {
    pool_t *pool;
    uv_thread_t thread;
    int index;
} worker_t;

typedef struct {
    loop_body_t *body;
    void *shared;
    int count, chunk;
    atomic_int next;
} loop_t;

struct pool {
    uv_mutex_t lock;
    uv_cond_t wake, idle;
    loop_t *loop;   // NULL once the caller has run out of chunks
    unsigned round; // counts loops, so that a worker joins each at most once
    int busy, threads, started;
    bool closing;
    worker_t workers[];
};

static void take_chunks(loop_t *loop, int worker)
{
    for (int begin; (begin = atomic_fetch_add(&loop->next, loop->chunk)) < loop->count;)
        loop->body(loop->shared, begin, loop->count - begin > loop->chunk ? begin + loop->chunk : loop->count, worker);
}

static void work(void *argument)
{
    const worker_t *worker = argument;
    pool_t *pool = worker->pool;
    unsigned joined = 0;
    uv_mutex_lock(&pool->lock);
    while (!pool->closing) {
        loop_t *loop = pool->loop;
        if (!loop || joined == pool->round) {
            uv_cond_wait(&pool->wake, &pool->lock);
            continue;
        }
        joined = pool->round;
        pool->busy++;
        uv_mutex_unlock(&pool->lock);
        take_chunks(loop, worker->index);
        uv_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            uv_cond_signal(&pool->idle);
    }
    uv_mutex_unlock(&pool->lock);
}

pool_t *pool_create(int threads)
{
    if (threads <= 0)
        threads = (int)uv_available_parallelism();
    pool_t *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(worker_t));
    if (!pool || uv_mutex_init(&pool->lock) || uv_cond_init(&pool->wake) || uv_cond_init(&pool->idle)) {
        free(pool);
        return NULL;
    }
    pool->threads = threads;
    return pool;
}

void pool_destroy(pool_t *pool)
{
    if (!pool)
        return;
    uv_mutex_lock(&pool->lock);
    pool->closing = true;
    uv_cond_broadcast(&pool->wake);
    uv_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        uv_thread_join(&pool->workers[i].thread);
    uv_cond_destroy(&pool->idle);
    uv_cond_destroy(&pool->wake);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}

int worker_count(const arena_t *arena)
{
    const pool_t *pool = arena_context(arena)->pool;
    return pool ? pool->threads : 1;
}

// A thread that the system refuses leaves its share to the others.
static void start_workers(pool_t *pool)
{
    while (pool->started < pool->threads - 1) {
        worker_t *worker = &pool->workers[pool->started];
        *worker = (worker_t){.pool = pool, .index = pool->started + 1};
        if (uv_thread_create(&worker->thread, work, worker))
            return;
        pool->started++;
    }
}

void parallel_for(const arena_t *arena, int count, int chunk, loop_body_t *body, void *shared)
{
    pool_t *pool = arena_context(arena)->pool;
    loop_t loop = {.body = body, .shared = shared, .count = count, .chunk = chunk};
    if (!pool || pool->threads == 1 || count <= chunk) {
        take_chunks(&loop, 0);
        return;
    }
    start_workers(pool);
    uv_mutex_lock(&pool->lock);
    pool->loop = &loop;
    pool->round++;
    uv_cond_broadcast(&pool->wake);
    uv_mutex_unlock(&pool->lock);
    take_chunks(&loop, 0);
    uv_mutex_lock(&pool->lock);
    pool->loop = NULL;
    while (pool->busy)
        uv_cond_wait(&pool->idle, &pool->lock);
    uv_mutex_unlock(&pool->lock);
}
