#include "measure/loops.h"
#include "measure/flow.h"

#include <criterion/criterion.h>

enum { SIDES = 8 };

// A tube of quads from y = 0 to 2 round a straight leg with its knee at y = 1. Its rows may be wound into one spiral.
static surface_t tube(arena_t *arena, const float *heights, int rows, bool spiral)
{
    vec3 *points = NEW(arena, vec3, rows * SIDES);
    for (int p = 0; p < rows * SIDES; p++) {
        const int row = p / SIDES;
        const float round = (float)(p % SIDES) / SIDES;
        const float height = spiral && row + 1 < rows ? lerp(heights[row], heights[row + 1], round) : heights[row];
        points[p] = v3(0.15f * cosf(2 * PI * round), height, 0.15f * sinf(2 * PI * round));
    }
    int *corners = NEW(arena, int, 6 * rows * SIDES), count = 0;
    for (int p = 0; p + SIDES + spiral < rows * SIDES; p++) {
        const int next = spiral || (p + 1) % SIDES ? p + 1 : p + 1 - SIDES;
        const int quad[] = {p, p + SIDES, next + SIDES, p, next + SIDES, next};
        for (int k = 0; k < 6; k++)
            corners[count++] = quad[k];
    }
    return surface_weld(arena, &(soup_t){points, corners, rows * SIDES, count / 3});
}

static int knee_loops(arena_t *arena, const surface_t *surface)
{
    skeleton_t leg = {.up = v3(0, 1, 0)};
    for (int j = 0; j < 2; j++)
        PUSH(arena, leg.joints,
             (joint_t){.role = {PART_LEG, .side = SIDE_LEFT, .index = j},
                       .parent = j - 1,
                       .position = v3(0, (float)(2 - j), 0),
                       .tip = v3(0, (float)(1 - j), 0)});
    const loop_counts_t counts = count_joint_loops(arena, surface, &leg);
    cr_assert_eq(counts.count, 2);
    return counts.items[1].loops;
}

Test(loops, are_counted_at_the_joint_alone)
{
    arena_t *arena = arena_create(&(context_t){0});
    const surface_t three = tube(arena, (const float[]){0, 0.3f, 0.9f, 1, 1.1f, 1.7f, 2}, 7, false);
    cr_assert_eq(knee_loops(arena, &three), 3);
    cr_assert_gt(edge_flow(arena, &three), 0.99f);
    const surface_t none = tube(arena, (const float[]){0, 0.3f, 1.7f, 2}, 4, false);
    cr_assert_eq(knee_loops(arena, &none), 0);
    arena_close(arena);
}

Test(loops, a_spiral_is_none)
{
    arena_t *arena = arena_create(&(context_t){0});
    const surface_t spiral = tube(arena, (const float[]){0, 0.25f, 0.5f, 0.75f, 1, 1.25f, 1.5f, 1.75f, 2}, 9, true);
    cr_assert_eq(knee_loops(arena, &spiral), 0);
    arena_close(arena);
}
