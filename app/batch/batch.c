// sinew batch: one job for each model, queued.
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/spelling.h"
#include "base/text.h"
#include "batch/slurm.h"
#include "batch/summary.h"
#include "queue/serve.h"

enum { USUAL_MEMORY_MIB = 4096 };

static const sinew_option_info options[] = {
    {"command", SINEW_OPTION_TEXT, "COMMAND", .help = "What to run on each. Otherwise rig, or make with a --target."},
    {"recipe", SINEW_OPTION_FILE, "FILE", .help = "Follow this recipe for each."},
    {"per-mesh", SINEW_OPTION_FLAG, .help = "Make a job of each mesh object, not of each file."},
    {"jobs", SINEW_OPTION_INTEGER, "N", "How many run at a time; 0 is one a core.", .preset = "0", .high = 1 << 16},
    {"time-limit", SINEW_OPTION_INTEGER, "S", "Skip a job that takes longer; 0 is no limit.", .preset = "600",
     .high = 1 << 24},
    {"no-pictures", SINEW_OPTION_FLAG, .help = "Draw no thumbnails."},
    {"detach", SINEW_OPTION_FLAG, .help = "Return at once, and leave the jobs running."},
    {"summarize", SINEW_OPTION_FLAG, .help = "Run nothing, and only write the sheet and the page again."},
    {"slurm", SINEW_OPTION_FLAG, .help = "Run the jobs as an array on a Slurm cluster that shares the folders."},
    {"sbatch", SINEW_OPTION_TEXT, "OPTION", "Pass this to sbatch, as in --sbatch=--partition=short.", .repeats = true},
    {"array-task", SINEW_OPTION_FLAG, .help = "Be one task of that array. It is what Slurm is given to run."},
    QUEUE_OPTION,
};

static const sinew_result_info results[] = {
    {"done", "How many of the batch's jobs are; likewise `failed`, `skipped`, `cancelled`, `queued` and `running`."},
    {"added", "How many jobs this command made, new or to run again."},
    {"jobs", "As `sinew jobs` lists them, each with `needs_review`."},
    {"sheet", "The path of the CSV of guesses."},
    {"page", "The path of the page of thumbnails; null with --detach."},
};

static const char *command_of(const front_call_t *call)
{
    const char *command = front_text(call, "command");
    if (command && front_text(call, "recipe"))
        fail(arena_context(call->arena), FAILURE_USAGE, "give --command or --recipe, not both");
    if (text_equal(command, "run"))
        fail(arena_context(call->arena), FAILURE_USAGE, "give a batch its recipe with --recipe");
    spelling_t spelling = {.word = command};
    for (int i = 0; command && sinew_stage_at(i); i++)
        spelling_offer(&spelling, sinew_stage_at(i)->name);
    if (command && !stage_called(command))
        fail(arena_context(call->arena), FAILURE_USAGE, "a batch cannot run '%s'; %s", command,
             spelling_advice(call->arena, &spelling, "'sinew --help' lists the commands"));
    bool makes = front_text(call, "recipe");
    for (int i = 0; i < call->passed.count; i++)
        makes |= text_equal(call->passed.items[i].option->name, "target");
    return command ? command : makes ? "make" : "rig";
}

static int threads_each(const front_call_t *call, int job_count)
{
    const int asked = front_number(call, "jobs"), workers = asked && asked < job_count ? asked : job_count;
    if (call->threads || front_flag(call, "slurm"))
        return call->threads ? call->threads : 1;
    return workers && workers < core_count() ? core_count() / workers : 1;
}

