// sinew rig: a skeleton and weights for a model.
#include "body/adopt.h"
#include "body/design.h"
#include "body/joints.h"
#include "body/plan_names.h"
#include "motion/like.h"
#include "motion/retarget/refit.h"
#include "skin/rows.h"
#include "stage/names.h"
#include "stage/objects.h"

enum { MOST_NAMED = 6 }; // joints in one message

typedef struct {
    int plan; // in `plan_choices`
    int max_joints;
    vec3 up, forward;
    bool no_fingers, root, twist, sockets, no_clips;
    const document_t *like;
    const input_file_t *hints, *names;
    bytes_t *save_hints;
    object_settings_t objects;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"plan", SINEW_OPTION_CHOICE, "PLAN",
      "The body plan. A chain is a thing that only bends, such as a flag, and is never detected.", .preset = "auto",
      .choices = plan_choices},
     FIELD(plan)},
    NAMES_OPTION(settings_t),
    {{"like", SINEW_OPTION_MODEL, "RIGGED",
      .help =
          "Fit exactly this model's skeleton, so that its clips play as they are, and bring them along. It wins over "
          "the options that name, add or remove joints."},
     FIELD(like),
     .overrides = "names root twist sockets no-fingers max-joints rest"},
    {{"no-clips", SINEW_OPTION_FLAG,
      .help = "Leave behind the clips of a rig that is replaced, and of the model that --like names."},
     FIELD(no_clips)},
    {{"up", SINEW_OPTION_DIRECTION, "AXIS",
      .help = "Which way is up, if it is found wrongly: +y, -z and so on, or X,Y,Z. The model is not turned."},
     FIELD(up)},
    {{"forward", SINEW_OPTION_DIRECTION, "AXIS", .help = "Which way the body faces, if it is found wrongly."},
     FIELD(forward)},
    {{"hints", SINEW_OPTION_FILE, "FILE",
      .help = "Pin the joints that this JSON file lists, and fit the rest around them."},
     FIELD(hints)},
    {{"save-hints", SINEW_OPTION_OUTPUT, "FILE", .help = "Also write the joints as a hints file to start from."},
     FIELD(save_hints)},
    {{"max-joints", SINEW_OPTION_INTEGER, "N", "The most joints in the skin, weightless ones included.", .low = 1,
      .high = 1024},
     FIELD(max_joints)},
    {{"no-fingers", SINEW_OPTION_FLAG, .help = "Give each hand a single joint."}, FIELD(no_fingers)},
    {{"root", SINEW_OPTION_FLAG, .help = "Add a weightless root on the ground."}, FIELD(root)},
    {{"twist", SINEW_OPTION_FLAG, .help = "Add a twist joint to the upper and lower bone of each arm and leg."},
     FIELD(twist)},
    {{"sockets", SINEW_OPTION_FLAG, .help = "Add weightless attachment points on the hands, head and back."},
     FIELD(sockets)},
    OBJECT_OPTIONS(settings_t),
};

static const sinew_result_info results[] = {
    {"plan", "The body plan that was fitted."},
    {"runner_up", "The plan that fitted next best."},
    {"confidence", "That the skeleton is usable as it is, from 0 to 1."},
    {"up", "The body's up, as a unit vector in world space."},
    {"forward", "The way that the body faces, likewise."},
    {"height", "Its extent along `up`, in metres."},
    {"joints", "Parents first, each with its `name`, `role`, `parent` (an index, or -1), world `position`, and whether "
               "it `deforms`."},
    {"unweighted", "How many vertices no joint moves."},
};

// An object with no rig of its own can be rigged beside others that keep theirs.
static const document_t *without_rig(const job_t *job, const char *mesh)
{
    bool rigged = !mesh;
    for (int n = 0; n < job->document->nodes.count && !rigged; n++)
        rigged = job->document->nodes.items[n].skin >= 0 && object_is_named(job->document, n, mesh);
    return rigged ? document_remove_rig(job->arena, job->document, job->findings) : job->document;
}

