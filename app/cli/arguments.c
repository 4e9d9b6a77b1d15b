#include "arguments.h"

#include "base/number.h"
#include "base/spelling.h"

#include <string.h>

enum { OUTPUT, JSON, QUIET, THREADS, MAX_MEMORY, HELP, PROGRAM_OPTION_COUNT };

static const sinew_option_info program_options[PROGRAM_OPTION_COUNT] = {
    [OUTPUT] = {"output", SINEW_OPTION_OUTPUT, "OUT",
                "Where to write the result. Without it, NAME.COMMAND.EXT beside the model, in the model's format if "
                "that can hold it, else GLB.",
                .common = true},
    [JSON] = {"json", SINEW_OPTION_FLAG, NULL, "Print one JSON object, and nothing else, on standard output.",
              .common = true},
    [QUIET] = {"quiet", SINEW_OPTION_FLAG, NULL, "Print no progress, findings or summary; only errors.",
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

static void require(const reader_t *reader, sinew_status status)
{
    if (status != SINEW_OK)
        fail(reader->context, (failure_t)status, "%s", sinew_context_error(reader->context));
}

// The program's options, then the stage's, then those of the stages that lend it theirs.
static const sinew_option_info *option_at(const sinew_stage_info *stage, int index)
{
    if (index < PROGRAM_OPTION_COUNT)
        return program_option(index);
    index -= PROGRAM_OPTION_COUNT;
    const sinew_stage_info *owner = stage;
    for (int next = 0; owner; owner = sinew_stage_lender(stage, next++))
        for (int i = 0; sinew_stage_option(owner, i); i++)
            if (index-- == 0)
                return sinew_stage_option(owner, i);
    return NULL;
}

static const sinew_option_info *find_option(const sinew_stage_info *stage, const char *flag)
{
    for (int i = 0; option_at(stage, i); i++) {
        const sinew_option_info *option = option_at(stage, i);
        if (flag[1] == '-' ? strcmp(flag + 2, option->name) == 0
                           : strlen(flag) == 2 && flag[1] == program_option_letter(option))
            return option;
    }
    return NULL;
}

static _Noreturn void refuse_option(const reader_t *reader, const sinew_stage_info *stage, const char *flag)
{
    for (int i = 0; sinew_stage_at(i); i++)
        if (find_option(sinew_stage_at(i), flag))
            fail(reader->context, FAILURE_USAGE, "%s is an option of 'sinew %s', not of 'sinew %s'", flag,
                 sinew_stage_at(i)->name, stage->name);
    spelling_t spelling = {.word = flag + strspn(flag, "-")};
    for (int i = 0; option_at(stage, i); i++)
        spelling_offer(&spelling, option_at(stage, i)->name);
    if (spelling.best)
        fail(reader->context, FAILURE_USAGE, "unknown option %s; did you mean --%s?", flag, spelling.best);
    fail(reader->context, FAILURE_USAGE, "unknown option %s; 'sinew %s --help' lists them", flag, stage->name);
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

static void set_option(const reader_t *reader, const sinew_option_info *option, const char *value)
{
    invocation_t *invocation = reader->invocation;
    if (option == &program_options[OUTPUT])
        invocation->output = value;
    else if (option == &program_options[QUIET])
        invocation->quiet = true;
    else if (option == &program_options[THREADS])
        invocation->threads = whole_number(reader, option, value);
    else if (option == &program_options[MAX_MEMORY])
        invocation->max_memory_mib = whole_number(reader, option, value);
    else if (option != &program_options[JSON])
        require(reader, sinew_options_set(invocation->options, option->name, value));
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
    const sinew_stage_info *stage = sinew_options_stage(reader->invocation->options);
    const int length = (int)strcspn(argument, "=");
    const char *flag = arena_format(reader->arena, "%.*s", length, argument);
    const char *attached = argument[length] ? argument + length + 1 : NULL;
    const sinew_option_info *option = find_option(stage, flag);
    if (!option)
        refuse_option(reader, stage, flag);
    if (option->type == SINEW_OPTION_FLAG && attached && option->common)
        fail(reader->context, FAILURE_USAGE, "%s takes no value", flag);
    set_option(reader, option, option->type == SINEW_OPTION_FLAG ? attached : take_value(reader, option, attached));
    while (option->list && reader->next < reader->end && !is_flag(*reader->next))
        set_option(reader, option, *reader->next++);
}

static void read_model_and_options(reader_t *reader)
{
    invocation_t *invocation = reader->invocation;
    bool options_ended = false;
    while (reader->next < reader->end) {
        const char *argument = *reader->next++;
        if (!options_ended && strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!options_ended && is_flag(argument))
            read_option(reader, argument);
        else if (invocation->model)
            fail(reader->context, FAILURE_USAGE, "one model at a time, not '%s' and '%s'; name the result with -o",
                 invocation->model, argument);
        else
            invocation->model = argument;
    }
    const sinew_stage_info *stage = sinew_options_stage(invocation->options);
    if (!invocation->model)
        fail(reader->context, FAILURE_USAGE, "name a model after the command, as in: %s", stage->example);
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
    return strcmp(*reader->next, "--reference") == 0 ? ACTION_REFERENCE : ACTION_RUN;
}

void read_arguments(arena_t *arena, int count, char **arguments, invocation_t *invocation)
{
    reader_t reader = {arena, arena_context(arena), invocation, arguments + 1, arguments + count};
    invocation->json = mentions(&reader, "--json");
    if (count < 2)
        fail(reader.context, FAILURE_USAGE,
             "name a command and a model, as in 'sinew rig model.glb'; see 'sinew --help'");
    invocation->action = action_of(&reader);
    if (reader.next < reader.end && !is_flag(*reader.next))
        require(&reader, sinew_options_create(reader.context, *reader.next++, &invocation->options));
    if (invocation->action != ACTION_RUN)
        return;
    if (!invocation->options)
        fail(reader.context, FAILURE_USAGE, "the command comes first, as in 'sinew rig model.glb'; see 'sinew --help'");
    read_model_and_options(&reader);
}
