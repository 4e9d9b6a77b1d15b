#include "run/recipe/program.h"

#include "base/buffer.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

enum { LOG_SHOWN = 600 }; // bytes from its end

typedef struct {
    const char *mark, *text;
} blank_t;

// In one pass, so that a note which looks like a blank stays text.
static const char *fill_blanks(arena_t *arena, const char *argument, const blank_t *blanks, int count)
{
    buffer_t filled = {.arena = arena};
    while (*argument) {
        int b = 0;
        while (b < count && !text_starts_with(argument, blanks[b].mark))
            b++;
        if (b < count)
            buffer_text(&filled, blanks[b].text);
        else
            buffer_char(&filled, *argument);
        argument += b < count ? strlen(blanks[b].mark) : 1;
    }
    return buffer_string(&filled);
}

static _Noreturn void fail_with_log(const chain_t *chain, const recipe_step_t *step, const char *what,
                                    const process_t *process)
{
    bytes_t said = process_errors(process).size ? process_errors(process) : process_output(process);
    said = bytes_after(said, said.size > LOG_SHOWN ? said.size - LOG_SHOWN : 0);
    while (said.size && said.data[said.size - 1] <= ' ')
        said.size--;
    fail(arena_context(chain->scratch), FAILURE_INPUT, "%s %s%s%.*s", step->program.items[0], what,
         said.size ? "; it said: " : "", (int)said.size, (const char *)said.data);
}

void program_step(chain_t *chain, const recipe_t *recipe, const recipe_step_t *step)
{
    arena_t *scratch = arena_open(chain->scratch);
    const document_t *before = chain->document;
    const char *folder = folder_temporary(scratch);
    const char *input = arena_format(scratch, "%s/input%s", folder, step->extension);
    const char *output = arena_format(scratch, "%s/output%s", folder, step->extension);
    const blank_t blanks[] = {
        {"{input}", input}, {"{output}", output}, {"{prompt}", json_string(json_get(before->notes, "prompt"), "")}};
    const char **arguments = NEW(scratch, const char *, step->program.count + 1);
    for (int i = 0; i < step->program.count; i++)
        arguments[i] = fill_blanks(scratch, step->program.items[i], blanks, COUNT_OF(blanks));

    io_write(scratch, before, input, chain->findings);
    const process_t *process = process_run(scratch, arguments, *recipe->folder ? recipe->folder : NULL);
    if (process_code(process))
        fail_with_log(chain, step, arena_format(scratch, "ended with the code %d", process_code(process)), process);
    if (!file_exists(output))
        fail_with_log(chain, step, "wrote nothing to {output}", process);

    document_t *after =
        io_read(chain->arena, output, &(read_options_t){.limits = chain->reading.limits}, chain->findings);
    const document_t *old = document_derive(chain->arena, before);
    after->notes = old->notes;
    memcpy(&after->history, &old->history, sizeof old->history);
    json_t *options = json_new_object(scratch);
    json_put_string(scratch, options, "name", path_name(step->program.items[0]));
    document_record(chain->arena, after, "program", options);
    chain->document = after;
    arena_close(scratch);
}
