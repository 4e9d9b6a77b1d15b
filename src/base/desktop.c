#include "base/desktop.h"

#include "base/process.h"

#if defined(_WIN32)
#define OPENER "explorer.exe"
#elif defined(__APPLE__)
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

void desktop_browse(arena_t *arena, const char *address)
{
    process_detach(arena, (const char *const[]){OPENER, address, NULL});
}
