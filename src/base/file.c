#include "base/file.h"

#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

enum { MOST_AT_ONCE = 1 << 28 }; // bytes in one call, whose result is an int

// Makes a call of libuv's synchronous, and gives its result.
#define FS(call, ...) finish(&request, call(NULL, &request, __VA_ARGS__, NULL))

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

// UV_EISDIR for a folder, and UV_EFTYPE for a pipe or a device.
static int examine(const char *path, uint64_t *size)
{
    uv_fs_t request;
    const int error = FS(uv_fs_stat, path);
    if (error)
        return error;
    *size = request.statbuf.st_size;
    const uint64_t kind = request.statbuf.st_mode & S_IFMT;
    if (kind == S_IFREG)
        return 0;
    return kind == S_IFDIR ? UV_EISDIR : UV_EFTYPE;
}

static const char *reason(int error)
{
    if (error == UV_EISDIR)
        return "it is a folder";
    return error == UV_EFTYPE ? "it is not a plain file" : uv_strerror(error);
}

static uv_buf_t buffer_of(const uint8_t *data, size_t size)
{
    return uv_buf_init((char *)data, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
}

static int read_into(const char *path, uint8_t *data, size_t size)
{
    uv_fs_t request;
    const uv_file file = FS(uv_fs_open, path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return file;
    int error = 0;
    for (size_t done = 0; done < size && !error;) {
        const uv_buf_t buffer = buffer_of(data + done, size - done);
        const int count = FS(uv_fs_read, file, &buffer, 1, -1);
        if (count > 0)
            done += (size_t)count;
        else
            error = count ? count : UV_EOF;
    }
    FS(uv_fs_close, file);
    return error;
}

static _Noreturn void fail_reading(arena_t *arena, const char *path, int error)
{
    fail(arena_context(arena), FAILURE_SYSTEM, "%s: cannot be read: %s; check the path and its permissions", path,
         reason(error));
}

bytes_t file_read(arena_t *arena, const char *path, size_t size_limit)
{
    folder_require_allowed(arena, path);
    uint64_t size = 0;
    int error = examine(path, &size);
    if (error)
        fail_reading(arena, path, error);
    if (size > size_limit)
        fail(arena_context(arena), FAILURE_LIMIT,
             "%s: its %llu bytes are over the limit of %zu MiB; raise the limit with --max-file-mib", path,
             (unsigned long long)size, size_limit >> 20U);
    uint8_t *data = NEW(arena, uint8_t, size + 1);
    error = read_into(path, data, size);
    if (error)
        fail_reading(arena, path, error);
    return (bytes_t){data, size};
}

static int write_piece(uv_file file, bytes_t piece)
{
    uv_fs_t request;
    while (piece.size) {
        const uv_buf_t buffer = buffer_of(piece.data, piece.size);
        const int count = FS(uv_fs_write, file, &buffer, 1, -1);
        if (count < 0)
            return count;
        piece = bytes_after(piece, (size_t)count);
    }
    return 0;
}

// What is to replace a file takes its permissions, and is on the disk before that one goes.
static int write_new(const char *path, const file_content_t *content)
{
    enum { PERMISSIONS = 0777, USUAL_PERMISSIONS = 0666 };
    uv_fs_t request;
    const bool replaces = FS(uv_fs_stat, content->path) == 0;
    const int mode = replaces ? (int)(request.statbuf.st_mode & PERMISSIONS) : USUAL_PERMISSIONS;
    const uv_file file = FS(uv_fs_open, path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, mode);
    if (file < 0)
        return file;
    if (replaces)
        FS(uv_fs_fchmod, file, mode); // the bits that the umask took; not every disk has them
    int error = 0;
    for (int i = 0; i < content->piece_count && !error; i++)
        error = write_piece(file, content->pieces[i]);
    if (replaces && !error)
        error = FS(uv_fs_fsync, file);
    const int closing_error = FS(uv_fs_close, file);
    return error ? error : closing_error;
}

static _Noreturn void fail_writing(arena_t *arena, const char *path, int error)
{
    fail(arena_context(arena), FAILURE_SYSTEM,
         "%s: cannot be written: %s; name a file in a folder that exists, has room and may be written to", path,
         reason(error));
}

void file_require_writable(arena_t *arena, const char *path)
{
    folder_require_allowed(arena, path);
    uv_fs_t request;
    uint64_t size;
    int error = examine(path, &size);
    if (!error && FS(uv_fs_access, path, W_OK))
        fail(arena_context(arena), FAILURE_SYSTEM, "%s: this file is read-only; choose another name, or unlock it",
             path);
    if (!error || error == UV_ENOENT)
        error = FS(uv_fs_access, path_join(arena, path_folder(arena, path), "."), W_OK);
    if (error)
        fail_writing(arena, path, error);
}

static void remove_temporary(void *path)
{
    uv_fs_t request;
    FS(uv_fs_unlink, path);
}

void file_write_set(arena_t *arena, const file_set_t *files)
{
    uv_fs_t request;
    arena_t *scratch = arena_open(arena);
    char **temporaries = NEW(scratch, char *, files->count);
    for (int i = 0; i < files->count; i++) {
        file_require_writable(scratch, files->items[i].path);
        temporaries[i] = arena_format(scratch, "%s.sinew-%d-%llx-%d.tmp", path_folder(scratch, files->items[i].path),
                                      (int)uv_os_getpid(), (unsigned long long)uv_hrtime(), i);
        arena_adopt(scratch, temporaries[i], remove_temporary);
    }
    int error = 0, last = 0;
    for (int i = 0; i < files->count && !error; last = i++)
        error = write_new(temporaries[i], &files->items[i]);
    for (int i = 0; i < files->count && !error; last = i++)
        error = FS(uv_fs_rename, temporaries[i], files->items[i].path);
    arena_close(scratch);
    if (error)
        fail_writing(arena, files->items[last].path, error);
}

void file_write(arena_t *arena, const char *path, const bytes_t *pieces, int piece_count)
{
    file_write_set(arena, &(file_set_t){&(file_content_t){path, pieces, piece_count}, 1, 1});
}

void file_move(arena_t *arena, const char *from, const char *to)
{
    uv_fs_t request;
    const int error = FS(uv_fs_rename, from, to);
    if (error)
        fail_writing(arena, to, error);
}

const char *file_stamp(arena_t *arena, const char *path)
{
    uv_fs_t request;
    if (FS(uv_fs_stat, path))
        return "";
    return arena_format(arena, "%llu %ld.%ld", (unsigned long long)request.statbuf.st_size,
                        request.statbuf.st_mtim.tv_sec, request.statbuf.st_mtim.tv_nsec);
}

bool file_exists(const char *path)
{
    uint64_t size;
    return examine(path, &size) == 0;
}

static void release_request(void *request)
{
    uv_fs_req_cleanup(request);
}

// For a call whose result stays in its request.
static uv_fs_t *new_request(arena_t *arena)
{
    uv_fs_t *request = NEW(arena, uv_fs_t, 1);
    arena_adopt(arena, request, release_request);
    return request;
}

const char *file_real_path(arena_t *arena, const char *path)
{
    uv_fs_t *request = new_request(arena);
    return uv_fs_realpath(NULL, request, *path ? path : ".", NULL) ? NULL : path_with_slashes(arena, request->ptr);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

file_names_t file_list(arena_t *arena, const char *folder)
{
    file_names_t names = {0};
    uv_fs_t *request = new_request(arena);
    if (uv_fs_scandir(NULL, request, *folder ? folder : ".", 0, NULL) < 0)
        return names;
    for (uv_dirent_t entry; uv_fs_scandir_next(request, &entry) == 0;)
        PUSH(arena, names, arena_format(arena, "%s", entry.name));
    if (names.count)
        qsort(names.items, (size_t)names.count, sizeof *names.items, compare_names);
    return names;
}
