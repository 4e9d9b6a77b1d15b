#include "batch/sheet.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/csv.h"

#include <math.h>

enum { LARGEST_SHEET = 1 << 28 };

// clang-format off
typedef enum { ID, MODEL, OBJECT, STATE, KIND, PLAN, RUNNER_UP, CONFIDENCE, HEIGHT, HINTS, NEEDS_REVIEW, MESSAGE,
               OUTPUT, GUESSED, COLUMN_COUNT } column_t;
static const char *const HEADINGS[COLUMN_COUNT] = {"id", "file", "object", "state", "kind", "plan", "runner_up",
    "confidence", "height", "hints", "needs_review", "message", "output", "guessed"};
// clang-format on
static const column_t COLUMN_OF[GUESS_COUNT] = {KIND, PLAN, HEIGHT, HINTS};

// The last column is this, and then NAME=VALUE for each guess that stands.
static const char FORMAT[] = "v1";

typedef struct {
    arena_t *arena;
    const char *path;
    rows_t rows;
    int row;                  // the heading's, and then the one being read
    int places[COLUMN_COUNT]; // or -1
} reader_t;

static bool find_heading(reader_t *reader)
{
    for (reader->row = 0; reader->row < reader->rows.count; reader->row++) {
        const words_t cells = reader->rows.items[reader->row];
        for (column_t column = 0; column < COLUMN_COUNT; column++) {
            reader->places[column] = cells.count - 1;
            while (reader->places[column] >= 0 &&
                   !text_equal_any_case(cells.items[reader->places[column]], HEADINGS[column]))
                reader->places[column]--;
        }
        if (reader->places[ID] >= 0 && reader->places[GUESSED] >= 0)
            return true;
    }
    return false;
}

static const char *cell_at(const reader_t *reader, column_t column)
{
    const words_t cells = reader->rows.items[reader->row];
    const int place = reader->places[column];
    return place >= 0 && place < cells.count ? cells.items[place] : "";
}

// In the form in which it was written: a spreadsheet shows 1.5 as 1,5 or 1.500, and capitalises words.
static const char *value_at(const reader_t *reader, guess_t guess)
{
    const char *cell = cell_at(reader, COLUMN_OF[guess]);
    if (guess == GUESS_HINTS)
        return !*cell || path_is_absolute(cell)
                   ? cell
                   : folder_resolve(reader->arena,
                                    path_join(reader->arena, path_folder(reader->arena, reader->path), cell));
    char *value = text_lower(reader->arena, cell), *end = value + strlen(value), *comma = strchr(value, ',');
    if (comma)
        *comma = '.';
    double number = 0;
    return number_parse_double(value, end, &number) == end
               ? arena_format(reader->arena, "%s", number_from_double(number).text)
               : value;
}

typedef struct {
    arena_t *arena;
    given_option_t given;
} trial_t;

static void try_value(void *argument)
{
    trial_t *trial = argument;
    options_to_words(trial->arena, stage_called("make"), (given_options_t){&trial->given, 1, 1}, &(words_t){0});
    if (trial->given.option->type == SINEW_OPTION_FILE && !file_exists(trial->given.value))
        fail(arena_context(trial->arena), FAILURE_INPUT, "there is no file %s; give its path from the sheet's folder",
             trial->given.value);
}

static void read_row(const reader_t *reader, json_t *corrections)
{
    arena_t *arena = reader->arena;
    context_t *context = arena_context(arena);
    const char *guessed = arena_format(arena, "%s ", cell_at(reader, GUESSED));
    if (!text_starts_with(guessed, arena_format(arena, "%s ", FORMAT)))
        fail(context, FAILURE_INPUT,
             "%s: row %d: its 'guessed' cell is not as this version wrote it; leave that column alone", reader->path,
             reader->row + 1);
    for (guess_t guess = 0; guess < GUESS_COUNT; guess++) {
        const char *name = guess_names[guess], *value = value_at(reader, guess);
        if (!*value || strstr(guessed, arena_format(arena, " %s=%s ", name, value)))
            continue;
        if (!context_try(context, try_value,
                         &(trial_t){arena, {stage_option_called(stage_called("make"), name), value}}))
            fail(context, FAILURE_INPUT, "%s: row %d, column '%s': %s", reader->path, reader->row + 1, name,
                 context->message);
        json_put_string(arena, corrections, name, value);
    }
}