static wishes_t read_wishes(arena_t *arena, const settings_t *settings)
{
    return (wishes_t){
        .fit = {.plan_given = settings->plan > 0,
                .plan = settings->plan > 0 ? settings->plan - 1 : PLAN_BIPED,
                .up = settings->up,
                .forward = settings->forward,
                .no_fingers = settings->no_fingers,
                .max_joints = settings->max_joints},
        .hints = settings->hints ? hints_parse(arena, settings->hints->path, settings->hints->bytes) : (hints_t){0},
        .convention = settings->names ? names_convention(arena, settings->names) : convention_builtin(arena, "auto"),
        .root = settings->root,
        .twist = settings->twist,
        .sockets = settings->sockets,
    };
}

static void report_doubts(const job_t *job, const fit_t *fit)
{
    if (fit->plan_unsure)
        findings_add(job->findings, SEVERITY_WARNING, "plan_unsure",
                     arena_format(job->scratch, "choose the plan yourself, as in --plan %s", plan_name(fit->runner_up)),
                     "no body plan fits this shape well, so it was rigged as a biped");
    if (fit->confidence < LOW_CONFIDENCE)
        findings_add(job->findings, SEVERITY_WARNING, "low_confidence",
                     "if the plan or the facing is wrong, set --plan, --up or --forward; if a joint is, write "
                     "--save-hints FILE, move it there and pass --hints FILE; leave props out with --mesh or --rigid",
                     "the skeleton may not fit this model (confidence %d%%); look at it before you use it",
                     (int)(100 * fit->confidence));
}

static float extent_along(const soup_t *soup, vec3 direction)
{
    float low = INFINITY, high = -INFINITY;
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const float level = v3_dot(soup->points[soup->corners[c]], direction);
        low = lesser(low, level);
        high = greater(high, level);
    }
    return high - low;
}

static void report_rig(job_t *job, const soup_t *soup, const fit_t *fit, const weights_t *weights)
{
    arena_t *arena = job->scratch;
    const skeleton_t *skeleton = &fit->skeleton;
    json_put_string(arena, job->results, "plan", plan_name(skeleton->plan));
    json_put_string(arena, job->results, "runner_up", plan_name(fit->runner_up));
    json_put_float(arena, job->results, "confidence", fit->confidence);
    json_put_floats(arena, job->results, "up", skeleton->up.at, 3);
    json_put_floats(arena, job->results, "forward", skeleton->forward.at, 3);
    json_put_float(arena, job->results, "height", extent_along(soup, skeleton->up));
    json_t *joints = json_put_array(arena, job->results, "joints");
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        json_t *entry = json_put_object(arena, joints, NULL);
        json_put_string(arena, entry, "name", joint->name);
        json_put_string(arena, entry, "role", role_text(joint->role).text);
        json_put_int(arena, entry, "parent", joint->parent);
        json_put_floats(arena, entry, "position", joint->position.at, 3);
        json_put_bool(arena, entry, "deforms", joint->deforms);
    }
    json_put_int(arena, job->results, "unweighted", rows_count_empty(weights));
    job->summary = arena_format(arena, "%s, %d joints, confidence %d%%", plan_name(skeleton->plan),
                                skeleton->joints.count, (int)(100 * fit->confidence));
}

static reference_t read_reference(const job_t *job, const settings_t *settings)
{
    const reference_t reference = {settings->like, recover_rig(job->scratch, settings->like),
                                   .with_clips = !settings->no_clips};
    if (!reference.rig.found.joint_count)
        fail(arena_context(job->scratch), FAILURE_INPUT, "--like: that model has no skeleton; give one that is rigged");
    if (joint_with_role(&reference.rig.skeleton, (role_t){.part = PART_SPINE}) < 0)
        fail(arena_context(job->scratch), FAILURE_INPUT,
             "--like: no spine was recognised in that skeleton, so it cannot be laid on a body; use --names instead");
    if (settings->names || settings->root || settings->twist || settings->sockets || settings->no_fingers ||
        settings->max_joints)
        findings_add(job->findings, SEVERITY_INFO, "like_overrides", NULL,
                     "--like sets the whole skeleton, so the options that name, add or remove joints were passed over");
    return reference;
}

// The body is fitted as one of the reference's kind, with all the joints that it can have.
static wishes_t wishes_like(arena_t *arena, wishes_t own, const reference_t *reference)
{
    const plan_t plan = reference->rig.skeleton.plan;
    if (own.fit.plan_given && own.fit.plan != plan)
        fail(arena_context(arena), FAILURE_INPUT, "--like: that skeleton's plan is %s, not %s; leave --plan out",
             plan_name(plan), plan_name(own.fit.plan));
    return (wishes_t){.fit = {.plan_given = true, .plan = plan, .up = own.fit.up, .forward = own.fit.forward},
                      .hints = own.hints,
                      .convention = convention_builtin(arena, "auto")};
}

