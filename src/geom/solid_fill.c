// Conservative voxelisation (Schwarz and Seidel 2010), then a vote from 26 directions (after Nooruddin and Turk 2003).
#include "geom/solid.h"

#include "base/pool.h"
#include "math/simd.h"

#include <string.h>

enum {
    DIRECTIONS = 26,
    VOTES_NEEDED = 24,   // a cell is inside though this few directions are blocked, so that holes do not empty it
    VOTES_DOUBTFUL = 18, // and with this many, if it is cut off from the open air
    MOST_CELLS_ALONG = 240,
};
enum { CELL_OUTSIDE, CELL_INSIDE, CELL_DOUBTFUL };

#define SPECK 0.95f // a triangle that spans less of a cell marks all the cells of its bounding box

static solid_t lay_grid(const surface_t *surface, const basis_t *basis, int cells)
{
    vec3 low = v3(INFINITY, INFINITY, INFINITY);
    vec3 high = v3_scale(low, -1);
    for (int p = 0; p < surface->used_count; p++) {
        const vec3 local = point_into(basis, surface->points[p]);
        low = v3_min(low, local);
        high = v3_max(high, local);
    }
    const vec3 extent = v3_sub(high, low);
    solid_t solid = {.basis = *basis};
    solid.cell = greater(cbrtf(extent.x * extent.y * extent.z / (float)cells), v3_largest(extent) / MOST_CELLS_ALONG);
    vec3 corner;
    for (int axis = 0; axis < 3; axis++) {
        corner.at[axis] = (floorf(low.at[axis] / solid.cell) - 2.5f) * solid.cell;
        solid.size[axis] = (int)((high.at[axis] - corner.at[axis]) / solid.cell) + 3;
    }
    solid.basis.origin = point_out_of(basis, corner);
    return solid;
}

// The three edges of a triangle seen along one axis: a cell meets it if a * u + b * v + c >= 0 for each.
typedef struct {
    float a[3], b[3], c[3];
} silhouette_t;

static silhouette_t silhouette_along(const vec3 corners[3], vec3 normal, int axis)
{
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const float facing = normal.at[axis] < 0 ? -1.0f : 1.0f;
    silhouette_t silhouette;
    for (int k = 0; k < 3; k++) {
        const vec3 edge = v3_sub(corners[(k + 1) % 3], corners[k]);
        const float a = silhouette.a[k] = -edge.at[v] * facing;
        const float b = silhouette.b[k] = edge.at[u] * facing;
        silhouette.c[k] = greater(a, 0) + greater(b, 0) - a * corners[k].at[u] - b * corners[k].at[v] + 1e-4f;
    }
    return silhouette;
}

static bool silhouette_meets(const silhouette_t *silhouette, int u, int v)
{
    for (int k = 0; k < 3; k++)
        if (silhouette->a[k] * (float)u + silhouette->b[k] * (float)v + silhouette->c[k] < 0)
            return false;
    return true;
}

typedef struct {
    int low[3], high[3]; // inclusive
} cell_box_t;

// Of at most two cells a side.
static void mark_box(const solid_t *solid, uint8_t *shell, const cell_box_t *box)
{
    for (int corner = 0; corner < 4; corner++) {
        const int row = solid->size[0] * ((corner & 1 ? box->high : box->low)[1] +
                                          solid->size[1] * (corner & 2 ? box->high : box->low)[2]);
        shell[row + box->low[0]] = shell[row + box->high[0]] = 1;
    }
}

