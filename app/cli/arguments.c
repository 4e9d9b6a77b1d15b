#include "arguments.h"

#include "base/desktop.h"
#include "base/number.h"
#include "base/path.h"
#include "base/spelling.h"
#include "base/text.h"

#include <string.h>

extern const front_t batch_front, jobs_front, mcp_front, studio_front;

static const front_t *const fronts[] = {&batch_front, &jobs_front, &mcp_front, &studio_front};

enum { OUTPUT, JSON, QUIET, PROGRESS, PICTURE, CONFINE, THREADS, MAX_MEMORY, HELP, PROGRAM_OPTION_COUNT };

static const sinew_option_info program_options[PROGRAM_OPTION_COUNT] = {
    [OUTPUT] = {"output", SINEW_OPTION_OUTPUT, "OUT",
                "Where to write the result. Without it, NAME.COMMAND.EXT beside the model, in the model's format if "
                "that can hold it, else GLB. In NAME.*, the format is chosen in that way.",
                .common = true},
    [JSON] = {"json", SINEW_OPTION_FLAG, NULL, "Print one JSON object, and nothing else, on standard output.",
              .common = true},
    [QUIET] = {"quiet", SINEW_OPTION_FLAG, NULL, "Print no progress, findings or summary; only errors.",
               .common = true},
    [PROGRESS] = {"progress", SINEW_OPTION_FLAG, NULL,
                  "Print progress for a program to read, as lines like 'progress: 40 fitting' on standard error.",
                  .common = true},
    [PICTURE] = {"picture", SINEW_OPTION_OUTPUT, "PNG", "Also draw a thumbnail of the result, with its skeleton.",
                 .common = true},
    [CONFINE] = {"confine", SINEW_OPTION_FOLDER, "DIR", "Read and write no file outside this folder.", .repeats = true,
                 .common = true},
    [THREADS] = {"threads", SINEW_OPTION_INTEGER, "N",
                 "Threads to use; 0 is one a core. The result does not depend on it.", .preset = "0", .high = 1024,
                 .common = true},
    [MAX_MEMORY] = {"max-memory-mib", SINEW_OPTION_INTEGER, "MIB",
                    "Stop rather than hold more working memory; 0 is no limit.", .preset = "0", .high = 1 << 24,
                    .common = true},
    [HELP] = {"help", SINEW_OPTION_FLAG, NULL, "Show the help, with an example.", .common = true},
};
static const char letters[PROGRAM_OPTION_COUNT] = {[OUTPUT] = 'o', [QUIET] = 'q', [HELP] = 'h'};

typedef struct {
    arena_t *arena;
    context_t *context;
    invocation_t *invocation;
    char **next, **end;
} reader_t;

const front_t *front_at(int index)
{
    return index < COUNT_OF(fronts) ? fronts[index] : NULL;
}

bool front_takes(const front_t *front, const sinew_option_info *option)
{
    if (option == &program_options[PICTURE] || option == &program_options[CONFINE])
        return false;
    const bool for_jobs = option == &program_options[OUTPUT] || option == &program_options[THREADS] ||
                          option == &program_options[MAX_MEMORY];
    return !for_jobs || front->passes_options;
}

const sinew_option_info *program_option(int index)
{
    return index < PROGRAM_OPTION_COUNT ? &program_options[index] : NULL;
}

char program_option_letter(const sinew_option_info *option)
{
    for (int i = 0; i < PROGRAM_OPTION_COUNT; i++)
        if (option == &program_options[i])
            return letters[i];
    return 0;
}

static bool is_flag(const char *argument)
{
    return argument[0] == '-' && argument[1];
}

static bool mentions(const reader_t *reader, const char *flag)
{
    for (char **argument = reader->next; argument < reader->end && strcmp(*argument, "--") != 0; argument++)
        if (strcmp(*argument, flag) == 0)
            return true;
    return false;
}

static bool is_program_option(const sinew_option_info *option)
{
    for (int i = 0; i < PROGRAM_OPTION_COUNT; i++)
        if (option == &program_options[i])
            return true;
    return false;
}

option_list_t options_of_command(arena_t *arena, const front_t *front, const sinew_stage_info *stage)
{
    option_list_t known = {0};
    for (int i = 0; i < PROGRAM_OPTION_COUNT; i++)
        if (!front || front_takes(front, &program_options[i]))
            PUSH(arena, known, &program_options[i]);
    for (int i = 0; front && i < front->option_count; i++)
        PUSH(arena, known, &front->options[i]);
    stage = front ? stage_called("run") : stage; // which takes the options of every stage
    for (int i = 0; (!front || front->passes_options) && stage_option_at(stage, i); i++)
        PUSH(arena, known, stage_option_at(stage, i));
    return known;
}

