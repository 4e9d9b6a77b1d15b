#include "run/paths.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

// One spelling of a path, whether or not the file is there yet.
static const char *resolved(arena_t *arena, const char *path)
{
    const char *real = file_real_path(arena, path);
    if (real)
        return real;
    const char *folder = file_real_path(arena, arena_format(arena, "%s.", path_folder(arena, path)));
    return folder ? path_join(arena, folder, path_name(path)) : path;
}

static bool same_file(arena_t *arena, const char *path, const char *other)
{
    return other && strcmp(resolved(arena, path), resolved(arena, other)) == 0;
}

static bool read_by_option(arena_t *arena, const sinew_options *options, const char *path)
{
    for (int i = 0; i < options->stage->option_count; i++) {
        const sinew_option_type type = options->stage->options[i].info.type;
        if ((type == SINEW_OPTION_MODEL || type == SINEW_OPTION_FILE) &&
            same_file(arena, path, options_text(options, i)))
            return true;
    }
    return false;
}

const char *choose_output(arena_t *arena, const sinew_options *options, const char *input, const char *output)
{
    if (!output) {
        const char *extension = io_can_write(input) ? path_extension(input) : ".glb";
        output = arena_format(arena, "%s%s.%s%s", path_folder(arena, input), path_stem(arena, input),
                              options->stage->info.name, extension);
        if (same_file(arena, output, input) || read_by_option(arena, options, output))
            fail(arena_context(arena), FAILURE_USAGE, "%s: the result would replace this input; name it with -o",
                 output);
    }
    io_require_writable(arena, output);
    return output;
}

void check_further_outputs(arena_t *arena, const sinew_options *options, const char *input, const char *output)
{
    for (int i = 0; i < options->stage->option_count; i++) {
        const sinew_option_info *info = &options->stage->options[i].info;
        const char *path = options_text(options, i);
        if (info->type != SINEW_OPTION_OUTPUT || !path)
            continue;
        if (same_file(arena, path, input) || same_file(arena, path, output) || read_by_option(arena, options, path))
            fail(arena_context(arena), FAILURE_USAGE,
                 "%s: --%s would replace another file of this run; choose a new name", path, info->name);
        file_require_writable(arena, path);
    }
}
