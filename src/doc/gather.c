#include "doc/gather.h"

#include "base/text.h"
#include "doc/placement.h"

#include <limits.h>

typedef struct {
    LIST(span_t) spans;
    int point_count, triangle_count;
} layout_t;

bool object_is_named(const document_t *document, int node, const char *name)
{
    const int mesh = document->nodes.items[node].mesh;
    if (mesh >= 0 && text_equal(document->meshes.items[mesh].name, name))
        return true;
    for (; node >= 0; node = document->nodes.items[node].parent)
        if (text_equal(document->nodes.items[node].name, name))
            return true;
    return false;
}

static void lay_out_object(arena_t *arena, layout_t *layout, const document_t *document, int node)
{
    const int m = document->nodes.items[node].mesh;
    const mesh_t *mesh = &document->meshes.items[m];
    for (int p = 0; p < mesh->primitive_count; p++) {
        const int points = mesh->primitives[p].vertex_count, triangles = primitive_triangle_count(&mesh->primitives[p]);
        if (points > INT_MAX / 8 - layout->point_count || triangles > INT_MAX / 8 - layout->triangle_count)
            fail(arena_context(arena), FAILURE_LIMIT, "the scene is too large to work on; split or simplify it");
        if (!mesh_repeats_vertices(mesh, p))
            layout->point_count += points;
        PUSH(arena, layout->spans,
             {node, m, p, layout->point_count - points, points, layout->triangle_count, triangles});
        layout->triangle_count += triangles;
    }
}

static _Noreturn void fail_unnamed(arena_t *arena, const document_t *document, const tree_t *tree, const char *name)
{
    enum { MOST_LISTED = 12 };
    const char *names = "";
    for (int i = 0, listed = 0; i < tree->count && listed < MOST_LISTED; i++) {
        const node_t *node = &document->nodes.items[tree->order[i]];
        if (!tree->shown[tree->order[i]] || node->mesh < 0)
            continue;
        const char *own = node->name ? node->name : document->meshes.items[node->mesh].name;
        if (own)
            names = arena_format(arena, "%s%s \"%s\"", names, listed++ ? "," : "", own);
    }
    fail(arena_context(arena), FAILURE_INPUT, "no object is named \"%s\"; %s%s", name,
         *names ? "use a name such as" : "the model's objects have no names", names);
}

static void copy_triangles(const primitive_t *primitive, const span_t *span, bool mirrored, int *corners)
{
    for (int t = 0; t < span->triangle_count; t++) {
        const int *from = primitive->corners + 3 * t;
        int *to = corners + 3 * (span->first_triangle + t);
        to[0] = span->first_point + from[mirrored];
        to[1] = span->first_point + from[!mirrored];
        to[2] = span->first_point + from[2];
    }
}

gathered_t document_gather(arena_t *arena, const document_t *document, const char *name)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    layout_t layout = {0};
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        if (tree.shown[n] && document->nodes.items[n].mesh >= 0 && (!name || object_is_named(document, n, name)))
            lay_out_object(arena, &layout, document, n);
    }
    if (name && !layout.spans.count)
        fail_unnamed(scratch, document, &tree, name);
    if (!layout.triangle_count)
        fail(arena_context(arena), FAILURE_INPUT, "%s has no triangles; export it as a mesh with faces",
             name ? name : "the model's scene");
    vec3 *points = NEW(arena, vec3, layout.point_count);
    int *corners = NEW(arena, int, 3 * layout.triangle_count);
    placement_t placement = {0};
    bool mirrored = false;
    for (int s = 0; s < layout.spans.count; s++) {
        const span_t *span = &layout.spans.items[s];
        const mesh_t *mesh = &document->meshes.items[span->mesh];
        if (span->primitive == 0)
            placement = placement_of(scratch, document, &tree, span->node);
        if (!mesh_repeats_vertices(mesh, span->primitive))
            mirrored =
                place_points(scratch, &placement, &mesh->primitives[span->primitive], points + span->first_point);
        copy_triangles(&mesh->primitives[span->primitive], span, mirrored, corners);
    }
    arena_close(scratch);
    return (gathered_t){
        {points, corners, layout.point_count, layout.triangle_count}, layout.spans.items, layout.spans.count};
}

int span_of_triangle(const gathered_t *gathered, int triangle)
{
    int low = 0;
    for (int high = gathered->span_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        if (gathered->spans[middle].first_triangle <= triangle)
            low = middle;
        else
            high = middle;
    }
    return low;
}

const primitive_t *span_primitive(const document_t *document, const span_t *span)
{
    return &document->meshes.items[span->mesh].primitives[span->primitive];
}

bool span_is_mirrored(const document_t *document, const gathered_t *gathered, const span_t *span)
{
    const int *own = span_primitive(document, span)->corners;
    for (int t = 0; t < span->triangle_count; t++)
        if (gathered->soup.corners[3 * (span->first_triangle + t)] != span->first_point + own[3 * t])
            return true;
    return false;
}
