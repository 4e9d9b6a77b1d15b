// sinew animate: clips made for this body.
#include "base/path.h"
#include "base/text.h"
#include "motion/animate/repertoire.h"
#include "motion/animate/script.h"
#include "motion/stance.h"
#include "stage/kind.h"

typedef struct {
    texts_t clips;
    const input_file_t *intent, *clip_file;
    bytes_t *save_clip;
    const char *state, *direction, *mood;
    float speed, turn, reach, anticipation, active, recovery, fps;
    bool loop, no_loop, root_motion;
    int kind;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"clips", SINEW_OPTION_TEXT, "NAMES",
      "The clips to make, between commas. A name may end in a direction, as walk_left does. Without it: idle, the "
      "body's own way of travelling, attack, hit and defeat.",
      .repeats = true},
     FIELD(clips),
     .group = 1},
    {{"intent", SINEW_OPTION_FILE, "FILE", .help = "Instead, a list of clips, each with its own name and options."},
     FIELD(intent),
     .group = 1},
    {{"clip-file", SINEW_OPTION_FILE, "FILE",
      .help = "A clip of your own, named after the file. It takes the place of a built-in one of that name."},
     FIELD(clip_file)},
    {{"save-clip", SINEW_OPTION_OUTPUT, "FILE", .help = "Also write the built-in clip's file, to copy and edit."},
     FIELD(save_clip),
     .companion = "clips"},
    {{"state", SINEW_OPTION_TEXT, "STATE", .help = "The game's state, for each clip's contract."}, FIELD(state)},
    {{"direction", SINEW_OPTION_TEXT, "WAY",
      .help = "Of travel: forward, backward, left, right, forward_left and so on, or degrees to the left."},
     FIELD(direction)},
    {{"speed", SINEW_OPTION_NUMBER, "M/S", "Over the ground, if not what suits the body. The gait follows from it.",
      .low = 0, .high = FASTEST},
     FIELD(speed)},
    {{"turn", SINEW_OPTION_NUMBER, "DEGREES", "How far the body turns to its left over a clip that travels or turns.",
      .low = -FURTHEST_TURN, .high = FURTHEST_TURN},
     FIELD(turn)},
    {{"mood", SINEW_OPTION_TEXT, "MOOD", "neutral, heavy, sneaky, tired, lively, proud or angry.", .preset = "neutral"},
     FIELD(mood)},
    {{"loop", SINEW_OPTION_FLAG, .help = "Make every clip a loop."}, FIELD(loop), .group = 2},
    {{"no-loop", SINEW_OPTION_FLAG, .help = "Make no clip a loop."}, FIELD(no_loop), .group = 2},
    {{"reach", SINEW_OPTION_LENGTH, "LENGTH", "How far ahead an attack strikes.", .low = 0, .high = FASTEST},
     FIELD(reach)},
    {{"anticipation", SINEW_OPTION_NUMBER, "S", "How long an attack winds up.", .low = 0, .high = LONGEST_PHASE},
     FIELD(anticipation)},
    {{"active", SINEW_OPTION_NUMBER, "S", "How long it can hurt.", .low = 0, .high = LONGEST_PHASE}, FIELD(active)},
    {{"recovery", SINEW_OPTION_NUMBER, "S", "How long it takes to recover.", .low = 0, .high = LONGEST_PHASE},
     FIELD(recovery)},
    {{"fps", SINEW_OPTION_NUMBER, "N", "Frames a second.", .preset = "30", .low = LOWEST_RATE, .high = HIGHEST_RATE},
     FIELD(fps)},
    {{"root-motion", SINEW_OPTION_FLAG,
      .help = "Put ground travel and yaw on a root joint, instead of staying in place."},
     FIELD(root_motion)},
    KIND_OPTION(settings_t),
};

static const sinew_result_info results[] = {
    {"kind", "deforming, mechanical or static."},
    {"clips", "Those that were made, each with its name, duration in seconds, loop, speed, events and other terms."},
};

typedef struct {
    job_t *job;
    intent_t intent;
} asking_t;

static void read_words(void *argument)
{
    asking_t *asking = argument;
    const settings_t *settings = asking->job->settings;
    arena_t *arena = asking->job->scratch;
    asking->intent.mood = mood_named((form_t){arena, "--mood", NULL}, settings->mood, (form_t){.arena = arena});
    if (settings->direction)
        asking->intent.heading = heading_named((form_t){arena, "--direction", NULL}, settings->direction);
}