static const sinew_stage_info *command_of(const invocation_t *invocation)
{
    return invocation->call.front ? &invocation->call.front->info : sinew_options_stage(invocation->options);
}

static const sinew_option_info *find_option(const reader_t *reader, const char *flag)
{
    const option_list_t known =
        options_of_command(reader->arena, reader->invocation->call.front, command_of(reader->invocation));
    spelling_t spelling = {.word = flag + strspn(flag, "-")};
    for (int i = 0; i < known.count; i++) {
        const sinew_option_info *option = known.items[i];
        if (flag[1] == '-' ? strcmp(flag + 2, option->name) == 0
                           : strlen(flag) == 2 && flag[1] == program_option_letter(option))
            return option;
        spelling_offer(&spelling, option->name);
    }
    const char *command = command_of(reader->invocation)->name;
    for (int s = 0; sinew_stage_at(s) && flag[1] == '-'; s++)
        for (int i = 0; sinew_stage_option(sinew_stage_at(s), i); i++)
            if (text_equal(sinew_stage_option(sinew_stage_at(s), i)->name, flag + 2))
                fail(reader->context, FAILURE_USAGE, "%s is an option of 'sinew %s', not of 'sinew %s'", flag,
                     sinew_stage_at(s)->name, command);
    if (spelling.best)
        fail(reader->context, FAILURE_USAGE, "unknown option %s; did you mean --%s?", flag, spelling.best);
    fail(reader->context, FAILURE_USAGE, "unknown option %s; 'sinew %s --help' lists them", flag, command);
}

static int whole_number(const reader_t *reader, const sinew_option_info *option, const char *text)
{
    const char *end = text + strlen(text);
    int value = 0;
    if (number_parse_int(text, end, &value) != end || value < option->low || value > option->high)
        fail(reader->context, FAILURE_USAGE, "--%s takes a whole number from %.0f to %.0f, not '%s'", option->name,
             option->low, option->high, text);
    return value;
}

static void set_program_option(const reader_t *reader, const sinew_option_info *option, const char *value)
{
    invocation_t *invocation = reader->invocation;
    if (option == &program_options[OUTPUT])
        invocation->call.output = value;
    else if (option == &program_options[QUIET])
        invocation->call.quiet = true;
    else if (option == &program_options[PROGRESS])
        invocation->progress = true;
    else if (option == &program_options[PICTURE])
        invocation->picture = value;
    else if (option == &program_options[CONFINE])
        PUSH(reader->arena, invocation->confines, value);
    else if (option == &program_options[THREADS])
        invocation->call.threads = whole_number(reader, option, value);
    else if (option == &program_options[MAX_MEMORY])
        invocation->call.max_memory_mib = whole_number(reader, option, value);
}

static bool is_front_option(const front_t *front, const sinew_option_info *option)
{
    for (int i = 0; front && i < front->option_count; i++)
        if (option == &front->options[i])
            return true;
    return false;
}

static void set_option(const reader_t *reader, const sinew_option_info *option, const char *value)
{
    front_call_t *call = &reader->invocation->call;
    if (is_program_option(option)) {
        set_program_option(reader, option, value);
    } else if (is_front_option(call->front, option)) {
        if (option->type == SINEW_OPTION_INTEGER)
            whole_number(reader, option, value);
        PUSH(reader->arena, call->given, {option, value});
    } else {
        PUSH(reader->arena, call->passed, {option, value});
        if (!call->front)
            require_ok(reader->context, sinew_options_set(reader->invocation->options, option->name, value));
    }
}

// One dash may begin a value, as in --forward -z.
static const char *take_value(reader_t *reader, const sinew_option_info *option, const char *attached)
{
    const bool follows = !attached && reader->next < reader->end && strncmp(*reader->next, "--", 2) != 0;
    const char *value = follows ? *reader->next++ : attached;
    if (!value || !value[0])
        fail(reader->context, FAILURE_USAGE, "--%s needs a value: --%s %s", option->name, option->name, option->value);
    return value;
}

