#include "body/packing.h"

#include "base/pool.h"

#define FINEST_SPACING 0.028f // between balls on a thin limb, in model sizes
#define THICK_SPACING 0.6f    // between balls in a thick part, in radii
#define BULGE 0.6f            // how far, in spacings, a ball may stick out of a deeper one and still add nothing
#define THICK_BULGE 0.25f     // and how much farther, in radii
#define SHEET_FILL 1.9f       // a ball that covers this many times what it would of a tube lies in a sheet
#define SHEET_SPACING 1.7f    // and sheets need fewer balls
#define LEAST_SPACING 3.2f    // in cells
#define COARSER 1.3f          // each time that the balls run out
enum { MOST_ATTEMPTS = 6 };   // even, so that one thread and two end on the same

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
    const packing_t own = *packing; // so that the stores below are not feared to change it
    const uint16_t *depths = own.solid->depth;
    const int width = own.solid->size[0], slice = width * own.solid->size[1];
    const place_t steps[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const int strides[6] = {1, -1, width, -width, slice, -slice};
    const float radius = sqrtf(depths[seed]);
    int count = 1;
    own.queue[0] = (place_t){0, 0, 0};
    own.visitor[seed] = own.owner[seed] = ball;
    own.claim[seed] = INT16_MIN;
    for (int head = 0; head < count; head++) {
        const place_t from = own.queue[head];
        const int here = seed + from.x + from.y * width + from.z * slice;
        unsigned open = 0;
        for (unsigned s = 0; s < 6; s++)
            open |= (unsigned)((own.visitor[here + strides[s]] != ball) & (depths[here + strides[s]] != 0)) << s;
        for (; open; open &= open - 1) {
            const int s = __builtin_ctz(open), cell = here + strides[s];
            const place_t at = {(int16_t)(from.x + steps[s].x), (int16_t)(from.y + steps[s].y),
                                (int16_t)(from.z + steps[s].z)};
            const float distance = sqrtf((float)(at.x * at.x + at.y * at.y + at.z * at.z));
            if (distance >= spacing && distance + sqrtf(depths[cell]) >= radius + bulge)
                continue;
            own.visitor[cell] = ball;
            own.queue[count++] = at;
            const int16_t claim = (int16_t)(16 * (distance - radius));
            const bool nearer = !own.owner[cell] | (claim < own.claim[cell]);
            own.owner[cell] = nearer ? ball : own.owner[cell];
            own.claim[cell] = (int16_t)(nearer ? claim : own.claim[cell]);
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

// Whether the spacing leaves enough balls is known only at the end, so a spare thread tries the next one meanwhile.
typedef struct {
    packing_t packing;
    const int *order;
    int cell_count;
    float finest; // in cells
    ball_t nodes[MOST_NODES];
    int count;
    bool complete;
} attempt_t;

static void pack(attempt_t *attempt)
{
    const packing_t *packing = &attempt->packing;
    const solid_t *solid = packing->solid;
    const float finest = attempt->finest;
    for (int i = 0; i < attempt->cell_count && attempt->count; i++)
        packing->owner[attempt->order[i]] = packing->visitor[attempt->order[i]] = 0;
    attempt->count = 0;
    for (int i = 0; i < attempt->cell_count; i++) {
        const int seed = attempt->order[i];
        if (packing->owner[seed])
            continue;
        if (attempt->count == MOST_NODES)
            return;
        const float radius = sqrtf(solid->depth[seed]);
        attempt->nodes[attempt->count++] =
            (ball_t){.centre = solid_cell_centre(solid, seed), .radius = (radius - 0.5f) * solid->cell};
        const float spacing = greater(finest, THICK_SPACING * radius);
        const float bulge = BULGE * finest + THICK_BULGE * radius;
        const int covered = cover(packing, seed, (uint8_t)attempt->count, spacing, bulge);
        if (radius < finest / 2 && (float)covered > SHEET_FILL * PI * square(radius) * 2 * spacing) {
            forget_visits(packing, seed, covered);
            cover(packing, seed, (uint8_t)attempt->count, SHEET_SPACING * spacing, bulge);
        }
    }
    attempt->complete = true;
}

static void pack_some(void *shared, int begin, int end, int worker)
{
    (void)worker;
    for (int a = begin; a < end; a++)
        pack(&((attempt_t *)shared)[a]);
}

// A cloud of specks has more pieces than there are balls at any spacing. The smallest then stay without an owner.
void pack_balls(arena_t *arena, const solid_t *solid, limb_graph_t *graph)
{
    const int cells = solid_cell_count(solid);
    const int at_once = worker_count(arena) > 1 ? 2 : 1;
    arena_t *scratch = arena_open(arena);
    int count = 0;
    const int *order = cells_by_depth(scratch, solid, &count);
    attempt_t *attempts = NEW(scratch, attempt_t, at_once);
    for (int a = 0; a < at_once; a++)
        attempts[a] = (attempt_t){{solid, NEW(arena, uint8_t, cells), NEW(scratch, uint8_t, cells),
                                   NEW(scratch, int16_t, cells), NEW(scratch, place_t, count)},
                                  order,
                                  count,
                                  .count = 0};
    const attempt_t *best = attempts;
    float finest = greater(FINEST_SPACING / solid->cell, LEAST_SPACING);
    for (int tried = 0; tried < MOST_ATTEMPTS && !best->complete; tried += at_once) {
        for (int a = 0; a < at_once; a++, finest *= COARSER)
            attempts[a].finest = finest;
        parallel_for(arena, at_once, 1, pack_some, attempts);
        best = attempts[0].complete ? &attempts[0] : &attempts[at_once - 1];
    }
    graph->nodes = COPY(arena, ball_t, best->nodes, best->count);
    graph->count = best->count;
    graph->owner = best->packing.owner;
    arena_close(scratch);
}
