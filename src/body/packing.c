#include "body/packing.h"

#include <string.h>

#define FINEST_SPACING 0.028f // between balls on a thin limb, in model sizes
#define THICK_SPACING 0.6f    // between balls in a thick part, in radii
#define BULGE 0.6f            // how far, in spacings, a ball may stick out of a deeper one and still add nothing
#define THICK_BULGE 0.25f     // and how much farther, in radii
#define SHEET_FILL 1.9f       // a ball that covers this many times what it would of a tube lies in a sheet
#define SHEET_SPACING 1.7f    // and sheets need fewer balls

typedef struct {
    int16_t x, y, z;
} place_t;

typedef struct {
    const solid_t *solid;
    uint8_t *owner;
    uint8_t *visitor; // 1 + the last ball whose flood came by
    int16_t *claim;   // the owner's distance less its radius, in sixteenths of a cell
    place_t *queue;
} packing_t;

static int *cells_by_depth(arena_t *arena, const solid_t *solid, int *count)
{
    const int cells = solid_cell_count(solid);
    int deepest = 0;
    for (int c = 0; c < cells; c++)
        deepest = solid->depth[c] > deepest ? solid->depth[c] : deepest;
    int *starts = NEW(arena, int, deepest + 2);
    for (int c = 0; c < cells; c++)
        if (solid->depth[c])
            starts[deepest - solid->depth[c] + 1]++;
    for (int d = 0; d < deepest; d++)
        starts[d + 1] += starts[d];
    *count = starts[deepest];
    int *order = NEW(arena, int, *count);
    for (int c = 0; c < cells; c++)
        if (solid->depth[c])
            order[starts[deepest - solid->depth[c]]++] = c;
    return order;
}

// Floods, through the solid only, the cells that the ball at `seed` makes needless. Returns how many there are.
static int cover(const packing_t *packing, int seed, uint8_t ball, float spacing, float bulge)
{
    static const place_t steps[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const solid_t *solid = packing->solid;
    const int width = solid->size[0];
    const int slice = width * solid->size[1];
    const float radius = sqrtf(solid->depth[seed]);
    int count = 1;
    packing->queue[0] = (place_t){0, 0, 0};
    packing->visitor[seed] = packing->owner[seed] = ball;
    packing->claim[seed] = INT16_MIN;
    for (int head = 0; head < count; head++) {
        for (int s = 0; s < 6; s++) {
            const place_t from = packing->queue[head];
            const place_t at = {(int16_t)(from.x + steps[s].x), (int16_t)(from.y + steps[s].y),
                                (int16_t)(from.z + steps[s].z)};
            const int cell = seed + at.x + at.y * width + at.z * slice;
            if (!solid->depth[cell] || packing->visitor[cell] == ball)
                continue;
            const float distance = sqrtf((float)(at.x * at.x + at.y * at.y + at.z * at.z));
            if (distance >= spacing && distance + sqrtf(solid->depth[cell]) >= radius + bulge)
                continue;
            packing->visitor[cell] = ball;
            packing->queue[count++] = at;
            const int16_t claim = (int16_t)(16 * (distance - radius));
            if (!packing->owner[cell] || claim < packing->claim[cell]) {
                packing->owner[cell] = ball;
                packing->claim[cell] = claim;
            }
        }
    }
    return count;
}

static void forget_visits(const packing_t *packing, int seed, int count)
{
    const int *size = packing->solid->size;
    for (int i = 0; i < count; i++) {
        const place_t at = packing->queue[i];
        packing->visitor[seed + at.x + size[0] * (at.y + size[1] * at.z)] = 0;
    }
}

// Returns false if the balls ran out. `finest` is in cells.
static bool pack(const packing_t *packing, const int *order, int count, float finest, limb_graph_t *graph)
{
    const solid_t *solid = packing->solid;
    memset(packing->owner, 0, (size_t)solid_cell_count(solid));
    memset(packing->visitor, 0, (size_t)solid_cell_count(solid));
    graph->count = 0;
    for (int i = 0; i < count; i++) {
        const int seed = order[i];
        if (packing->owner[seed])
            continue;
        if (graph->count == MOST_NODES)
            return false;
        const float radius = sqrtf(solid->depth[seed]);
        graph->nodes[graph->count++] =
            (ball_t){.centre = solid_cell_centre(solid, seed), .radius = (radius - 0.5f) * solid->cell};
        const float spacing = greater(finest, THICK_SPACING * radius);
        const float bulge = BULGE * finest + THICK_BULGE * radius;
        const int covered = cover(packing, seed, (uint8_t)graph->count, spacing, bulge);
        if (radius < finest / 2 && (float)covered > SHEET_FILL * PI * square(radius) * 2 * spacing) {
            forget_visits(packing, seed, covered);
            cover(packing, seed, (uint8_t)graph->count, SHEET_SPACING * spacing, bulge);
        }
    }
    return true;
}

// A cloud of specks has more pieces than there are balls at any spacing. The smallest then stay without an owner.
void pack_balls(arena_t *arena, const solid_t *solid, limb_graph_t *graph)
{
    const int cells = solid_cell_count(solid);
    graph->nodes = NEW(arena, ball_t, MOST_NODES);
    graph->owner = NEW(arena, uint8_t, cells);
    arena_t *scratch = arena_open(arena);
    int count = 0;
    const int *order = cells_by_depth(scratch, solid, &count);
    const packing_t packing = {solid, graph->owner, NEW(scratch, uint8_t, cells), NEW(scratch, int16_t, cells),
                               NEW(scratch, place_t, count)};
    float finest = greater(FINEST_SPACING / solid->cell, 3.2f);
    for (int attempt = 0; attempt < 6 && !pack(&packing, order, count, finest, graph); attempt++)
        finest *= 1.3f;
    arena_close(scratch);
}
