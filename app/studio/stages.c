#include "studio/stages.h"

#include "base/path.h"
#include "base/text.h"
#include "front/front.h"
#include "studio/shelves.h"

static const char *const type_names[] = {
    [SINEW_OPTION_FLAG] = "flag",     [SINEW_OPTION_INTEGER] = "integer",     [SINEW_OPTION_CHOICE] = "choice",
    [SINEW_OPTION_TEXT] = "text",     [SINEW_OPTION_DIRECTION] = "direction", [SINEW_OPTION_MODEL] = "model",
    [SINEW_OPTION_FILE] = "file",     [SINEW_OPTION_OUTPUT] = "output",       [SINEW_OPTION_NUMBER] = "number",
    [SINEW_OPTION_LENGTH] = "length",
};
static const char *const product_names[] = {
    [SINEW_PRODUCT_MODEL] = "model", [SINEW_PRODUCT_REPORT] = "report", [SINEW_PRODUCT_PICTURE] = "picture"};

// `run` takes a recipe in place of a model.
static bool stage_offered(const sinew_stage_info *stage)
{
    return stage && !text_equal(stage->name, "run");
}

// A page names no folder, lifts no limit and starts no program.
static bool option_offered(const sinew_option_info *option)
{
    return option && !option->common && option->type != SINEW_OPTION_FOLDER &&
           !text_equal(option->name, "allow-commands");
}

static void describe_option(arena_t *arena, json_t *entry, const sinew_option_info *option)
{
    json_put_string(arena, entry, "name", option->name);
    json_put_string(arena, entry, "type", type_names[option->type]);
    json_put_string(arena, entry, "value", option->value);
    json_put_string(arena, entry, "help", option->help);
    json_put_string(arena, entry, "preset", option->preset);
    json_put_double(arena, entry, "low", option->low);
    json_put_double(arena, entry, "high", option->high);
    json_put_bool(arena, entry, "repeats", option->repeats);
    json_t *choices = json_put_array(arena, entry, "choices");
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        json_put_string(arena, choices, NULL, *choice);
}

void stages_describe(arena_t *arena, json_t *list)
{
    for (int s = 0; sinew_stage_at(s); s++) {
        const sinew_stage_info *stage = sinew_stage_at(s);
        if (!stage_offered(stage))
            continue;
        json_t *entry = json_put_object(arena, list, NULL);
        json_put_string(arena, entry, "name", stage->name);
        json_put_string(arena, entry, "summary", stage->summary);
        json_put_string(arena, entry, "help", stage->help);
        json_put_string(arena, entry, "product", product_names[sinew_stage_product(stage)]);
        json_t *options = json_put_array(arena, entry, "options");
        for (int i = 0; sinew_stage_option(stage, i); i++)
            if (option_offered(sinew_stage_option(stage, i)))
                describe_option(arena, json_put_object(arena, options, NULL), sinew_stage_option(stage, i));
    }
}

static bool is_choice(const sinew_option_info *option, const char *text)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        if (text_equal(*choice, text))
            return true;
    return false;
}

static const char *read_value(arena_t *arena, const char *folder, const sinew_option_info *option, const json_t *value)
{
    const char *text = json_string(value, NULL);
    if (!text)
        fail(arena_context(arena), FAILURE_USAGE, "the value of '%s' must be text", option->name);
    if (option->type == SINEW_OPTION_OUTPUT)
        return shelf_new_path(arena, folder, text);
    const bool is_file = option->type == SINEW_OPTION_MODEL || option->type == SINEW_OPTION_FILE;
    return is_file && !is_choice(option, text) ? shelf_path(arena, folder, text) : text;
}

static given_options_t read_options(arena_t *arena, const char *folder, const sinew_stage_info *stage,
                                    const json_t *options)
{
    given_options_t given = {0};
    for (json_member_t member = json_first(options); member.key; member = json_next(member)) {
        const sinew_option_info *option = stage_option_called(stage, member.key);
        if (!option_offered(option))
            fail(arena_context(arena), FAILURE_USAGE, "the studio's %s has no option '%s'", stage->name, member.key);
        if (json_kind(member.value) != JSON_ARRAY)
            PUSH(arena, given, {option, read_value(arena, folder, option, member.value)});
        for (int i = 0; i < json_count(member.value); i++)
            PUSH(arena, given, {option, read_value(arena, folder, option, json_at(member.value, i))});
    }
    return given;
}

job_request_t stages_read_request(arena_t *arena, const char *folder, const json_t *asked)
{
    const char *name = json_string(json_get(asked, "stage"), "");
    const sinew_stage_info *stage = stage_called(name);
    if (!stage_offered(stage))
        fail(arena_context(arena), FAILURE_USAGE, "the studio has no stage '%s'", name);
    const char *model = shelf_path(arena, folder, json_string(json_get(asked, "model"), NULL));
    job_request_t request = {.name = path_name(model), .folder = folder};
    PUSH(arena, request.arguments, stage->name);
    PUSH(arena, request.arguments, model);
    PUSH(arena, request.arguments, arena_format(arena, "--confine=%s", folder));
    options_to_words(arena, stage, read_options(arena, folder, stage, json_get(asked, "options")), &request.arguments);
    if (stage_writes(stage))
        request.output = shelf_new_path(arena, folder, json_string(json_get(asked, "output"), NULL));
    return request;
}
