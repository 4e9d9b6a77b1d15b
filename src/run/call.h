// The edge of the library, where a failure that unwinds becomes a status.
#pragma once

#include "base/arena.h"
#include "sinew/context.h"

typedef struct {
    arena_t *scratch; // closed when the call ends
    arena_t *kept;    // NULL until `call_keep`
    void *arguments;
} call_t;

sinew_status call_guarded(context_t *context, void (*body)(call_t *call), void *arguments);

// The arena of the object that the call makes. It is closed if the call fails, and is the object's to close otherwise.
arena_t *call_keep(call_t *call);
