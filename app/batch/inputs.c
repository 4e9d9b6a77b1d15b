#include "batch/inputs.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "sinew/document.h"

typedef struct {
    arena_t *arena;
    const char *results;
    json_t *seen; // a key for each file and folder
    inputs_t found;
} walk_t;

static bool is_new(walk_t *walk, const char *path)
{
    const bool known = json_has(walk->seen, path);
    json_put_bool(walk->arena, walk->seen, path, true);
    return !known;
}

static void take_file(walk_t *walk, const char *path, const char *label)
{
    if (path_is_below(path, walk->results))
        fail(arena_context(walk->arena), FAILURE_USAGE,
             "%s lies in the folder of the results, which could replace it; give -o another folder", path);
    if (is_new(walk, path))
        PUSH(walk->arena, walk->found, {path, label, NULL});
}

static void walk_folder(walk_t *walk, const char *folder, const char *label)
{
    arena_t *arena = walk->arena;
    checkpoint(arena_context(arena), "finding models", 0);
    const file_names_t names = is_new(walk, folder) ? file_list(arena, folder) : (file_names_t){0};
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(arena, folder, name);
        if (name[0] == '.')
            continue;
        if (sinew_is_model_name(name) && file_exists(path))
            take_file(walk, path, path_join(arena, label, name));
        else if (folder_exists(path) && !text_equal(folder_resolve(arena, path), walk->results))
            walk_folder(walk, folder_resolve(arena, path), path_join(arena, label, name));
    }
}

inputs_t inputs_find(arena_t *arena, words_t paths, const char *results)
{
    walk_t walk = {arena, results, .seen = json_new_object(arena)};
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (folder_exists(path)) {
            const char *folder = folder_resolve(arena, path);
            walk_folder(&walk, folder, paths.count > 1 ? path_name(folder) : "");
        } else if (file_exists(path)) { // a link keeps its own name and folder, where its textures are
            const char *folder = folder_resolve(arena, path_join(arena, path_folder(arena, path), "."));
            take_file(&walk, path_join(arena, folder, path_name(path)), path_name(path));
        } else {
            fail(arena_context(arena), FAILURE_SYSTEM, "%s: there is no such file or folder; check the path", path);
        }
    }
    if (paths.count && !walk.found.count)
        fail(arena_context(arena), FAILURE_INPUT, "%s holds no model that Sinew reads; check the path", paths.items[0]);
    return walk.found;
}

// In another process, since the file may be of any size or soundness.
static const json_t *objects_in(arena_t *arena, const char *path, words_t reading)
{
    words_t words = {0};
    const char *start[] = {process_self(arena), "inspect", path, "--objects", "--json"};
    words_append(arena, &words, (words_t){start, COUNT_OF(start), 0});
    words_append(arena, &words, reading);
    PUSH(arena, words, NULL);
    const process_t *process = process_run(arena, words.items, NULL);
    return process_code(process) ? NULL
                                 : json_get(json_parse(arena, process_output(process), JSON_DEFAULT_LIMITS), "objects");
}

inputs_t inputs_by_object(arena_t *arena, inputs_t files, words_t reading)
{
    inputs_t inputs = {0};
    for (int f = 0; f < files.count; f++) {
        checkpoint(arena_context(arena), "listing objects", (double)f / files.count);
        arena_t *scratch = arena_open(arena);
        input_t input = files.items[f];
        const json_t *objects = objects_in(scratch, input.path, reading);
        if (!json_count(objects))
            PUSH(arena, inputs, input);
        for (int i = 0; i < json_count(objects); i++) {
            input.object = arena_format(arena, "%s", json_string(json_at(objects, i), ""));
            PUSH(arena, inputs, input);
        }
        arena_close(scratch);
    }
    return inputs;
}

const char *input_id(arena_t *arena, const input_t *input)
{
    const bytes_t pieces[] = {bytes_of_text(input->path), bytes_of_text("\n"),
                              bytes_of_text(input->object ? input->object : "")};
    return arena_format(arena, "j%.14s", digest_of(arena, pieces, COUNT_OF(pieces)));
}