static void read_option(reader_t *reader, const char *argument)
{
    const int length = (int)strcspn(argument, "=");
    const char *flag = arena_format(reader->arena, "%.*s", length, argument);
    const char *attached = argument[length] ? argument + length + 1 : NULL;
    const sinew_option_info *option = find_option(reader, flag);
    if (option->type == SINEW_OPTION_FLAG && attached &&
        (option->common || is_front_option(reader->invocation->call.front, option)))
        fail(reader->context, FAILURE_USAGE, "%s takes no value", flag);
    set_option(reader, option, option->type == SINEW_OPTION_FLAG ? attached : take_value(reader, option, attached));
    while (option->list && reader->next < reader->end && !is_flag(*reader->next))
        set_option(reader, option, *reader->next++);
}

static void read_operands_and_options(reader_t *reader)
{
    words_t *operands = &reader->invocation->call.operands;
    bool options_ended = false;
    while (reader->next < reader->end) {
        const char *argument = *reader->next++;
        if (!options_ended && strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!options_ended && is_flag(argument))
            read_option(reader, argument);
        else
            PUSH(reader->arena, *operands, argument);
    }
    if (reader->invocation->call.front)
        return;
    if (operands->count > 1)
        fail(reader->context, FAILURE_USAGE,
             "one model at a time, not '%s' and '%s'; name the result with -o, or use 'sinew batch'",
             operands->items[0], operands->items[1]);
    if (!operands->count)
        fail(reader->context, FAILURE_USAGE, "name a model after the command, as in: %s",
             command_of(reader->invocation)->example);
}

static void read_command(const reader_t *reader, const char *name)
{
    spelling_t spelling = {.word = name};
    for (int i = 0; front_at(i); i++) {
        if (text_equal(front_at(i)->info.name, name))
            reader->invocation->call.front = front_at(i);
        spelling_offer(&spelling, front_at(i)->info.name);
    }
    for (int i = 0; sinew_stage_at(i); i++)
        spelling_offer(&spelling, sinew_stage_at(i)->name);
    if (stage_called(name))
        require_ok(reader->context, sinew_options_create(reader->context, name, &reader->invocation->options));
    else if (sinew_is_model_name(name))
        fail(reader->context, FAILURE_USAGE, "name a command before the model, as in 'sinew rig' or 'sinew studio'");
    else if (!reader->invocation->call.front)
        fail(reader->context, FAILURE_USAGE, "unknown command '%s'; %s", name,
             spelling_advice(reader->arena, &spelling, "'sinew --help' lists them"));
}

static action_t action_of(reader_t *reader)
{
    if (strcmp(*reader->next, "help") == 0) {
        reader->next++;
        return ACTION_HELP;
    }
    if (mentions(reader, "--help") || mentions(reader, "-h"))
        return ACTION_HELP;
    if (mentions(reader, "--version"))
        return ACTION_VERSION;
    if (strcmp(*reader->next, "--completion") == 0) {
        reader->invocation->shell = reader->next + 1 < reader->end ? reader->next[1] : "";
        return ACTION_COMPLETION;
    }
    if (strcmp(*reader->next, "--man") == 0)
        return ACTION_MAN;
    return strcmp(*reader->next, "--reference") == 0 ? ACTION_REFERENCE : ACTION_RUN;
}

// A desktop gives nothing, or the whole paths of what was dropped.
static bool comes_from_desktop(const reader_t *reader)
{
    return (reader->next == reader->end || path_is_absolute(*reader->next)) && desktop_started_us();
}

void read_arguments(arena_t *arena, int count, char **arguments, invocation_t *invocation)
{
    reader_t reader = {arena, arena_context(arena), invocation, arguments + 1, arguments + count};
    invocation->call.json = mentions(&reader, "--json");
    for (int i = 1; i < count; i++)
        PUSH(arena, invocation->call.line, arguments[i]);
    if (comes_from_desktop(&reader)) {
        invocation->from_desktop = true;
        invocation->call.front = &studio_front;
        read_operands_and_options(&reader);
        return;
    }
    if (count < 2)
        fail(reader.context, FAILURE_USAGE,
             "name a command and a model, as in 'sinew rig model.glb'; see 'sinew --help'");
    invocation->action = action_of(&reader);
    if (reader.next < reader.end && !is_flag(*reader.next))
        read_command(&reader, *reader.next++);
    if (invocation->action != ACTION_RUN)
        return;
    if (!invocation->options && !invocation->call.front)
        fail(reader.context, FAILURE_USAGE, "the command comes first, as in 'sinew rig model.glb'; see 'sinew --help'");
    read_operands_and_options(&reader);
}
