#include "run/call.h"

_Static_assert((int)SINEW_ERROR_USAGE == FAILURE_USAGE && (int)SINEW_ERROR_INPUT == FAILURE_INPUT &&
                   (int)SINEW_ERROR_SYSTEM == FAILURE_SYSTEM && (int)SINEW_ERROR_LIMIT == FAILURE_LIMIT &&
                   (int)SINEW_ERROR_MEMORY == FAILURE_MEMORY && (int)SINEW_ERROR_CANCELLED == FAILURE_CANCELLED,
               "a status is a failure under its public name");

typedef struct {
    context_t *context;
    void (*body)(call_t *call);
    call_t call;
} attempt_t;

static void attempt_call(void *argument)
{
    attempt_t *attempt = argument;
    attempt->call.scratch = arena_create(attempt->context);
    attempt->body(&attempt->call);
}

sinew_status call_guarded(context_t *context, void (*body)(call_t *call), void *arguments)
{
    attempt_t attempt = {context, body, {.arguments = arguments}};
    const bool done = context_try(context, attempt_call, &attempt);
    arena_close(attempt.call.scratch);
    if (!done)
        arena_close(attempt.call.kept);
    if (context->failure == FAILURE_CANCELLED)
        atomic_store(&context->cancelled, false);
    return (sinew_status)context->failure;
}

arena_t *call_keep(call_t *call)
{
    if (!call->kept)
        call->kept = arena_create(arena_context(call->scratch));
    return call->kept;
}
