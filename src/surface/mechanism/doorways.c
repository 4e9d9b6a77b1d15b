// A door that is fused to its frame, or built of planks: a stretch of wall that is set back from both faces, reaches
// the ground and has a lintel.
#include "surface/mechanism/finders.h"

enum { SIDE = 192 };                     // more than a grid's cells along any axis
static const float RECESS = 1.5f * CELL; // on each face, at least

// The model as seen through its wall, by column and row of cells.
typedef struct {
    const cells_t *cells;
    int through, along; // axes
    float back[SIDE][SIDE], front[SIDE][SIDE];
    int first, last, tops[SIDE]; // the leaf's columns, and the row above it in each
} wall_t;

static int step_of(const wall_t *wall, vec3 point, int axis)
{
    return clamp_int((int)((point.at[axis] - wall->cells->origin.at[axis]) / CELL), 0, SIDE - 1);
}

// Negative where there is nothing.
static float thickness(const wall_t *wall, int column, int row)
{
    return wall->front[column][row] - wall->back[column][row];
}

static void measure_wall(wall_t *wall)
{
    for (int at = 0; at < SIDE * SIDE; at++) {
        wall->back[at / SIDE][at % SIDE] = 1;
        wall->front[at / SIDE][at % SIDE] = -1;
    }
    for (int c = 0; c < wall->cells->filled.count; c++) {
        const vec3 place = wall->cells->places[c];
        const int column = step_of(wall, place, wall->along), row = step_of(wall, place, Y);
        wall->back[column][row] = lesser(wall->back[column][row], place.at[wall->through]);
        wall->front[column][row] = greater(wall->front[column][row], place.at[wall->through]);
    }
}

// The row at which the column is thinnest, in the lower half; or -1 if one can see through it there.
static int thinnest_row(const wall_t *wall, int column)
{
    int best = wall->cells->size[Y] / 8;
    for (int row = best; row < wall->cells->size[Y] / 2; row++)
        best = thickness(wall, column, row) < thickness(wall, column, best) ? row : best;
    return thickness(wall, column, best) < 0 ? -1 : best;
}

static bool is_jamb(const wall_t *wall, int column, float back, float front)
{
    const int row = thinnest_row(wall, column);
    return row >= 0 && wall->back[column][row] < back - RECESS && wall->front[column][row] > front + RECESS;
}

// Finds the leaf's columns and tops, outwards from the middle of the wall.
static bool find_leaf(wall_t *wall, float *back, float *front)
{
    const int columns = wall->cells->size[wall->along], middle = columns / 2 - 1, seed = thinnest_row(wall, middle);
    if (seed < 0)
        return false;
    *back = wall->back[middle][seed];
    *front = wall->front[middle][seed];
    for (wall->first = middle; wall->first > 0 && !is_jamb(wall, wall->first - 1, *back, *front);)
        wall->first--;
    for (wall->last = middle; wall->last < columns - 1 && !is_jamb(wall, wall->last + 1, *back, *front);)
        wall->last++;
    const float most = *front - *back + 2 * RECESS;
    int grounded = 0, roofed = 0, tallest = 0;
    for (int column = wall->first; column <= wall->last; column++) {
        int row = wall->cells->size[Y] - 1; // down through the lintel, whose top may be rounded
        while (row > 0 && thickness(wall, column, row) <= most)
            row--;
        while (row > 0 && thickness(wall, column, row) > most)
            row--;
        wall->tops[column] = row + 1;
        tallest = row > tallest ? row : tallest;
        roofed += row > wall->cells->size[Y] / 3;
        grounded += thickness(wall, column, 4) <= most;
    }
    const int width = wall->last - wall->first + 1;
    return wall->first > 0 && wall->last < columns - 1 && 4 * roofed > 3 * width && 4 * grounded > 3 * width &&
           10 * tallest > 11 * width && tallest < 4 * width;
}

// Whether the thickest spot at hand height, which is the handle, lies towards the leaf's first column.
static bool handle_is_first(const wall_t *wall)
{
    float thickest[2] = {0};
    for (int column = wall->first + 2; column <= wall->last - 2; column++) {
        const int side = 2 * column > wall->first + wall->last;
        for (int row = wall->tops[column] / 3; row < 2 * wall->tops[column] / 3; row++)
            thickest[side] = greater(thickest[side], thickness(wall, column, row));
    }
    return thickest[0] > thickest[1];
}

static bool in_leaf(const void *shape, vec3 point)
{
    const wall_t *wall = shape;
    const int column = step_of(wall, point, wall->along);
    return column >= wall->first && column <= wall->last && step_of(wall, point, Y) < wall->tops[column];
}

void find_doorway(assembly_t *assembly, const cells_t *cells)
{
    const vec3 size = extent_size(assembly->box);
    const int through = size.z < size.x ? Z : X, along = other_level_axis(through);
    if (assembly->parts.count > 1 || size.at[through] > 0.5f * size.y || size.y < 0.4f)
        return;
    wall_t *wall = NEW(assembly->arena, wall_t, 1);
    wall->cells = cells;
    wall->through = through;
    wall->along = along;
    measure_wall(wall);
    float back, front;
    if (!find_leaf(wall, &back, &front))
        return;
    const float inset = (front - back) / 2;
    const int middle = (wall->first + wall->last) / 2;
    vec3 pivot = v3(0, cells->origin.y + CELL * (float)wall->tops[middle] / 2, 0);
    pivot.at[through] = back + inset;
    pivot.at[along] = cells->origin.at[along] + (handle_is_first(wall) ? CELL * (float)(wall->last + 1) - inset
                                                                       : CELL * (float)wall->first + inset);
    claim_region(assembly, add_part(assembly, "door", PART_HINGE, pivot, v3(0, 1, 0), 0.55f), in_leaf, wall);
}
