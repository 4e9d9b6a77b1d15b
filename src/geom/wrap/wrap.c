#include "geom/wrap.h"

#include "geom/wrap/hull.h"
#include "geom/wrap/lids.h"

enum { USUAL_CELLS = 70000, MOST_CELLS_ACROSS = 640, MOST_BRIDGINGS = 16 };
static const float LEAST_WALL = 1.5f, MOST_WALL = 10; // in cells; a thinner rod would fall apart on the grid
static const float MOST_REFINING = 2;                 // of the cells across, when more than the usual are asked for
static const float FINEST = 0.65f;             // of the usual cell, to which it shrinks for the sake of a thin wall
static const float LEAST_STRUT = 1.5f;         // radius in cells
static const float USUAL_LONGEST_EDGE = 0.04f; // of the size: leaves weights and colours some points to sit on

// Takes the welded surface's unit box to cells.
typedef struct {
    vec3 origin, extent;
    float cell, wall; // the wall is in cells
} frame_t;

static frame_t frame_of(const surface_t *surface, wrap_options_t options)
{
    double area = 0;
    vec3 high = v3(0, 0, 0);
    for (int t = 0; t < surface->triangle_count; t++)
        area += v3_length(triangle_area(surface, t));
    for (int p = 0; p < surface->used_count; p++)
        high = v3_max(high, surface->points[p]);
    const float wall = options.wall / surface->size;
    const float usual = (float)sqrt(area / (options.cells ? options.cells : USUAL_CELLS));
    const float across =
        MOST_CELLS_ACROSS * lesser(sqrtf(greater(1, (float)options.cells / USUAL_CELLS)), MOST_REFINING);
    const float wanted = wall > 0 ? clamp(wall / LEAST_WALL, FINEST * usual, usual) : usual;
    const float cell = greater(wanted, greater(1 / across, wall / MOST_WALL));
    frame_t frame = {.cell = cell, .wall = greater(wall / cell, LEAST_WALL)};
    // The odd fractions keep nodes off the planes of symmetry and the sides of the box.
    const vec3 margin = v3_step(v3(0.37f, 0.43f, 0.29f), v3(1, 1, 1), 2 * BRICK + ceilf(2 * frame.wall));
    frame.origin = v3_scale(v3_step(high, margin, cell), -1);
    frame.extent = v3_scale(frame.origin, -2 / cell);
    return frame;
}

static soup_t in_cells(arena_t *arena, soup_t soup, const frame_t *frame)
{
    vec3 *points = NEW(arena, vec3, soup.point_count);
    for (int p = 0; p < soup.point_count; p++)
        points[p] = v3_scale(v3_sub(soup.points[p], frame->origin), 1 / frame->cell);
    soup.points = points;
    return soup;
}

static soup_t in_world(arena_t *arena, const hull_t *hull, const frame_t *frame, const surface_t *surface)
{
    arena_t *scratch = arena_open(arena);
    int *numbers = NEW(scratch, int, hull->point_count), *corners = NEW(arena, int, 3 * hull->triangle_count);
    LIST(vec3) points = {0};
    for (int c = 0; c < 3 * hull->triangle_count; c++) {
        const int p = hull->corners[c];
        if (!numbers[p]) {
            PUSH(arena, points, surface_to_world(surface, v3_step(frame->origin, hull->points[p], frame->cell)));
            numbers[p] = points.count;
        }
        corners[c] = numbers[p] - 1;
    }
    arena_close(scratch);
    return (soup_t){points.items, corners, points.count, hull->triangle_count};
}

static hull_t extract(arena_t *arena, lattice_t *lattice, int *pieces)
{
    checkpoint(arena_context(arena), "Wrapping", 0.8);
    lattice_fill_cavities(lattice);
    hull_t hull = lattice_hull(arena, lattice);
    if (!hull.triangle_count)
        fail(arena_context(arena), FAILURE_INPUT,
             "the model is too slight to wrap; remove what lies far from the rest");
    hull_tidy(arena, &hull);
    hull_pieces(arena, &hull, pieces);
    return hull;
}

wrap_t wrap_soup(arena_t *arena, const soup_t *soup, wrap_options_t options)
{
    arena_t *scratch = arena_open(arena), *room = arena_open(scratch);
    const surface_t surface = surface_weld(scratch, soup);
    const frame_t frame = frame_of(&surface, options);
    wrap_t wrap = {.cell = frame.cell * surface.size, .wall = frame.wall * frame.cell * surface.size};
    const soup_t lidded = in_cells(scratch, with_lids(scratch, &surface, &wrap.lids), &frame);
    lattice_t lattice = lattice_create(scratch, &lidded, frame.extent);
    checkpoint(arena_context(arena), "Wrapping", 0.2);
    lattice_carve(&lattice);
    checkpoint(arena_context(arena), "Wrapping", 0.5);
    wrap.thickened = lattice_thicken(&lattice, frame.wall);
    hull_t hull = extract(room, &lattice, &wrap.pieces);
    for (int i = 0; options.bridged && wrap.pieces > 1 && i < MOST_BRIDGINGS; i++) {
        wrap.struts = i ? wrap.struts : wrap.pieces - 1;
        lattice_bridge(&lattice, &hull, greater(frame.wall, LEAST_STRUT));
        arena_close(room);
        room = arena_open(scratch);
        hull = extract(room, &lattice, &wrap.pieces);
    }
    hull_sharpen(scratch, &hull, lattice.tree);
    if (!options.dense)
        hull_simplify(scratch, &hull,
                      (options.longest_edge > 0 ? options.longest_edge : USUAL_LONGEST_EDGE * surface.size) /
                          wrap.cell);
    wrap.crossings = hull_crossings(scratch, &hull, NULL, NEW(scratch, int, hull.triangle_count));
    wrap.soup = in_world(arena, &hull, &frame, &surface);
    arena_close(scratch);
    return wrap;
}
