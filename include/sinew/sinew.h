// Sinew: skeletons and skin weights for 3D models. This header includes all the others.
//
// Text and paths are UTF-8. Every `_destroy` accepts NULL. The library never prints or exits, and has no global state.
#pragma once

#include "sinew/context.h"
#include "sinew/document.h"
#include "sinew/options.h"
#include "sinew/report.h"
#include "sinew/run.h"
