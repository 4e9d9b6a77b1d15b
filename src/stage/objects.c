#include "stage/objects.h"

#include "base/spelling.h"
#include "base/text.h"
#include "body/lookup.h"
#include "skin/bind.h"
#include "skin/paint.h"
#include "skin/rows.h"
#include "skin/twist.h"

static void require_object(arena_t *arena, const document_t *document, const char *option, const char *name)
{
    spelling_t spelling = {.word = name};
    const char *example = NULL;
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        if (node->mesh >= 0 && object_is_named(document, n, name))
            return;
        const char *names[] = {node->name, node->mesh >= 0 ? document->meshes.items[node->mesh].name : NULL};
        for (int i = 0; i < COUNT_OF(names); i++)
            if (names[i] && strcmp(names[i], name) != 0) {
                spelling_offer(&spelling, names[i]);
                example = !example && node->mesh >= 0 ? names[i] : example;
            }
    }
    const char *otherwise = example ? arena_format(arena, "give the name of a node or a mesh, such as '%s'", example)
                                    : "its objects have no names";
    fail(arena_context(arena), FAILURE_INPUT, "--%s: the model has no object '%s'; %s", option, name,
         spelling_advice(arena, &spelling, otherwise));
}

// An object's name may hold an equals sign, so the last one parts the two.
static void assign_rigid(arena_t *arena, const document_t *document, const char *rule, objects_t *objects)
{
    const char *equals = strrchr(rule, '=');
    if (!equals || equals == rule || !equals[1])
        fail(arena_context(arena), FAILURE_USAGE, "--rigid takes MESH=JOINT, such as sword=RightHand, not '%s'", rule);
    const char *name = text_copy(arena, rule, (size_t)(equals - rule));
    require_object(arena, document, "rigid", name);
    bool used = false;
    for (int s = 0; s < objects->gathered.span_count; s++)
        if (object_is_named(document, objects->gathered.spans[s].node, name)) {
            objects->rigid_joints[s] = equals + 1;
            used = true;
        }
    if (!used)
        fail(arena_context(arena), FAILURE_INPUT, "--rigid: '%s' is not among the objects being bound; check --mesh",
             name);
}

// The whole soup, if every object is rigid or none is.
static soup_t soft_soup(arena_t *arena, const objects_t *objects)
{
    const gathered_t *gathered = &objects->gathered;
    if (!objects->settings->rigid.count)
        return gathered->soup;
    int *corners = NEW(arena, int, 3 * (size_t)gathered->soup.triangle_count);
    soup_t soft = {gathered->soup.points, corners, gathered->soup.point_count, 0};
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        if (objects->rigid_joints[s])
            continue;
        memcpy(&corners[3 * (size_t)soft.triangle_count], &gathered->soup.corners[3 * (size_t)span->first_triangle],
               3 * (size_t)span->triangle_count * sizeof(int));
        soft.triangle_count += span->triangle_count;
    }
    return soft.triangle_count ? soft : gathered->soup;
}

objects_t gather_objects(arena_t *arena, const document_t *document, const object_settings_t *settings)
{
    checkpoint(arena_context(arena), "welding", 0.05);
    if (settings->mesh)
        require_object(arena, document, "mesh", settings->mesh);
    objects_t objects = {settings, .gathered = document_gather(arena, document, settings->mesh)};
    objects.rigid_joints = NEW(arena, const char *, objects.gathered.span_count);
    for (int i = 0; i < settings->rigid.count; i++)
        assign_rigid(arena, document, settings->rigid.items[i], &objects);
    const soup_t soft = soft_soup(arena, &objects);
    objects.surface = surface_weld(arena, &soft);
    return objects;
}

weights_t bind_objects(arena_t *arena, const objects_t *objects, const skeleton_t *skeleton)
{
    weights_t weights = bind_weights(arena, &objects->surface, skeleton, objects->settings->influences);
    spread_over_twists(arena, skeleton, &objects->gathered.soup, &weights);
    return weights;
}

void hold_rigid_objects(arena_t *arena, const objects_t *objects, const skeleton_t *skeleton, weights_t *weights)
{
    for (int s = 0; s < objects->gathered.span_count; s++) {
        if (!objects->rigid_joints[s])
            continue;
        const span_t *span = &objects->gathered.spans[s];
        const blend_t whole = {{joint_called(arena, skeleton, objects->rigid_joints[s], "--rigid")}, {1}, 1};
        for (int v = 0; v < span->point_count; v++)
            row_write(weights, span->first_point + v, &whole, 1);
    }
}

void paint_objects(const job_t *job, const objects_t *objects, const skeleton_t *skeleton, weights_t *weights)
{
    const input_file_t *file = objects->settings->paint;
    if (!file)
        return;
    const paint_t paint = paint_read(job->scratch, file->path, file->bytes, skeleton);
    if (paint.stranger)
        findings_add(job->findings, SEVERITY_WARNING, "paint_joint_missing", "paint those places again",
                     "this skeleton lacks a painted joint, '%s', so the other joints there have its share",
                     paint.stranger);
    const int missed = paint_apply(job->scratch, &paint, &objects->gathered.soup, objects->surface.size,
                                   objects->settings->influences, weights);
    if (missed)
        findings_add(job->findings, SEVERITY_WARNING, "paint_missed",
                     "apply paint before anything that moves or rebuilds the mesh",
                     "%d of the painted places have no vertex on them", missed);
}
