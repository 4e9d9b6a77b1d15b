// sinew polish: clips with planted feet, clean curves, closed loops and few keys.
#include "motion/polish/polish.h"

#include "base/text.h"
#include "motion/contract.h"
#include "motion/polish/keys.h"
#include "motion/polish/transition.h"
#include "motion/polish/travel.h"
#include "stage/stage.h"

typedef struct {
    polish_wishes_t wishes;
    texts_t clips, skips, transitions;
    float transition_time, key_error;
    const input_file_t *contract;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"clip", SINEW_OPTION_TEXT, "NAME", "Polish only this clip, given by name or number. The others stay as they are.",
      .repeats = true},
     FIELD(clips)},
    {{"contract", SINEW_OPTION_FILE, "FILE",
      .help = "First split, rename and drop clips, and set their loops and events, as this contract says."},
     FIELD(contract)},
    {{"loop", SINEW_OPTION_FLAG, .help = "Make every clip a loop."}, FIELD(wishes.loop), .group = 1},
    {{"no-loop", SINEW_OPTION_FLAG, .help = "Make no clip a loop."}, FIELD(wishes.no_loop), .group = 1},
    {{"cycle", SINEW_OPTION_FLAG, .help = "Trim each clip to its best cycle, and make that a loop."},
     FIELD(wishes.cycle),
     .group = 1},
    {{"mirrored", SINEW_OPTION_FLAG, .help = "Swap left and right in the motion and its events."},
     FIELD(wishes.mirrored)},
    {{"speed", SINEW_OPTION_NUMBER, "M/S", "Retime each clip that goes somewhere to this speed over the ground.",
      .low = 0.001, .high = 1000},
     FIELD(wishes.speed)},
    {{"root-motion", SINEW_OPTION_FLAG, .help = "Put ground travel and yaw, and nothing else, on a root joint."},
     FIELD(wishes.root_motion),
     .group = 2},
    {{"in-place", SINEW_OPTION_FLAG, .help = "Take ground travel and yaw out, and record them as the clip's speed."},
     FIELD(wishes.in_place),
     .group = 2},
    {{"transition", SINEW_OPTION_TEXT, "FROM,TO",
      "Add a clip that leads from the end of one clip to the start of another.", .repeats = true},
     FIELD(transitions)},
    {{"transition-time", SINEW_OPTION_NUMBER, "SECONDS", "How long a transition lasts.", .preset = "0.3", .low = 0.01,
      .high = 10},
     FIELD(transition_time)},
    {{"fps", SINEW_OPTION_NUMBER, "N", "Frames a second, if not each clip's own.", .low = 1, .high = 240},
     FIELD(wishes.rate)},
    {{"key-error", SINEW_OPTION_LENGTH, "LENGTH",
      "How far dropping keys may move the skin, as in 1mm. Without it, 0.05% of the model's size.", .low = 1e-6,
      .high = 10},
     FIELD(key_error)},
    {{"skip", SINEW_OPTION_TEXT, "STEP", "Leave out a step: contacts, balance, pops, noise, seam, limits or keys.",
      .repeats = true},
     FIELD(skips)},
};

static const sinew_result_info results[] = {
    {"size", "The longest side of the model at rest, in metres."},
    {"clips", "For each clip polished: its name, loop, speed, contacts and key_error, and its flaws before and after."},
    {"transitions", "The names of the clips that were added."},
};

static polish_wishes_t wishes_of(const job_t *job)
{
    static const char *const STEPS[MENDS] = {"contacts", "balance", "pops", "noise", "seam", "limits", "keys"};
    const settings_t *settings = job->settings;
    polish_wishes_t wishes = settings->wishes;
    for (int s = 0; s < settings->skips.count; s++) {
        int step = 0;
        while (step < MENDS && !text_equal(STEPS[step], settings->skips.items[s]))
            step++;
        if (step == MENDS)
            fail(arena_context(job->arena), FAILURE_USAGE,
                 "--skip has no step '%s'; give contacts, balance, pops, noise, seam, limits or keys",
                 settings->skips.items[s]);
        wishes.skips[step] = true;
    }
    return wishes;
}

static void put_flaws(arena_t *arena, json_t *object, const clip_flaws_t *flaws, const clip_t *clip)
{
    json_put_float(arena, object, "duration", flaws->duration);
    json_put_float(arena, object, "slide", flaws->slide.worst);
    json_put_float(arena, object, "mean_slide", flaws->slide.mean);
    json_put_float(arena, object, "penetration", flaws->penetration.worst);
    json_put_float(arena, object, "drift", flaws->drift);
    json_put_float(arena, object, "imbalance", flaws->imbalance.worst);
    json_put_float(arena, object, "past_limits", flaws->breach.worst * 180 / PI);
    json_put_float(arena, object, "pop", flaws->pops.worst * 180 / PI);
    json_put_float(arena, object, "noise", flaws->noise.worst * 180 / PI);
    json_put_float(arena, object, "seam", flaws->seam);
    json_put_int(arena, object, "key_bytes", (int64_t)clip_key_bytes(clip));
}

typedef struct {
    job_t *job;
    document_t *document;
    puppet_t puppet;
    polish_wishes_t wishes;
    float tolerance;     // metres
    float slides[2];     // the worst so far, before and after
    size_t key_bytes[2]; // in all, likewise
} work_t;

