#include "surface/limbs/hide_store.h"

#include "doc/rework.h"
#include "geom/nearest.h"
#include "skin/rows.h"

#include <assert.h>

#define SWATCH 0.03f // in sizes of the model: a patch's points this far from their donor take half of its extent
#define SAME_PLACE 1e-4f

typedef struct {
    arena_t *arena;
    const gathered_t *gathered;
    const hide_t *hide;
    rework_t rework; // the soup's points, then the hide's
    int *triangles;  // for each of the soup's, the hide's, or -1
    bool *reshaded;  // for each of the hide's points, whether a triangle at it has changed
    bool *chosen;    // for each node
} storing_t;

static bool has_changed(const hide_t *hide, int triangle)
{
    const int *points = hide->triangles.items[triangle].points;
    return hide->points.items[points[0]].moved || hide->points.items[points[1]].moved ||
           hide->points.items[points[2]].moved;
}

static void add_points(storing_t *storing)
{
    const hide_t *hide = storing->hide;
    const soup_t *soup = &storing->gathered->soup;
    int *corners = NEW(storing->arena, int, hide->first.point_count); // one of the soup's at each
    for (int c = 0; c < 3 * soup->triangle_count; c++)
        corners[hide->first.point_of[soup->corners[c]]] = c;
    for (int p = 0; p < hide->points.count; p++) {
        const hide_point_t *point = &hide->points.items[p];
        const int corner = corners[point->kin];
        PUSH(storing->arena, storing->rework.points,
             {point->moved ? surface_to_world(&hide->first, point->place) : soup->points[soup->corners[corner]],
              point->kin == p ? (spot_t){.triangle = -1} : spot_at_corner(corner)});
    }
}

// Near a cut, faces share the hide's points, so that their new normals agree across UV seams.
static int point_at(const storing_t *storing, int corner)
{
    const soup_t *soup = &storing->gathered->soup;
    const int triangle = storing->triangles[corner / 3];
    const int point = triangle >= 0 ? hide_point(storing->hide, 3 * triangle + corner % 3)
                                    : storing->hide->first.point_of[soup->corners[corner]];
    return storing->reshaded[point] ? soup->point_count + point : soup->corners[corner];
}

static bool is_cut_across(const storing_t *storing, int first_triangle, int size)
{
    const int *corners = storing->gathered->soup.corners, end = 3 * (first_triangle + size - 2);
    for (int a = 3 * first_triangle; a < end; a++)
        for (int b = a + 1; b < end; b++)
            if (corners[a] == corners[b] && point_at(storing, a) != point_at(storing, b))
                return true;
    return false;
}

static void add_triangle(storing_t *storing, int span, const work_corner_t corners[3])
{
    PUSH(storing->arena, storing->rework.faces, {storing->rework.corners.count, 3, span, SHADE_SMOOTH});
    for (int k = 0; k < 3; k++)
        PUSH(storing->arena, storing->rework.corners, corners[k]);
}

// A polygon that a cut runs across falls into its triangles.
static void update_face(storing_t *storing, int f, int first_triangle)
{
    const work_face_t face = storing->rework.faces.items[f];
    bool changed = false;
    for (int t = first_triangle; t < first_triangle + face.size - 2; t++)
        changed = changed || (storing->triangles[t] >= 0 && has_changed(storing->hide, storing->triangles[t]));
    for (int k = 0; k < face.size; k++) {
        work_corner_t *corner = &storing->rework.corners.items[face.first_corner + k];
        corner->point = point_at(storing, 3 * corner->origin.triangle + (corner->origin.shares[1] > 0) +
                                              2 * (corner->origin.shares[2] > 0));
    }
    if (!changed)
        return;
    storing->chosen[storing->gathered->spans[face.span].node] = true;
    storing->rework.faces.items[f].shade = SHADE_SMOOTH;
    if (!is_cut_across(storing, first_triangle, face.size))
        return;
    storing->rework.faces.items[f].size = 0;
    for (int t = first_triangle; t < first_triangle + face.size - 2; t++) {
        work_corner_t corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = (work_corner_t){point_at(storing, 3 * t + k), spot_at_corner(3 * t + k)};
        add_triangle(storing, face.span, corners);
    }
}

