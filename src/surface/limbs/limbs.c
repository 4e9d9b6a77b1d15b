#include "surface/limbs/limbs.h"

#include "skin/bind.h"
#include "skin/rows.h"
#include "surface/limbs/hide_store.h"
#include "surface/limbs/sever.h"

enum { INFLUENCES = 4 }; // of a rig that is thrown away

static bool begins_limb(role_t role, part_t part)
{
    return role.part == part && !role.index && !role.digit && role.use == USE_BONE;
}

static bool is_listed(const fusions_t *fusions, int count, const fusion_t *fusion)
{
    for (int i = 0; i < count; i++)
        if (same_chain(fusions->items[i].limb, fusion->other) && same_chain(fusions->items[i].other, fusion->limb) &&
            fusions->items[i].kind == fusion->kind)
            return true;
    return false;
}

// Arms go first, since a hand on a thigh hides where the leg ends. Wings and fins rightly join the body all along.
static fusions_t visit_limbs(arena_t *arena, hide_t *hide, bool cut)
{
    static const part_t parts[] = {PART_ARM, PART_LEG};
    fusions_t fusions = {0};
    for (int i = 0; i < (int)COUNT_OF(parts); i++) {
        for (int j = 0; j < hide->skeleton->joints.count; j++) {
            if (!begins_limb(hide->skeleton->joints.items[j].role, parts[i]))
                continue;
            arena_t *scratch = arena_open(hide->arena);
            const limb_t limb = limb_of(scratch, hide, j);
            const outline_t outline = limb_outline(scratch, hide, &limb);
            for (int s = 0, earlier = fusions.count; s < outline.seams.count; s++) {
                const fusion_t *fusion = &outline.seams.items[s].fusion;
                if ((cut && fusion->kind == FUSION_CREASED) || !is_listed(&fusions, earlier, fusion))
                    PUSH(arena, fusions, *fusion);
            }
            if (cut)
                sever_limb(hide, &limb, &outline);
            arena_close(scratch);
        }
    }
    return fusions;
}

fusions_t find_fused_limbs(arena_t *arena, const soup_t *soup, const skeleton_t *skeleton, rig_weights_t weights)
{
    arena_t *scratch = arena_open(arena);
    hide_t hide = hide_of(scratch, soup, skeleton, weights);
    const fusions_t fusions = visit_limbs(arena, &hide, false);
    arena_close(scratch);
    return fusions;
}

static void report(findings_t *findings, const fusion_t *fusion)
{
    const role_text_t limb = role_text(fusion->limb), other = role_text(fusion->other);
    if (fusion->kind == FUSION_CREASED)
        findings_add(findings, SEVERITY_INFO, "limb_freed", NULL, "%s was cut free of %s, and both sides were closed",
                     limb.text, other.text);
    else if (fusion->kind == FUSION_TORN)
        findings_add(findings, SEVERITY_WARNING, "limb_not_freed",
                     "close the surface with 'sinew repair --watertight', and free the limbs of the result",
                     "%s is fused to %s, but the surface between them is too broken to cut", limb.text, other.text);
    else if (fusion->limb.part == PART_LEG)
        findings_add(findings, SEVERITY_INFO, "limb_draped", NULL,
                     "one smooth surface covers %s and %s, as a skirt does, so it was left whole", limb.text,
                     other.text);
    else
        findings_add(findings, SEVERITY_WARNING, "limb_not_freed",
                     "unless that is a cloak, part them by hand, or generate the model again with its arms spread",
                     "%s is joined to %s with no crease to cut along, so raising it will stretch the surface",
                     limb.text, other.text);
}

freed_limbs_t document_free_limbs(arena_t *arena, const document_t *document, const wishes_t *wishes,
                                  findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    known_rig_t rig = recover_rig(scratch, document);
    const bool rigged = rig.found.joint_count > 0;
    rig_weights_t weights;
    if (rigged) {
        weights = document_weights(scratch, document, &gathered, &rig.found);
    } else {
        const surface_t surface = surface_weld(scratch, &gathered.soup);
        rig.skeleton = design_skeleton(scratch, &surface, wishes).skeleton;
        const weights_t bound = bind_weights(scratch, &surface, &rig.skeleton, INFLUENCES);
        weights = rows_for_document(&bound);
    }
    hide_t hide = hide_of(scratch, &gathered.soup, &rig.skeleton, weights);
    freed_limbs_t result = {.fusions = visit_limbs(arena, &hide, true)};
    for (int i = 0; i < result.fusions.count; i++) {
        report(findings, &result.fusions.items[i]);
        result.freed += result.fusions.items[i].kind == FUSION_CREASED;
    }
    result.document =
        result.freed ? hide_store_faces(arena, document, &gathered, &hide) : document_derive(arena, document);
    if (result.freed && rigged)
        result.document = hide_store_weights(arena, result.document, &hide, findings);
    arena_close(scratch);
    return result;
}

const document_t *document_unbleed_arms(arena_t *arena, const document_t *document, const known_rig_t *rig,
                                        findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    hide_t hide =
        hide_of(scratch, &gathered.soup, &rig->skeleton, document_weights(scratch, document, &gathered, &rig->found));
    for (int j = 0; j < rig->skeleton.joints.count; j++) {
        if (!begins_limb(rig->skeleton.joints.items[j].role, PART_ARM))
            continue;
        const limb_t limb = limb_of(scratch, &hide, j);
        const outline_t outline = limb_outline(scratch, &hide, &limb);
        if (outline.sides)
            unbleed_limb(scratch, &hide, &limb, &outline);
    }
    bool changed = false;
    for (int p = 0; p < hide.points.count; p++)
        changed = changed || hide.points.items[p].reweighted;
    const document_t *result = changed ? hide_store_weights(arena, document, &hide, findings) : document;
    arena_close(scratch);
    return result;
}
