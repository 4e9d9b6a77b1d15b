#include "run/options.h"

#include "base/spelling.h"
#include "run/call.h"
#include "run/value.h"

#include <string.h>

typedef struct {
    sinew_options *options;
    const char *name, *value;
} request_t;

static void store(sinew_options *options, const option_t *option, const char *text)
{
    char *settings = option->info.common ? (char *)&options->common : options->settings;
    value_store(options->arena, &option->info, text, settings + option->field);
}

static void create(call_t *call)
{
    request_t *request = call->arguments;
    const stage_t *stage = stage_named(call->scratch, request->name);
    arena_t *arena = call_keep(call);
    sinew_options *options = NEW(arena, sinew_options, 1);
    options->arena = arena;
    options->stage = stage;
    options->given = NEW(arena, texts_t, stage_option_count(stage));
    options->settings = arena_alloc(arena, 1, stage->settings_size);
    for (int i = 0; i < stage_option_count(stage); i++)
        if (stage_option(stage, i)->info.preset)
            store(options, stage_option(stage, i), stage_option(stage, i)->info.preset);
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

static int option_named(const sinew_options *options, const char *name)
{
    spelling_t spelling = {.word = name};
    for (int i = 0; i < stage_option_count(options->stage); i++) {
        if (strcmp(stage_option(options->stage, i)->info.name, name) == 0)
            return i;
        spelling_offer(&spelling, stage_option(options->stage, i)->info.name);
    }
    fail(arena_context(options->arena), FAILURE_USAGE, "%s has no option '%s'; %s", options->stage->info.name, name,
         spelling_advice(options->arena, &spelling, "sinew_stage_option lists them"));
}

static void set(call_t *call)
{
    const request_t *request = call->arguments;
    sinew_options *options = request->options;
    const int index = option_named(options, request->name);
    const option_t *option = stage_option(options->stage, index);
    const bool is_flag = option->info.type == SINEW_OPTION_FLAG;
    const char *implied = is_flag ? "true" : "";
    const char *text = arena_format(options->arena, "%s", request->value ? request->value : implied);
    store(options, option, text);
    if (!option->info.repeats)
        options->given[index].count = 0;
    if (!is_flag || strcmp(text, "true") == 0)
        PUSH(options->arena, options->given[index], text);
}

sinew_status sinew_options_set(sinew_options *options, const char *name, const char *value)
{
    return call_guarded(arena_context(options->arena), set, &(request_t){options, name, value});
}

const char *options_text(const sinew_options *options, int index)
{
    const texts_t *given = &options->given[index];
    return given->count ? given->items[given->count - 1] : NULL;
}

void options_check(const sinew_options *options)
{
    context_t *context = arena_context(options->arena);
    const option_t *table = options->stage->options;
    for (int i = 0; i < options->stage->option_count; i++) {
        if (!options_text(options, i))
            continue;
        if (table[i].companion && !options_text(options, option_named(options, table[i].companion)))
            fail(context, FAILURE_USAGE, "--%s works only with --%s", table[i].info.name, table[i].companion);
        for (int other = 0; other < i; other++)
            if (table[i].group && table[i].group == table[other].group && options_text(options, other))
                fail(context, FAILURE_USAGE, "--%s and --%s cannot be used together; run one after the other",
                     table[other].info.name, table[i].info.name);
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
    };
}

json_t *options_history(arena_t *arena, const sinew_options *options)
{
    json_t *history = json_new_object(arena);
    for (int i = 0; i < options->stage->option_count; i++) {
        const sinew_option_info *info = &options->stage->options[i].info;
        if (!options_text(options, i) || info->type == SINEW_OPTION_OUTPUT)
            continue;
        if (info->type == SINEW_OPTION_FLAG || info->type == SINEW_OPTION_MODEL || info->type == SINEW_OPTION_FILE) {
            json_put_bool(arena, history, info->name, true);
        } else if (info->repeats) {
            json_t *values = json_put_array(arena, history, info->name);
            for (int v = 0; v < options->given[i].count; v++)
                json_put_string(arena, values, NULL, options->given[i].items[v]);
        } else {
            json_put_string(arena, history, info->name, options_text(options, i));
        }
    }
    return history;
}
