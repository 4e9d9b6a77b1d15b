#include "run/options.h"

#include "base/spelling.h"
#include "run/call.h"
#include "run/value.h"

#include <string.h>

typedef struct {
    sinew_options *options;
    const char *name, *value;
} request_t;

wish_t *wish_named(const wishes_given_t *wishes, const char *name)
{
    for (int i = 0; i < wishes->count; i++)
        if (strcmp(wishes->items[i].option->info.name, name) == 0)
            return &wishes->items[i];
    return NULL;
}

const char *wish_text(const wish_t *wish)
{
    const char *text = wish ? wish->texts.items[wish->texts.count - 1] : NULL;
    return text && (wish->option->info.type != SINEW_OPTION_FLAG || strcmp(text, "true") == 0) ? text : NULL;
}

wish_t *wish_add(arena_t *arena, wishes_given_t *wishes, const option_t *option, const char *value)
{
    const char *implied = option->info.type == SINEW_OPTION_FLAG ? "true" : "";
    const char *text = arena_format(arena, "%s", value ? value : implied);
    value_check(arena, &option->info, text);
    wish_t *wish = wish_named(wishes, option->info.name);
    texts_t texts = wish && option->info.repeats ? wish->texts : (texts_t){0};
    PUSH(arena, texts, text);
    if (!wish) {
        PUSH(arena, *wishes, {.option = option});
        wish = &wishes->items[wishes->count - 1];
    }
    wish->texts = texts;
    return wish;
}

static void store_common(sinew_options *options, const option_t *option, const char *text)
{
    if (option->info.common && text)
        value_store(options->arena, &option->info, text, (char *)&options->common + option->field);
}

static void create(call_t *call)
{
    request_t *request = call->arguments;
    const stage_t *stage = stage_named(call->scratch, request->name);
    arena_t *arena = call_keep(call);
    sinew_options *options = COPY(arena, sinew_options, (&(sinew_options){.arena = arena, .stage = stage}), 1);
    for (int i = 0; stage_option(stage, i); i++)
        store_common(options, stage_option(stage, i), stage_option(stage, i)->info.preset);
    request->options = options;
}

sinew_status sinew_options_create(sinew_context *context, const char *stage, sinew_options **options)
{
    request_t request = {.name = stage};
    const sinew_status status = call_guarded(context, create, &request);
    *options = request.options;
    return status;
}

void sinew_options_destroy(sinew_options *options)
{
    if (options)
        arena_close(options->arena);
}

const sinew_stage_info *sinew_options_stage(const sinew_options *options)
{
    return &options->stage->info;
}

static void set(call_t *call)
{
    const request_t *request = call->arguments;
    sinew_options *options = request->options;
    spelling_t spelling = {.word = request->name};
    const option_t *option = command_option(options->stage, request->name, &spelling);
    if (!option)
        fail(arena_context(options->arena), FAILURE_USAGE, "%s has no option '%s'; %s", options->stage->info.name,
             request->name, spelling_advice(call->scratch, &spelling, "sinew_stage_option lists them"));
    store_common(options, option, wish_text(wish_add(options->arena, &options->wishes, option, request->value)));
}

sinew_status sinew_options_set(sinew_options *options, const char *name, const char *value)
{
    return call_guarded(arena_context(options->arena), set, &(request_t){options, name, value});
}

static bool exclude_each_other(const stage_t *stage, const option_t *a, const option_t *b)
{
    return a->group && a->group == b->group && stage_having(stage, a) == stage_having(stage, b);
}

void options_check(const sinew_options *options)
{
    context_t *context = arena_context(options->arena);
    const wish_t *wishes = options->wishes.items;
    for (int i = 0; i < options->wishes.count; i++) {
        const option_t *option = wishes[i].option;
        if (!wish_text(&wishes[i]))
            continue;
        if (option->companion && !wish_text(wish_named(&options->wishes, option->companion)))
            fail(context, FAILURE_USAGE, "--%s works only with --%s", option->info.name, option->companion);
        for (int other = 0; other < i; other++)
            if (wish_text(&wishes[other]) && exclude_each_other(options->stage, option, wishes[other].option))
                fail(context, FAILURE_USAGE, "--%s and --%s cannot be used together; run one after the other",
                     wishes[other].option->info.name, option->info.name);
    }
}

read_options_t options_for_reading(const sinew_options *options)
{
    if (!options)
        return (read_options_t){.limits = IO_DEFAULT_LIMITS};
    const common_settings_t *common = &options->common;
    return (read_options_t){
        .limits = {(size_t)common->max_file_mib << 20U, common->max_triangles, common->max_nesting},
        .assets = common->assets,
        .unit = unit_lengths[common->input_units],
        .axes = common->input_axes,
    };
}
