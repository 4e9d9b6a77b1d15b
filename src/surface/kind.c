#include "surface/kind.h"

const char *const kind_choices[] = {"auto", "deforming", "mechanical", "static", NULL};

model_kind_t document_kind_quickly(arena_t *arena, const document_t *document, int choice)
{
    if (choice > 1)
        return (model_kind_t){(kind_t)(choice - 1), PLAN_CHAIN, 1, "--kind says so"};
    if (document_skeleton(arena, document).joint_count)
        return (model_kind_t){KIND_DEFORMING, recover_rig(arena, document).skeleton.plan, 1, "it has a rig"};
    const gathered_t gathered = document_gather(arena, document, NULL);
    const surface_t surface = surface_weld(arena, &gathered.soup);
    const fit_t fit = fit_skeleton(arena, &surface, &(fit_options_t){.no_fingers = true});
    return (model_kind_t){choice || !fit.plan_unsure ? KIND_DEFORMING : KIND_STATIC, fit.skeleton.plan, 0.5f,
                          "of its shape"};
}

model_kind_t document_kind(arena_t *arena, const document_t *document, int choice)
{
    return document_kind_quickly(arena, document, choice);
}