static void polish_clip(work_t *work, int index, json_t *entry)
{
    arena_t *arena = work->job->scratch, *scratch = arena_open(arena);
    const clip_t source = work->document->clips.items[index];
    const char *label = clip_label(arena, work->document, index);
    draft_t draft = draft_of_clip(scratch, work->document, &work->puppet, &source);
    const polish_report_t report = draft_polish(&draft, label, &work->wishes, work->job->findings);
    float error;
    const clip_t clip = clip_of_draft(work->job->arena, &draft, &source, work->tolerance, &error);
    arena_close(scratch);
    work->document->clips.items[index] = clip;
    json_put_string(arena, entry, "name", label);
    json_put_bool(arena, entry, "loop", clip.terms->loop);
    json_put_float(arena, entry, "speed", clip.terms->speed);
    json_put_int(arena, entry, "contacts", report.contacts);
    json_put_float(arena, entry, "key_error", error);
    for (int after = 0; after < 2; after++) {
        const clip_flaws_t *flaws = after ? &report.after : &report.before;
        put_flaws(arena, json_put_object(arena, entry, after ? "after" : "before"), flaws, after ? &clip : &source);
        work->slides[after] = greater(work->slides[after], flaws->slide.worst);
        work->key_bytes[after] += clip_key_bytes(after ? &clip : &source);
    }
}

// Returns the new clip's name.
static const char *add_transition(const work_t *work, const char *pair)
{
    const settings_t *settings = work->job->settings;
    arena_t *arena = work->job->arena, *scratch = arena_open(work->job->scratch);
    document_t *document = work->document;
    const char *comma = strchr(pair, ',');
    if (!comma)
        fail(arena_context(arena), FAILURE_USAGE, "--transition takes two clips, as in walk,run, and not '%s'", pair);
    const int first = clip_find(scratch, document, arena_format(scratch, "%.*s", (int)(comma - pair), pair));
    const int second = clip_find(scratch, document, comma + 1);
    draft_t from = draft_of_clip(scratch, document, &work->puppet, &document->clips.items[first]);
    draft_t to = draft_of_clip(scratch, document, &work->puppet, &document->clips.items[second]);
    draft_t draft = draft_transition(&from, &to, settings->transition_time);
    draft.terms.entry = clip_label(arena, document, first);
    draft.terms.exit = clip_label(arena, document, second);
    clip_t clip = clip_of_draft(arena, &draft, NULL, work->tolerance, NULL);
    clip.name = arena_format(arena, "%s_to_%s", draft.terms.entry, draft.terms.exit);
    const int old = clip_with_label(scratch, document, clip.name);
    if (old >= 0)
        document->clips.items[old] = clip;
    else
        PUSH(arena, document->clips, clip);
    arena_close(scratch);
    return clip.name;
}

static work_t prepare(job_t *job)
{
    const settings_t *settings = job->settings;
    const document_t *given = job->document;
    known_rig_t rig = recover_rig(job->scratch, given);
    if (!given->clips.count || !rig.skeleton.joints.count)
        fail(arena_context(job->arena), FAILURE_INPUT,
             "the model has no %s to polish; give it some with 'sinew animate' or 'sinew retarget'",
             given->clips.count ? "clips on a skeleton" : "clips");
    report_unsure_roles(&rig, job->findings);
    if (settings->wishes.root_motion) {
        given = document_with_root(job->arena, given, &rig);
        rig = recover_rig(job->scratch, given);
    }
    work_t work = {job, document_derive(job->arena, given), puppet_of(job->scratch, given, &rig),
                   .wishes = wishes_of(job)};
    document_keep_roles(job->arena, work.document, &rig); // footsteps name them
    if (!work.wishes.skips[MEND_KEYS])
        work.tolerance = settings->key_error > 0 ? settings->key_error : USUAL_KEY_ERROR * work.puppet.size;
    if (settings->contract)
        contract_apply(job->arena, work.document,
                       contract_open(job->scratch, settings->contract->path, settings->contract->bytes), job->findings);
    return work;
}

static document_t *polish(job_t *job)
{
    const settings_t *settings = job->settings;
    arena_t *scratch = job->scratch;
    work_t work = prepare(job);
    bool *chosen = NEW(scratch, bool, work.document->clips.count);
    for (int c = 0; c < settings->clips.count; c++)
        chosen[clip_find(scratch, work.document, settings->clips.items[c])] = true;
    json_put_float(scratch, job->results, "size", work.puppet.size);
    json_t *clips = json_put_array(scratch, job->results, "clips");
    for (int c = 0; c < work.document->clips.count; c++)
        if (chosen[c] || !settings->clips.count)
            polish_clip(&work, c, json_put_object(scratch, clips, NULL));
    json_t *added = json_put_array(scratch, job->results, "transitions");
    for (int t = 0; t < settings->transitions.count; t++)
        json_put_string(scratch, added, NULL, add_transition(&work, settings->transitions.items[t]));
    job->summary =
        arena_format(scratch, "%d clip%s; worst slide from %.0f to %.0f mm, keys from %.0f to %.0f kB",
                     json_count(clips), json_count(clips) == 1 ? "" : "s", 1000 * work.slides[0], 1000 * work.slides[1],
                     ceil((double)work.key_bytes[0] / 1000), ceil((double)work.key_bytes[1] / 1000));
    return work.document;
}

const stage_t polish_stage = {
    .info = {"polish", "Mend clips: plant feet, close loops, smooth curves and drop keys.",
             "Mends foot and hand slide, ground penetration, drift, balance, pops, noise and loop seams, and records "
             "each clip's "
             "loop, speed and footsteps. It also trims, mirrors and retimes clips, moves their travel, and makes "
             "transitions.",
             "sinew polish walk.bvh --cycle --in-place -o walk.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = polish,
};