void sheet_read(arena_t *arena, sheet_t *sheet, const char *path)
{
    const bytes_t text = file_read(arena, path, LARGEST_SHEET);
    reader_t reader = {arena, .path = path};
    bool found = false;
    for (const char *delimiter = ",;\t"; *delimiter && !found; delimiter++) {
        reader.rows = csv_read(arena, path, text, *delimiter);
        found = find_heading(&reader);
    }
    if (!found)
        fail(arena_context(arena), FAILURE_INPUT,
             "%s: no row has the headings 'id' and 'guessed'; keep those columns of the batch's sheet, and save it as "
             "CSV in UTF-8",
             path);
    sheet->rows = sheet->rows ? sheet->rows : json_new_object(arena);
    for (reader.row++; reader.row < reader.rows.count; reader.row++)
        if (*cell_at(&reader, ID) && *cell_at(&reader, GUESSED))
            read_row(&reader, json_put_object(arena, sheet->rows, text_lower(arena, cell_at(&reader, ID))));
}

corrections_t sheet_corrections(const sheet_t *sheet, const char *id, corrections_t otherwise)
{
    const json_t *row = json_get(sheet->rows, id);
    for (guess_t guess = 0; guess < GUESS_COUNT && row; guess++)
        otherwise.values[guess] = json_string(json_get(row, guess_names[guess]), NULL);
    return otherwise;
}

const char *job_doubt(const queued_job_t *job)
{
    if (job->state != JOB_DONE)
        return *job->message ? job->message : "it has not run yet";
    const json_t *findings = json_get(job->result, "findings");
    for (int i = 0; i < json_count(findings); i++)
        if (!text_equal(json_string(json_get(json_at(findings, i), "severity"), ""), "info"))
            return json_string(json_get(json_at(findings, i), "message"), "");
    return job->gate_missed ? "it is not what was required" : NULL;
}

static const char *figure_of(arena_t *arena, const json_t *result, const char *key)
{
    const double value = json_number(json_get(result, key), NAN);
    return isfinite(value) ? arena_format(arena, "%s", number_from_double(round(1000 * value) / 1000).text) : NULL;
}

static void add_row(buffer_t *text, const queued_job_t *job, const sheet_t *newer)
{
    arena_t *arena = text->arena;
    const task_t task = task_of_job(arena, job);
    const corrections_t corrections = sheet_corrections(newer, task.id, task.corrections);
    const char *plan = json_string(json_get(job->result, "plan"), NULL);
    const char *output = json_string(json_get(job->result, "output"), NULL);
    const char *cells[COLUMN_COUNT] = {
        [ID] = task.id,
        [MODEL] = task.input.label,
        [OBJECT] = task.input.object,
        [STATE] = job_state_name(job->state),
        [KIND] = json_string(json_get(job->result, "kind"), plan ? "deforming" : NULL),
        [PLAN] = plan,
        [RUNNER_UP] = json_string(json_get(job->result, "runner_up"), NULL),
        [CONFIDENCE] = figure_of(arena, job->result, "confidence"),
        [HEIGHT] = figure_of(arena, job->result, "height"),
        [NEEDS_REVIEW] = job_doubt(job) && !task_is_waived(&task) ? "yes" : "no",
        [MESSAGE] = job_doubt(job),
        [OUTPUT] = output ? path_join(arena, path_folder(arena, task.stem), path_name(output)) : NULL,
        [GUESSED] = FORMAT,
    };
    for (guess_t guess = 0; guess < GUESS_COUNT; guess++) {
        const char **cell = &cells[COLUMN_OF[guess]];
        if (corrections.values[guess])
            *cell = corrections.values[guess];
        else if (*cell)
            cells[GUESSED] = arena_format(arena, "%s %s=%s", cells[GUESSED], guess_names[guess], *cell);
    }
    csv_add_row(text, cells, COLUMN_COUNT);
}

void sheet_write(arena_t *arena, const char *path, queued_jobs_t jobs, const sheet_t *newer)
{
    buffer_t text = {.arena = arena_open(arena)};
    csv_add_row(&text, HEADINGS, COLUMN_COUNT);
    for (int i = 0; i < jobs.count; i++)
        add_row(&text, &jobs.items[i], newer);
    file_write(text.arena, path, (bytes_t[]){buffer_bytes(&text)}, 1);
    arena_close(text.arena);
}