static intent_t intent_of(job_t *job)
{
    const settings_t *settings = job->settings;
    asking_t asking = {job,
                       {.state = settings->state,
                        .speed = settings->speed,
                        .turn = settings->turn * DEGREES,
                        .loop = settings->loop      ? LOOP_ALWAYS
                                : settings->no_loop ? LOOP_NEVER
                                                    : LOOP_USUAL,
                        .reach = settings->reach,
                        .anticipation = settings->anticipation,
                        .active = settings->active,
                        .recovery = settings->recovery,
                        .rate = settings->fps,
                        .root_motion = settings->root_motion}};
    context_t *context = arena_context(job->scratch);
    if (!context_try(context, read_words, &asking))
        fail(context, context->failure == FAILURE_INPUT ? FAILURE_USAGE : context->failure, "%s", context->message);
    return asking.intent;
}

static requests_t requests_of_names(job_t *job, intent_t intent)
{
    const settings_t *settings = job->settings;
    requests_t requests = {0};
    for (int i = 0; i < settings->clips.count; i++)
        for (const char *at = settings->clips.items[i]; *(at += strspn(at, ", ")); at += strcspn(at, ", "))
            PUSH(job->scratch, requests,
                 request_named(job->scratch, text_copy(job->scratch, at, strcspn(at, ", ")), intent));
    if (settings->clips.count && !requests.count)
        fail(arena_context(job->scratch), FAILURE_USAGE, "--clips needs a name, such as walk");
    return requests;
}

// The user's file serves each request of its name, and is a request itself if there is none.
static void use_clip_file(job_t *job, const input_file_t *file, requests_t *requests)
{
    const form_t form = clip_file_open(job->scratch, file->path, file->bytes);
    const char *name = text_valid(job->scratch, path_stem(job->scratch, file->path));
    bool used = false;
    for (int i = 0; i < requests->count; i++) {
        request_t *request = &requests->items[i];
        if (!request->file.json && (text_equal(request->clip, name) || text_equal(request->intent.name, name))) {
            request->file = form;
            used = true;
        }
    }
    if (used)
        return;
    PUSH(job->scratch, *requests, {intent_of(job), name, form, false});
    requests->items[requests->count - 1].intent.name = name;
}

// None if the usual set is wanted.
static requests_t requests_of(job_t *job)
{
    const settings_t *settings = job->settings;
    const input_file_t *file = settings->intent;
    requests_t requests = file ? requests_of_file(job->scratch, file->path, file->bytes, intent_of(job))
                               : requests_of_names(job, intent_of(job));
    if (settings->save_clip && (requests.count != 1 || text_equal(requests.items[0].clip, "move")))
        fail(arena_context(job->scratch), FAILURE_USAGE,
             "--save-clip writes one clip's file; name it, as in --clips walk");
    if (settings->clip_file)
        use_clip_file(job, settings->clip_file, &requests);
    requests_check(job->scratch, &requests);
    return requests;
}

static unsigned needs_now(const job_t *job)
{
    const settings_t *settings = job->settings;
    job_t trial = *job;
    (void)requests_of(&trial); // so that a mistake is told before the model is rigged
    const bool bends = document_kind_quickly(job->scratch, job->document, settings->kind).kind == KIND_DEFORMING;
    return bends ? ASSET_SKELETON | ASSET_WEIGHTS : 0;
}

static void report(job_t *job, kind_t kind, const animated_t *animated)
{
    json_put_string(job->scratch, job->results, "kind", kind_name(kind));
    json_t *clips = json_put_array(job->scratch, job->results, "clips");
    job->summary = "made";
    for (int i = 0; i < animated->made.count; i++) {
        const clip_t *clip = &animated->document->clips.items[animated->made.items[i]];
        json_t *entry = json_put_object(job->scratch, clips, NULL);
        json_put_string(job->scratch, entry, "name", clip->name);
        json_put_float(job->scratch, entry, "duration", clip_duration(clip));
        terms_print(job->scratch, clip->terms, entry);
        job->summary = arena_format(job->scratch, "%s%s %s", job->summary, i ? "," : "", clip->name);
    }
}

static document_t *animate(job_t *job)
{
    const settings_t *settings = job->settings;
    const model_kind_t kind = document_kind(job->scratch, job->document, settings->kind);
    requests_t requests = requests_of(job);
    if (!requests.count)
        requests = usual_requests(job->scratch, kind.kind, kind.plan, intent_of(job));
    if (settings->save_clip)
        *settings->save_clip = clip_file_text(requests.items[0].clip);
    const animated_t animated = document_animate(job->arena, job->document, kind.kind, &requests, job->findings);
    report(job, kind.kind, &animated);
    return animated.document;
}

const stage_t animate_stage = {
    .info =
        {"animate", "Make clips for this body.",
         "Gives any creature a game's set of clips, fitted to its limbs and its size: idle, walk, run, turn, fly, "
         "swim, slither, jump, attack, hit, defeat, wave and dance, where it can. A mechanism gets open and spin, a "
         "static model hover, and a chain sway. A creature with no rig is given one.",
         "sinew animate wolf.glb --clips idle,walk,run,attack --mood sneaky -o wolf-animated.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .needs_now = needs_now,
    .makes = ASSET_CLIPS,
    .run = animate,
};
