// sinew retarget: motion from other rigs, put on this one.
#include "motion/retarget/retarget.h"
#include "base/path.h"
#include "doc/clip_names.h"
#include "motion/polish/travel.h"
#include "motion/retarget/map.h"
#include "stage/stage.h"

static const float NOTICEABLE = 0.01f; // slide or sinking, as a share of the model's size

typedef struct {
    input_models_t motions;
    const document_t *motion_rest;
    const input_file_t *map;
    bytes_t *save_map;
    retarget_options_t how;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"motion", SINEW_OPTION_MODEL, "FILE", "A BVH, FBX, GLB or VRMA with clips, or a folder of them.", .repeats = true,
      .list = true},
     FIELD(motions)},
    {{"motion-rest", SINEW_OPTION_MODEL, "FILE",
      .help = "The motion's skeleton in a good rest pose, for files that have none."},
     FIELD(motion_rest)},
    {{"map", SINEW_OPTION_FILE, "FILE", .help = "Correct pairs of joints, add offsets, or ignore joints."}, FIELD(map)},
    {{"save-map", SINEW_OPTION_OUTPUT, "FILE", .help = "Also write the pairs as a map to start from."},
     FIELD(save_map)},
    {{"fps", SINEW_OPTION_NUMBER, "N", "Frames a second, if not the source's.", .low = 1, .high = 240},
     FIELD(how.rate)},
    {{"root-motion", SINEW_OPTION_FLAG,
      .help = "Put ground travel and yaw on a root joint, which is added if need be."},
     FIELD(how.root_motion),
     .group = 1},
    {{"in-place", SINEW_OPTION_FLAG, .help = "Take out all travel, and not only that of steady locomotion."},
     FIELD(how.in_place),
     .group = 1},
    {{"no-contacts", SINEW_OPTION_FLAG, .help = "Do not plant feet, or keep the body and its hands clear."},
     FIELD(how.no_fixes)},
};

static const sinew_result_info results[] = {
    {"clips", "Those added, each with its `name`, source `file`, `fps`, `frames`, how many joints were `paired`, its "
              "worst `slide` and `sinking` as shares of the model's size, and its contract's keys, such as `loop`, "
              "`speed` and `events`."},
};

typedef struct {
    job_t *job;
    const settings_t *settings;
    mover_t target;
    document_t *result;
    form_t map;
    json_t *saved_map, *clips;
} session_t;

// A lone clip is named for its file, since exporters call every take the same. Those of a library keep their names.
static const char *name_clip(const session_t *session, const input_model_t *motion, int clip)
{
    arena_t *arena = session->job->arena;
    const char *stem = path_stem(arena, motion->path), *name = stem;
    if (motion->document->clips.count > 1) {
        name = clip_label(arena, motion->document, clip);
        if (clip_with_label(arena, session->result, name) >= 0)
            name = arena_format(arena, "%s_%s", stem, name);
    }
    const char *unique = name;
    for (int number = 2; clip_with_label(arena, session->result, unique) >= 0; number++)
        unique = arena_format(arena, "%s_%d", name, number);
    return unique;
}

static void report_clip(const session_t *session, const char *file, const pairing_t *pairing, const retargeted_t *made)
{
    arena_t *arena = session->job->scratch;
    int paired = 0;
    for (int b = 0; b < pairing->target->puppet.bone_count; b++)
        paired += pairing->pairs[b].from >= 0 && !pairing->pairs[b].ignored;
    json_t *entry = json_put_object(arena, session->clips, NULL);
    json_put_string(arena, entry, "name", made->clip.name);
    json_put_string(arena, entry, "file", file);
    json_put_float(arena, entry, "fps", made->rate);
    json_put_int(arena, entry, "frames", made->frame_count);
    json_put_int(arena, entry, "paired", paired);
    json_put_float(arena, entry, "slide", made->slide);
    json_put_float(arena, entry, "sinking", made->sinking);
    terms_print(arena, made->clip.terms, entry);
    if (!session->settings->how.no_fixes && greater(made->slide, made->sinking) > NOTICEABLE)
        findings_add(session->job->findings, SEVERITY_WARNING, "contacts_poor",
                     "look at it with 'sinew render --clip'; a clip from a body of a nearer build will fit better",
                     "in '%s' a foot slides by %d%% of the model's size, and the body sinks by %d%%", made->clip.name,
                     (int)lesser(roundf(100 * made->slide), 1e6f), (int)lesser(roundf(100 * made->sinking), 1e6f));
}

static void report_idle_limbs(const session_t *session, const char *file, const pairing_t *pairing)
{
    const puppet_t *puppet = &pairing->target->puppet;
    for (int i = 0; i < puppet->limbs.count; i++) {
        const int bone = puppet->limbs.items[i].first;
        const pair_t *pair = &pairing->pairs[bone];
        if (pair->from < 0 && !pair->ignored && !pair->edited)
            findings_add(session->job->findings, SEVERITY_INFO, "limb_unpaired", "to drive it, pair it in a --map",
                         "%s has no limb for '%s' (%s), which keeps its rest pose", file,
                         mover_joint_name(pairing->target, bone), role_text(puppet->bones[bone].role).text);
    }
}

