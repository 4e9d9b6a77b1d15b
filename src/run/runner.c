// Runs a stage: opens what its options name, checks what it needs, and saves what it made. No stage touches a file.
#include "sinew/run.h"

#include "base/file.h"
#include "base/path.h"
#include "run/call.h"
#include "run/document.h"
#include "run/paths.h"
#include "run/report.h"
#include "run/value.h"

#include <assert.h>

typedef struct {
    const sinew_options *options;
    sinew_report *report;
    const char *input_path, *output_path; // NULL for a run in memory
    sinew_document *input, *handle;
    job_t job;
    document_t *result;
} run_t;

static unsigned assets_of(const document_t *document)
{
    return (document->skins.count ? ASSET_SKELETON | ASSET_WEIGHTS : 0) | (document->clips.count ? ASSET_CLIPS : 0);
}

static void check_needs(const run_t *run)
{
    const stage_t *stage = run->options->stage;
    unsigned missing = stage->needs & ~assets_of(run->job.document);
    for (int i = 0; i < stage->option_count; i++)
        if (options_text(run->options, i))
            missing &= ~stage->options[i].brings;
    if (!missing)
        return;
    const asset_t first = missing & -missing;
    fail(arena_context(run->job.scratch), FAILURE_INPUT, "%s has no %s; 'sinew %s' makes one",
         run->input_path ? run->input_path : "the model", asset_name(first), stage_making(first)->info.name);
}

static const input_file_t *open_input(const run_t *run, const sinew_option_info *option, const char *path)
{
    arena_t *scratch = run->job.scratch;
    input_file_t *file = COPY(scratch, input_file_t, (&(input_file_t){path, .choice = -1}), 1);
    if (option->choices && !*path_extension(path) && !*path_folder(scratch, path))
        file->choice = value_choice(scratch, option, path);
    else
        file->bytes = file_read(scratch, path, options_for_reading(run->options).limits.file_size);
    return file;
}

static void open_file(const run_t *run, const sinew_option_info *option, const char *path, void *field)
{
    arena_t *scratch = run->job.scratch;
    const read_options_t reading = options_for_reading(run->options);
    if (option->type == SINEW_OPTION_MODEL)
        *(const document_t **)field = io_read(scratch, path, &reading, run->job.findings);
    else if (option->type == SINEW_OPTION_FILE)
        *(const input_file_t **)field = open_input(run, option, path);
    else if (option->type == SINEW_OPTION_OUTPUT)
        *(bytes_t **)field = NEW(scratch, bytes_t, 1);
}

static const void *open_settings(const run_t *run)
{
    const stage_t *stage = run->options->stage;
    char *settings = arena_copy(run->job.scratch, run->options->settings, 1, stage->settings_size);
    for (int i = 0; i < stage->option_count; i++) {
        const option_t *option = &stage->options[i];
        const char *text = options_text(run->options, i) ? options_text(run->options, i) : option->info.preset;
        if (text)
            open_file(run, &option->info, text, settings + option->field);
    }
    return settings;
}

static void write_further_outputs(const run_t *run)
{
    const stage_t *stage = run->options->stage;
    for (int i = 0; i < stage->option_count; i++) {
        if (stage->options[i].info.type != SINEW_OPTION_OUTPUT || !options_text(run->options, i))
            continue;
        const void *field = (const char *)run->job.settings + stage->options[i].field;
        file_write(run->job.scratch, options_text(run->options, i), *(bytes_t *const *)field, 1);
    }
}

static void call_stage(void *argument)
{
    run_t *run = argument;
    run->result = run->options->stage->run(&run->job);
}

// A stage knows no paths, so the model's is put before what it says of the model.
static void call_stage_naming_input(run_t *run)
{
    context_t *context = arena_context(run->job.scratch);
    if (context_try(context, call_stage, run))
        return;
    if (run->input_path && context->failure != FAILURE_USAGE && context->failure != FAILURE_CANCELLED)
        fail(context, context->failure, "%s: %s", run->input_path, context->message);
    fail(context, context->failure, "%s", context->message);
}

static void run_stage(run_t *run, arena_t *arena, arena_t *scratch, const document_t *document)
{
    const stage_t *stage = run->options->stage;
    run->job = (job_t){.arena = arena,
                       .scratch = scratch,
                       .document = document,
                       .findings = &run->report->findings,
                       .results = json_new_object(scratch)};
    check_needs(run);
    run->job.settings = open_settings(run);
    call_stage_naming_input(run);
    assert((assets_of(run->result) & stage->makes) == stage->makes);
    for (int i = 0; i < stage->result_count; i++)
        assert(json_get(run->job.results, stage->results[i].name));
    document_record(arena, run->result, stage->info.name, options_history(scratch, run->options));
    report_set_run(run->report, run->job.results, run->job.summary, run->output_path);
}

static void run_in_memory(call_t *call)
{
    run_t *run = call->arguments;
    run->report = report_or_spare(call->scratch, run->report);
    options_check(run->options);
    check_further_outputs(call->scratch, run->options, NULL, NULL);
    run_stage(run, call_keep(call), call->scratch, run->input->document);
    write_further_outputs(run);
    run->handle = document_handle(call_keep(call), run->result, run->input);
}

static void run_on_files(call_t *call)
{
    run_t *run = call->arguments;
    arena_t *arena = call->scratch;
    run->report = report_or_spare(arena, run->report);
    options_check(run->options);
    run->output_path = choose_output(arena, run->options, run->input_path, run->output_path);
    check_further_outputs(arena, run->options, run->input_path, run->output_path);
    checkpoint(arena_context(arena), "reading", 0);
    const read_options_t reading = options_for_reading(run->options);
    run_stage(run, arena, arena, io_read(arena, run->input_path, &reading, &run->report->findings));
    checkpoint(arena_context(arena), "writing", 0.95);
    write_further_outputs(run);
    io_write(arena, run->result, run->output_path, &run->report->findings);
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
    *result = run.handle;
    return status;
}

sinew_status sinew_run_file(const sinew_options *options, const char *input, const char *output, sinew_report *report)
{
    return perform(run_on_files,
                   &(run_t){.options = options, .report = report, .input_path = input, .output_path = output});
}
