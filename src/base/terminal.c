#include "base/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

enum { STDOUT_DESCRIPTOR = 1, STDERR_DESCRIPTOR = 2 };

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

static UINT shell_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(shell_code_page);
}

void terminal_prepare(void)
{
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    shell_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
    _setmode(STDOUT_DESCRIPTOR, _O_BINARY);
    _setmode(STDERR_DESCRIPTOR, _O_BINARY);
}

void terminal_catch_signals(void (*handler)(int number))
{
    signal(SIGINT, handler);
    signal(SIGBREAK, handler);
}
#else
void terminal_prepare(void)
{
}

void terminal_catch_signals(void (*handler)(int number))
{
    (void)signal(SIGINT, handler);
    (void)signal(SIGTERM, handler);
    if (signal(SIGHUP, handler) == SIG_IGN) // as nohup has it
        (void)signal(SIGHUP, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}
#endif

bool stderr_is_terminal(void)
{
    return uv_guess_handle(STDERR_DESCRIPTOR) == UV_TTY;
}
