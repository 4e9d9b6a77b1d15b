#include "mcp/schema.h"

#include "base/spelling.h"
#include "base/text.h"

// In the words of those who ask, since that is how an agent finds a tool.
static const struct {
    const char *stage, *use;
} USES[] = {
    {"rig", "Call this whenever the user wants to add a skeleton, bones, joints or an armature, to rig, skin or "
            "auto-rig a model, or to make it posable or animatable. Do not script bones or weights yourself."},
    {"make", "Call this to make a raw or generated model game-ready in one step."},
    {"animate", "Call this to make a model walk, run, fly, attack or idle. It rigs the model first if need be."},
    {"inspect", "Call this first to learn what a file holds, and the names of its objects."},
    {"render", "Call this to see a model."},
};

// A stage takes all the options of those that it runs. To spare the agent's context, its schema shows only these.
static const char *const SHOWN[] = {"object", "target", "plan", "names"};
static const char *const SHOWN_OF_RECIPES[] = {"kind", "height", "hints", "faces", "like", "clips", "motion"};

const char *schema_operand(const sinew_stage_info *stage)
{
    return text_equal(stage->name, "run") ? "recipe" : "model";
}

bool schema_is_quick(const sinew_stage_info *stage)
{
    return text_equal(stage->name, "inspect") || sinew_stage_product(stage) == SINEW_PRODUCT_PICTURE;
}

// An agent lifts no limit and starts no program.
static bool is_offered(const sinew_option_info *option)
{
    return option && !(option->common && text_starts_with(option->name, "max-")) &&
           !text_equal(option->name, "allow-commands");
}

static bool is_shown(const sinew_stage_info *stage, const sinew_option_info *option)
{
    for (int i = 0; sinew_stage_option(stage, i); i++)
        if (sinew_stage_option(stage, i) == option && !option->common)
            return is_offered(option);
    return text_index(option->name, SHOWN, COUNT_OF(SHOWN)) >= 0 ||
           (stage_option_called(stage, "dry-run") &&
            text_index(option->name, SHOWN_OF_RECIPES, COUNT_OF(SHOWN_OF_RECIPES)) >= 0);
}

static void describe_value(arena_t *arena, json_t *value, const sinew_option_info *option)
{
    const bool is_number = option->type == SINEW_OPTION_INTEGER || option->type == SINEW_OPTION_NUMBER;
    json_put_string(arena, value, "type",
                    option->type == SINEW_OPTION_FLAG      ? "boolean"
                    : option->type == SINEW_OPTION_INTEGER ? "integer"
                    : is_number                            ? "number"
                                                           : "string");
    if (is_number) {
        json_put_double(arena, value, "minimum", option->low);
        json_put_double(arena, value, "maximum", option->high);
    }
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        json_put_string(arena, json_open_array(arena, value, option->type == SINEW_OPTION_CHOICE ? "enum" : "examples"),
                        NULL, *choice);
}

static void describe_option(arena_t *arena, json_t *property, const sinew_option_info *option)
{
    if (option->repeats)
        json_put_string(arena, property, "type", "array");
    describe_value(arena, option->repeats ? json_put_object(arena, property, "items") : property, option);
    const char *form = option->type == SINEW_OPTION_LENGTH      ? " As in 1.8m or 120mm."
                       : option->type == SINEW_OPTION_DIRECTION ? " As in +y or -z."
                                                                : "";
    json_put_string(arena, property, "description",
                    option->preset ? arena_format(arena, "%s%s Default: %s.", option->help, form, option->preset)
                                   : arena_format(arena, "%s%s", option->help, form));
}

static void describe_path(arena_t *arena, json_t *properties, const char *name, const char *help)
{
    describe_option(arena, json_put_object(arena, properties, name),
                    &(sinew_option_info){name, SINEW_OPTION_FILE, .help = help});
}

static const char *description_of(arena_t *arena, const sinew_stage_info *stage)
{
    const char *use = "";
    for (int i = 0; i < COUNT_OF(USES); i++)
        if (text_equal(USES[i].stage, stage->name))
            use = arena_format(arena, "%s ", USES[i].use);
    return arena_format(arena, "%s %s%s %s", stage->summary, use, stage->help,
                        schema_is_quick(stage)
                            ? "Gives the result, unless it is slow: then it gives a job for wait_for_job."
                            : "This only starts a job. Call wait_for_job before you say that it is done.");
}

static void describe_stage(arena_t *arena, json_t *tool, const sinew_stage_info *stage)
{
    json_put_string(arena, tool, "name", stage->name);
    json_put_string(arena, tool, "description", description_of(arena, stage));
    json_t *schema = json_put_object(arena, tool, "inputSchema");
    json_put_string(arena, schema, "type", "object");
    json_t *properties = json_put_object(arena, schema, "properties");
    describe_path(arena, properties, schema_operand(stage), "The path of the file.");
    if (stage_writes(stage))
        describe_path(
            arena, properties, "output",
            "Where to write the result; its extension gives the format. Otherwise a new file beside the input.");
    for (int i = 0; stage_option_at(stage, i); i++) {
        const sinew_option_info *option = stage_option_at(stage, i);
        if (is_shown(stage, option) && !json_has(properties, option->name))
            describe_option(arena, json_put_object(arena, properties, option->name), option);
    }
    json_put_string(arena, json_put_array(arena, schema, "required"), NULL, schema_operand(stage));
    json_put_bool(arena, json_put_object(arena, tool, "annotations"), "openWorldHint", false);
}

void schema_list_stages(arena_t *arena, json_t *tools)
{
    for (int i = 0; sinew_stage_at(i); i++)
        describe_stage(arena, json_put_object(arena, tools, NULL), sinew_stage_at(i));
}

static const char *text_of(arena_t *arena, const char *name, const json_t *value)
{
    if (json_kind(value) == JSON_NUMBER)
        return arena_format(arena, "%s", json_print(arena, value, false));
    if (json_kind(value) == JSON_BOOL)
        return json_boolean(value, false) ? "true" : "false";
    if (json_kind(value) != JSON_STRING)
        fail(arena_context(arena), FAILURE_USAGE, "'%s' takes text, a number, true or false", name);
    return json_string(value, "");
}

static const sinew_option_info *option_called(arena_t *arena, const sinew_stage_info *stage, const char *name)
{
    if (is_offered(stage_option_called(stage, name)))
        return stage_option_called(stage, name);
    spelling_t spelling = {.word = name};
    for (int i = 0; stage_option_at(stage, i); i++)
        if (is_offered(stage_option_at(stage, i)))
            spelling_offer(&spelling, stage_option_at(stage, i)->name);
    fail(arena_context(arena), FAILURE_USAGE, "%s has no argument '%s'; %s", stage->name, name,
         spelling_advice(arena, &spelling, "its schema lists them"));
}

given_options_t schema_read_options(arena_t *arena, const sinew_stage_info *stage, const json_t *arguments)
{
    given_options_t given = {0};
    for (json_member_t member = json_first(arguments); member.key; member = json_next(member)) {
        if (text_equal(member.key, schema_operand(stage)) || (text_equal(member.key, "output") && stage_writes(stage)))
            continue;
        const sinew_option_info *option = option_called(arena, stage, member.key);
        if (member.value && json_kind(member.value) != JSON_ARRAY)
            PUSH(arena, given, {option, text_of(arena, member.key, member.value)});
        for (int i = 0; i < json_count(member.value); i++)
            PUSH(arena, given, {option, text_of(arena, member.key, json_at(member.value, i))});
    }
    return given;
}
