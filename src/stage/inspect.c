// sinew inspect: what a model is, and what stands between it and being animated.
#include "base/buffer.h"
#include "doc/objects.h"
#include "report/checklist.h"
#include "stage/kind.h"

typedef struct {
    int kind;
    bool objects;
} settings_t;

static const float SURE_KIND = 0.7f;

static const option_t options[] = {
    KIND_OPTION(settings_t),
    {{"objects", SINEW_OPTION_FLAG, .help = "Only list the scene's objects."}, .field = offsetof(settings_t, objects)},
};

static const sinew_result_info results[] = {
    {"kind", "`deforming`, `mechanical` or `static`."},
    {"kind_confidence", "That the kind is right, from 0 to 1."},
    {"plan", "The body plan of a deforming model, else null."},
    {"triangles", "How many the scene shows."},
    {"objects", "The scene's objects, as --object takes them. With --objects, the other fields are null."},
    {"size", "The width, height and depth in metres, standing upright."},
    {"checks", "Those that concern the kind, each with its `id`, `ok` and `count`. One that failed also has a "
               "`message`, a `place` in words, world `points`, a `fix` and the `verdict` that it calls for."},
    {"verdict", "`ready`, `fix`, `retopologise` or `regenerate`."},
    {"notes", "Its `prompt`, `generator`, `reference_images`, `intended_motion` and `review_notes`, where noted."},
    {"history", "What Sinew has done to the file, oldest first, each with its `stage` and `options`."},
};

static void list_objects(job_t *job)
{
    const object_names_t names = document_objects(job->scratch, job->document);
    json_t *list = json_put_array(job->scratch, job->results, "objects");
    buffer_t text = {.arena = job->scratch};
    for (int i = 0; i < names.count; i++) {
        json_put_string(job->scratch, list, NULL, names.items[i]);
        buffer_format(&text, "%s\n", names.items[i]);
    }
    job->text = buffer_string(&text);
    job->summary = arena_format(job->scratch, "%d object%s", names.count, names.count == 1 ? "" : "s");
}

static document_t *inspect(job_t *job)
{
    const settings_t *settings = job->settings;
    list_objects(job);
    if (settings->objects) {
        for (int i = 0; i < COUNT_OF(results); i++)
            if (!json_has(job->results, results[i].name))
                json_put_copy(job->scratch, job->results, results[i].name, NULL);
        return NULL;
    }
    const input_file_t source = job->source ? *job->source : (input_file_t){0};
    const checklist_t list =
        checklist_make(job->scratch, job->document, &(checklist_options_t){settings->kind, source.path, source.bytes});
    if (list.kind.confidence < SURE_KIND)
        findings_add(job->findings, SEVERITY_INFO, "kind_unsure", "if it is not, set --kind",
                     "the model was taken to be %s, but its shape leaves room for doubt", kind_name(list.kind.kind));
    int failed = 0;
    for (int c = 0; c < list.checks.count; c++)
        failed += list.checks.items[c].count > 0;
    checklist_to_json(job->scratch, job->results, &list);
    job->text = checklist_text(job->scratch, &list);
    job->summary = arena_format(job->scratch, "%s, %d of %d checks passed, verdict: %s", kind_name(list.kind.kind),
                                list.checks.count - failed, list.checks.count, verdict_name(list.verdict));
    return NULL;
}

const stage_t inspect_stage = {
    .info = {"inspect", "Say what a model is, and what must be mended before it moves.",
             "Tells whether the model deforms, is mechanical or is static, and runs the checklist for that kind. Each "
             "failed check has a count, a place and the command that fixes it. Nothing is written.",
             "sinew inspect hero.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .product = PRODUCT_REPORT,
    .run = inspect,
};
