#include "base/builtin.h"

#include <stdarg.h>
#include <stdio.h>

bytes_t builtin_file(const char *format, ...)
{
    char name[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    for (const builtin_t *file = builtin_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file->bytes;
    return (bytes_t){0};
}
