#include "trial.h"

#include "skin/rows.h"
#include "skin/transfer.h"

enum { COLUMNS = 21, ROWS = 11 };

// In the plane z = 0, from the origin to (width, 1).
static soup_t sheet(arena_t *arena, float width)
{
    vec3 *points = NEW(arena, vec3, COLUMNS * ROWS);
    int *corners = NEW(arena, int, 6 * COLUMNS * ROWS), count = 0;
    for (int p = 0; p < COLUMNS * ROWS; p++) {
        const int column = p % COLUMNS, row = p / COLUMNS;
        points[p] = v3(width * (float)column / (COLUMNS - 1), (float)row / (ROWS - 1), 0);
        const int quad[6] = {p, p + 1, p + COLUMNS, p + 1, p + COLUMNS + 1, p + COLUMNS};
        for (int k = 0; k < 6 && column < COLUMNS - 1 && row < ROWS - 1; k++)
            corners[count++] = quad[k];
    }
    return (soup_t){points, corners, COLUMNS * ROWS, count / 3};
}

static float amount_of(const weights_t *weights, int vertex, int joint)
{
    const blend_t row = row_read(weights, vertex);
    for (int k = 0; k < row.count; k++)
        if (row.bones[k] == joint)
            return row.amounts[k];
    return 0;
}

TRIAL(nearest, no_sampled_point_of_the_soup_is_nearer)
{
    enum { TRIANGLES = 101 };
    uint32_t seed = 7;
    vec3 points[3 * TRIANGLES];
    int corners[3 * TRIANGLES];
    for (int c = 0; c < 3 * TRIANGLES; c++) {
        points[c] = c % 3 ? v3_step(points[c - c % 3], trial_point(&seed), 0.3f) : trial_point(&seed);
        corners[c] = c % 30 == 2 ? c - 1 : c;
    }
    const soup_t soup = {points, corners, 3 * TRIANGLES, TRIANGLES};
    const nearest_tree_t *tree = nearest_tree_build(arena, &soup);
    for (int query = 0; query < 200; query++) {
        const vec3 point = v3_scale(trial_point(&seed), 1.5f);
        const nearest_t found = nearest_find(tree, point);
        vec3 place = v3(0, 0, 0);
        for (int k = 0; k < 3; k++)
            place = v3_step(place, points[corners[3 * found.triangle + k]], found.shares[k]);
        cr_expect_lt(fabsf(v3_distance(place, point) - found.distance), 1e-5f);
        float sampled = INFINITY;
        for (int i = 0; i < 40 * TRIANGLES; i++) {
            const int *at = &corners[3 * (i % TRIANGLES)];
            const vec3 edge = v3_lerp(points[at[0]], points[at[1]], fabsf(trial_random(&seed)));
            sampled = lesser(sampled, v3_distance(point, v3_lerp(edge, points[at[2]], fabsf(trial_random(&seed)))));
        }
        cr_expect_leq(found.distance, sampled + 1e-5f);
    }
}

// As a skirt does between the legs: the closest point alone would tear it down the middle.
TRIAL(transfer, cloth_over_a_gap_is_blended_across_it)
{
    const soup_t cloth = sheet(arena, 2);
    const vec3 points[] = {v3(0, 0, 0),    v3(0.1f, 0, 0), v3(0, 1, 0),    v3(0.1f, 1, 0),
                           v3(1.9f, 0, 0), v3(2, 0, 0),    v3(1.9f, 1, 0), v3(2, 1, 0)};
    const soup_t legs = {points, (const int[]){0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 7, 6}, 8, 4};
    weights_t weights = rows_create(arena, 8, 4);
    for (int v = 0; v < 8; v++)
        row_write(&weights, v, &(blend_t){{1 + v / 4}, {1}, 1}, 4);
    const surface_t surface = surface_weld(arena, &cloth);
    const transfer_t transfer = transfer_weights(arena, &legs, &weights, 3, &surface, 4);
    cr_expect(transfer.matched > 0.2f && transfer.matched < 0.4f);
    for (int v = 0; v < cloth.point_count; v++) {
        const float expected = clamp((cloth.points[v].x - 0.2f) / 1.6f, 0, 1);
        cr_expect_lt(fabsf(amount_of(&transfer.weights, v, 2) - expected), 0.02f);
        cr_expect_lt(fabsf(amount_of(&transfer.weights, v, 1) + amount_of(&transfer.weights, v, 2) - 1), 1e-5f);
    }
}