// Walks the columns along the axis that the triangle faces most, and tests the few cells where it crosses each.
static void mark_triangle(const solid_t *solid, uint8_t *shell, const vec3 corners[3], const cell_box_t *box)
{
    const vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    int w = fabsf(normal.x) > fabsf(normal.y) ? 0 : 1;
    w = fabsf(normal.at[w]) > fabsf(normal.z) ? w : 2;
    if (normal.at[w] == 0)
        return;
    const int u = (w + 1) % 3;
    const int v = (w + 2) % 3;
    const silhouette_t along_u = silhouette_along(corners, normal, u);
    const silhouette_t along_v = silhouette_along(corners, normal, v);
    const silhouette_t along_w = silhouette_along(corners, normal, w);
    const float slope_u = -normal.at[u] / normal.at[w];
    const float slope_v = -normal.at[v] / normal.at[w];
    const float rise = (fabsf(slope_u) + fabsf(slope_v)) / 2;
    int at[3];
    for (at[v] = box->low[v]; at[v] <= box->high[v]; at[v]++) {
        for (at[u] = box->low[u]; at[u] <= box->high[u]; at[u]++) {
            if (!silhouette_meets(&along_w, at[u], at[v]))
                continue;
            const float middle = corners[0].at[w] + slope_u * ((float)at[u] + 0.5f - corners[0].at[u]) +
                                 slope_v * ((float)at[v] + 0.5f - corners[0].at[v]);
            const int last = (int)lesser(middle + rise, (float)box->high[w]);
            for (at[w] = (int)greater(middle - rise, (float)box->low[w]); at[w] <= last; at[w]++)
                if (silhouette_meets(&along_u, at[v], at[w]) && silhouette_meets(&along_v, at[w], at[u]))
                    shell[at[0] + solid->size[0] * (at[1] + solid->size[1] * at[2])] = 1;
        }
    }
}

typedef struct {
    const surface_t *surface;
    solid_t *solid;
    const vec3 *points; // in cells
    uint8_t **layers;   // a grid a worker
    uint8_t **hidden;   // and one more, for the sweep in hand
} filling_t;

static void mark_triangles(void *shared, int begin, int end, int worker)
{
    const filling_t *filling = shared;
    const solid_t *solid = filling->solid;
    uint8_t *shell = filling->layers[worker];
    for (int t = begin; t < end; t++) {
        const int *index = &filling->surface->corners[3 * t];
        const vec3 corners[3] = {filling->points[index[0]], filling->points[index[1]], filling->points[index[2]]};
        const vec3 low = v3_min(corners[0], v3_min(corners[1], corners[2]));
        const vec3 high = v3_max(corners[0], v3_max(corners[1], corners[2]));
        const cell_box_t box = {{(int)low.x, (int)low.y, (int)low.z}, {(int)high.x, (int)high.y, (int)high.z}};
        if (v3_largest(v3_sub(high, low)) < SPECK) {
            mark_box(solid, shell, &box);
            continue;
        }
        for (int k = 0; k < 3; k++)
            shell[(int)corners[k].x + solid->size[0] * ((int)corners[k].y + solid->size[1] * (int)corners[k].z)] = 1;
        if (box.high[0] + box.high[1] + box.high[2] - box.low[0] - box.low[1] - box.low[2] > 1)
            mark_triangle(solid, shell, corners, &box);
    }
}

WIDE_VECTORS static void shade_row(uint8_t *restrict hidden, const uint8_t *restrict behind,
                                   const uint8_t *restrict shell, uint8_t *restrict votes, int count)
{
    for (int x = 0; x < count; x++) {
        hidden[x] = behind[x] | shell[x];
        votes[x] += hidden[x];
    }
}

// Gives a vote to every cell that the shell hides from a direction. The rim of the grid stays lit.
static void sweep(const solid_t *solid, const int step[3], uint8_t *hidden, uint8_t *votes)
{
    const int *size = solid->size;
    const int back = step[0] + size[0] * (step[1] + size[1] * step[2]);
    for (int k = 1; k < size[2] - 1; k++) {
        for (int j = 1; j < size[1] - 1; j++) {
            const int row =
                size[0] * ((step[1] < 0 ? size[1] - 1 - j : j) + size[1] * (step[2] < 0 ? size[2] - 1 - k : k));
            if (step[1] || step[2]) {
                const int first = row + 1;
                shade_row(hidden + first, hidden + first - back, solid->inside + first, votes + first, size[0] - 2);
                continue;
            }
            int x = step[0] < 0 ? size[0] - 1 : 0;
            while (x >= 0 && x < size[0] && !solid->inside[row + x])
                x += step[0];
            const int end = step[0] < 0 ? x + 1 : size[0];
            for (int shaded = step[0] < 0 ? 0 : x; shaded < end; shaded++)
                votes[row + shaded]++;
        }
    }
}

