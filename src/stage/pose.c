// sinew pose: another rest pose, or one frame of a clip.
#include "base/text.h"
#include "body/plan_names.h"
#include "doc/clip_names.h"
#include "motion/rest.h"
#include "pose/rebind.h"
#include "stage/stage.h"
#include "surface/limbs/limbs.h"

typedef struct {
    int rest; // in `rest_choices`
    const char *clip;
    float time;
} settings_t;

static const char *const rest_choices[] = {"auto", "a", "t", "neutral", NULL}; // `rest_t`, from 1
static const float TIME_SLACK = 1e-3f; // seconds past a clip's end that are taken for its end

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"rest", SINEW_OPTION_CHOICE, "POSE",
      "The new rest pose: a or t for a biped, neutral for any plan; auto is t for a biped and neutral for the rest.",
      .preset = "auto", .choices = rest_choices},
     FIELD(rest),
     .group = 1},
    {{"clip", SINEW_OPTION_TEXT, "NAME", .help = "Instead, freeze a frame of this clip, given by name or number."},
     FIELD(clip),
     .brings = ASSET_SKELETON | ASSET_WEIGHTS,
     .group = 1},
    {{"time", SINEW_OPTION_NUMBER, "S", "The frame's time in seconds, if not 0.", .low = 0, .high = 1e6},
     FIELD(time),
     .companion = "clip"},
};

static const sinew_result_info results[] = {
    {"rest", "The rest pose that was taken, or null for a frozen frame."},
    {"deviation", "The furthest that a clip now puts a vertex from where it did, in metres; 0 with no clips."},
    {"clip", "The clip that was frozen, or null."},
};

static void report(const job_t *job, const char *rest, float deviation, const char *clip)
{
    json_put_string(job->scratch, job->results, "rest", rest);
    json_put_float(job->scratch, job->results, "deviation", deviation);
    json_put_string(job->scratch, job->results, "clip", clip);
}

static document_t *freeze_frame(job_t *job, const settings_t *settings)
{
    const int index = clip_find(job->scratch, job->document, settings->clip);
    const clip_t *clip = &job->document->clips.items[index];
    const char *label = clip_label(job->scratch, job->document, index);
    if (settings->time > clip_duration(clip) + TIME_SLACK)
        findings_add(job->findings, SEVERITY_WARNING, "time_past_end", "give an earlier --time",
                     "the clip '%s' ends at %d ms, so its last frame was taken", label,
                     (int)lesser(1000 * clip_duration(clip), 1e9f));
    pose_t pose = pose_at_rest(job->scratch, job->document);
    pose_play(&pose, clip, settings->time);
    findings_add(job->findings, SEVERITY_INFO, "clips_removed", NULL, "a frozen frame has no clips; the model had %d",
                 job->document->clips.count);
    report(job, NULL, 0, label);
    job->summary = arena_format(job->scratch, "froze a frame of '%s'", label);
    return document_freeze_pose(job->arena, job->document, &pose);
}

static document_t *change_rest(job_t *job, const settings_t *settings)
{
    const known_rig_t rig = recover_rig(job->scratch, job->document);
    report_unsure_roles(&rig, job->findings);
    const rest_t usual = rig.skeleton.plan == PLAN_BIPED ? REST_T : REST_NEUTRAL;
    const rest_t rest = settings->rest ? (rest_t)(settings->rest - 1) : usual;
    // Weights that the model came with are someone's work, and stay.
    const int steps = job->document->history.count;
    const bool is_fresh = steps && text_equal(job->document->history.items[steps - 1].stage, "rig");
    const document_t *bound =
        is_fresh ? document_unbleed_arms(job->arena, job->document, &rig, job->findings) : job->document;
    const rested_t rested = document_set_rest(job->arena, bound, &rig, rest, job->findings);
    report(job, rest_choices[rest + 1], rested.deviation, NULL);
    job->summary = arena_format(job->scratch, "%s, rest pose %s", plan_name(rig.skeleton.plan), rest_choices[rest + 1]);
    if (job->document->clips.count)
        job->summary = arena_format(job->scratch, "%s; in clips the skin is within %d mm of where it was", job->summary,
                                    (int)lesser(ceilf(1000 * rested.deviation), 1e9f));
    return rested.document;
}

static document_t *pose(job_t *job)
{
    const settings_t *settings = job->settings;
    return settings->clip ? freeze_frame(job, settings) : change_rest(job, settings);
}

const stage_t pose_stage = {
    .info = {"pose", "Change the rest pose, or freeze a frame of a clip.",
             "Brings a body in any pose to a symmetric stance with its volume kept, and binds it there. Clips move the "
             "joints as they did, and morph targets follow. A model with no rig is given one.",
             "sinew pose hero.glb --rest t -o hero-t.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .run = pose,
};
