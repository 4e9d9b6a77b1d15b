// sinew skin: weights for a skeleton that exists already.
#include "body/adopt.h"
#include "body/lookup.h"
#include "skin/donor.h"
#include "skin/mirror.h"
#include "skin/retouch.h"
#include "skin/rows.h"
#include "skin/transfer.h"
#include "stage/objects.h"

// Under this share of matched vertices, two meshes do not line up.
static const float POOR_MATCH = 0.25f;

typedef struct {
    const document_t *copy_weights;
    texts_t only;
    bool clean;
    int mirror; // the side_t to copy from
    object_settings_t objects;
} settings_t;

static const char *const sides[] = {[SIDE_MIDDLE] = "none", [SIDE_LEFT] = "left", [SIDE_RIGHT] = "right", NULL};

enum { METHOD = 1 };
#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"copy-weights", SINEW_OPTION_MODEL, "RIGGED",
      .help = "Copy the weights of another model that lies in the same place, as for clothes. A model with no skeleton "
              "receives that one's."},
     FIELD(copy_weights),
     .brings = ASSET_SKELETON,
     .group = METHOD},
    {{"only", SINEW_OPTION_TEXT, "JOINT",
      "Redo only these joints' weights, by name or role. Vertices that they do not move stay exact.", .repeats = true,
      .list = true},
     FIELD(only),
     .group = METHOD},
    {{"clean", SINEW_OPTION_FLAG,
      .help = "Keep the weights, but normalise them, prune negligible ones and cap them at --influences."},
     FIELD(clean),
     .group = METHOD},
    {{"mirror", SINEW_OPTION_CHOICE, "SIDE", "With --clean, copy the weights of this side of the body to the other.",
      .preset = "none", .choices = sides},
     FIELD(mirror),
     .companion = "clean"},
    OBJECT_OPTIONS(settings_t),
};

static const sinew_result_info results[] = {
    {"vertices", "How many vertices the objects have."},
    {"unweighted", "How many of them no joint moves."},
    {"unused_joints", "The names of the joints that move no vertex, such as end markers and controls."},
};

typedef struct {
    job_t *job;
    const settings_t *settings;
    objects_t objects;
    skeleton_t skeleton; // has no joints if the model has none
    weights_t old;
} skinning_t;

static weights_t copy_weights(skinning_t *skinning)
{
    const job_t *job = skinning->job;
    donor_t donor = donor_read(job->scratch, skinning->settings->copy_weights);
    if (skinning->skeleton.joints.count)
        donor_match_skeleton(job->scratch, &donor, &skinning->skeleton, job->findings);
    else
        skinning->skeleton = donor_lend_skeleton(job->scratch, &donor);
    const transfer_t transfer =
        transfer_weights(job->scratch, &donor.soup, &donor.weights, skinning->skeleton.joints.count,
                         &skinning->objects.surface, skinning->settings->objects.influences);
    if (transfer.matched < POOR_MATCH)
        findings_add(job->findings, SEVERITY_WARNING, "poor_match", "give the two the same place, size and pose",
                     "only %d%% of the vertices lie near the model that the weights were copied from",
                     (int)(100 * transfer.matched));
    return transfer.weights;
}

static void renew(skinning_t *skinning, const bool *chosen)
{
    arena_t *arena = skinning->job->scratch;
    const weights_t fresh = bind_objects(arena, &skinning->objects, &skinning->skeleton);
    if (!renew_region(arena, &skinning->old, &fresh, chosen, skinning->skeleton.joints.count,
                      skinning->settings->objects.influences))
        findings_add(skinning->job->findings, SEVERITY_WARNING, "nothing_changed", "name joints that lie in the mesh",
                     "these joints move no vertex, before or after");
}

static weights_t redo_region(skinning_t *skinning)
{
    arena_t *arena = skinning->job->scratch;
    bool *chosen = NEW(arena, bool, skinning->skeleton.joints.count);
    for (int i = 0; i < skinning->settings->only.count; i++) {
        const int joint = joint_called(arena, &skinning->skeleton, skinning->settings->only.items[i], "--only");
        chosen[joint] = skinning->skeleton.joints.items[joint].deforms = true;
    }
    renew(skinning, chosen);
    return skinning->old;
}

