#include "base/folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

enum { LONGEST_PATH = 4096 };

static bool is_folder(int (*examine)(uv_loop_t *, uv_fs_t *, const char *, uv_fs_cb), const char *path)
{
    uv_fs_t request;
    const bool found = examine(NULL, &request, path, NULL) == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    return found;
}

bool folder_exists(const char *path)
{
    return is_folder(uv_fs_stat, *path ? path : ".");
}

void folder_make(arena_t *arena, const char *path)
{
    if (folder_exists(path))
        return;
    folder_require_allowed(arena, path);
    const char *above = path_folder(arena, text_copy(arena, path, strlen(path) - 1));
    folder_make(arena, above);
    uv_fs_t request;
    const int error = uv_fs_mkdir(NULL, &request, path, 0777, NULL);
    uv_fs_req_cleanup(&request);
    if (error && !folder_exists(path))
        fail(arena_context(arena), FAILURE_SYSTEM,
             "%s: the folder cannot be made: %s; name a place that has room and may be written to", path,
             uv_strerror(error));
}

const char *folder_resolve(arena_t *arena, const char *path)
{
    const char *real = file_real_path(arena, path), *name = path_name(path);
    if (real || !*path)
        return real ? real : ".";
    if (!*name)
        return folder_resolve(arena, text_copy(arena, path, strlen(path) - 1));
    const char *above = folder_resolve(arena, path_folder(arena, path));
    if (text_equal(name, "."))
        return above;
    const char *joined = text_equal(name, "..") ? path_folder(arena, above) : path_join(arena, above, name);
    real = file_real_path(arena, joined);
    return real ? real : joined;
}

void folder_require_within(arena_t *arena, const char *path, const char *const *folders)
{
    const char *first = folders[0];
    arena_t *scratch = arena_open(arena);
    const char *real = path_join(scratch, folder_resolve(scratch, path), "");
    while (*folders && !path_is_below(real, folder_resolve(scratch, *folders)))
        folders++;
    arena_close(scratch);
    if (!*folders)
        fail(arena_context(arena), FAILURE_USAGE,
             "%s: this lies outside the folders that may be used; name a file in %s", path, first);
}

static const char *const *confines_of(const arena_t *arena)
{
    const context_t *context = arena_context(arena);
    return (context->payer ? context->payer : context)->confines;
}

void folder_require_allowed(arena_t *arena, const char *path)
{
    if (confines_of(arena))
        folder_require_within(arena, path, confines_of(arena));
}

const char *folder_of_state(arena_t *arena)
{
    const char *given = getenv("XDG_STATE_HOME");
    if (given && *given)
        return path_join(arena, given, "sinew");
    char home[LONGEST_PATH] = "";
    const int error = uv_os_homedir(home, &(size_t){sizeof home});
    if (error)
        fail(arena_context(arena), FAILURE_SYSTEM, "the home folder cannot be found: %s; set XDG_STATE_HOME",
             uv_strerror(error));
#ifdef _WIN32
    return path_join(arena, home, "AppData/Local/sinew");
#else
    return path_join(arena, home, ".local/state/sinew");
#endif
}

// Allocates nothing, since it runs while an arena closes.
void folder_remove(const char *path)
{
    uv_fs_t request;
    if (!is_folder(uv_fs_lstat, path)) {
        uv_fs_unlink(NULL, &request, path, NULL);
        uv_fs_req_cleanup(&request);
        return;
    }
    const int count = uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; count > 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        char inside[LONGEST_PATH];
        if (snprintf(inside, sizeof inside, "%s/%s", path, entry.name) < LONGEST_PATH)
            folder_remove(inside);
    }
    uv_fs_req_cleanup(&request);
    uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

static void remove_temporary(void *path)
{
    folder_remove(path);
}

const char *folder_temporary(arena_t *arena)
{
    char place[LONGEST_PATH] = "";
    int error = uv_os_tmpdir(place, &(size_t){sizeof place});
    const char *const *confines = confines_of(arena);
    char *path =
        confines ? arena_format(arena, "%s/.sinew-XXXXXX", confines[0]) : arena_format(arena, "%s/sinew-XXXXXX", place);
    if (!error) {
        uv_fs_t request;
        error = uv_fs_mkdtemp(NULL, &request, path, NULL);
        if (!error)
            memcpy(path, request.path, strlen(path) + 1);
        uv_fs_req_cleanup(&request);
    }
    if (error)
        fail(arena_context(arena), FAILURE_SYSTEM, "%s: a temporary folder cannot be made here: %s; set TMPDIR", place,
             uv_strerror(error));
    arena_adopt(arena, path, remove_temporary);
    return path;
}
