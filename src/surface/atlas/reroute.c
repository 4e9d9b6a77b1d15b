#include "surface/atlas/cutting.h"

#include "geom/queue.h"

enum { MOST_HALVINGS = 2 };            // of a seam that cannot be moved whole
static const float WORTHWHILE = 0.95f; // of its cost, for a seam to be moved

typedef struct {
    cutting_t *cutting;
    fans_t fans;
    int *arrivals, *searches; // for each point, the side by which it was reached, and in which search
    int search;
} router_t;

static seam_t trace_back(arena_t *arena, const router_t *router, int from, int to, float cost)
{
    const int *corners = router->cutting->sheet->surface.corners;
    LIST(int) sides = {0};
    for (int point = to; point != from; point = corners[router->arrivals[point]])
        PUSH(arena, sides, router->arrivals[point]);
    return (seam_t){sides.items, sides.count, cost};
}

// Between the ends of a seam that has been closed, clear of all others. Has no sides unless it is worthwhile.
static seam_t cheaper_path(arena_t *arena, router_t *router, seam_t old, const piece_t *const pieces[2])
{
    const cutting_t *cutting = router->cutting;
    const int *corners = cutting->sheet->surface.corners;
    const int from = corners[old.sides[0]], to = corners[next_corner(old.sides[old.count - 1])];
    queue_t queue = {0};
    router->search++;
    queue_push(arena, &queue, (waiting_t){0, from, -1});
    while (queue.count && queue.items[0].key < WORTHWHILE * old.cost) {
        const waiting_t at = queue_pop(&queue);
        if (router->searches[at.item] == router->search)
            continue;
        router->searches[at.item] = router->search;
        router->arrivals[at.item] = at.tag;
        if (at.item == to)
            return trace_back(arena, router, from, to, at.key);
        for (int i = router->fans.starts[at.item]; i < router->fans.starts[at.item + 1]; i++) {
            const int side = router->fans.corners[i], next = corners[next_corner(side)];
            const piece_t *piece = piece_beside(cutting, side);
            if (!cutting->cut[side] && !cutting->sheet->inner[side] && (next == to || !cutting->degrees[next]) &&
                (piece == pieces[0] || piece == pieces[1]) && router->searches[next] != router->search)
                queue_push(arena, &queue, (waiting_t){at.key + cutting->sheet->costs[side], next, side});
        }
    }
    return (seam_t){0};
}

// The charts on either side of a new seam take the place of the old pieces, if they cover them and will do.
static bool replace_pieces(arena_t *arena, cutting_t *cutting, int side, const piece_t *const pieces[2])
{
    const int seeds[2] = {side / 3, cutting->sheet->twins[side] / 3}, count = pieces[0] == pieces[1] ? 1 : 2;
    chart_t charts[2];
    int uncovered = 0;
    for (int k = 0; k < count; k++) {
        charts[k] = chart_at(arena, cutting->sheet, cutting->cut, seeds[k], cutting->places);
        uncovered += pieces[k]->triangle_count - charts[k].triangle_count;
    }
    for (int i = 0; count == 2 && i < charts[0].triangle_count; i++)
        if (charts[0].triangles[i] == seeds[1])
            return false;
    for (int k = 0; k < count; k++)
        if (uncovered || !chart_serves(arena, cutting->sheet, &charts[k]))
            return false;
    for (int k = 0; k < count; k++)
        adopt_chart(cutting, &charts[k]);
    return true;
}

static void reroute(router_t *router, const int *sides, int count, int halvings)
{
    cutting_t *cutting = router->cutting;
    if (count < 2)
        return;
    seam_t old = {sides, count, 0};
    for (int i = 0; i < count; i++)
        old.cost += cutting->sheet->costs[sides[i]];
    const piece_t *const pieces[2] = {piece_beside(cutting, sides[0]),
                                      piece_beside(cutting, cutting->sheet->twins[sides[0]])};
    arena_t *scratch = arena_open(cutting->arena);
    set_seam(cutting, old, false);
    const seam_t path = cheaper_path(scratch, router, old, pieces);
    set_seam(cutting, path, true);
    const bool moved = path.count && replace_pieces(scratch, cutting, path.sides[0], pieces);
    if (!moved) {
        set_seam(cutting, path, false);
        set_seam(cutting, old, true);
    }
    arena_close(scratch);
    if (!moved && halvings < MOST_HALVINGS) {
        reroute(router, sides, count / 2, halvings + 1);
        reroute(router, sides + count / 2, count - count / 2, halvings + 1);
    }
}

void reroute_seams(cutting_t *cutting)
{
    arena_t *scratch = arena_open(cutting->arena);
    const surface_t *surface = &cutting->sheet->surface;
    router_t router = {cutting,
                       point_fans(scratch, surface->corners, 3 * surface->triangle_count, surface->point_count),
                       NEW(scratch, int, surface->point_count), NEW(scratch, int, surface->point_count), 0};
    const seams_t seams = list_seams(scratch, cutting);
    for (int s = 0; s < seams.count; s++) {
        checkpoint(arena_context(scratch), "hiding seams", (double)s / seams.count);
        reroute(&router, seams.items[s].sides, seams.items[s].count, 0);
    }
    arena_close(scratch);
}
