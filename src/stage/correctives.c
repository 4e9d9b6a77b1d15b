// sinew correctives: adds morph targets that keep bent joints from collapsing.
#include "surface/correctives/correctives.h"
#include "stage/rig_form.h"

typedef enum { JOINTS_ALL, JOINTS_HINGES } joints_t;
static const char *const joint_choices[] = {[JOINTS_ALL] = "all", [JOINTS_HINGES] = "hinges", NULL};

typedef struct {
    int joints;
    rig_form_t form;
} settings_t;

static const option_t options[] = {
    {{"corrected", SINEW_OPTION_CHOICE, "JOINTS", "Which joints get shapes: hinges are the elbows and knees alone.",
      .preset = "all", .choices = joint_choices},
     .field = offsetof(settings_t, joints)},
    RIG_FORM_OPTIONS(settings_t),
};

static const sinew_result_info results[] = {
    {"shapes",
     "Each with the `name` of its morph target; the `joint` that drives it and that joint's `role`; the `axis` "
     "of the bend in the joint's frame, and its `world_axis` at rest; the `angle` of full weight, in degrees; "
     "a `curve` of angles and weights; and the volume `lost` and `restored` at that angle, in cubic metres."},
};

static void report(job_t *job, const flesh_t *flesh, correctives_t correctives)
{
    json_t *shapes = json_put_array(job->scratch, job->results, "shapes");
    for (int c = 0; c < correctives.count; c++) {
        json_t *entry = corrective_describe(job->scratch, shapes, flesh, &correctives.items[c]);
        json_put_float(job->scratch, entry, "lost", correctives.items[c].lost);
        json_put_float(job->scratch, entry, "restored", correctives.items[c].restored);
    }
    if (!correctives.count)
        findings_add(job->findings, SEVERITY_INFO, "no_correctives", NULL,
                     "the model has no elbow, knee, shoulder or hip that loses volume as it bends");
    job->summary =
        arena_format(job->scratch, "%d corrective shape%s", correctives.count, correctives.count == 1 ? "" : "s");
}

// For a format that has no place for what drives the shapes.
static void attach_drivers(const job_t *job)
{
    json_t *file = json_new_object(job->scratch);
    json_put_int(job->scratch, file, "version", CORRECTIVES_VERSION);
    json_put_copy(job->scratch, file, "shapes", json_get(job->results, "shapes"));
    PUSH(job->arena, job->saving->attachments,
         {".correctives.json", .bytes = bytes_of_text(json_print(job->arena, file, true))});
}

static document_t *add_correctives(job_t *job)
{
    const settings_t *settings = job->settings;
    known_rig_t rig = recover_rig(job->scratch, job->document);
    const document_t *document = rig_take_form(job, &settings->form, &rig); // first, since angles count from the rest
    flesh_t flesh = {document, &rig, .gathered = document_gather(job->scratch, document, NULL)};
    flesh.puppet = puppet_of(job->scratch, document, &rig);
    flesh.weights = document_weights(job->scratch, document, &flesh.gathered, &rig.found);
    const flexions_t flexions = flexions_of(job->scratch, &flesh);
    correctives_t correctives = {0};
    for (int f = 0; f < flexions.count; f++) {
        checkpoint(arena_context(job->scratch), "Shaping the joints", (double)f / flexions.count);
        if (settings->joints == JOINTS_HINGES && !flexions.items[f].is_hinge)
            continue;
        const corrective_t corrective = corrective_of(job->scratch, &flesh, flexions.items[f]);
        if (corrective.shifts.count)
            PUSH(job->scratch, correctives, corrective);
    }
    report(job, &flesh, correctives);
    if (correctives.count && *job->extension && !io_holds_terms(job->extension))
        attach_drivers(job);
    return document_with_correctives(job->arena, &flesh, correctives);
}

const stage_t correctives_stage = {
    .info =
        {"correctives", "Add morph targets that keep elbows, knees, shoulders and hips from collapsing.",
         "Each shape restores the volume that linear skinning loses as one joint bends one way. Its weight is baked "
         "into every clip, so it works in any engine, and the joint, axis and angle that drive it are saved with "
         "the model. Run it again after adding clips. A model with no rig is given one.",
         "sinew correctives hero.glb -o hero-shaped.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .run = add_correctives,
};
