// The command line, an agent's arguments, and each stage's reading of its options' values.
#include "base/buffer.h"
#include "fuzz/trial.h"
#include "mcp/schema.h"

// {"name": ..., "arguments": {...}}, as in a call of a tool.
static const char *line_of_call(arena_t *arena, bytes_t input)
{
    const json_t *call = json_parse(arena, input, JSON_DEFAULT_LIMITS), *arguments = json_get(call, "arguments");
    const sinew_stage_info *stage = stage_called(json_string(json_get(call, "name"), ""));
    if (!stage)
        return "";
    words_t words = {0};
    PUSH(arena, words, stage->name);
    PUSH(arena, words, json_string(json_get(arguments, schema_operand(stage)), ""));
    options_to_words(arena, stage, schema_read_options(arena, stage, arguments), &words);
    buffer_t line = {.arena = arena};
    for (int i = 0; i < words.count; i++)
        buffer_format(&line, "%s ", words.items[i]);
    return buffer_string(&line);
}

void fuzz(arena_t *arena, bytes_t input)
{
    trial_run(arena, bytes_match(input, 0, "{") ? line_of_call(arena, input) : (const char *)input.data);
}
