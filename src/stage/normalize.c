// sinew normalize: a model that stands on the origin, faces forward, has its real size and hides nothing in its nodes.
#include "base/buffer.h"
#include "motion/settle.h"
#include "stage/kind.h"
#include "surface/upright.h"

typedef struct {
    float height;
    vec3 up, forward;
    int kind;
} settings_t;

static const float FLAT = 1e-4f; // a height, in model sizes, that cannot be scaled by

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"height", SINEW_OPTION_LENGTH, "LENGTH", "Scale the model to stand this tall, as in 1.8m or 120mm.", .low = 1e-4,
      .high = 1e4},
     FIELD(height)},
    {{"up", SINEW_OPTION_DIRECTION, "AXIS",
      .help = "Which way is up in the model as it is, if that is found wrongly: +y, -z and so on, or X,Y,Z."},
     FIELD(up)},
    {{"forward", SINEW_OPTION_DIRECTION, "AXIS", .help = "Which way it faces as it is, if that is found wrongly."},
     FIELD(forward)},
    KIND_OPTION(settings_t),
};

static const sinew_result_info results[] = {
    {"up", "What was the model's up, and is now +Y, as a unit vector."},
    {"forward", "The way that it faced, which is now +Z."},
    {"turned", "By how many degrees it was turned."},
    {"scale", "What its size was multiplied by."},
    {"moved", "How far it was then moved along X, Y and Z, in metres."},
    {"size", "Its width, height and depth now, in metres."},
    {"frozen", "How many nodes had a scale or a turn that they no longer have."},
};

static similarity_t change_for(arena_t *arena, const upright_t *upright, float height)
{
    if (height > 0 && upright->extent.y < FLAT * v3_largest(upright->extent))
        fail(arena_context(arena), FAILURE_INPUT,
             "the model lies flat, so --height cannot size it; say which way is up with --up");
    const quat turn =
        quat_inverse(quat_from_axes(v3_cross(upright->up, upright->forward), upright->up, upright->forward));
    const float scale = height > 0 ? height / upright->extent.y : 1;
    return (similarity_t){scale, turn, v3_scale(quat_rotate(turn, upright->foot), -scale)};
}

// With no search for moving parts, any prop of several objects may be a mechanism.
static bool keeps_pivots(const model_survey_t *survey, const gathered_t *gathered, int choice)
{
    if (choice || survey->kind.kind != KIND_STATIC)
        return survey->kind.kind == KIND_MECHANICAL;
    return gathered->spans[0].node != gathered->spans[gathered->span_count - 1].node;
}

static void report_doubts(const job_t *job, const model_survey_t *survey, const upright_t *upright)
{
    const settings_t *settings = job->settings;
    if (upright->unsure)
        findings_add(job->findings, SEVERITY_WARNING, "bearing_unsure", "if it is wrong, set --up and --forward",
                     "it is not clear which way this model stands and faces; it was %s",
                     is_upright(upright) ? "not turned" : "turned the likeliest way");
    if (settings->height == 0 && size_is_unlikely(survey->kind.plan, upright->extent))
        findings_add(job->findings, SEVERITY_WARNING, "size_unlikely", "give its real size, as in --height 1.8m",
                     "the model is so %s that its file may be in other units than metres; its size was kept",
                     v3_largest(upright->extent) > 1 ? "large" : "small");
}

static void report(job_t *job, const upright_t *upright, similarity_t change, const bool *unsettled)
{
    arena_t *arena = job->scratch;
    int frozen = 0;
    for (int n = 0; n < job->document->nodes.count; n++)
        frozen += unsettled[n];
    const float degrees = quat_angle(change.rotation, QUAT_IDENTITY) * 180 / PI;
    const vec3 size = v3_scale(upright->extent, change.scale);
    json_put_floats(arena, job->results, "up", upright->up.at, 3);
    json_put_floats(arena, job->results, "forward", upright->forward.at, 3);
    json_put_float(arena, job->results, "turned", degrees);
    json_put_float(arena, job->results, "scale", change.scale);
    json_put_floats(arena, job->results, "moved", change.translation.at, 3);
    json_put_floats(arena, job->results, "size", size.at, 3);
    json_put_int(arena, job->results, "frozen", frozen);
    buffer_t line = {.arena = arena};
    buffer_float(&line, roundf(1000 * size.y) / 1000);
    buffer_text(&line, " m tall");
    if (!is_upright(upright))
        buffer_format(&line, ", turned by %d degrees", (int)roundf(degrees));
    if (v3_length(change.translation) > 0)
        buffer_text(&line, ", moved onto the origin");
    if (frozen)
        buffer_format(&line, ", %d transform%s frozen", frozen, frozen == 1 ? "" : "s");
    job->summary = buffer_string(&line);
}

static document_t *normalize(job_t *job)
{
    const settings_t *settings = job->settings;
    arena_t *scratch = job->scratch;
    const gathered_t gathered = document_gather(scratch, job->document, NULL);
    const survey_options_t wishes = {settings->kind, .quickly = true, settings->up, settings->forward};
    const model_survey_t survey = survey_model(scratch, job->document, &gathered, &wishes);
    const upright_t upright = find_upright(scratch, &survey, settings->up, settings->forward);
    const similarity_t change = change_for(scratch, &upright, settings->height);
    const bool keep_pivots = keeps_pivots(&survey, &gathered, settings->kind);
    report_doubts(job, &survey, &upright);
    report(job, &upright, change, nodes_unsettled(scratch, job->document, keep_pivots));
    return document_settle(job->arena, job->document, change, keep_pivots, job->findings);
}

const stage_t normalize_stage = {
    .info = {"normalize", "Stand a model upright on the origin, at its real size, with its transforms frozen.",
             "Turns the model to be +Y up and face +Z, puts the origin on the ground beneath it, and gives every node "
             "scale 1. Rigs and clips follow, and a mechanism keeps its pivots. Without --height its size is kept.",
             "sinew normalize hero.fbx --height 1.8m -o hero.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = normalize,
};
