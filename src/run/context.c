#include "sinew/context.h"

#include "base/pool.h"
#include "run/call.h"

#include <stdlib.h>

enum { MOST_THREADS = 1024 };

const char *sinew_version(void)
{
    return SINEW_VERSION;
}

sinew_context *sinew_context_create(void)
{
    context_t *context = calloc(1, sizeof *context);
    if (context && sinew_context_set_threads(context, 0) != SINEW_OK) {
        free(context);
        return NULL;
    }
    return context;
}

void sinew_context_destroy(sinew_context *context)
{
    if (context)
        pool_destroy(context->pool);
    free(context);
}

static void replace_pool(call_t *call)
{
    context_t *context = arena_context(call->scratch);
    const int threads = *(const int *)call->arguments;
    if (threads < 0 || threads > MOST_THREADS)
        fail(context, FAILURE_USAGE, "--threads takes a whole number from 0 to %d, not %d", MOST_THREADS, threads);
    pool_t *pool = pool_create(threads);
    if (!pool)
        fail(context, FAILURE_MEMORY, "out of memory for %d threads; use fewer", threads);
    pool_destroy(context->pool);
    context->pool = pool;
}

sinew_status sinew_context_set_threads(sinew_context *context, int threads)
{
    return call_guarded(context, replace_pool, &threads);
}

void sinew_context_set_memory_limit(sinew_context *context, size_t bytes)
{
    context->memory_limit = bytes;
}

void sinew_context_set_progress(sinew_context *context, sinew_progress *callback, void *user)
{
    context->on_progress = callback;
    context->progress_user = user;
}

void sinew_context_cancel(sinew_context *context)
{
    atomic_store(&context->cancelled, true);
}

const char *sinew_context_error(const sinew_context *context)
{
    return context->message;
}

void sinew_context_confine(sinew_context *context, const char *const *folders)
{
    context->confines = folders;
}
