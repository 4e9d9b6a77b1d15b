#include "base/desktop.h"

#ifdef _WIN32
#include <windows.h>

void desktop_browse(arena_t *arena, const char *address)
{
    enum { LAST_ERROR = 32 };
    if ((INT_PTR)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) <= LAST_ERROR)
        fail(arena_context(arena), FAILURE_SYSTEM, "no browser could be started; open %s in one", address);
}

// A shell would be sharing the console.
bool desktop_started_us(void)
{
    DWORD process;
    return GetConsoleProcessList(&process, 1) == 1;
}
#else
#include "base/process.h"

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

void desktop_browse(arena_t *arena, const char *address)
{
    process_detach(arena, (const char *const[]){OPENER, address, NULL});
}

bool desktop_started_us(void)
{
    return false;
}
#endif