// `reading` gets the options by which a file is read.
static order_t order_of(const front_call_t *call, words_t *reading)
{
    arena_t *arena = call->arena;
    order_t order = {command_of(call), .folder = folder_resolve(arena, "."),
                     .time_limit = front_number(call, "time-limit"), .pictures = !front_flag(call, "no-pictures")};
    bool sets_height = false;
    for (int i = 0; i < call->passed.count; i++)
        sets_height |= text_equal(call->passed.items[i].option->name, "height");
    const sinew_stage_info *stage = stage_for(order.command, sets_height);
    for (given_option_t *given = call->passed.items; given < call->passed.items + call->passed.count; given++) {
        const sinew_option_info *option = given->option;
        if (option->type == SINEW_OPTION_OUTPUT)
            fail(arena_context(arena), FAILURE_USAGE,
                 "--%s names one file for all the jobs; give it in a recipe, where it is an ending", option->name);
        const bool is_limit = option->common && text_starts_with(option->name, "max-");
        options_to_words(arena, stage, (given_options_t){given, 1, 1}, is_limit ? &order.limits : &order.options);
        if (option->common)
            options_to_words(arena, stage, (given_options_t){given, 1, 1}, reading);
    }
    if (front_text(call, "recipe"))
        PUSH(arena, order.options, arena_format(arena, "--recipe=%s", front_text(call, "recipe")));
    const int memory = call->max_memory_mib ? call->max_memory_mib : USUAL_MEMORY_MIB;
    PUSH(arena, order.limits, arena_format(arena, "--max-memory-mib=%d", memory));
    PUSH(arena, *reading, order.limits.items[order.limits.count - 1]);
    return order;
}

static bool is_sheet(const char *path)
{
    return text_equal_any_case(path_extension(path), ".csv");
}

static const char *results_folder(const front_call_t *call)
{
    const char *folder = call->output;
    if (!folder && call->operands.count == 1 && is_sheet(call->operands.items[0]))
        folder = path_join(call->arena, path_folder(call->arena, call->operands.items[0]), ".");
    if (!folder)
        fail(arena_context(call->arena), FAILURE_USAGE, "name a folder for the results, as in: %s",
             call->front->info.example);
    return folder_resolve(call->arena, folder);
}

// Checks all that was asked for, and writes nothing.
static wanted_t read_wishes(const front_call_t *call, const char *folder)
{
    arena_t *arena = call->arena;
    if (!call->operands.count)
        fail(arena_context(arena), FAILURE_USAGE, "name the models or their folders, as in: %s",
             call->front->info.example);
    words_t models = {0}, reading = {0};
    order_t order = order_of(call, &reading);
    wanted_t wanted = {.results = folder};
    if (file_exists(path_join(arena, folder, SHEET_NAME)))
        sheet_read(arena, &wanted.sheet, path_join(arena, folder, SHEET_NAME));
    for (int i = 0; i < call->operands.count; i++)
        if (is_sheet(call->operands.items[i]))
            sheet_read(arena, &wanted.sheet, call->operands.items[i]);
        else
            PUSH(arena, models, call->operands.items[i]);
    wanted.inputs = inputs_find(arena, models, folder);
    if (front_flag(call, "per-mesh"))
        wanted.inputs = inputs_by_object(arena, wanted.inputs, reading);
    PUSH(arena, order.limits, arena_format(arena, "--threads=%d", threads_each(call, wanted.inputs.count)));
    if (models.count || call->passed.count || front_text(call, "command") || front_text(call, "recipe"))
        wanted.order = COPY(arena, order_t, &order, 1);
    return wanted;
}

static batch_plan_t plan_over(front_call_t *call, const wanted_t *wanted, queued_jobs_t old)
{
    if (!old.count && !wanted->inputs.count)
        fail(arena_context(call->arena), FAILURE_USAGE,
             "no batch is known to write to %s; give the sheet after the models and options of the first command",
             wanted->results);
    const batch_plan_t plan = plan_batch(call->arena, wanted, old);
    json_put_int(call->arena, call->results, "added", plan.added.count);
    return plan;
}

typedef struct {
    front_call_t *call;
    const wanted_t *wanted;
    queue_t *queue;
    int waiting, ended;
} local_t;

static void submit(void *argument)
{
    const local_t *local = argument;
    arena_t *arena = local->call->arena;
    const char *folder = local->wanted->results;
    const batch_plan_t plan = plan_over(local->call, local->wanted, queue_jobs(arena, local->queue, folder));
    for (int i = 0; i < plan.dropped.count; i++)
        queue_forget(arena, local->queue, plan.dropped.items[i].id);
    for (queued_job_t *job = plan.added.items; job < plan.added.items + plan.added.count; job++) {
        job->id = queue_submit(arena, local->queue, folder, &job->request);
        if (job_ended(job))
            queue_update(arena, local->queue, job, JOB_QUEUED);
    }
    const char *closing[] = {"batch", "--summarize", "--queue", queue_path(local->queue), "-o", folder};
    queue_set_command(arena, local->queue, folder,
                      &(batch_command_t){front_number(local->call, "jobs"), {closing, COUNT_OF(closing), 0}});
}

