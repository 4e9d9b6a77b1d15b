#include "doc/rework.h"
#include "geom/edges.h"
#include "geom/key_table.h"
#include "geom/rays.h"
#include "geom/winding.h"
#include "surface/shell/shell.h"

static const float USUAL_THICKNESS = 0.003f; // of the model's size: 5 mm on a person
static const float LEAST_SKY = 0.08f;        // share of the rays from a sheet's darker side that escape
static const float RAY_START = 1e-4f;
static const float MOST_MITRE = 2; // times the thickness, at a fold
enum { SKY_RAYS = 64, RAYS_A_PATCH = 2048 };

typedef struct {
    int triangles;
    bool open;
    float cast[2], escaped[2]; // by area, from the front and the back
} patch_tally_t;

// For each of the surface's triangles, as `wind_patches` gives it if it is of a sheet, else -1.
static const int *find_sheets(arena_t *arena, const surface_t *surface, int *sheet_count)
{
    const int count = surface->triangle_count, *ring = edge_rings(arena, surface->corners, count, surface->point_count);
    const rays_t *rays = rays_build(arena, &(soup_t){surface->points, surface->corners, surface->point_count, count});
    int *patches = wind_patches(arena, surface);
    patch_tally_t *tallies = NEW(arena, patch_tally_t, count);
    for (int c = 0; c < 3 * count; c++) {
        tallies[patches[c / 3] / 2].triangles += c % 3 == 0;
        tallies[patches[c / 3] / 2].open |= ring[c] == c;
    }
    for (int t = 0; t < count; t++) {
        patch_tally_t *tally = &tallies[patches[t] / 2];
        const vec3 area = v3_scale(triangle_area(surface, t), patches[t] % 2 ? -1 : 1);
        const vec3 middle = v3_lerp(v3_lerp(triangle_corner(surface, t, 0), triangle_corner(surface, t, 1), 0.5f),
                                    triangle_corner(surface, t, 2), 1.0f / 3);
        for (int i = 0; tally->open && i < clamp_int(RAYS_A_PATCH / tally->triangles, 1, SKY_RAYS); i++) {
            const vec3 direction = sphere_direction((t % SKY_RAYS + i) * 27 % SKY_RAYS, SKY_RAYS);
            const float facing = v3_dot(direction, area);
            tally->cast[facing < 0] += fabsf(facing);
            tally->escaped[facing < 0] +=
                rays_blocked(rays, middle, direction, RAY_START, INFINITY) ? 0 : fabsf(facing);
        }
    }
    for (int t = 0; t < count; t++) {
        patch_tally_t *tally = &tallies[patches[t] / 2];
        if (!(tally->escaped[0] > LEAST_SKY * tally->cast[0] && tally->escaped[1] > LEAST_SKY * tally->cast[1]))
            patches[t] = -1;
        else
            *sheet_count += --tally->triangles == 0;
    }
    return patches;
}

// The sheet of each face, numbered as `find_sheets` does. The surface lacks the soup's collapsed triangles.
static const int *sheets_of_faces(arena_t *arena, const rework_t *rework, const soup_t *soup, const surface_t *surface,
                                  const int *sheets)
{
    int *result = NEW(arena, int, rework->faces.count);
    for (int f = 0, t = 0, kept = 0; f < rework->faces.count; f++) {
        result[f] = -1;
        for (int i = 2; i < rework->faces.items[f].size; i++, t++) {
            const int *corners = soup->corners + 3 * t, *welded = surface->point_of;
            const int a = welded[corners[0]], b = welded[corners[1]], c = welded[corners[2]];
            if (a != b && b != c && c != a)
                result[f] = sheets[kept++];
        }
    }
    return result;
}

// A point of a sheet, which becomes one in front of it and one behind.
typedef struct {
    vec3 position, normal;
    float faces; // how many unit normals went into `normal`
} pair_t;

typedef struct {
    arena_t *arena;
    rework_t *rework;
    int first_point; // pair p has the points first_point + 2p, in front, and the one after
    int *pairs;      // of each old corner
    key_table_t sides;
} thickening_t;

static uint64_t key_of(int a, int b)
{
    return (uint64_t)a << 32U | (uint64_t)b;
}

