#include "studio/shelves.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

static const char SHELVES[] = "sinew-shelves", STATE[] = "sinew-studio.json";

static bool starts_with_shelf(const char *name)
{
    return strspn(name, "0123456789abcdef") == SHELF_DIGITS;
}

const char *shelf_path(arena_t *arena, const char *folder, const char *name)
{
    context_t *context = arena_context(arena);
    if (!name || !starts_with_shelf(name) || name[SHELF_DIGITS] != '/')
        fail(context, FAILURE_USAGE, "'%s' is not one of the studio's files", name ? name : "");
    char *leaf = text_valid(arena, name + SHELF_DIGITS + 1);
    if (!leaf[strspn(leaf, ". ")] || strpbrk(leaf, "/\\"))
        fail(context, FAILURE_USAGE, "'%s' is not the name of a file", leaf);
    path_make_safe(leaf);
    const char *path = arena_format(arena, "%s/%s/%.*s/%s", folder, SHELVES, SHELF_DIGITS, name, leaf);
    if (!path_is_below(folder_resolve(arena, path), folder))
        fail(context, FAILURE_USAGE, "'%s' is a link that leads out of the studio's folder", name);
    return path;
}

const char *shelf_new_path(arena_t *arena, const char *folder, const char *name)
{
    const char *path = shelf_path(arena, folder, name);
    folder_make(arena, path_folder(arena, path));
    return path;
}

bytes_t state_read(arena_t *arena, const char *folder)
{
    const char *path = path_join(arena, folder, STATE);
    return file_exists(path) ? file_read(arena, path, SIZE_MAX) : bytes_of_text("");
}

void state_write(arena_t *arena, const char *folder, bytes_t state)
{
    file_write(arena, path_join(arena, folder, STATE), &state, 1);
}

void shelves_prune(arena_t *arena, const char *folder)
{
    const char *state = (const char *)state_read(arena, folder).data, *shelves = path_join(arena, folder, SHELVES);
    const file_names_t names = file_list(arena, shelves);
    for (int i = 0; i < names.count; i++)
        if (starts_with_shelf(names.items[i]) && !strstr(state, names.items[i]))
            folder_remove(path_join(arena, shelves, names.items[i]));
}