static void show_progress(void *user, const queued_job_t *job)
{
    local_t *local = user;
    local->ended++;
    if (!local->call->quiet || local->call->console->lines)
        console_progress(local->call->console, job->request.name,
                         local->ended < local->waiting ? (double)local->ended / local->waiting : 1);
}

static void run_here(front_call_t *call, const wanted_t *wanted)
{
    arena_t *arena = call->arena;
    local_t local = {call, wanted, .queue = queue_open(arena, front_text(call, "queue"))};
    if (!front_flag(call, "detach"))
        serve_begin(arena, local.queue, wanted->results);
    queue_transaction(arena, local.queue, submit, &local);
    summary_of_start(call, wanted->results, queue_jobs(arena, local.queue, wanted->results), &wanted->sheet);
    local.waiting = (int)json_number(json_get(call->results, "queued"), 0);
    if (front_flag(call, "detach")) {
        queue_start(arena, local.queue, wanted->results);
        call->summary = arena_format(arena, "%d queued; 'sinew jobs' follows them", local.waiting);
        return;
    }
    serve_jobs(arena, local.queue, &(serving_t){wanted->results, front_number(call, "jobs"), show_progress, &local});
    summary_of_end(call, wanted->results, queue_jobs(arena, local.queue, wanted->results));
}

static void run_on_slurm(front_call_t *call, const wanted_t *wanted)
{
    arena_t *arena = call->arena;
    const char *folder = wanted->results;
    const bool detaches = front_flag(call, "detach");
    slurm_wait(arena, folder, false);
    const batch_plan_t plan = plan_over(call, wanted, slurm_jobs(arena, folder));
    slurm_store(arena, folder, &plan);
    summary_of_start(call, folder, slurm_jobs(arena, folder), &wanted->sheet);
    slurm_submit(
        arena, folder,
        &(submission_t){front_number(call, "jobs"), threads_each(call, 0), front_texts(call, "sbatch"), detaches});
    call->summary = "submitted; 'squeue' follows the jobs";
    if (detaches)
        return;
    slurm_wait(arena, folder, true);
    summary_of_end(call, folder, slurm_jobs(arena, folder));
}

static void summarize(front_call_t *call, const char *folder)
{
    const queued_jobs_t jobs =
        front_flag(call, "slurm") ? slurm_jobs(call->arena, folder)
                                  : queue_jobs(call->arena, queue_open(call->arena, front_text(call, "queue")), folder);
    if (!jobs.count)
        fail(arena_context(call->arena), FAILURE_USAGE, "no batch is known to write to %s; check -o", folder);
    json_put_int(call->arena, call->results, "added", 0);
    summary_of_end(call, folder, jobs);
}

static void run(front_call_t *call)
{
    const char *folder = results_folder(call);
    if (front_flag(call, "array-task")) {
        slurm_run_task(call->arena, folder);
    } else if (front_flag(call, "summarize")) {
        summarize(call, folder);
    } else {
        const wanted_t wanted = read_wishes(call, folder);
        folder_make(call->arena, folder);
        (front_flag(call, "slurm") ? run_on_slurm : run_here)(call, &wanted);
    }
}

const front_t batch_front = {
    .info = {"batch", "Run a command on many models.",
             "Makes a job of each file, walks folders and mirrors them in the folder that -o names. A job that fails "
             "or is over a limit, of which memory's is 4096 MiB here, does not stop the rest. The same command again "
             "runs only what is left or has changed. Correct the guesses in batch.csv and give that file as the "
             "input to run those rows again.",
             "sinew batch models/ -o rigged/"},
    .operands = "INPUT... -o DIR",
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .passes_options = true,
    .run = run,
};
