#include "surface/mechanism/caps.h"

#include "geom/sets.h"

static const float MOST_POINTS = 2e6f; // the surface is walked in longer steps rather than in more than these

static int grid_index(const cells_t *cells, vec3 point)
{
    int index = 0;
    for (int k = 0; k < 3; k++)
        index +=
            cells->strides[k] * clamp_int((int)((point.at[k] - cells->origin.at[k]) / CELL), 0, cells->size[k] - 1);
    return index;
}

int cell_at(const cells_t *cells, vec3 point)
{
    return cells->number[grid_index(cells, point)] - 1;
}

// Walks lines parallel to the longest side, so that a sliver costs no more than its length.
static void mark_triangle(cells_t *cells, const assembly_t *assembly, int triangle, float step)
{
    int longest = 0;
    float length = 0;
    vec3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = triangle_corner(&assembly->surface, triangle, k);
    for (int k = 0; k < 3; k++) {
        const float side = v3_distance_squared(corners[k], corners[(k + 1) % 3]);
        longest = side > length ? k : longest;
        length = greater(length, side);
    }
    length = sqrtf(length);
    int *middle = &cells->number[grid_index(cells, assembly->middles[triangle])];
    *middle = *middle ? *middle : triangle + 1;
    if (length < step)
        return;
    const int rows = 1 + (int)(2 * assembly->areas[triangle] / length / step);
    for (int row = 0; row <= rows; row++) {
        const float height = (float)row / (float)rows;
        const vec3 from = v3_lerp(corners[longest], corners[(longest + 2) % 3], height);
        const vec3 to = v3_lerp(corners[(longest + 1) % 3], corners[(longest + 2) % 3], height);
        const int count = 1 + (int)(length * (1 - height) / step);
        for (int i = 0; i <= count; i++) {
            int *cell = &cells->number[grid_index(cells, v3_lerp(from, to, (float)i / (float)count))];
            *cell = *cell ? *cell : triangle + 1;
        }
    }
}

cells_t cells_fill(arena_t *arena, const assembly_t *assembly)
{
    cells_t cells = {.origin = extent_grown(assembly->box, 1.5f * CELL).low};
    int total = 1;
    for (int k = 0; k < 3; k++) {
        cells.size[k] = (int)(extent_size(assembly->box).at[k] / CELL) + 5;
        cells.strides[k] = total;
        total *= cells.size[k];
    }
    cells.number = NEW(arena, int, total);
    const float step = greater(0.8f * CELL, sqrtf(assembly->area / MOST_POINTS));
    for (int t = 0; t < assembly->surface.triangle_count; t++)
        if (assembly->areas[t] > 0)
            mark_triangle(&cells, assembly, t, step);
    for (int index = 0; index < total; index++)
        if (cells.number[index])
            PUSH(arena, cells.filled, index);
    cells.triangles = NEW(arena, int, cells.filled.count);
    cells.places = NEW(arena, vec3, cells.filled.count);
    for (int c = 0; c < cells.filled.count; c++) {
        const int index = cells.filled.items[c];
        cells.triangles[c] = cells.number[index] - 1;
        cells.number[index] = c + 1;
        for (int k = 0; k < 3; k++) {
            const int steps = index / cells.strides[k] % cells.size[k];
            cells.places[c].at[k] = cells.origin.at[k] + ((float)steps + 0.5f) * CELL;
        }
    }
    return cells;
}

// The lumps so far. Each is a chain of cells through `next`, and chains are only ever joined end to end, so that an
// earlier lump stays a run of the chain.
typedef struct {
    int *sets, *next;
    int *last, *counts, *cap; // by a lump's first cell
    extent_t *boxes;
} lumps_t;

static void join_lumps(lumps_t *lumps, int a, int b)
{
    a = sets_find(lumps->sets, a);
    b = sets_find(lumps->sets, b);
    if (a == b)
        return;
    const int kept = lumps->counts[a] >= lumps->counts[b] ? a : b, lost = a + b - kept;
    lumps->sets[lost] = kept;
    lumps->next[lumps->last[kept]] = lost;
    lumps->last[kept] = lumps->last[lost];
    lumps->counts[kept] += lumps->counts[lost];
    lumps->boxes[kept] = extent_joined(lumps->boxes[kept], lumps->boxes[lost]);
}

// Joins the cell to those before it in its layer, and to those of the layer before.
static void add_cell(lumps_t *lumps, const cells_t *cells, int cell, int axis, int sign)
{
    lumps->last[cell] = cell;
    lumps->counts[cell] = 1;
    lumps->boxes[cell] = (extent_t){cells->places[cell], cells->places[cell]};
    const int u = cells->strides[axis == X ? Y : X], v = cells->strides[axis == Z ? Y : Z];
    const int out = sign * cells->strides[axis];
    const int steps[] = {-u, -v, -v - u, -v + u, out, out - u, out + u, out - v, out + v};
    for (size_t n = 0; n < sizeof steps / sizeof *steps; n++) {
        const int other = cells->number[cells->filled.items[cell] + steps[n]] - 1;
        if (other >= 0 && lumps->counts[other])
            join_lumps(lumps, other, cell);
    }
}

caps_t sweep_caps(arena_t *arena, const assembly_t *assembly, const cells_t *cells, int axis, int sign)
{
    const int count = cells->filled.count, layers = cells->size[axis];
    caps_t caps = {.next = NEW(arena, int, count)};
    arena_t *scratch = arena_open(arena);
    lumps_t lumps = {sets_create(scratch, count), caps.next,
                     NEW(scratch, int, count),    NEW(scratch, int, count),
                     NEW(scratch, int, count),    NEW(scratch, extent_t, count)};
    int *heads = NEW(scratch, int, layers), *after = NEW(scratch, int, count); // each layer's cells, as 1 + a cell
    for (int c = count - 1; c >= 0; c--) {
        if (assembly->part_of[cells->triangles[c]])
            continue;
        const int layer = (int)((cells->places[c].at[axis] - cells->origin.at[axis]) / CELL);
        after[c] = heads[layer];
        heads[layer] = c + 1;
    }
    for (int step = 0, previous = 0; step < layers; step++) {
        const int head = heads[sign > 0 ? layers - 1 - step : step] - 1, first = caps.list.count;
        for (int c = head; c >= 0; c = after[c] - 1)
            add_cell(&lumps, cells, c, axis, sign);
        for (int c = head; c >= 0; c = after[c] - 1) {
            const int lump = sets_find(lumps.sets, c);
            if (lumps.cap[lump] <= first) {
                PUSH(arena, caps.list, (cap_t){lumps.boxes[lump], NO_EXTENT, lump, lumps.counts[lump], -1});
                lumps.cap[lump] = caps.list.count;
            }
            cap_t *cap = &caps.list.items[lumps.cap[lump] - 1];
            cap->section = extent_with(cap->section, cells->places[c]);
        }
        for (; previous < first; previous++) {
            const int below = lumps.cap[sets_find(lumps.sets, caps.list.items[previous].first)] - 1;
            caps.list.items[previous].below = below >= first ? below : -1;
        }
    }
    arena_close(scratch);
    return caps;
}

void cap_places(const cells_t *cells, const caps_t *caps, const cap_t *cap, vec3 *places)
{
    for (int i = 0, cell = cap->first; i < cap->count; i++, cell = caps->next[cell])
        places[i] = cells->places[cell];
}
