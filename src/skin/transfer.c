#include "skin/transfer.h"

#include "base/pool.h"
#include "skin/inpaint.h"
#include "skin/retouch.h"
#include "skin/rows.h"

// The paper's: a share of the source's diagonal, and the cosine of 30 degrees. Cloth has two sides, so either will do.
static const float FARTHEST_MATCH = 0.05f, LEAST_ALIGNMENT = 0.866f;
// Nearer than this share of the diagonal, a point is on the source, whichever way a crease makes it face.
static const float TOUCHING = 1e-4f;

enum { POINTS_A_CHUNK = 512 };

typedef struct {
    const soup_t *source;
    const weights_t *source_weights;
    const nearest_tree_t *tree;
    float diagonal;
    const surface_t *target;
    const vec3 *normals;
    mixer_t *mixers; // one a worker
    weights_t copied;
    bool *matched;
} matching_t;

static soup_t weighted_triangles(arena_t *arena, const soup_t *soup, const weights_t *weights)
{
    int *corners = NEW(arena, int, 3 * (size_t)soup->triangle_count), count = 0;
    for (const int *from = soup->corners; from < soup->corners + 3 * (size_t)soup->triangle_count; from += 3)
        if (row_read(weights, from[0]).count && row_read(weights, from[1]).count && row_read(weights, from[2]).count)
            for (int k = 0; k < 3; k++)
                corners[count++] = from[k];
    if (!count)
        fail(arena_context(arena), FAILURE_INPUT, "the model to copy from has no weights; 'sinew rig' gives it some");
    return (soup_t){soup->points, corners, soup->point_count, count / 3};
}

static float diagonal_of(const soup_t *soup)
{
    vec3 low = soup->points[soup->corners[0]], high = low;
    for (size_t c = 0; c < 3 * (size_t)soup->triangle_count; c++) {
        low = v3_min(low, soup->points[soup->corners[c]]);
        high = v3_max(high, soup->points[soup->corners[c]]);
    }
    return v3_distance(low, high);
}

static vec3 area_normal(const vec3 *points, const int *corners)
{
    return v3_cross(v3_sub(points[corners[1]], points[corners[0]]), v3_sub(points[corners[2]], points[corners[0]]));
}

// Each has either sign, since flipped and doubled faces would otherwise cancel.
static const vec3 *point_normals(arena_t *arena, const surface_t *surface)
{
    vec3 *normals = NEW(arena, vec3, surface->point_count);
    for (size_t c = 0; c < 3 * (size_t)surface->triangle_count; c++) {
        const vec3 normal = area_normal(surface->points, &surface->corners[c - c % 3]);
        vec3 *sum = &normals[surface->corners[c]];
        *sum = v3_step(*sum, normal, v3_dot(*sum, normal) < 0 ? -1 : 1);
    }
    return normals;
}

static void match_points(void *shared, int begin, int end, int worker)
{
    matching_t *matching = shared;
    const soup_t *source = matching->source;
    for (int p = begin; p < end; p++) {
        const nearest_t place =
            nearest_find(matching->tree, surface_to_world(matching->target, matching->target->points[p]));
        const blend_t blend = row_at(matching->source_weights, source, &place, &matching->mixers[worker]);
        row_write(&matching->copied, p, &blend, matching->copied.width);
        const vec3 facing = v3_unit(area_normal(source->points, &source->corners[3 * (size_t)place.triangle]));
        const bool aligned = fabsf(v3_dot(facing, v3_unit(matching->normals[p]))) >= LEAST_ALIGNMENT;
        matching->matched[p] = place.distance <= (aligned ? FARTHEST_MATCH : TOUCHING) * matching->diagonal;
    }
}

transfer_t transfer_weights(arena_t *arena, const soup_t *source, const weights_t *source_weights, int joint_count,
                            const surface_t *target, int influences)
{
    arena_t *scratch = arena_open(arena);
    const soup_t weighted = weighted_triangles(scratch, source, source_weights);
    matching_t matching = {
        .source = &weighted,
        .source_weights = source_weights,
        .tree = nearest_tree_build(scratch, &weighted),
        .diagonal = diagonal_of(&weighted),
        .target = target,
        .normals = point_normals(scratch, target),
        .mixers = NEW(scratch, mixer_t, worker_count(arena)),
        .copied = rows_create(scratch, target->point_count, MOST_INFLUENCES),
        .matched = NEW(scratch, bool, target->point_count),
    };
    for (int worker = 0; worker < worker_count(arena); worker++)
        matching.mixers[worker] = row_mixer(scratch, joint_count);
    checkpoint(arena_context(arena), "matching the surfaces", 0.3);
    parallel_for(scratch, target->point_count, POINTS_A_CHUNK, match_points, &matching);
    checkpoint(arena_context(arena), "filling the gaps", 0.6);
    inpaint_weights(scratch, target, matching.matched, joint_count, &matching.copied);
    clean_weights(&matching.copied, influences);

    transfer_t transfer = {rows_create(arena, target->source_count, influences), 0};
    for (int v = 0; v < target->source_count; v++) {
        const blend_t blend = row_read(&matching.copied, target->point_of[v]);
        row_write(&transfer.weights, v, &blend, influences);
    }
    int matched = 0;
    for (int p = 0; p < target->point_count; p++)
        matched += matching.matched[p];
    transfer.matched = (float)matched / (float)target->point_count;
    arena_close(scratch);
    return transfer;
}