static _Noreturn void refuse_unfit(arena_t *arena, const char *path, const pairing_t *pairing)
{
    fail(arena_context(arena), FAILURE_INPUT,
         "the motion in %s fits no role of this rig. The motion has %s. The rig has %s. Use motion of the rig's plan, "
         "or pair joints yourself with --map",
         path, mover_describe(arena, pairing->source), mover_describe(arena, pairing->target));
}

static void add_motion(session_t *session, const input_model_t *motion)
{
    const job_t *job = session->job;
    arena_t *scratch = arena_open(job->scratch);
    const char *file = path_name(motion->path);
    const source_t source = source_of(scratch, motion->document, session->settings->motion_rest);
    pairing_t pairing = pairing_of(scratch, &source.mover, &session->target);
    if (session->settings->map)
        map_apply(session->map, file, &pairing);
    map_add(job->scratch, session->saved_map, file, &pairing);
    const int before = session->result->clips.count;
    for (int c = 0; c < motion->document->clips.count; c++) {
        const clip_t *clip = &motion->document->clips.items[c];
        checkpoint(arena_context(scratch), "retargeting", (double)c / motion->document->clips.count);
        if (clip_fits(scratch, &pairing, clip)) {
            const retargeted_t made = retarget_clip(job->arena, &source, &pairing, clip, name_clip(session, motion, c),
                                                    &session->settings->how);
            PUSH(job->arena, session->result->clips, made.clip);
            report_clip(session, file, &pairing, &made);
        }
    }
    if (session->result->clips.count == before)
        refuse_unfit(scratch, motion->path, &pairing);
    for (int c = 0; c < motion->document->clips.count; c++)
        if (!clip_fits(scratch, &pairing, &motion->document->clips.items[c]))
            findings_add(job->findings, SEVERITY_WARNING, "clip_skipped", NULL,
                         "the clip '%s' of %s moves no joint that this rig has",
                         clip_label(scratch, motion->document, c), file);
    if (!pairing.is_copy)
        report_idle_limbs(session, file, &pairing);
    arena_close(scratch);
}

// Asked before the runner rigs the model, which would be work wasted.
static unsigned require_motion(const job_t *job)
{
    const input_models_t *motions = &((const settings_t *)job->settings)->motions;
    if (!motions->count)
        fail(arena_context(job->scratch), FAILURE_USAGE, "retarget needs --motion, with a file or a folder of clips");
    int clips = 0;
    for (int m = 0; m < motions->count; m++)
        clips += motions->items[m].document->clips.count;
    if (!clips)
        fail(arena_context(job->scratch), FAILURE_INPUT, "%s has no clips; give --motion a file that has",
             motions->items[0].path);
    return ASSET_SKELETON | ASSET_WEIGHTS;
}

static const document_t *model_to_move(const job_t *job, const settings_t *settings)
{
    if (!settings->how.root_motion)
        return job->document;
    const known_rig_t rig = recover_rig(job->scratch, job->document);
    return document_with_root(job->arena, job->document, &rig);
}

static document_t *retarget(job_t *job)
{
    const settings_t *settings = job->settings;
    const document_t *model = model_to_move(job, settings);
    session_t session = {job,
                         settings,
                         mover_of(job->scratch, model),
                         document_derive(job->arena, model),
                         .saved_map = map_new(job->scratch),
                         .clips = json_put_array(job->scratch, job->results, "clips")};
    if (settings->map)
        session.map = map_open(job->scratch, settings->map->path, settings->map->bytes);
    report_unsure_roles(&session.target.rig, job->findings);
    for (int m = 0; m < settings->motions.count; m++) {
        const input_model_t *motion = &settings->motions.items[m];
        if (motion->document->clips.count)
            add_motion(&session, motion);
        else
            findings_add(job->findings, SEVERITY_WARNING, "clip_skipped", NULL, "%s has no clips", motion->path);
    }
    document_keep_roles(job->arena, session.result, &session.target.rig);
    if (settings->save_map)
        *settings->save_map =
            bytes_of_text(arena_format(job->scratch, "%s\n", json_print(job->scratch, session.saved_map, true)));
    const int added = session.result->clips.count - model->clips.count;
    job->summary = arena_format(job->scratch, "%d clip%s added", added, added == 1 ? "" : "s");
    return session.result;
}

const stage_t retarget_stage = {
    .info = {"retarget", "Put motion from other rigs on this one.",
             "Pairs joints by their roles, whatever their names, axes, rest pose and proportions. Planted feet stay "
             "planted and hands stay out of the body. Locomotion is left in place, with its speed. Joints, weights and "
             "earlier clips stay as they are, and a model with no rig is given one.",
             "sinew retarget hero.glb --motion walk.bvh run.fbx -o hero-moving.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .needs_now = require_motion,
    .run = retarget,
};
