// Puts corrective shapes on a document's meshes.
#include "surface/correctives/correctives.h"

#include "base/text.h"
#include "doc/freeze.h"
#include "doc/placement.h"

static const char RECORD[] = "correctives"; // in a mesh's extras

static bool was_corrective(const mesh_t *mesh, int target)
{
    const json_t *shapes = json_get(json_get(json_get(mesh->source, "extras"), RECORD), "shapes");
    const char *name = mesh_target_name(mesh, target);
    for (int i = 0; name && i < json_count(shapes); i++)
        if (text_equal(json_string(json_get(json_at(shapes, i), "name"), ""), name))
            return true;
    return false;
}

static bool moves_span(const corrective_t *corrective, const span_t *span)
{
    for (int i = 0; i < corrective->shifts.count; i++)
        if (corrective->shifts.items[i].point >= span->first_point)
            return corrective->shifts.items[i].point < span->first_point + span->point_count;
    return false;
}

// `spans` are the node's, one a primitive.
static morph_plan_t plan_of(arena_t *arena, const mesh_t *mesh, const span_t *spans, correctives_t correctives)
{
    morph_plan_t plan = {.node = spans->node};
    for (int t = 0; t < mesh->target_count; t++)
        if (!was_corrective(mesh, t))
            PUSH(arena, plan.kept, t);
    for (int c = 0; c < correctives.count; c++) {
        bool moves = false;
        for (int p = 0; p < mesh->primitive_count; p++)
            moves = moves || moves_span(&correctives.items[c], &spans[p]);
        if (moves)
            PUSH(arena, plan.added, &correctives.items[c]);
    }
    return plan;
}

static const array_t *sparse_rows(arena_t *arena, const vec3 *rows, int count)
{
    array_t *array = array_of(arena, SCALAR_F32, rows, count, 3);
    array->sparse = true;
    return array;
}

static const array_t *local_shifts(arena_t *arena, const corrective_t *corrective, const span_t *span,
                                   const placement_t *placement, const influences_t *influences)
{
    vec3 *rows = NEW(arena, vec3, span->point_count);
    for (int i = 0; i < corrective->shifts.count; i++) {
        const int vertex = corrective->shifts.items[i].point - span->first_point;
        if (vertex < 0 || vertex >= span->point_count)
            continue;
        const mat4 matrix = placement_at(placement, influences, vertex);
        mat4 back;
        if (mat4_invert(&matrix, &back))
            rows[vertex] = mat4_direction(&back, corrective->shifts.items[i].by);
    }
    return sparse_rows(arena, rows, span->point_count);
}

static const attributes_t *new_targets(arena_t *arena, const morph_plan_t *plan, const primitive_t *primitive,
                                       const span_t *span, const placement_t *placement)
{
    attributes_t *targets = NEW(arena, attributes_t, plan->kept.count + plan->added.count), blank = {0};
    for (int k = 0; k < plan->kept.count; k++) {
        targets[k] = primitive->targets[plan->kept.items[k]];
        // three.js takes a target that lacks normals, beside others that have them, to double them.
        if (attributes_find(targets[k], "NORMAL") && !blank.count)
            blank = attributes_with(arena, blank, "NORMAL",
                                    sparse_rows(arena, NEW(arena, vec3, span->point_count), span->point_count));
    }
    arena_t *scratch = arena_open(arena);
    const influences_t influences = placement->joints ? influences_read(scratch, primitive) : (influences_t){0};
    for (int a = 0; a < plan->added.count; a++)
        targets[plan->kept.count + a] = attributes_with(
            arena, blank, "POSITION", local_shifts(arena, plan->added.items[a], span, placement, &influences));
    arena_close(scratch);
    return targets;
}

static const float *new_weights(arena_t *arena, const morph_plan_t *plan, const float *old)
{
    if (!old || !plan->kept.count)
        return NULL;
    float *weights = NEW(arena, float, plan->kept.count + plan->added.count);
    for (int k = 0; k < plan->kept.count; k++)
        weights[k] = old[plan->kept.items[k]];
    return weights;
}

static void name_targets(arena_t *arena, const flesh_t *flesh, const morph_plan_t *plan, const mesh_t *old,
                         mesh_t *mesh)
{
    const char **names = NEW(arena, const char *, mesh->target_count);
    for (int k = 0; k < plan->kept.count; k++)
        names[k] = mesh_target_name(old, plan->kept.items[k]);
    json_t *source = json_copy_object(arena, old->source), *extras = json_open_object(arena, source, "extras");
    json_remove(extras, "targetNames");
    json_t *record = json_put_object(arena, extras, RECORD);
    json_put_int(arena, record, "version", CORRECTIVES_VERSION);
    json_t *shapes = json_put_array(arena, record, "shapes");
    for (int a = 0; a < plan->added.count; a++) {
        names[plan->kept.count + a] = plan->added.items[a]->flexion.name;
        corrective_describe(arena, shapes, flesh, plan->added.items[a]);
    }
    mesh->source = source;
    mesh_name_targets(arena, mesh, names);
}

static mesh_t new_mesh(arena_t *arena, const flesh_t *flesh, const morph_plan_t *plan, const span_t *spans,
                       const placement_t *placement)
{
    const mesh_t *old = &flesh->document->meshes.items[spans->mesh];
    primitive_t *primitives = COPY(arena, primitive_t, old->primitives, old->primitive_count);
    for (int p = 0; p < old->primitive_count; p++)
        primitives[p].targets = mesh_repeats_vertices(old, p)
                                    ? primitives[p - 1].targets
                                    : new_targets(arena, plan, &old->primitives[p], &spans[p], placement);
    mesh_t mesh = *old;
    mesh.primitives = primitives;
    mesh.target_count = plan->kept.count + plan->added.count;
    mesh.morph_weights = new_weights(arena, plan, old->morph_weights);
    name_targets(arena, flesh, plan, old, &mesh);
    return mesh;
}

document_t *document_with_correctives(arena_t *arena, const flesh_t *flesh, correctives_t correctives)
{
    arena_t *scratch = arena_open(arena);
    document_t *result = document_derive(arena, flesh->document);
    const tree_t tree = tree_of(scratch, flesh->document);
    int *users = mesh_users(scratch, flesh->document);
    for (const span_t *span = flesh->gathered.spans; span < flesh->gathered.spans + flesh->gathered.span_count;
         span++) {
        if (span->primitive > 0)
            continue;
        const mesh_t *mesh = &flesh->document->meshes.items[span->mesh];
        const morph_plan_t plan = plan_of(scratch, mesh, span, correctives);
        if (!plan.added.count && plan.kept.count == mesh->target_count)
            continue;
        const placement_t placement = placement_of(scratch, flesh->document, &tree, span->node);
        node_set_mesh(arena, result, users, span->node, new_mesh(arena, flesh, &plan, span, &placement));
        node_t *node = &result->nodes.items[span->node];
        node->morph_weights = new_weights(arena, &plan, node->morph_weights);
        int kept = 0;
        for (int c = 0; c < result->clips.count; c++) {
            result->clips.items[kept] = clip_with_correctives(arena, flesh, &plan, result->clips.items[c]);
            kept += result->clips.items[kept].channel_count > 0;
        }
        result->clips.count = kept;
    }
    arena_close(scratch);
    return result;
}
