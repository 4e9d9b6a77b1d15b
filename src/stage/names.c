#include "stage/names.h"

const convention_t *names_convention(arena_t *arena, const input_file_t *names)
{
    if (!names)
        return NULL;
    return names->choice >= 0 ? convention_builtin(arena, names_choices[names->choice])
                              : convention_parse(arena, names->path, names->bytes);
}
