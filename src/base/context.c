#include "base/context.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool context_try(context_t *context, void (*body)(void *argument), void *argument)
{
    jmp_buf here;
    jmp_buf *const outer = context->handler;
    context->handler = &here;
    context->failure = FAILURE_NONE;
    if (setjmp(here) == 0) {
        body(argument);
        context->failure = FAILURE_NONE;
    }
    context->handler = outer;
    return context->failure == FAILURE_NONE;
}

void fail(context_t *context, failure_t failure, const char *format, ...)
{
    assert(context->handler && failure != FAILURE_NONE);
    char message[sizeof context->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->message, message, strlen(message) + 1);
    context->failure = failure;
    longjmp(*context->handler, 1);
}

void fail_again(context_t *context)
{
    fail(context, context->failure, "%s", context->message);
}

void checkpoint(context_t *context, const char *step, double fraction)
{
    const progress_span_t span = context->progress_span;
    if (context->on_progress)
        context->on_progress(context->progress_user, step, span.before + fraction * (1 - span.before - span.after));
    if (atomic_load(&context->cancelled))
        fail(context, FAILURE_CANCELLED, "cancelled");
}