// A place within the donor, so that no triangle of a patch can span two charts of the texture.
static spot_t swatch_spot(const storing_t *storing, int donor, vec3 place)
{
    const soup_t *soup = &storing->gathered->soup;
    vec3 corners[3], centre = v3(0, 0, 0);
    for (int k = 0; k < 3; k++) {
        corners[k] = surface_from_world(&storing->hide->first, soup->points[soup->corners[3 * donor + k]]);
        centre = v3_step(centre, corners[k], 1.0f / 3);
    }
    float extent = 1e-9f;
    for (int k = 0; k < 3; k++)
        extent = greater(extent, v3_distance(corners[k], centre));
    const vec3 offset = v3_scale(v3_sub(place, centre), 1 / (v3_distance(place, centre) + SWATCH));
    spot_t spot = {.triangle = donor};
    for (int k = 0; k < 2; k++)
        spot.shares[k] = (1 + v3_dot(offset, v3_sub(corners[k], centre)) / extent) / 3;
    spot.shares[2] = 1 - spot.shares[0] - spot.shares[1];
    return spot;
}

static void add_patches(storing_t *storing)
{
    const hide_t *hide = storing->hide;
    for (int t = hide->first.triangle_count; t < hide->triangles.count; t++) {
        const int donor = hide->triangles.items[t].source, span = span_of_triangle(storing->gathered, donor);
        work_corner_t corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = (work_corner_t){storing->gathered->soup.point_count + hide_point(hide, 3 * t + k),
                                         swatch_spot(storing, donor, hide_place(hide, 3 * t + k))};
        add_triangle(storing, span, corners);
        storing->chosen[storing->gathered->spans[span].node] = true;
    }
}

document_t *hide_store_faces(arena_t *arena, const document_t *document, const gathered_t *gathered, const hide_t *hide)
{
    arena_t *scratch = arena_open(arena);
    storing_t storing = {scratch,
                         gathered,
                         hide,
                         rework_of(scratch, document, gathered),
                         NEW(scratch, int, gathered->soup.triangle_count),
                         NEW(scratch, bool, hide->points.count),
                         NEW(scratch, bool, document->nodes.count)};
    for (int t = 0; t < gathered->soup.triangle_count; t++)
        storing.triangles[t] = -1;
    for (int t = 0; t < hide->first.triangle_count; t++)
        storing.triangles[hide->triangles.items[t].source] = t;
    for (int c = 0; c < 3 * hide->triangles.count; c++)
        storing.reshaded[hide_point(hide, c)] |= has_changed(hide, c / 3);
    add_points(&storing);
    for (int f = 0, t = 0; t < gathered->soup.triangle_count; f++) {
        const int size = storing.rework.faces.items[f].size;
        update_face(&storing, f, t);
        t += size - 2;
    }
    add_patches(&storing);
    document_t *result = document_rework(arena, document, gathered, &storing.rework, storing.chosen);
    arena_close(scratch);
    return result;
}

// The hide's triangles that have a point with new weights, on the hide's points.
static soup_t reweighted_soup(arena_t *arena, const hide_t *hide)
{
    vec3 *points = NEW(arena, vec3, hide->points.count);
    for (int p = 0; p < hide->points.count; p++)
        points[p] = hide->points.items[p].place;
    LIST(int) corners = {0};
    for (int t = 0; t < hide->triangles.count; t++) {
        const int *own = hide->triangles.items[t].points;
        if (hide->points.items[own[0]].reweighted || hide->points.items[own[1]].reweighted ||
            hide->points.items[own[2]].reweighted)
            for (int k = 0; k < 3; k++)
                PUSH(arena, corners, own[k]);
    }
    return (soup_t){points, corners.items, hide->points.count, corners.count / 3};
}

document_t *hide_store_weights(arena_t *arena, const document_t *document, const hide_t *hide, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const found_skeleton_t found = document_skeleton(scratch, document);
    weights_t weights =
        rows_from_document(scratch, document_weights(scratch, document, &gathered, &found), gathered.soup.point_count);
    int influences = 1;
    for (int v = 0; v < weights.vertex_count; v++)
        influences = clamp_int(row_read(&weights, v).count, influences, MOST_INFLUENCES);
    const soup_t changed = reweighted_soup(scratch, hide);
    const nearest_tree_t *tree = nearest_tree_build(scratch, &changed);
    for (int v = 0; v < weights.vertex_count; v++) {
        const vec3 place = surface_from_world(&hide->first, gathered.soup.points[v]);
        const nearest_t nearest = nearest_find(tree, place);
        const int corner = nearest.shares[0] > 0.5f ? 0 : 2 - (nearest.shares[1] > 0.5f);
        assert(changed.corners);
        const hide_point_t *point = &hide->points.items[changed.corners[3 * nearest.triangle + corner]];
        if (point->reweighted && v3_distance(point->place, place) < SAME_PLACE)
            row_write(&weights, v, &point->weights, influences);
    }
    document_t *result =
        document_replace_weights(arena, document, &gathered, &found, rows_for_document(&weights), findings);
    arena_close(scratch);
    return result;
}
