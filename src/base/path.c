#include "base/path.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_LABEL = 96 }; // bytes, of the 255 that a name may have

static bool is_separator(char letter)
{
#ifdef _WIN32
    return letter == '/' || letter == '\\';
#else
    return letter == '/';
#endif
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

const char *path_stem(arena_t *arena, const char *path)
{
    return text_copy(arena, path_name(path), (size_t)(path_extension(path) - path_name(path)));
}

const char *path_folder(arena_t *arena, const char *path)
{
    return text_copy(arena, path, (size_t)(path_name(path) - path));
}

const char *path_join(arena_t *arena, const char *folder, const char *name)
{
    return arena_format(arena, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

const char *path_with_slashes(arena_t *arena, const char *path)
{
    char *copy = arena_format(arena, "%s", path);
    for (char *at = copy; *at; at++)
        if (is_separator(*at))
            *at = '/';
    return copy;
}

bool path_is_below(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && (!*path_name(folder) || is_separator(path[strlen(folder)]));
}

void path_make_safe(char *name)
{
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || strchr("<>:\"/\\|?*", *name))
            *name = '_';
}

bool path_is_absolute(const char *path)
{
    return is_separator(path[0]) || (is_separator('\\') && path[0] && path[1] == ':');
}

static bool label_taken(const file_labels_t *made, const char *label)
{
    for (int i = 0; i < made->count; i++)
        if (text_equal_any_case(made->items[i], label))
            return true;
    return false;
}

const char *path_label(arena_t *arena, file_labels_t *made, const char *name, const char *fallback)
{
    char *wanted = text_valid(arena, arena_format(arena, "%.*s", LONGEST_LABEL, name && *name ? name : fallback));
    path_make_safe(wanted);
    const char *label = wanted;
    for (int number = 2; label_taken(made, label); number++)
        label = arena_format(arena, "%s_%d", wanted, number);
    PUSH(arena, *made, label);
    return label;
}
