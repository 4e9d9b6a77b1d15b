// sinew review: the movement test, with its report and its release record.
#include "base/digest.h"
#include "base/path.h"
#include "motion/contract.h"
#include "report/review/poses.h"
#include "report/review/record.h"
#include "stage/kind.h"
#include "stage/targets.h"

#include <limits.h>

typedef struct {
    int require, kind;
    bytes_t *report, *record;
    const input_file_t *poses, *contract, *target;
    budgets_t budgets;
    const document_t *against;
    texts_t accepts;
    const char *reviewer, *revision;
} settings_t;

static const char *const requirements[] = {"pass", "conditional", "revise", "none", NULL}; // as the statuses run

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"require", SINEW_OPTION_CHOICE, "STATUS", "Exit with 3 unless the status is this or better.", .preset = "none",
      .choices = requirements},
     FIELD(require)},
    {{"report", SINEW_OPTION_OUTPUT, "FILE", .help = "Write one HTML page with the verdict and pictures of each pose."},
     FIELD(report)},
    {{"poses", SINEW_OPTION_FILE, "FILE", .help = "Try these poses too."}, FIELD(poses)},
    {{"contract", SINEW_OPTION_FILE, "FILE", .help = "Hold the skeleton and the clips to this contract."},
     FIELD(contract)},
    {{"against", SINEW_OPTION_MODEL, "OTHER",
      .help = "Measure what differs from this version, and show the two side by side."},
     FIELD(against)},
    {{"target", SINEW_OPTION_FILE, "ENGINE", "Hold the model to this engine's budgets.", .choices = target_choices},
     FIELD(target)},
    {{"budget", SINEW_OPTION_INTEGER, "N", "The most triangles that the asset should have.", .low = 1, .high = INT_MAX},
     FIELD(budgets.triangles)},
    {{"max-joints", SINEW_OPTION_INTEGER, "N", "The most joints in the skin.", .low = 1, .high = 1024},
     FIELD(budgets.joints)},
    {{"influences", SINEW_OPTION_INTEGER, "N", "The most joints that may move one vertex.", .low = 1,
      .high = RIG_MOST_INFLUENCES},
     FIELD(budgets.influences)},
    {{"max-texture", SINEW_OPTION_INTEGER, "PIXELS", "The longest side that a texture may have.", .low = 1,
      .high = 1 << 16},
     FIELD(budgets.texture)},
    {{"record", SINEW_OPTION_OUTPUT, "FILE", .help = "Write the release record, as JSON."}, FIELD(record)},
    {{"accept", SINEW_OPTION_TEXT, "CONCERN=OWNER",
      "Leave a concern, given by its id or its code, out of the status, and record who answers for it.",
      .repeats = true},
     FIELD(accepts)},
    {{"reviewer", SINEW_OPTION_TEXT, "NAME", .help = "Who signs the record."}, FIELD(reviewer)},
    {{"revision", SINEW_OPTION_TEXT, "TEXT", .help = "The asset's version, for the record."}, FIELD(revision)},
    KIND_OPTION(settings_t),
};

static const sinew_result_info results[] = {
    {"status", "`pass`, `conditional`, `revise` or `reject`."},
    {"advice", "For a model with no rig: `rig`, `retopologise`, `static_prop` or `regenerate`. Otherwise null."},
    {"kind", "`deforming`, `mechanical` or `static`."},
    {"plan", "The body plan of a deforming model, else null."},
    {"concerns", "Worst first, each with its `id`, `code`, `status`, `place`, `message` and `fix`; and where it has "
                 "them, its `amount`, `limit`, `pose`, world `point` and `owner`."},
    {"poses", "Each stress pose's `name`, and the worst of each measure in it."},
    {"parts", "Each moving part's `name`, `type`, `range` and `free` range."},
    {"clips", "Each clip's `name` and its flaws, in metres and degrees."},
    {"transitions", "Each change of clip that was tried: `from`, `to` and its flaws."},
    {"differences", "From --against, each with its `subject` and `message`."},
};

static const char *owner_in(arena_t *arena, const char *accept)
{
    const char *sign = strchr(accept, '=');
    if (!sign || sign == accept || !sign[1])
        fail(arena_context(arena), FAILURE_USAGE,
             "--accept takes a concern and its owner, as in stretch:left_hip=Ana, and not '%s'", accept);
    return sign + 1;
}

static review_options_t options_of(const job_t *job)
{
    const settings_t *settings = job->settings;
    const input_file_t source = job->source ? *job->source : (input_file_t){0};
    review_options_t wanted = {{settings->kind, source.path, source.bytes},
                               .given = job->given != job->document ? job->given : NULL,
                               .budgets = settings->budgets,
                               .wants_checklist = settings->report != NULL};
    if (settings->poses)
        wanted.poses = poses_open(job->scratch, settings->poses->path, settings->poses->bytes);
    if (settings->contract)
        wanted.contract = contract_open(job->scratch, settings->contract->path, settings->contract->bytes);
    for (int i = 0; i < settings->accepts.count; i++)
        owner_in(job->scratch, settings->accepts.items[i]);
    return wanted;
}

