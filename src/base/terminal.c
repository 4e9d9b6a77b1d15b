#include "base/terminal.h"

#include <uv.h>

enum { STDERR_DESCRIPTOR = 2 };

bool stderr_is_terminal(void)
{
    return uv_guess_handle(STDERR_DESCRIPTOR) == UV_TTY;
}
