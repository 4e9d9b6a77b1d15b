#include "surface/lod/figures.h"

#include "doc/influences.h"
#include "geom/nearest.h"

enum { GAUGE_PLACES = 8000 };

static int64_t bytes_of(attributes_t attributes)
{
    size_t bytes = 0;
    for (int a = 0; a < attributes.count; a++)
        bytes += (size_t)attributes.items[a].values->count * array_row_size(attributes.items[a].values);
    return (int64_t)bytes;
}

static void add_mesh(arena_t *arena, level_cost_t *cost, const mesh_t *mesh, bool skinned, bool stored)
{
    for (int p = 0; p < mesh->primitive_count; p++) {
        const primitive_t *primitive = &mesh->primitives[p];
        cost->bytes += stored ? 0 : (int64_t)primitive->corner_count * (primitive->vertex_count < UINT16_MAX ? 2 : 4);
        if (mesh_repeats_vertices(mesh, p))
            continue;
        cost->vertices += primitive->vertex_count;
        for (int t = -1; !stored && t < mesh->target_count; t++)
            cost->bytes += bytes_of(t < 0 ? primitive->attributes : primitive->targets[t]);
        const influences_t influences = skinned ? influences_read(arena, primitive) : (influences_t){0};
        for (size_t i = 0; i < (size_t)influences.vertex_count * (size_t)influences.width; i++)
            cost->skinning += influences.amounts[i] > 0;
    }
}

level_cost_t level_cost(arena_t *arena, const document_t *level)
{
    arena_t *scratch = arena_open(arena);
    level_cost_t cost = {document_triangle_count(scratch, level),
                         .joints = document_skeleton(scratch, level).joint_count};
    const tree_t tree = tree_of(scratch, level);
    bool *stored = NEW(scratch, bool, level->meshes.count);
    for (int n = 0; n < level->nodes.count; n++) {
        const node_t *node = &level->nodes.items[n];
        if (node->mesh < 0 || !tree.shown[n])
            continue;
        add_mesh(scratch, &cost, &level->meshes.items[node->mesh], node->skin >= 0, stored[node->mesh]);
        stored[node->mesh] = true;
    }
    arena_close(scratch);
    return cost;
}

static double area_of(const soup_t *soup, int triangle)
{
    const int *corners = soup->corners + 3 * triangle;
    const vec3 a = soup->points[corners[0]];
    return v3_length(v3_cross(v3_sub(soup->points[corners[1]], a), v3_sub(soup->points[corners[2]], a)));
}

// The n-th of a sequence that covers a triangle evenly.
static vec3 place_on(const vec3 *points, const int *corners, int n)
{
    const float root = sqrtf(fmodf(0.754878f * (float)n, 1)), across = fmodf(0.56984f * (float)n, 1);
    return v3_lerp(points[corners[0]], v3_lerp(points[corners[1]], points[corners[2]], across), root);
}

gauge_t gauge_of(arena_t *arena, const document_t *document, const gathered_t *gathered, const bends_t *bends)
{
    gauge_t gauge = {bends, NEW(arena, vec3, GAUGE_PLACES), NEW(arena, vec3, GAUGE_PLACES), .count = 0};
    arena_t *scratch = arena_open(arena);
    const soup_t *soup = &gathered->soup;
    const vec3 *bent = bends->deforms ? points_in_pose(scratch, document, gathered, &bends->trial) : soup->points;
    double total = 0, passed = 0;
    for (int t = 0; t < soup->triangle_count; t++)
        total += area_of(soup, t);
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int t = 0; t < soup->triangle_count; t++) {
        passed += area_of(soup, t);
        for (; gauge.count < GAUGE_PLACES && (gauge.count + 0.5) * total < passed * GAUGE_PLACES; gauge.count++) {
            gauge.rest[gauge.count] = place_on(soup->points, soup->corners + 3 * t, gauge.count);
            gauge.bent[gauge.count] = place_on(bent, soup->corners + 3 * t, gauge.count);
            low = v3_min(low, gauge.rest[gauge.count]);
            high = v3_max(high, gauge.rest[gauge.count]);
        }
    }
    gauge.size = v3_largest(v3_sub(high, low));
    arena_close(scratch);
    return gauge;
}

static stray_t stray_from(arena_t *arena, const soup_t *soup, const vec3 *places, int count)
{
    arena_t *scratch = arena_open(arena);
    const nearest_tree_t *tree = nearest_tree_build(scratch, soup);
    stray_t stray = {0};
    for (int i = 0; i < count; i++) {
        const float distance = nearest_find(tree, places[i]).distance;
        stray.mean += distance / (float)count;
        stray.worst = greater(stray.worst, distance);
    }
    arena_close(scratch);
    return stray;
}

level_error_t level_error(arena_t *arena, const gauge_t *gauge, const document_t *level)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, level, NULL);
    soup_t soup = gathered.soup;
    level_error_t error = {.rest = stray_from(scratch, &soup, gauge->rest, gauge->count)};
    error.bent = error.rest;
    if (gauge->bends->deforms) {
        soup.points = points_in_pose(scratch, level, &gathered, &gauge->bends->trial);
        error.bent = stray_from(scratch, &soup, gauge->bent, gauge->count);
    }
    arena_close(scratch);
    return error;
}
