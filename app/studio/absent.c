// Stands in for the server in a build that has no page.
#include "studio/studio.h"

void studio_serve(front_call_t *call)
{
    fail(arena_context(call->arena), FAILURE_SYSTEM,
         "this sinew was built without the studio, which needs Node and civetweb; scripts/setup builds one with it");
}