// Turns the face to agree with its sheet, and adds its normal to its points.
static void enter_face(thickening_t *thickening, const work_face_t *face, int sheet, const surface_t *surface,
                       key_table_t *numbers, pair_t *pairs)
{
    work_corner_t *corners = thickening->rework->corners.items + face->first_corner;
    const work_point_t *points = thickening->rework->points.items;
    for (int k = 0; sheet % 2 && k < face->size / 2; k++) {
        const work_corner_t other = corners[face->size - 1 - k];
        corners[face->size - 1 - k] = corners[k];
        corners[k] = other;
    }
    vec3 area = v3(0, 0, 0);
    for (int k = 2; k < face->size; k++)
        area = v3_add(area, v3_cross(v3_sub(points[corners[k - 1].point].position, points[corners[0].point].position),
                                     v3_sub(points[corners[k].point].position, points[corners[0].point].position)));
    int *own = thickening->pairs + face->first_corner;
    for (int k = 0; k < face->size; k++) {
        own[k] = key_table_number(numbers, key_of(sheet / 2, surface->point_of[corners[k].point]));
        pair_t *pair = &pairs[own[k]];
        *pair = (pair_t){points[corners[k].point].position, v3_add(pair->normal, v3_unit(area)), pair->faces + 1};
    }
    for (int k = 0; k < face->size; k++)
        key_table_number(&thickening->sides, key_of(own[k], own[(k + 1) % face->size]));
}

static void add_corner(thickening_t *thickening, int old, bool behind)
{
    PUSH(
        thickening->arena, thickening->rework->corners,
        {thickening->first_point + 2 * thickening->pairs[old] + behind, thickening->rework->corners.items[old].origin});
}

static void thicken_face(thickening_t *thickening, int f)
{
    rework_t *rework = thickening->rework;
    const work_face_t face = rework->faces.items[f];
    rework->faces.items[f] = (work_face_t){rework->corners.count, face.size, face.span, SHADE_ALIGN};
    for (int k = 0; k < face.size; k++)
        add_corner(thickening, face.first_corner + k, false);
    PUSH(thickening->arena, rework->faces, {rework->corners.count, face.size, face.span, SHADE_ALIGN});
    for (int k = 0; k < face.size; k++)
        add_corner(thickening, face.first_corner + (face.size - k) % face.size, true);
    for (int k = 0; k < face.size; k++) {
        const int from = face.first_corner + k, to = face.first_corner + (k + 1) % face.size;
        const int known = thickening->sides.count;
        if (key_table_number(&thickening->sides, key_of(thickening->pairs[to], thickening->pairs[from])) < known)
            continue;
        PUSH(thickening->arena, rework->faces, {rework->corners.count, 4, face.span, SHADE_FLAT});
        add_corner(thickening, to, false);
        add_corner(thickening, from, false);
        add_corner(thickening, from, true);
        add_corner(thickening, to, true);
    }
}

document_t *document_solidify(arena_t *arena, const document_t *document, float thickness, int *sheet_count)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const surface_t surface = surface_weld(scratch, &gathered.soup);
    rework_t rework = rework_of(scratch, document, &gathered);
    *sheet_count = 0;
    const int *sheets =
        sheets_of_faces(scratch, &rework, &gathered.soup, &surface, find_sheets(scratch, &surface, sheet_count));
    const int face_count = rework.faces.count, corner_count = rework.corners.count;
    thickening_t thickening = {scratch, &rework, rework.points.count, NEW(scratch, int, corner_count),
                               key_table_create(scratch, 2 * corner_count)};
    key_table_t numbers = key_table_create(scratch, corner_count);
    pair_t *pairs = NEW(scratch, pair_t, corner_count);
    bool *chosen = NEW(scratch, bool, document->nodes.count);
    for (int f = 0; f < face_count; f++)
        if (sheets[f] >= 0) {
            enter_face(&thickening, &rework.faces.items[f], sheets[f], &surface, &numbers, pairs);
            chosen[gathered.spans[rework.faces.items[f].span].node] = true;
        }
    const float half = (thickness > 0 ? thickness : USUAL_THICKNESS * surface.size) / 2;
    for (int p = 0; p < numbers.count; p++) {
        const float reach = half * lesser(pairs[p].faces / v3_length(pairs[p].normal), MOST_MITRE);
        for (int side = 0; side < 2; side++)
            PUSH(scratch, rework.points,
                 {v3_step(pairs[p].position, v3_unit(pairs[p].normal), side ? -reach : reach), {.triangle = -1}});
    }
    for (int f = 0; f < face_count; f++)
        if (sheets[f] >= 0)
            thicken_face(&thickening, f);
    document_t *result = document_rework(arena, document, &gathered, &rework, chosen);
    arena_close(scratch);
    return result;
}
