#include "trial.h"

#include "base/file.h"
#include "base/path.h"

#include <uv.h>

typedef struct {
    context_t context;
    arena_t *arena;
    void (*body)(arena_t *arena);
} trial_t;

static void run_body(void *argument)
{
    trial_t *trial = argument;
    trial->arena = arena_create(&trial->context);
    trial->body(trial->arena);
}

void trial_run(void (*body)(arena_t *arena))
{
    trial_t trial = {.body = body};
    const bool done = context_try(&trial.context, run_body, &trial);
    arena_close(trial.arena);
    cr_assert(done, "%s", trial.context.message);
    cr_assert_eq(trial.context.memory_used, 0);
}

const char *trial_failure(arena_t *arena, void (*body)(void *argument), void *argument)
{
    context_t *context = arena_context(arena);
    return context_try(context, body, argument) ? "" : arena_format(arena, "%s", context->message);
}

static void remove_tree(void *path)
{
    uv_fs_t listing, request;
    uv_fs_scandir(NULL, &listing, path, 0, NULL);
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;) {
        char inner[1024];
        (void)snprintf(inner, sizeof inner, "%s/%s", (const char *)path, entry.name);
        if (entry.type == UV_DIRENT_DIR)
            remove_tree(inner);
        else
            uv_fs_unlink(NULL, &request, inner, NULL);
    }
    uv_fs_req_cleanup(&listing);
    uv_fs_rmdir(NULL, &request, path, NULL);
}

const char *trial_folder(arena_t *arena)
{
    char parent[512];
    size_t size = sizeof parent;
    uv_fs_t request;
    cr_assert_eq(uv_os_tmpdir(parent, &size), 0);
    cr_assert_eq(uv_fs_mkdtemp(NULL, &request, path_join(arena, parent, "sinew-XXXXXX"), NULL), 0);
    char *folder = arena_format(arena, "%s", request.path);
    uv_fs_req_cleanup(&request);
    arena_adopt(arena, folder, remove_tree);
    return folder;
}

const char *trial_file(arena_t *arena, const char *folder, const char *name, bytes_t bytes)
{
    const char *path = path_join(arena, folder, name);
    uv_fs_t request;
    uv_fs_mkdir(NULL, &request, path_folder(arena, path), 0700, NULL);
    file_write(arena, path, &bytes, 1);
    return path;
}

int trial_below(uint32_t *seed, int count)
{
    uint32_t mixed = *seed += 0x9E3779B9U;
    mixed = (mixed ^ mixed >> 16U) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 13U) * 0xC2B2AE35U;
    return (int)((mixed ^ mixed >> 16U) % (uint32_t)count);
}

float trial_random(uint32_t *seed)
{
    return (float)trial_below(seed, 1 << 20) / (1 << 19) - 1;
}

vec3 trial_point(uint32_t *seed)
{
    vec3 point;
    for (int i = 0; i < 3; i++)
        point.at[i] = trial_random(seed);
    return point;
}

quat trial_rotation(uint32_t *seed)
{
    const vec3 axis = v3_unit(trial_point(seed));
    return quat_from_angle(axis, PI * trial_random(seed));
}

transform_t trial_transform(uint32_t *seed)
{
    transform_t transform = {.translation = trial_point(seed)};
    transform.rotation = trial_rotation(seed);
    for (int i = 0; i < 3; i++) {
        const float size = 1 + 0.3f * trial_random(seed);
        transform.scale.at[i] = trial_below(seed, 2) ? size : -size;
    }
    return transform;
}
