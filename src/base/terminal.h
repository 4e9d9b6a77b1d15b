// What a front needs to know of its terminal.
#pragma once

#include <stdbool.h>

bool stderr_is_terminal(void);
