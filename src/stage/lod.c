// sinew lod: makes levels of detail.
#include "base/number.h"
#include "base/text.h"
#include "stage/rig_form.h"
#include "surface/lod/figures.h"
#include "surface/lod/joints.h"
#include "surface/lod/reduction.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_LEVELS = 16 };
static const float COARSE = 0.01f; // a mean error, in model sizes, at which the shape is lost

typedef struct {
    texts_t levels, joints;
    int budget;
    rig_form_t form;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"levels", SINEW_OPTION_TEXT, "N|P%",
      "The triangles of each further level, between commas: a number, or a share of the main model's. Without it, "
      "50%,25%,12%; `none` makes no level.",
      .repeats = true},
     FIELD(levels)},
    {{"level-joints", SINEW_OPTION_TEXT, "N|P%",
      "The most joints of each further level, likewise; the last holds for the levels after it. Without it, every "
      "level has the whole skeleton.",
      .repeats = true},
     FIELD(joints)},
    {{"budget", SINEW_OPTION_INTEGER, "N", "The most triangles that the main model may have. One with more is reduced.",
      .low = 1, .high = INT_MAX},
     FIELD(budget)},
    RIG_FORM_OPTIONS(settings_t),
};

static const sinew_result_info results[] = {
    {"triangles_before", "Triangles in the scene as it came."},
    {"levels",
     "The main model, then each further level: the `ending` of its file's name, its `budget`, `triangles`, `vertices`, "
     "`joints`, `bytes` of geometry, `skinning_cost` (weights to apply a frame), and its distance from the source in "
     "metres: `error` (the mean) and `worst_error` at rest, `bent_error` and `worst_bent_error` in a bent pose."},
};

typedef LIST(int) amounts_t;

static int parse_amount(const job_t *job, const char *option, const char *word, int whole)
{
    const size_t length = strlen(word);
    const bool is_share = length && word[length - 1] == '%';
    const char *end = word + length - is_share;
    double value = 0;
    if (number_parse_double(word, end, &value) != end || !(value > 0) ||
        (is_share ? value > 100 : value > INT_MAX || value != floor(value)))
        fail(arena_context(job->scratch), FAILURE_USAGE,
             "--%s: '%s' is neither a whole number nor a share up to 100%%; write it as in 5000,25%%", option, word);
    return is_share ? clamp_int((int)(value * whole / 100), 1, INT_MAX) : (int)value;
}

static amounts_t parse_amounts(const job_t *job, const char *option, texts_t texts, int whole)
{
    amounts_t amounts = {0};
    for (int i = 0; i < texts.count; i++)
        for (const char *at = texts.items[i]; at;) {
            const size_t length = strcspn(at, ", ");
            PUSH(job->scratch, amounts, parse_amount(job, option, text_copy(job->scratch, at, length), whole));
            at = at[length] ? at + length + strspn(at + length, ", ") : NULL;
        }
    if (amounts.count > MOST_LEVELS)
        fail(arena_context(job->scratch), FAILURE_USAGE, "--%s: give at most %d levels", option, MOST_LEVELS);
    return amounts;
}

static int compare_falling(const void *a, const void *b)
{
    return (*(const int *)a < *(const int *)b) - (*(const int *)a > *(const int *)b);
}

static amounts_t level_budgets(const job_t *job, texts_t texts, int whole)
{
    const char *usual = "50%,25%,12%";
    if (texts.count == 1 && text_equal(texts.items[0], "none"))
        return (amounts_t){0};
    const amounts_t budgets = parse_amounts(job, "levels", texts.count ? texts : (texts_t){&usual, 1, 1}, whole);
    if (budgets.count > 1)
        qsort(budgets.items, (size_t)budgets.count, sizeof(int), compare_falling);
    return budgets;
}

// What the levels are made from. All after `rig` waits until a level needs it.
typedef struct {
    const document_t *document;
    gathered_t gathered;
    known_rig_t rig;
    bends_t bends;
    gauge_t gauge;
    reduction_t *reduction;
} source_t;

static document_t *reduce(const job_t *job, source_t *source, int budget)
{
    if (!source->reduction) {
        source->bends = bends_of(job->scratch, source->document, &source->rig);
        source->reduction = reduction_begin(job->scratch, source->document, &source->gathered, &source->bends);
        source->gauge = gauge_of(job->scratch, source->document, &source->gathered, &source->bends);
    }
    if (budget >= source->gathered.soup.triangle_count)
        return document_derive(job->arena, source->document);
    reduction_run(job->scratch, source->reduction, budget);
    return reduction_document(job->arena, source->reduction);
}

typedef struct {
    const char *ending;
    int triangles, joints; // its budgets
    level_cost_t cost;
    level_error_t error;
} level_t;

