#include "batch/task.h"

#include "base/buffer.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum { NOTE_VERSION = 1 };

const char *const guess_names[GUESS_COUNT] = {"kind", "plan", "height", "hints"};

const sinew_stage_info *stage_for(const char *command, bool sets_height)
{
    return stage_called(sets_height && text_equal(command, "rig") ? "make" : command);
}

bool task_is_waived(const task_t *task)
{
    const char *kind = task->corrections.values[GUESS_KIND];
    return kind && !text_equal(kind, "deforming") && text_equal(task->order.command, "rig");
}

static const char *option_name(arena_t *arena, const char *word)
{
    return text_copy(arena, word + 2, strcspn(word + 2, "="));
}

// The order's, with the corrections in their place.
static words_t options_of(arena_t *arena, const task_t *task, const sinew_stage_info **stage)
{
    const char *const *corrected = task->corrections.values;
    words_t words = {0};
    bool sets_height = corrected[GUESS_HEIGHT];
    for (int i = 0; i < task->order.options.count; i++) {
        const int guess = text_index(option_name(arena, task->order.options.items[i]), guess_names, GUESS_COUNT);
        sets_height |= guess == GUESS_HEIGHT;
        if (guess < 0 || !corrected[guess])
            PUSH(arena, words, task->order.options.items[i]);
    }
    *stage = stage_for(task->order.command, sets_height);
    if (!text_equal((*stage)->name, task->order.command))
        PUSH(arena, words, arena_format(arena, "--recipe=%s", task->order.command));
    for (guess_t guess = 0; guess < GUESS_COUNT; guess++)
        if (corrected[guess] && stage_option_called(*stage, guess_names[guess]))
            PUSH(arena, words, arena_format(arena, "--%s=%s", guess_names[guess], corrected[guess]));
    if (task->input.object)
        PUSH(arena, words, arena_format(arena, "--object=%s", task->input.object));
    return words;
}

// From the program's version, the options, and the size and date of each file that they name.
static const char *key_of(arena_t *arena, const task_t *task, const sinew_stage_info *stage, words_t options)
{
    buffer_t text = {.arena = arena};
    buffer_format(&text, "%s\n%s\n%s\n%d\n", sinew_version(), stage->name, file_stamp(arena, task->input.path),
                  task_is_waived(task));
    for (int i = 0; i < options.count; i++) {
        const sinew_option_info *option = stage_option_called(stage, option_name(arena, options.items[i]));
        const char *value = strchr(options.items[i], '=');
        buffer_format(&text, "%s\n", options.items[i]);
        if (value++ && option && (option->type == SINEW_OPTION_FILE || option->type == SINEW_OPTION_MODEL))
            buffer_text(
                &text,
                file_stamp(arena, path_is_absolute(value) ? value : path_join(arena, task->order.folder, value)));
    }
    return digest_of(arena, (bytes_t[]){buffer_bytes(&text)}, 1);
}

static json_t *note_of(arena_t *arena, const task_t *task)
{
    json_t *note = json_new_object(arena);
    json_put_int(arena, note, "version", NOTE_VERSION);
    json_put_string(arena, note, "id", task->id);
    json_put_string(arena, note, "path", task->input.path);
    json_put_string(arena, note, "label", task->input.label);
    json_put_string(arena, note, "object", task->input.object);
    json_put_string(arena, note, "command", task->order.command);
    words_to_json(arena, json_put_array(arena, note, "options"), task->order.options);
    words_to_json(arena, json_put_array(arena, note, "limits"), task->order.limits);
    for (guess_t guess = 0; guess < GUESS_COUNT; guess++)
        json_put_string(arena, note, guess_names[guess], task->corrections.values[guess]);
    json_put_string(arena, note, "stem", task->stem);
    json_put_string(arena, note, "key", task->key);
    return note;
}

queued_job_t task_to_job(arena_t *arena, task_t *task, const char *results)
{
    const sinew_stage_info *stage = NULL;
    const words_t options = options_of(arena, task, &stage);
    const input_t *input = &task->input;
    task->key = key_of(arena, task, stage, options);
    job_request_t request = {input->object ? arena_format(arena, "%s: %s", input->label, input->object) : input->label,
                             .folder = task->order.folder, .time_limit = task->order.time_limit,
                             .note = note_of(arena, task)};
    PUSH(arena, request.arguments, stage->name);
    PUSH(arena, request.arguments, input->path);
    words_append(arena, &request.arguments, options);
    words_append(arena, &request.arguments, task->order.limits);
    if (stage_writes(stage))
        request.output = arena_format(arena, "%s.*", path_join(arena, results, task->stem));
    if (task->order.pictures)
        request.picture = path_join(arena, results, arena_format(arena, ".sinew-pictures/%s.png", task->id));
    if (task_is_waived(task))
        return (queued_job_t){0,
                              results,
                              request,
                              JOB_SKIPPED,
                              .step = "",
                              .message = arena_format(arena, "the sheet says that it is %s, so it gets no rig",
                                                      task->corrections.values[GUESS_KIND])};
    return (queued_job_t){0, results, request, JOB_QUEUED, .step = "", .message = ""};
}

task_t task_of_job(arena_t *arena, const queued_job_t *job)
{
    const json_t *note = job->request.note;
    if (json_number(json_get(note, "version"), 0) != NOTE_VERSION)
        fail(arena_context(arena), FAILURE_INPUT,
             "%s: another version of Sinew began this batch; upgrade, or give -o a new folder", job->batch);
    task_t task = {json_string(json_get(note, "id"), ""),
                   {json_string(json_get(note, "path"), ""), json_string(json_get(note, "label"), ""),
                    json_string(json_get(note, "object"), NULL)},
                   {json_string(json_get(note, "command"), ""), words_from_json(arena, json_get(note, "options")),
                    words_from_json(arena, json_get(note, "limits")), job->request.folder, job->request.time_limit,
                    job->request.picture != NULL},
                   .stem = json_string(json_get(note, "stem"), ""),
                   .key = json_string(json_get(note, "key"), "")};
    for (guess_t guess = 0; guess < GUESS_COUNT; guess++)
        task.corrections.values[guess] = json_string(json_get(note, guess_names[guess]), NULL);
    return task;
}
