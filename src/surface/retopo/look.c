#include "surface/retopo/look.h"

#include "surface/atlas/unwrap.h"
#include "surface/bake/bake.h"

static document_t *only_chosen(arena_t *arena, const document_t *document, const bool *chosen)
{
    document_t *result = document_derive(arena, document);
    for (int n = 0; n < result->nodes.count; n++)
        if (!chosen[n])
            result->nodes.items[n].mesh = -1;
    return result;
}

bool chosen_have_look(arena_t *arena, const document_t *document, const bool *chosen)
{
    arena_t *scratch = arena_open(arena);
    bool any = false;
    for (int n = 0; n < document->nodes.count; n++)
        any = any || (chosen[n] && document->nodes.items[n].mesh >= 0);
    any = any && document_has_look(scratch, only_chosen(scratch, document, chosen));
    arena_close(scratch);
    return any;
}

// For each material, whether a node that is not chosen uses it.
static bool *kept_materials(arena_t *arena, const document_t *document, const bool *chosen)
{
    bool *kept = NEW(arena, bool, document->materials.count);
    for (int n = 0; n < document->nodes.count; n++) {
        if (chosen[n] || document->nodes.items[n].mesh < 0)
            continue;
        const mesh_t *mesh = &document->meshes.items[document->nodes.items[n].mesh];
        for (int p = 0; p < mesh->primitive_count; p++)
            if (mesh->primitives[p].material >= 0)
                kept[mesh->primitives[p].material] = true;
    }
    return kept;
}

// A bake rewrites its model's materials, so those that are `kept` are swapped for copies.
static void copy_kept_materials(arena_t *arena, document_t *model, const bool *kept)
{
    const int count = model->materials.count;
    int *copies = NEW(arena, int, count);
    for (int n = 0; n < model->nodes.count; n++) {
        if (model->nodes.items[n].mesh < 0)
            continue;
        mesh_t *mesh = &model->meshes.items[model->nodes.items[n].mesh];
        primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
        for (int p = 0; p < mesh->primitive_count; p++) {
            const int old = primitives[p].material;
            if (old < 0 || old >= count || !kept[old])
                continue;
            if (!copies[old]) {
                material_t copy = model->materials.items[old];
                copy.name = copy.name ? arena_format(arena, "%s_baked", copy.name) : "baked";
                copies[old] = model->materials.count;
                PUSH(arena, model->materials, copy);
            }
            primitives[p].material = copies[old];
        }
        mesh->primitives = primitives;
    }
}

document_t *document_restore_look(arena_t *arena, const document_t *rebuilt, const document_t *source,
                                  const bool *chosen, int side, findings_t *findings)
{
    document_t *model = only_chosen(arena, rebuilt, chosen);
    copy_kept_materials(arena, model, kept_materials(arena, rebuilt, chosen));
    const document_t *unwrapped = document_unwrap(arena, model, &(unwrap_options_t){.side = side}, NULL, findings);
    const bake_options_t baking = {side, .lines_up = true};
    document_t *result = document_bake(arena, unwrapped, only_chosen(arena, source, chosen), &baking, NULL, findings);
    for (int n = 0; n < rebuilt->nodes.count; n++)
        if (!chosen[n])
            result->nodes.items[n].mesh = rebuilt->nodes.items[n].mesh;
    return result;
}
