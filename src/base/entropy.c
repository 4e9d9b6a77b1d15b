#include "base/entropy.h"

#include <uv.h>

const char *entropy_token(arena_t *arena)
{
    unsigned long long halves[2];
    const int error = uv_random(NULL, NULL, halves, sizeof halves, 0, NULL);
    if (error)
        fail(arena_context(arena), FAILURE_SYSTEM, "the system gave no random numbers: %s", uv_strerror(error));
    return arena_format(arena, "%016llx%016llx", halves[0], halves[1]);
}