static unsigned needs_now(const job_t *job)
{
    const settings_t *settings = job->settings;
    (void)options_of(job); // so that a mistake is told before the model is rigged
    if (job->document->skins.count || !document_triangle_count(job->scratch, job->document))
        return 0;
    const model_kind_t kind = document_kind_quickly(job->scratch, job->document, settings->kind);
    return kind.kind == KIND_DEFORMING && (kind.plan != PLAN_CHAIN || settings->kind) ? ASSET_SKELETON | ASSET_WEIGHTS
                                                                                      : 0;
}

static void accept_exceptions(const job_t *job, review_t *review)
{
    const texts_t *accepts = &((const settings_t *)job->settings)->accepts;
    for (int i = 0; i < accepts->count; i++) {
        const char *owner = owner_in(job->scratch, accepts->items[i]);
        const char *which = arena_format(job->scratch, "%.*s", (int)(owner - accepts->items[i] - 1), accepts->items[i]);
        if (!review_accept(job->scratch, review, which, owner))
            findings_add(job->findings, SEVERITY_INFO, "exception_unused", "drop it, or check its spelling",
                         "there is no concern '%s' to accept", which);
    }
}

static const comparison_t *compare(const job_t *job, const review_t *review, review_options_t wanted)
{
    const settings_t *settings = job->settings;
    if (!settings->against)
        return NULL;
    wanted.model = (checklist_options_t){.kind = settings->kind};
    wanted.given = NULL;
    wanted.lenient = true;
    wanted.wants_checklist = false;
    const review_t other = review_make(job->scratch, settings->against, &wanted);
    const comparison_t comparison = reviews_compare(job->scratch, review, COPY(job->scratch, review_t, &other, 1));
    for (int i = 0; i < comparison.differences.count; i++)
        findings_add(job->findings, SEVERITY_INFO, "differs", NULL, "%s", comparison.differences.items[i].message);
    return COPY(job->scratch, comparison_t, &comparison, 1);
}

static const char *hash_of(arena_t *arena, const input_file_t *file)
{
    return file && file->bytes.size ? arena_format(arena, "xxh128:%s", digest_of(arena, &file->bytes, 1)) : NULL;
}

// A file among the settings is named by its content, and one of ours by its name.
static release_t release_of(const job_t *job)
{
    arena_t *arena = job->scratch;
    const settings_t *settings = job->settings;
    json_t *used = json_new_object(arena);
    json_put_string(arena, used, "require", requirements[settings->require]);
    json_put_string(arena, used, "kind", kind_choices[settings->kind]);
    for (const option_t *option = options; option < options + COUNT_OF(options); option++) {
        const void *field = (const char *)settings + option->field;
        const input_file_t *file = option->info.type == SINEW_OPTION_FILE ? *(const input_file_t *const *)field : NULL;
        if (file)
            json_put_string(arena, used, option->info.name, file->choice >= 0 ? file->path : hash_of(arena, file));
        else if (option->info.type == SINEW_OPTION_INTEGER && *(const int *)field)
            json_put_int(arena, used, option->info.name, *(const int *)field);
    }
    return (release_t){job->source ? path_name(job->source->path) : NULL, hash_of(arena, job->source),
                       settings->revision, settings->reviewer, used};
}

static void tell_concerns(const job_t *job, const review_t *review)
{
    for (int i = 0; i < review->concerns.count; i++) {
        const concern_t *concern = &review->concerns.items[i];
        if (concern->owner)
            findings_add(job->findings, SEVERITY_INFO, concern->code, NULL, "%s; accepted by %s", concern->message,
                         concern->owner);
        else
            findings_add(job->findings, SEVERITY_WARNING, concern->code, concern->fix, "%s", concern->message);
    }
}

static document_t *review(job_t *job)
{
    arena_t *arena = job->scratch;
    const settings_t *settings = job->settings;
    const review_options_t wanted = options_of(job);
    review_t result = review_make(arena, job->document, &wanted);
    accept_exceptions(job, &result);
    tell_concerns(job, &result);
    const comparison_t *comparison = compare(job, &result, wanted);
    const release_t release = release_of(job);
    review_to_json(arena, job->results, &result, comparison);
    if (settings->record)
        *settings->record = review_record(arena, &result, &release);
    if (settings->report)
        *settings->report = review_page(arena, &result, comparison, &release);
    job->gate_missed = (int)result.status > settings->require;
    job->summary = arena_format(
        arena, "%s%s: %s", status_names[result.status],
        job->gate_missed ? arena_format(arena, ", where %s is required", requirements[settings->require]) : "",
        review_tally(arena, &result));
    return NULL;
}

const stage_t review_stage = {
    .info = {"review", "Test how a model moves, and say whether it is fit to ship.",
             "Puts a character through stress poses, sweeps a machine's parts and checks every clip. Each concern has "
             "its place, its evidence and what to do next. A character with no rig is tried on a throwaway one.",
             "sinew review hero.glb --report hero.html --require conditional"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .product = PRODUCT_REPORT,
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .needs_now = needs_now,
    .run = review,
};