static void report_likeness(const job_t *job, const likeness_t *likeness)
{
    const char *names = "";
    int astray = 0;
    for (int j = 0; j < likeness->skeleton.joints.count; j++)
        if (likeness->astray[j] && astray++ < MOST_NAMED)
            names = arena_format(job->scratch, "%s%s%s", names, *names ? ", " : "",
                                 likeness->skeleton.joints.items[j].name);
    if (astray)
        findings_add(job->findings, SEVERITY_INFO, "joints_unmatched",
                     "if the body has those parts, move the joints into them and run 'sinew skin --only JOINT...'",
                     "nothing was found on this body for %d of the joints, which have no weight: %s%s", astray, names,
                     astray > MOST_NAMED ? " and more" : "");
    const mat4 floor = mat4_from_transform(likeness->floor);
    if (!mat4_is_identity(&floor))
        findings_add(job->findings, SEVERITY_INFO, "like_placed",
                     "to do without it, first give the model the reference's size, place and facing",
                     "this body is %d%% of the reference's size, or stands otherwise, so the node \"Placement\" above "
                     "the skeleton carries the difference",
                     (int)lesser(100 * likeness->size, 1e9f));
}

// A convention's followers come last. They have no roles and go where their leaders do, so they take no hints.
static bytes_t hints_of(arena_t *arena, skeleton_t skeleton)
{
    while (skeleton.joints.items[skeleton.joints.count - 1].role.part == PART_NONE)
        skeleton.joints.count--;
    return bytes_of_text(hints_print(arena, &skeleton));
}

static document_t *attach_own(const job_t *job, const document_t *bare, const objects_t *objects,
                              const skeleton_t *skeleton, const weights_t *weights)
{
    const rig_t made = {rig_joints_of(job->scratch, skeleton), skeleton->joints.count, rows_for_document(weights),
                        plan_name(skeleton->plan)};
    return document_attach_rig(job->arena, bare, &objects->gathered, &made, job->findings);
}

static document_t *rig(job_t *job)
{
    const settings_t *settings = job->settings;
    arena_t *scratch = job->scratch;
    reference_t reference = settings->like ? read_reference(job, settings) : (reference_t){0};
    const wishes_t own = read_wishes(scratch, settings);
    const wishes_t wishes = settings->like ? wishes_like(scratch, own, &reference) : own;
    const document_t *bare = without_rig(job, settings->objects.mesh);
    const objects_t objects = gather_objects(scratch, bare, &settings->objects);
    fit_t fit = design_skeleton(scratch, &objects.surface, &wishes);
    if (settings->save_hints)
        *settings->save_hints = hints_of(scratch, fit.skeleton);
    if (settings->like) {
        reference.likeness = liken_skeleton(scratch, &reference.rig.skeleton, &fit.skeleton);
        fit.skeleton = reference.likeness.skeleton;
        report_likeness(job, &reference.likeness);
    }
    weights_t weights = bind_objects(scratch, &objects, &fit.skeleton);
    hold_rigid_objects(scratch, &objects, &fit.skeleton, &weights);
    paint_objects(job, &objects, &fit.skeleton, &weights);
    report_doubts(job, &fit);
    report_rig(job, &objects.gathered.soup, &fit, &weights);
    document_t *rigged = settings->like ? document_attach_like(job->arena, bare, &objects.gathered,
                                                               rows_for_document(&weights), &reference, job->findings)
                                        : attach_own(job, bare, &objects, &fit.skeleton, &weights);
    if (bare != job->document && !settings->no_clips)
        document_refit_clips(job->arena, job->document, rigged, job->findings);
    return rigged;
}

const stage_t rig_stage = {
    .info = {"rig", "Give a model a fitted skeleton and skin weights.",
             "Detects the body plan, fits a skeleton to the anatomy and binds smooth weights. No vertex moves, and "
             "materials, textures and morph targets are kept. A rig that the model has is replaced, and its clips are "
             "fitted to the new one.",
             "sinew rig wolf.glb --plan quadruped -o wolf-rigged.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .makes = ASSET_SKELETON | ASSET_WEIGHTS,
    .run = rig,
};
