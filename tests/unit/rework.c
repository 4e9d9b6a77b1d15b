#include "models.h"

#include "doc/rework.h"
#include "doc/transform.h"
#include "geom/edges.h"
#include "geom/rays.h"
#include "pose/deform.h"

// Where each corner of the scene's triangles lies, part of the way through its clip and with every morph half on.
static const vec3 *posed_corners(arena_t *arena, const document_t *document, int *count)
{
    const gathered_t gathered = document_gather(arena, document, NULL);
    pose_t pose = pose_at_rest(arena, document);
    pose_play(&pose, &document->clips.items[0], 0.4f);
    for (int n = 0; n < document->nodes.count; n++)
        if (pose.morph_weights[n])
            pose.morph_weights[n][0] = 0.5f;
    vec3 *points = NEW(arena, vec3, gathered.soup.point_count);
    deform_points(deformer_create(arena, document, &gathered), &pose, points);
    *count = 3 * gathered.soup.triangle_count;
    vec3 *corners = NEW(arena, vec3, *count);
    for (int c = 0; c < *count; c++)
        corners[c] = points[gathered.soup.corners[c]];
    return corners;
}

static vec3 middle_of(const vec3 *corners)
{
    return v3_scale(v3_add(v3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
}

TRIAL(rework, faces_left_alone_move_as_they_did)
{
    for (uint32_t seed = 1; seed < 30; seed++) {
        const document_t *before = model_random(arena, seed, seed % 2);
        const gathered_t gathered = document_gather(arena, before, NULL);
        const rework_t rework = rework_of(arena, before, &gathered);
        const document_t *after = model_reread(arena, document_rework(arena, before, &gathered, &rework, NULL));
        int count, new_count;
        const vec3 *old = posed_corners(arena, before, &count), *new = posed_corners(arena, after, &new_count);
        cr_assert_eq(new_count, count);
        for (int c = 0; c < count; c += 3)
            EXPECT_NEAR(middle_of(old + c), middle_of(new + c), 1e-4f * (1 + v3_length(old[c])));
    }
}

TRIAL(rework, a_new_point_lands_where_it_was_put_and_follows_its_origin)
{
    for (uint32_t seed = 1; seed < 30; seed++) {
        const document_t *before = model_random(arena, seed, false);
        const gathered_t gathered = document_gather(arena, before, NULL);
        rework_t rework = rework_of(arena, before, &gathered);
        const int *first = gathered.soup.corners;
        const vec3 *points = gathered.soup.points;
        const spot_t centre = {0, {1.0f / 3, 1.0f / 3, 1.0f / 3}};
        PUSH(arena, rework.points, {middle_of((vec3[]){points[first[0]], points[first[1]], points[first[2]]}), centre});
        rework.faces.count = 1;
        rework.faces.items[0].size = 3;
        rework.faces.items[0].shade = SHADE_FLAT;
        for (int k = 0; k < 3; k++)
            rework.corners.items[k] = (work_corner_t){rework.points.count - 1, centre};
        const document_t *after = document_rework(arena, before, &gathered, &rework, NULL);
        model_check(arena, after);
        int count;
        const vec3 expected = middle_of(posed_corners(arena, before, &count));
        EXPECT_NEAR(posed_corners(arena, after, &count)[0], expected, 1e-3f * (1 + v3_length(expected)));
        cr_expect_eq(count, 3);
    }
}

TRIAL(transform, every_posed_vertex_follows_the_similarity)
{
    for (uint32_t seed = 1; seed < 30; seed++) {
        uint32_t state = seed;
        const document_t *before = model_random(arena, seed, seed % 2);
        const similarity_t change = {2.5f, trial_rotation(&state), trial_point(&state)};
        int count;
        const vec3 *old = posed_corners(arena, before, &count);
        const vec3 *new = posed_corners(arena, model_reread(arena, document_transform(arena, before, change)), &count);
        for (int c = 0; c < count; c++)
            EXPECT_NEAR(v3_step(change.translation, quat_rotate(change.rotation, old[c]), change.scale), new[c],
                        1e-3f * (1 + v3_length(new[c])));
    }
}

TRIAL(edges, rings_hold_the_sides_of_one_edge)
{
    const int corners[] = {0, 1, 2, 1, 0, 3, 0, 1, 4, 2, 1, 5};
    const int *ring = edge_rings(arena, corners, 4, 6);
    cr_expect(ring[0] != 0 && ring[ring[0]] != 0 && ring[ring[ring[0]]] == 0 && ring[0] + ring[ring[0]] == 3 + 6);
    cr_expect(ring[1] == 9 && ring[9] == 1 && ring[2] == 2 && ring[11] == 11);
}

TRIAL(rays, a_hit_gives_its_place_and_side)
{
    const soup_t soup = {(vec3[]){v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0)}, (int[]){0, 1, 2}, 3, 1};
    const rays_t *rays = rays_build(arena, &soup);
    const hit_t hit = rays_cast(rays, v3(0.5f, 0.25f, 2), v3(0, 0, -1), 0, INFINITY);
    cr_expect(hit.triangle == 0 && !hit.from_behind && fabsf(hit.distance - 2) < 1e-6f);
    EXPECT_NEAR(v3(hit.shares[0], hit.shares[1], hit.shares[2]), v3(0.25f, 0.5f, 0.25f), 1e-6f);
    cr_expect(rays_cast(rays, v3(0.5f, 0.25f, -2), v3(0, 0, 1), 0, INFINITY).from_behind);
    cr_expect(rays_blocked(rays, v3(0.2f, 0.2f, 1), v3(0, 0, -1), 0, 2) &&
              !rays_blocked(rays, v3(0.2f, 0.2f, 1), v3(0, 0, -1), 0, 0.5f));
}
