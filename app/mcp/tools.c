#include "mcp/tools.h"

#include "base/buffer.h"
#include "base/entropy.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "mcp/schema.h"
#include "queue/serve.h"

#include <math.h>

enum { USUAL_WAIT = 30, LONGEST_WAIT = 3600, LISTED_JOBS = 50, LARGEST_PICTURE = 8 << 20 };

static void add_text(arena_t *arena, json_t *result, const char *text)
{
    json_t *block = json_put_object(arena, json_open_array(arena, result, "content"), NULL);
    json_put_string(arena, block, "type", "text");
    json_put_string(arena, block, "text", text);
}

// Older clients know no structured content, and read it from a block of its own.
static json_t *result_of(arena_t *arena, const char *words, const json_t *facts, bool is_error)
{
    json_t *result = json_new_object(arena);
    add_text(arena, result, words);
    if (facts) {
        add_text(arena, result, json_print(arena, facts, false));
        json_put_copy(arena, result, "structuredContent", facts);
    }
    json_put_bool(arena, result, "isError", is_error);
    return result;
}

json_t *tool_failure(arena_t *arena, const char *message)
{
    return result_of(arena, message, NULL, true);
}

typedef struct {
    arena_t *arena;
    json_t *result;
    const char *path;
} picturing_t;

static void add_picture(void *argument)
{
    const picturing_t *picturing = argument;
    arena_t *arena = picturing->arena;
    buffer_t data = {.arena = arena};
    buffer_base64(&data, file_read(arena, picturing->path, LARGEST_PICTURE));
    json_t *image = json_put_object(arena, json_open_array(arena, picturing->result, "content"), NULL);
    json_put_string(arena, image, "type", "image");
    json_put_string(arena, image, "mimeType", "image/png");
    json_put_string(arena, image, "data", buffer_string(&data));
}

static const char *state_words(arena_t *arena, const queued_job_t *job)
{
    if (!job_ended(job))
        return arena_format(arena, "Job %lld is %s, and not finished. Call wait_for_job.", (long long)job->id,
                            job_state_name(job->state));
    if (job->state != JOB_DONE)
        return arena_format(arena, "Job %lld was not done: %s", (long long)job->id, job->message);
    return arena_format(arena, "Job %lld is done%s. Tell the user of any warning among its findings.",
                        (long long)job->id, job->gate_missed ? ", but the result did not pass its review" : "");
}

json_t *tool_report(arena_t *arena, const queued_job_t *job)
{
    json_t *facts = job_to_json(arena, job, json_new_array(arena), NULL);
    json_remove(facts, "batch");
    json_remove(facts, "picture");
    json_put_copy(arena, facts, "result", job->result);
    json_t *result = result_of(arena, state_words(arena, job), facts, job_ended(job) && job->state != JOB_DONE);
    const char *output = json_string(json_get(facts, "output"), "");
    const char *picture = text_equal_any_case(path_extension(output), ".png") ? output : job->request.picture;
    if (job->state == JOB_DONE && picture) // the result stands without one
        context_try(arena_context(arena), add_picture, &(picturing_t){arena, result, picture});
    return result;
}

static const char *placed(arena_t *arena, const workplace_t *workplace, const char *path)
{
    path = path_is_absolute(path) ? path : path_join(arena, workplace->folders.items[0], path);
    folder_require_within(arena, path, workplace->folders.items);
    folder_require_within(arena, path_folder(arena, path), workplace->folders.items); // a job works beside its files
    return path;
}

// The worker is confined too, which covers the files that options and models name.
static job_request_t request_of(arena_t *arena, const workplace_t *workplace, const sinew_stage_info *stage,
                                const json_t *arguments)
{
    const char *input = json_string(json_get(arguments, schema_operand(stage)), NULL);
    if (!input)
        fail(arena_context(arena), FAILURE_USAGE, "%s needs a '%s': the path of a file", stage->name,
             schema_operand(stage));
    input = placed(arena, workplace, input);
    if (!file_exists(input))
        fail(arena_context(arena), FAILURE_USAGE, "%s: there is no such file; check the path", input);
    job_request_t request = {path_name(input), .folder = workplace->folders.items[0],
                             .time_limit = workplace->time_limit};
    PUSH(arena, request.arguments, stage->name);
    PUSH(arena, request.arguments, input);
    for (int i = 0; i < workplace->folders.count; i++)
        PUSH(arena, request.arguments, arena_format(arena, "--confine=%s", workplace->folders.items[i]));
    options_to_words(arena, stage, schema_read_options(arena, stage, arguments), &request.arguments);
    const char *object = json_string(json_get(arguments, "object"), NULL);
    const char *beside =
        arena_format(arena, "%s%s%s%s.%s.*", path_folder(arena, input), path_stem(arena, input), object ? "_" : "",
                     object ? path_label(arena, &(file_labels_t){0}, object, "mesh") : "", stage->name);
    if (stage_writes(stage))
        request.output = placed(arena, workplace, json_string(json_get(arguments, "output"), beside));
    if (sinew_stage_product(stage) == SINEW_PRODUCT_MODEL)
        request.picture = arena_format(arena, "%s-pictures/%s.png", queue_path(workplace->queue), entropy_token(arena));
    return request;
}