static weights_t clean(skinning_t *skinning)
{
    const job_t *job = skinning->job;
    const objects_t *objects = &skinning->objects;
    const side_t source = skinning->settings->mirror;
    if (rows_count_empty(&skinning->old)) {
        findings_add(job->findings, SEVERITY_INFO, "weights_filled", "--mesh leaves other objects alone",
                     "%d vertices had no weights, and were given new ones", rows_count_empty(&skinning->old));
        renew(skinning, NEW(job->scratch, bool, skinning->skeleton.joints.count));
    }
    const int unmatched = source == SIDE_MIDDLE
                              ? 0
                              : mirror_weights(job->scratch, &skinning->skeleton, &objects->gathered.soup,
                                               &objects->surface, source, &skinning->old);
    if (unmatched)
        findings_add(job->findings, SEVERITY_WARNING, "not_mirrored", "mirroring needs a symmetric shape and pose",
                     "%d vertices have no counterpart on the %s, and keep their weights", unmatched, sides[source]);
    clean_weights(&skinning->old, skinning->settings->objects.influences);
    return skinning->old;
}

static weights_t make_weights(skinning_t *skinning)
{
    if (skinning->settings->copy_weights)
        return copy_weights(skinning);
    if (!skinning->skeleton.joints.count)
        fail(arena_context(skinning->job->scratch), FAILURE_INPUT, "the scene has no skeleton; 'sinew rig' makes one");
    if (skinning->settings->only.count)
        return redo_region(skinning);
    if (skinning->settings->clean)
        return clean(skinning);
    if (skinning->settings->objects.paint)
        return skinning->old;
    return bind_objects(skinning->job->scratch, &skinning->objects, &skinning->skeleton);
}

// An object that hangs from a joint is never given a skin here, so --rigid would do nothing to it.
static void refuse_carried_objects(const skinning_t *skinning)
{
    const objects_t *objects = &skinning->objects;
    for (int s = 0; s < objects->gathered.span_count; s++) {
        const span_t *span = &objects->gathered.spans[s];
        if (!objects->rigid_joints[s] || !span->point_count ||
            skinning->job->document->nodes.items[span->node].skin >= 0)
            continue;
        const blend_t row = row_read(&skinning->old, span->first_point);
        if (row.count)
            fail(arena_context(skinning->job->scratch), FAILURE_INPUT,
                 "--rigid: the joint '%s' carries that object as its child already; detach it from there first",
                 skinning->skeleton.joints.items[row.bones[0]].name);
    }
}

static void report_weights(job_t *job, const skeleton_t *skeleton, const weights_t *weights)
{
    arena_t *arena = job->scratch;
    json_put_int(arena, job->results, "vertices", weights->vertex_count);
    json_put_int(arena, job->results, "unweighted", rows_count_empty(weights));
    const bool *used = rows_joints_used(arena, weights, skeleton->joints.count);
    json_t *unused = json_put_array(arena, job->results, "unused_joints");
    for (int j = 0; j < skeleton->joints.count; j++)
        if (!used[j])
            json_put_string(arena, unused, NULL, skeleton->joints.items[j].name);
    job->summary = arena_format(arena, "%d vertices on %d of %d joints", weights->vertex_count,
                                skeleton->joints.count - json_count(unused), skeleton->joints.count);
}

static document_t *skin(job_t *job)
{
    const settings_t *settings = job->settings;
    arena_t *scratch = job->scratch;
    skinning_t skinning = {job, settings, .objects = gather_objects(scratch, job->document, &settings->objects)};
    const gathered_t *gathered = &skinning.objects.gathered;
    const found_skeleton_t found = document_skeleton(scratch, job->document);
    if (found.joint_count) {
        const rig_weights_t old = document_weights(scratch, job->document, gathered, &found);
        skinning.skeleton = adopt_skeleton(scratch, &found, &gathered->soup, old);
        skinning.old = rows_from_document(scratch, old, gathered->soup.point_count);
        refuse_carried_objects(&skinning);
    }
    weights_t weights = make_weights(&skinning);
    hold_rigid_objects(scratch, &skinning.objects, &skinning.skeleton, &weights);
    paint_objects(job, &skinning.objects, &skinning.skeleton, &weights);
    report_weights(job, &skinning.skeleton, &weights);
    if (found.joint_count)
        return document_replace_weights(job->arena, job->document, gathered, &found, rows_for_document(&weights),
                                        job->findings);
    const rig_t lent = {rig_joints_of(scratch, &skinning.skeleton), skinning.skeleton.joints.count,
                        rows_for_document(&weights), settings->copy_weights->plan};
    return document_attach_rig(job->arena, job->document, gathered, &lent, job->findings);
}

const stage_t skin_stage = {
    .info = {"skin", "Give new weights to the skeleton that a model has.",
             "Binds smooth weights to the skeleton that the file has, whoever made it. Joints and clips do not change. "
             "End markers, sockets, ground roots and controls are given no weight.",
             "sinew skin coat.glb --copy-weights hero.rig.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .insists = true,
    .needs = ASSET_SKELETON,
    .makes = ASSET_WEIGHTS,
    .run = skin,
};