static void sweep_directions(void *shared, int begin, int end, int worker)
{
    const filling_t *filling = shared;
    for (int d = begin; d < end; d++) {
        const int code = d < DIRECTIONS / 2 ? d : d + 1;
        const int step[3] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        sweep(filling->solid, step, filling->hidden[worker], filling->layers[worker]);
    }
}

// Sets each cell by its sum over the layers, and clears the layers.
WIDE_VECTORS static void merge_layers(uint8_t *restrict inside, uint8_t **layers, int layer_count, int cells,
                                      int doubtful, int needed)
{
    uint8_t *restrict sum = layers[0];
    for (int l = 1; l < layer_count; l++) {
        const uint8_t *restrict layer = layers[l];
        for (int c = 0; c < cells; c++)
            sum[c] += layer[c];
    }
    for (int c = 0; c < cells; c++)
        inside[c] = (uint8_t)((sum[c] >= needed ? CELL_INSIDE : CELL_DOUBTFUL) * (sum[c] >= doubtful));
    for (int l = 0; l < layer_count; l++)
        memset(layers[l], 0, (size_t)cells);
}

// Where the light from several holes crosses, the vote leaves bubbles. Air is let into the doubtful cells from outside,
// and what it does not reach is solid.
static void fill_bubbles(arena_t *arena, const solid_t *solid)
{
    const int width = solid->size[0], slice = width * solid->size[1];
    const int steps[6] = {1, -1, width, -width, slice, -slice};
    uint8_t *const inside = solid->inside, *const end = inside + solid_cell_count(solid);
    LIST(int) doubtful = {0};
    for (const uint8_t *cell = inside; (cell = memchr(cell, CELL_DOUBTFUL, (size_t)(end - cell))); cell++)
        PUSH(arena, doubtful, (int)(cell - inside));
    int *aired = NEW(arena, int, doubtful.count);
    int count = 0;
    for (int d = 0; d < doubtful.count; d++) {
        const int cell = doubtful.items[d];
        for (int s = 0; s < 6 && inside[cell]; s++)
            if (!inside[cell + steps[s]])
                inside[aired[count++] = cell] = CELL_OUTSIDE;
    }
    for (int head = 0; head < count; head++)
        for (int s = 0; s < 6; s++)
            if (inside[aired[head] + steps[s]] == CELL_DOUBTFUL)
                inside[aired[count++] = aired[head] + steps[s]] = CELL_OUTSIDE;
    for (int d = 0; d < doubtful.count; d++)
        inside[doubtful.items[d]] = inside[doubtful.items[d]] != CELL_OUTSIDE;
}

solid_t solid_fill(arena_t *arena, const surface_t *surface, const basis_t *basis, int cells)
{
    solid_t solid = lay_grid(surface, basis, cells);
    const int count = solid_cell_count(&solid);
    const int workers = worker_count(arena);
    solid.inside = NEW(arena, uint8_t, count);

    arena_t *scratch = arena_open(arena);
    vec3 *points = NEW(scratch, vec3, surface->used_count);
    for (int p = 0; p < surface->used_count; p++)
        points[p] = v3_scale(point_into(&solid.basis, surface->points[p]), 1 / solid.cell);
    filling_t filling = {surface, &solid, points, NEW(scratch, uint8_t *, workers), NEW(scratch, uint8_t *, workers)};
    for (int w = 0; w < workers; w++) {
        filling.layers[w] = NEW(scratch, uint8_t, count);
        filling.hidden[w] = NEW(scratch, uint8_t, count);
    }
    parallel_for(arena, surface->triangle_count, 256, mark_triangles, &filling);
    merge_layers(solid.inside, filling.layers, workers, count, 1, 1);
    parallel_for(arena, DIRECTIONS, 1, sweep_directions, &filling);
    merge_layers(solid.inside, filling.layers, workers, count, VOTES_DOUBTFUL, VOTES_NEEDED);
    fill_bubbles(scratch, &solid);
    arena_close(scratch);
    return solid;
}
