// Runs a command: its stage, then what the target and the options of saving ask for. No stage touches a file.
#include "sinew/run.h"

#include "base/path.h"
#include "base/text.h"
#include "doc/objects.h"
#include "run/call.h"
#include "run/document.h"
#include "run/outputs.h"
#include "run/recipe/cook.h"
#include "run/report.h"
#include "run/target.h"

typedef struct {
    const sinew_options *options;
    sinew_report *report;
    const char *input_path, *output_path; // NULL for a run in memory
    sinew_document *input, *result;
    cooking_t *cooking; // if the command follows a recipe
} run_t;

static chain_t begin(run_t *run, arena_t *arena, arena_t *scratch)
{
    run->report = report_or_spare(scratch, run->report);
    options_check(run->options);
    chain_t chain = chain_begin(arena, scratch, run->options, &run->report->findings);
    if (run->options->stage->conducts)
        run->cooking = cooking_begin(&chain, run->options->stage, run->input_path);
    target_apply(&chain);
    return chain;
}

static const document_t *chosen_part(const run_t *run, const chain_t *chain, const document_t *document)
{
    const char *object = run->options->common.object;
    return object ? document_keep_object(chain->arena, document, object) : document;
}

static job_t run_command(chain_t *chain, const stage_t *stage)
{
    const job_t job = chain_step(chain, stage);
    if (stage->product == PRODUCT_MODEL)
        chain_finish(chain);
    chain_report_untaken(chain, stage);
    return job;
}

static void report_run(const run_t *run, const job_t *job, const char *output)
{
    report_set_run(run->report, (outcome_of_run_t){job->results, job->summary, job->text, output, job->gate_missed});
}

static void run_in_memory(call_t *call)
{
    run_t *run = call->arguments;
    const stage_t *stage = run->options->stage;
    chain_t chain = begin(run, call_keep(call), call->scratch);
    if (stage->product == PRODUCT_PICTURE)
        fail(arena_context(call->scratch), FAILURE_USAGE, "%s makes a picture, not a document; use sinew_run_file",
             stage->info.name);
    chain.document = chosen_part(run, &chain, run->input->document);
    chain.extension = output_extension(&chain, stage, NULL);
    outputs_require_writable(&chain, stage, NULL, false);
    const job_t job =
        run->cooking ? cook(run->cooking, &chain, &(const char *){NULL}, NULL) : run_command(&chain, stage);
    report_run(run, &job, NULL);
    outputs_write(&chain, &(file_set_t){0}, NULL);
    run->result = document_handle(chain.arena, chain.document, run->input);
    run->result->saving = chain.saving;
}

static void list_files(const chain_t *chain, json_t *results, const file_set_t *files, const char *output)
{
    json_t *others = json_put_array(chain->scratch, results, "files");
    for (int i = 0; i < files->count; i++)
        if (!text_equal(files->items[i].path, output))
            json_put_string(chain->scratch, others, NULL, files->items[i].path);
    for (int i = 0; i < chain->outputs.count; i++)
        json_put_string(chain->scratch, others, NULL, chain->outputs.items[i].path);
    json_t *dropped = json_put_array(chain->scratch, results, "dropped");
    for (int i = 0; i < chain->findings->list.count; i++)
        if (text_equal(chain->findings->list.items[i].code, "format_cannot_hold"))
            json_put_string(chain->scratch, dropped, NULL, chain->findings->list.items[i].message);
}

static const document_t *read_source(chain_t *chain, input_file_t *source)
{
    checkpoint(arena_context(chain->scratch), "reading", 0);
    source->bytes = file_read(chain->arena, source->path, chain->reading.limits.file_size);
    return io_parse(chain->arena, source->path, source->bytes, &chain->reading, chain->findings);
}

// The user's name for the result, or NULL if they left it, or its format, to us.
static const char *named_output(const run_t *run)
{
    return run->output_path && !text_equal(path_extension(run->output_path), ".*") ? run->output_path : NULL;
}

static const char *chosen_output(const run_t *run, const chain_t *chain, const char *extension)
{
    const char *pattern = run->output_path;
    return pattern
               ? arena_format(chain->scratch, "%.*s%s", (int)(path_extension(pattern) - pattern), pattern, extension)
               : output_beside_source(chain, run->options->stage, extension);
}

// `output` may change to a format that can hold the result.
static job_t run_and_encode(const run_t *run, chain_t *chain, const char **output, file_set_t *files)
{
    arena_t *arena = chain->scratch;
    const stage_t *stage = run->options->stage;
    const document_t *read = chain->document;
    const job_t job = run_command(chain, stage);
    checkpoint(arena_context(arena), "writing", 0.95);
    if (stage->product == PRODUCT_MODEL) {
        if (!named_output(run) && !wish_named(&chain->wishes, "format") && !io_can_hold(*output, read, chain->document))
            *output = chosen_output(run, chain, ".glb");
        encode_result(arena, chain->document, &chain->saving, *output, chain->findings, files);
    } else if (stage->product == PRODUCT_PICTURE) {
        PUSH(arena, *files, {*output, COPY(arena, bytes_t, &job.picture, 1), 1});
    }
    return job;
}

static void run_on_files(call_t *call)
{
    run_t *run = call->arguments;
    arena_t *arena = call->scratch;
    const stage_t *stage = run->options->stage;
    chain_t chain = begin(run, arena, arena);
    input_file_t source = {run->cooking ? run->cooking->model : run->input_path, .choice = -1};
    chain.source = &source;
    const char *output = named_output(run);
    chain.extension = output_extension(&chain, stage, output);
    if (!output && (run->output_path || stage->product != PRODUCT_REPORT))
        output = chosen_output(run, &chain, chain.extension);
    outputs_require_writable(&chain, stage, output, named_output(run));
    chain.document = chosen_part(run, &chain, read_source(&chain, &source));
    file_set_t files = {0};
    const job_t job =
        run->cooking ? cook(run->cooking, &chain, &output, &files) : run_and_encode(run, &chain, &output, &files);
    list_files(&chain, job.results, &files, output);
    report_run(run, &job, output);
    outputs_write(&chain, &files, named_output(run));
}

static sinew_status perform(void (*body)(call_t *call), run_t *run)
{
    sinew_report *const callers = run->report;
    const sinew_status status = call_guarded(arena_context(run->options->arena), body, run);
    if (status != SINEW_OK)
        report_clear_run(callers);
    return status;
}

sinew_status sinew_run(const sinew_options *options, sinew_document *input, sinew_report *report,
                       sinew_document **result)
{
    run_t run = {.options = options, .report = report, .input = input};
    const sinew_status status = perform(run_in_memory, &run);
    *result = run.result;
    return status;
}

sinew_status sinew_run_file(const sinew_options *options, const char *input, const char *output, sinew_report *report)
{
    return perform(run_on_files,
                   &(run_t){.options = options, .report = report, .input_path = input, .output_path = output});
}
