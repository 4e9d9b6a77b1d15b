#include "surface/retopo/facets.h"

#include "trial.h"

static void add_tetrahedron(arena_t *arena, facets_t *facets, float x, int object)
{
    static const int FACES[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    const int first = facets->points.count;
    for (int p = 0; p < 4; p++)
        PUSH(arena, facets->points, v3(x + (float)(p == 1), (float)(p == 2), (float)(p == 3)));
    for (int f = 0; f < 4; f++)
        PUSH(arena, facets->facets,
             {{first + FACES[f][0], first + FACES[f][1], first + FACES[f][2]}, .object = object});
}

TRIAL(wrapping, small_objects_of_one_piece_are_left_as_they_are)
{
    facets_t apart = {0}, together = {0};
    for (int i = 0; i < 3; i++) {
        add_tetrahedron(arena, &apart, 0.5f * (float)i, i);
        add_tetrahedron(arena, &together, 0.5f * (float)i, 0);
    }
    const facets_t same = facets_wrap(arena, &apart, 10), merged = facets_wrap(arena, &together, 10);
    cr_assert_eq(same.facets.count, apart.facets.count);
    cr_expect_arr_eq(same.facets.items, apart.facets.items, sizeof(facet_t) * (size_t)apart.facets.count);
    cr_expect_eq(2 * merged.points.count - merged.facets.count, 4, "they are not one closed shell");
}
