#include "base/folder.h"

#include "base/path.h"
#include "base/text.h"

#include <stdio.h>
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
    char *path = arena_format(arena, "%s/sinew-XXXXXX", place);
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