static tool_answer_t start(arena_t *arena, const workplace_t *workplace, const sinew_stage_info *stage,
                           const json_t *arguments)
{
    const job_request_t request = request_of(arena, workplace, stage, arguments);
    const int64_t id = queue_submit(arena, workplace->queue, workplace->batch, &request);
    queue_start(arena, workplace->queue, workplace->batch);
    if (schema_is_quick(stage))
        return (tool_answer_t){NULL, id, USUAL_WAIT};
    json_t *facts = json_new_object(arena);
    json_put_int(arena, facts, "id", id);
    json_put_string(arena, facts, "state", "started");
    const char *words =
        arena_format(arena, "Job %lld has started, and has no result yet. Call wait_for_job.", (long long)id);
    return (tool_answer_t){.result = result_of(arena, words, facts, false)};
}

// A server for other folders shares the queue, and its jobs are not this agent's to see.
static queued_job_t own_job(arena_t *arena, const workplace_t *workplace, const json_t *arguments)
{
    const double id = json_number(json_get(arguments, "id"), 0);
    const queued_job_t job =
        id >= 1 && id < INT32_MAX ? queue_find(arena, workplace->queue, (int64_t)id) : (queued_job_t){0};
    if (!text_equal(job.batch, workplace->batch))
        fail(arena_context(arena), FAILURE_USAGE, "there is no job with that 'id'; list_jobs has them");
    return job;
}

static tool_answer_t status(arena_t *arena, const workplace_t *workplace, const json_t *arguments)
{
    return (tool_answer_t){.job = own_job(arena, workplace, arguments).id};
}

static tool_answer_t wait_for(arena_t *arena, const workplace_t *workplace, const json_t *arguments)
{
    const queued_job_t job = own_job(arena, workplace, arguments);
    if (!job_ended(&job))
        serve_if_abandoned(arena, workplace->queue, workplace->batch);
    return (tool_answer_t){NULL, job.id, fmin(json_number(json_get(arguments, "seconds"), USUAL_WAIT), LONGEST_WAIT)};
}

static tool_answer_t cancel(arena_t *arena, const workplace_t *workplace, const json_t *arguments)
{
    const queued_job_t job = own_job(arena, workplace, arguments);
    if (!queue_cancel(arena, workplace->queue, job.id))
        return (tool_answer_t){.job = job.id};
    return (tool_answer_t){.result = result_of(arena, "The job is cancelled.", NULL, false)};
}

static tool_answer_t list(arena_t *arena, const workplace_t *workplace, const json_t *arguments)
{
    (void)arguments;
    const queued_jobs_t jobs = queue_jobs(arena, workplace->queue, workplace->batch);
    json_t *facts = json_new_object(arena), *entries = json_put_array(arena, facts, "jobs");
    for (int i = jobs.count - 1; i >= 0 && i >= jobs.count - LISTED_JOBS; i--) {
        json_t *entry = job_to_json(arena, &jobs.items[i], entries, NULL);
        json_remove(entry, "batch");
        json_remove(entry, "picture");
    }
    return (tool_answer_t){.result = result_of(arena, "The latest jobs, newest first.", facts, false)};
}

#define ID_PROPERTY                                                                                                    \
    "\"id\": {\"type\": \"integer\", \"description\": \"The job's, as the tool that started it gave it.\"}"
#define OF_ONE_JOB(more) "{\"type\": \"object\", \"required\": [\"id\"], \"properties\": {" ID_PROPERTY more "}}"

static const struct {
    const char *name, *description, *schema;
    tool_answer_t (*call)(arena_t *arena, const workplace_t *workplace, const json_t *arguments);
} JOB_TOOLS[] = {
    {"wait_for_job",
     "Wait until a job has ended, and give its result with a picture. If it is still running, call again.",
     OF_ONE_JOB(", \"seconds\": {\"type\": \"number\", \"description\": \"The longest to wait. Default: 30.\"}"),
     wait_for},
    {"job_status", "Say at once how far a job is. If it is done, give its result with a picture.", OF_ONE_JOB(""),
     status},
    {"cancel_job", "Stop a job. It then writes nothing.", OF_ONE_JOB(""), cancel},
    {"list_jobs", "List the latest jobs and their states.", "{\"type\": \"object\", \"properties\": {}}", list},
};

void tools_list(arena_t *arena, json_t *tools)
{
    schema_list_stages(arena, tools);
    for (int i = 0; i < COUNT_OF(JOB_TOOLS); i++) {
        json_t *tool = json_put_object(arena, tools, NULL), *hints = json_put_object(arena, tool, "annotations");
        json_put_string(arena, tool, "name", JOB_TOOLS[i].name);
        json_put_string(arena, tool, "description", JOB_TOOLS[i].description);
        json_put_copy(arena, tool, "inputSchema",
                      json_parse(arena, bytes_of_text(JOB_TOOLS[i].schema), JSON_DEFAULT_LIMITS));
        json_put_bool(arena, hints, "readOnlyHint", JOB_TOOLS[i].call != cancel);
        json_put_bool(arena, hints, "openWorldHint", false);
    }
}

static int job_tool_called(const char *name)
{
    int index = COUNT_OF(JOB_TOOLS) - 1;
    while (index >= 0 && !text_equal(JOB_TOOLS[index].name, name))
        index--;
    return index;
}

bool tool_exists(const char *name)
{
    return stage_called(name) || job_tool_called(name) >= 0;
}

tool_answer_t tool_call(arena_t *arena, const workplace_t *workplace, const char *name, const json_t *arguments)
{
    const int index = job_tool_called(name);
    return index >= 0 ? JOB_TOOLS[index].call(arena, workplace, arguments)
                      : start(arena, workplace, stage_called(name), arguments);
}