static void report_level(const job_t *job, const level_t *level)
{
    arena_t *arena = job->scratch;
    json_t *entry = json_put_object(arena, json_open_array(arena, job->results, "levels"), NULL);
    json_put_string(arena, entry, "ending", level->ending);
    json_put_int(arena, entry, "budget", level->triangles);
    json_put_int(arena, entry, "triangles", level->cost.triangles);
    json_put_int(arena, entry, "vertices", level->cost.vertices);
    json_put_int(arena, entry, "joints", level->cost.joints);
    json_put_int(arena, entry, "bytes", level->cost.bytes);
    json_put_int(arena, entry, "skinning_cost", level->cost.skinning);
    json_put_float(arena, entry, "error", level->error.rest.mean);
    json_put_float(arena, entry, "worst_error", level->error.rest.worst);
    json_put_float(arena, entry, "bent_error", level->error.bent.mean);
    json_put_float(arena, entry, "worst_bent_error", level->error.bent.worst);
}

static void judge_level(const job_t *job, const source_t *source, const level_t *level)
{
    const char *name = *level->ending ? level->ending + 1 : "the main model";
    if (level->cost.triangles > level->triangles)
        findings_add(job->findings, SEVERITY_WARNING, "level_over_budget", "raise its budget",
                     "%s has %lld triangles, and its budget is %d", name, (long long)level->cost.triangles,
                     level->triangles);
    if (level->cost.joints > level->joints)
        findings_add(job->findings, SEVERITY_WARNING, "level_over_joints", "raise --level-joints",
                     "%s has %d joints, the fewest that this body can move with, and its budget is %d", name,
                     level->cost.joints, level->joints);
    if (level->error.rest.mean > COARSE * source->gauge.size)
        findings_add(job->findings, SEVERITY_WARNING, "level_coarse", "raise its budget, or show it only from afar",
                     "%s has too few triangles for the shape: it strays by %.1f%% of the model's size on average", name,
                     100 * level->error.rest.mean / source->gauge.size);
}

static document_t *make_level(job_t *job, source_t *source, level_t level)
{
    const bool prunes = level.joints < source->rig.found.joint_count;
    const bool changes = prunes || level.triangles < source->gathered.soup.triangle_count;
    document_t *document =
        changes ? reduce(job, source, level.triangles) : document_derive(job->arena, source->document);
    const bool *dropped = prunes ? joints_to_drop(job->scratch, source->document, &source->rig, level.joints) : NULL;
    if (prunes)
        fold_weights(job->arena, document, dropped);
    if (changes)
        level.error = level_error(job->scratch, &source->gauge, document);
    if (prunes)
        remove_joints(job->arena, document, dropped);
    level.cost = level_cost(job->scratch, document);
    report_level(job, &level);
    judge_level(job, source, &level);
    job->summary = arena_format(job->scratch, "%s%s%lld", job->summary ? job->summary : "", job->summary ? ", " : "",
                                (long long)level.cost.triangles);
    return document;
}

static document_t *lod(job_t *job)
{
    const settings_t *settings = job->settings;
    source_t source = {.rig = recover_rig(job->scratch, job->document)};
    source.document = rig_take_form(job, &settings->form, &source.rig); // first, so that all levels share one skeleton
    source.gathered = document_gather(job->scratch, source.document, NULL);
    const int triangles = source.gathered.soup.triangle_count;
    const int most = settings->budget && settings->budget < triangles ? settings->budget : triangles;
    const amounts_t budgets = level_budgets(job, settings->levels, most);
    const amounts_t joints = parse_amounts(job, "level-joints", settings->joints, source.rig.found.joint_count);
    json_put_int(job->scratch, job->results, "triangles_before", triangles);
    document_t *main_model = make_level(job, &source, (level_t){"", most, .joints = INT_MAX});
    for (int i = 0; i < budgets.count; i++) {
        const level_t level = {arena_format(job->arena, "_LOD%d", i + 1), clamp_int(budgets.items[i], 1, most),
                               .joints = joints.count ? joints.items[clamp_int(i, 0, joints.count - 1)] : INT_MAX};
        document_t *document = make_level(job, &source, level);
        document_record(job->arena, document, "lod", NULL);
        PUSH(job->arena, job->saving->attachments, {level.ending, .document = document, .is_level = true});
    }
    if (!budgets.count && most == triangles)
        findings_add(job->findings, SEVERITY_INFO, "nothing_reduced", "--levels 50%,25% makes levels",
                     "no level was asked for, and the model is within its budget");
    job->summary = arena_format(job->scratch, "%d level%s, of %s triangles", budgets.count + 1,
                                budgets.count ? "s" : "", job->summary);
    return main_model;
}

const stage_t lod_stage = {
    .info = {"lod", "Make levels of detail that keep their seams and still deform well.",
             "Writes NAME_LOD1, NAME_LOD2 and so on beside the result, which is itself reduced only if it is over "
             "--budget. Error is weighed in bent poses as well as at rest. UV seams, borders, materials, weights, "
             "morph targets and clips are kept, and each level can have fewer joints.",
             "sinew lod hero.glb --levels 50%,2000,500 --level-joints 100%,30,20 -o game.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = lod,
};
