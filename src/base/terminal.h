// What a front needs of its terminal. Only a program may call these.
#pragma once

#include <stdbool.h>

// Makes the standard streams carry UTF-8 and escape sequences unchanged, as they do everywhere but on Windows.
void terminal_prepare(void);

bool stderr_is_terminal(void);

// Calls `handler` on Ctrl-C, on a request to end, and when the terminal closes. A file that outgrows the user's limit
// becomes an error of the write, not the end of the program.
void terminal_catch_signals(void (*handler)(int number));
