#include "stage/rig_form.h"

#include "base/text.h"
#include "body/plan_names.h"
#include "motion/rename.h"
#include "motion/rest.h"

const char *const rig_form_rests[] = {"keep", [1 + REST_A] = "a", [1 + REST_T] = "t", [1 + REST_NEUTRAL] = "neutral",
                                      NULL};

static document_t *with_rest(const job_t *job, document_t *document, known_rig_t *rig, rest_t rest)
{
    if (rest != REST_NEUTRAL && rig->skeleton.plan != PLAN_BIPED) {
        findings_add(job->findings, SEVERITY_INFO, "rest_kept", "--rest neutral gives it a symmetric stance",
                     "A and T poses are for bipeds, so this %s keeps its rest pose", plan_name(rig->skeleton.plan));
        return document;
    }
    document = document_set_rest(job->arena, document, rig, rest, job->findings).document;
    *rig = recover_rig(job->scratch, document);
    return document;
}

document_t *rig_take_form(const job_t *job, const rig_form_t *form, known_rig_t *rig)
{
    document_t *document = document_derive(job->arena, job->document);
    if (!rig->skeleton.joints.count) {
        if (form->names || form->root || form->rest)
            findings_add(job->findings, SEVERITY_INFO, "no_rig",
                         "if it is a character, 'sinew rig' takes the same options",
                         "the model has no rig, so no names, root or rest pose were applied");
        return document;
    }
    if (form->names || form->root || form->rest || text_equal(job->extension, ".vrm"))
        report_unsure_roles(rig, job->findings);
    document_keep_roles(job->arena, document, rig);
    if (form->rest && document_triangle_count(job->scratch, document))
        document = with_rest(job, document, rig, form->rest - 1);
    if (form->names || form->root) {
        document = document_rename_rig(job->arena, document, rig, names_convention(job->arena, form->names), form->root,
                                       job->findings);
        *rig = recover_rig(job->scratch, document);
    }
    return document;
}
