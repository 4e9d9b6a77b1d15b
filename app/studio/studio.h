// `sinew studio`: the server behind the page in web/.
#pragma once

#include "front/front.h"

// Returns when the call is cancelled. In a build without the page, fails and says how to get it.
void studio_serve(front_call_t *call);
