#include "queue/staging.h"

#include "base/buffer.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

enum { EXIT_DONE = 0, EXIT_GATE_MISSED = 3, LONGEST_QUOTE = 300 };

static const char PICTURE[] = ".picture.png", HIDDEN[] = ".sinew-job-";

static const char *placed(arena_t *arena, const queued_job_t *job, const char *path)
{
    return path_is_absolute(path) ? path : path_join(arena, job->request.folder, path);
}

// What the staging folder lies beside, or NULL if the job writes nothing.
static const char *anchor(const queued_job_t *job)
{
    return job->request.output ? job->request.output : job->request.picture;
}

static const char *hidden_name(arena_t *arena, const queued_job_t *job)
{
    return arena_format(arena, "%s%.16s", HIDDEN,
                        digest_of(arena, (bytes_t[]){bytes_of_text(path_name(anchor(job)))}, 1));
}

// What the staging folder adds to a path. Each attempt has its own.
static const char *detour(arena_t *arena, const queued_job_t *job)
{
    return arena_format(arena, "%s-%lld/%d/", hidden_name(arena, job), (long long)job->id, job->attempts);
}

static const char *staged(arena_t *arena, const queued_job_t *job, const char *name)
{
    return arena_format(arena, "%s%s%s", path_folder(arena, anchor(job)), detour(arena, job), name);
}

void staging_clear(arena_t *arena, const queued_job_t *job)
{
    if (!anchor(job))
        return;
    const char *folder = placed(arena, job, staged(arena, job, ""));
    folder_remove(path_folder(arena, text_copy(arena, folder, strlen(folder) - 1)));
}

void staging_sweep(arena_t *arena, const char *folder)
{
    const file_names_t names = file_list(arena, folder);
    for (int i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], HIDDEN))
            folder_remove(path_join(arena, folder, names.items[i]));
}

const char *const *staging_begin(arena_t *arena, const queued_job_t *job)
{
    words_t words = {0};
    PUSH(arena, words, process_self(arena));
    PUSH(arena, words, job->request.arguments.items[0]);
    PUSH(arena, words, "--json");
    PUSH(arena, words, "--progress");
    staging_clear(arena, job);
    if (anchor(job))
        folder_make(arena, placed(arena, job, staged(arena, job, "")));
    if (job->request.output)
        PUSH(arena, words, arena_format(arena, "--output=%s", staged(arena, job, path_name(job->request.output))));
    if (job->request.picture)
        PUSH(arena, words, arena_format(arena, "--picture=%s", staged(arena, job, PICTURE)));
    for (int i = 1; i < job->request.arguments.count; i++)
        PUSH(arena, words, job->request.arguments.items[i]);
    PUSH(arena, words, NULL);
    return words.items;
}

typedef struct {
    arena_t *arena;
    queued_job_t *job;
    bytes_t printed;
} parsing_t;

// Paths in the result are made to name the files where they will be.
static void parse_result(void *argument)
{
    const parsing_t *parsing = argument;
    const char *hidden = anchor(parsing->job) ? detour(parsing->arena, parsing->job) : NULL;
    buffer_t text = {.arena = parsing->arena};
    for (size_t at = 0; at < parsing->printed.size;) {
        if (hidden && bytes_match(parsing->printed, at, hidden))
            at += strlen(hidden);
        else
            buffer_char(&text, (char)parsing->printed.data[at++]);
    }
    parsing->job->result = json_parse(parsing->arena, buffer_bytes(&text), JSON_DEFAULT_LIMITS);
}

static const char *crash_message(arena_t *arena, int exit_code, bytes_t complaints)
{
    bytes_t line = {0};
    for (size_t start = 0, end = 0; start < complaints.size && !line.size; start = ++end) {
        while (end < complaints.size && complaints.data[end] != '\n')
            end++;
        if (!bytes_match(complaints, start, PROGRESS_MARK))
            line = (bytes_t){complaints.data + start, end - start < LONGEST_QUOTE ? end - start : LONGEST_QUOTE};
    }
    return arena_format(arena, "its worker %s %d%s%.*s",
                        exit_code > PROCESS_SIGNALLED ? "was ended by signal" : "crashed with code",
                        exit_code > PROCESS_SIGNALLED ? exit_code - PROCESS_SIGNALLED : exit_code,
                        line.size ? ": " : "", (int)line.size, line.size ? (const char *)line.data : "");
}

void staging_judge(arena_t *arena, queued_job_t *job, int exit_code, bytes_t printed, bytes_t complaints)
{
    job->step = "";
    if (!context_try(arena_context(arena), parse_result, &(parsing_t){arena, job, printed}) ||
        exit_code > EXIT_GATE_MISSED)
        job->result = NULL;
    if (job->result && (exit_code == EXIT_DONE || exit_code == EXIT_GATE_MISSED)) {
        job->state = JOB_LANDING;
        job->gate_missed = exit_code == EXIT_GATE_MISSED;
        return;
    }
    const char *code = job_error_code(job);
    job->state = text_equal(code, "over_limit") || text_equal(code, "out_of_memory") ? JOB_SKIPPED : JOB_FAILED;
    job->message =
        code ? json_string(json_get(job_error(job), "message"), "") : crash_message(arena, exit_code, complaints);
}

typedef struct {
    arena_t *arena;
    const queued_job_t *job;
} landing_t;

// The result itself goes last, so whoever sees it finds the files that go with it.
static void move_files(void *argument)
{
    arena_t *arena = ((landing_t *)argument)->arena;
    const queued_job_t *job = ((landing_t *)argument)->job;
    const char *from = placed(arena, job, staged(arena, job, "")),
               *to = path_folder(arena, placed(arena, job, anchor(job)));
    const char *last = path_name(json_string(json_get(job->result, "output"), ""));
    if (job->request.picture && file_exists(path_join(arena, from, PICTURE))) {
        const char *picture = placed(arena, job, job->request.picture);
        const bytes_t bytes = file_read(arena, path_join(arena, from, PICTURE), SIZE_MAX);
        folder_make(arena, path_folder(arena, picture));
        file_write(arena, picture, &bytes, 1); // perhaps on another disk
    }
    const file_names_t names = file_list(arena, from);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < names.count; i++)
            if (text_equal(names.items[i], last) == pass && !text_equal(names.items[i], PICTURE) &&
                file_exists(path_join(arena, from, names.items[i])))
                file_move(arena, path_join(arena, from, names.items[i]), path_join(arena, to, names.items[i]));
}

void staging_land(arena_t *arena, queued_job_t *job)
{
    context_t *context = arena_context(arena);
    job->state = JOB_DONE;
    if (anchor(job) && !context_try(context, move_files, &(landing_t){arena, job})) {
        job->state = JOB_FAILED;
        job->result = NULL;
        job->message = arena_format(arena, "%s", context->message);
    }
    staging_clear(arena, job);
}
