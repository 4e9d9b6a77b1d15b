// What every call into the library carries: its limits, its threads and its way out.
//
// Failure unwinds. `fail` jumps to the innermost `context_try`, and since every resource belongs to an arena, closing
// that arena is all the cleaning up there is. A function that returns has succeeded.
#pragma once

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum {
    FAILURE_NONE,
    FAILURE_USAGE,  // an unknown option, or a value that it cannot take
    FAILURE_INPUT,  // a broken file, or a request that this model cannot meet
    FAILURE_SYSTEM, // a file that cannot be read or written
    FAILURE_LIMIT,
    FAILURE_MEMORY,
    FAILURE_CANCELLED,
} failure_t;

typedef struct pool pool_t;

// The shares of a call's work that lie before and after the part that is under way.
typedef struct {
    double before, after;
} progress_span_t;

// Serves one call at a time; only `cancelled` may be touched from another thread.
typedef struct sinew_context {
    size_t memory_limit; // bytes that all arenas together may hold; 0 for no limit
    atomic_size_t memory_used;
    struct sinew_context *payer; // the context whose limit and count apply, if not this one
    pool_t *pool;                // NULL to run everything on the calling thread
    void (*on_progress)(void *user, const char *step, double fraction);
    void *progress_user;
    progress_span_t progress_span;
    const char *const *confines; // the only folders whose files may be used, ending with NULL; or NULL
    atomic_bool cancelled;
    jmp_buf *handler;
    failure_t failure;
    char message[2048];
} context_t;

// Runs `body`. Returns false, with `failure` and `message` set, if it failed.
bool context_try(context_t *context, void (*body)(void *argument), void *argument);

// The message names the place and the remedy. Its arguments may include the context's current message.
_Noreturn void fail(context_t *context, failure_t failure, const char *format, ...) PRINTF_LIKE(3, 4);

// Passes on the failure that `context_try` has just caught.
_Noreturn void fail_again(context_t *context);

// Reports progress, from 0 to 1, and fails if the call was cancelled.
void checkpoint(context_t *context, const char *step, double fraction);
