#include "thumbnail.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

static const char SIZE[] = "256";

void thumbnail_require_possible(arena_t *arena, const invocation_t *invocation)
{
    if (!text_equal_any_case(path_extension(invocation->picture), ".png"))
        fail(arena_context(arena), FAILURE_USAGE, "%s: --picture writes a PNG; end the name in .png",
             invocation->picture);
    file_require_writable(arena, invocation->picture);
}

static bool draw(context_t *context, const char *model, const char *picture, given_options_t reading)
{
    sinew_options *options = NULL;
    bool drawn = sinew_options_create(context, "render", &options) == SINEW_OK &&
                 sinew_options_set(options, "size", SIZE) == SINEW_OK &&
                 sinew_options_set(options, "skeleton", NULL) == SINEW_OK &&
                 sinew_options_set(options, "no-labels", NULL) == SINEW_OK;
    for (int i = 0; i < reading.count && drawn; i++)
        if (reading.items[i].option->common)
            drawn = sinew_options_set(options, reading.items[i].option->name, reading.items[i].value) == SINEW_OK;
    drawn = drawn && sinew_run_file(options, model, picture, NULL) == SINEW_OK;
    sinew_options_destroy(options);
    return drawn;
}

void thumbnail_draw(arena_t *arena, const invocation_t *invocation, const char *output)
{
    context_t *context = arena_context(arena);
    sinew_context_set_progress(context, NULL, NULL);
    if (!output || !draw(context, output, invocation->picture, (given_options_t){0}))
        draw(context, invocation->call.operands.items[0], invocation->picture, invocation->call.passed);
}
