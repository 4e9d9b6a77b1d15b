#include "surface/limbs/sever.h"

#include "surface/limbs/membrane.h"

// These are in radii of the limb.
#define FINEST 0.15f     // the sides of a patch's triangles
#define HALF_GAP 0.06f   // how far each patch stands back from the middle
#define LIP 0.45f        // how far from a cut the surface is rounded
#define MOST_SHIFT 0.25f // and how far that may move it
#define MOST_BULGE 0.5f
enum { MOST_ROUNDING_PASSES = 40 };

typedef struct {
    hide_t *hide;
    const limb_t *limb;
    const outline_t *outline;
    arena_t *scratch;
    LIST(bool) sides; // the outline's, and then those of the patches
    border_t lips;
    float spacing; // the shortest mean side of any seam
} severing_t;

// A seam as a loop: its own points, then any that lead back across the armpit. Both sides share those, and its ends.
typedef struct {
    int *points[2]; // on the rest, and on the limb
    int *donors[2]; // likewise, the triangles to take the look from
    vec3 *places;
    int count;
    float spacing;
} rim_t;

static int copy_point(hide_t *hide, int point, vec3 place)
{
    hide_point_t copy = hide->points.items[point];
    copy.place = place;
    copy.moved = copy.reweighted = true;
    PUSH(hide->arena, hide->points, copy);
    return hide->points.count - 1;
}

// Gives the limb's triangles round the start of this side a point of their own.
static int split_point(const severing_t *severing, int corner)
{
    hide_t *hide = severing->hide;
    const int copy = copy_point(hide, hide_point(hide, corner), hide_place(hide, corner));
    for (; severing->outline->sides[corner / 3]; corner = hide_twin(hide, next_corner(next_corner(corner))))
        hide->triangles.items[corner / 3].points[corner % 3] = copy;
    return copy;
}

static rim_t open_seam(severing_t *severing, const seam_t *seam)
{
    hide_t *hide = severing->hide;
    arena_t *scratch = severing->scratch;
    const float side = seam->fusion.length / hide->first.size / (float)seam->count;
    const int last = seam->corners[seam->count - 1], end = hide_point(hide, next_corner(last));
    const vec3 from = hide->points.items[end].place, to = hide_place(hide, seam->corners[0]);
    rim_t rim = {.spacing = greater(side, FINEST * severing->limb->radius)};
    const int steps = seam->closed ? 0 : 2 + (int)(v3_distance(from, to) / rim.spacing);
    rim.count = seam->count + steps;
    rim.places = NEW(scratch, vec3, rim.count);
    for (int own = 0; own < 2; own++) {
        rim.points[own] = NEW(scratch, int, rim.count);
        rim.donors[own] = NEW(scratch, int, rim.count);
    }
    for (int i = 0; i < seam->count; i++) {
        const int corner = seam->corners[i], twin = hide_twin(hide, corner);
        rim.points[0][i] = hide_point(hide, corner);
        rim.points[1][i] = seam->closed || i > 0 ? split_point(severing, corner) : rim.points[0][i];
        rim.donors[0][i] = step_inland(hide, severing->limb, severing->outline, twin / 3);
        rim.donors[1][i] = step_inland(hide, severing->limb, severing->outline, corner / 3);
        PUSH(scratch, severing->lips, corner);
        PUSH(scratch, severing->lips, twin);
    }
    for (int step = 0; step < steps; step++) {
        const int i = seam->count + step, like = 2 * step < steps ? seam->count - 1 : 0;
        const vec3 place = v3_lerp(from, to, (float)step / (float)steps);
        rim.points[0][i] = rim.points[1][i] = step ? copy_point(hide, rim.points[0][like], place) : end;
        rim.donors[0][i] = rim.donors[0][like];
        rim.donors[1][i] = rim.donors[1][like];
    }
    for (int i = 0; i < rim.count; i++)
        rim.places[i] = hide->points.items[rim.points[0][i]].place;
    severing->spacing = lesser(severing->spacing, side);
    return rim;
}

// Unit, out of the rest and into the limb.
static vec3 *membrane_normals(const severing_t *severing, const membrane_t *membrane)
{
    vec3 *normals = NEW(severing->scratch, vec3, membrane->points.count);
    const vec3 *points = membrane->points.items;
    for (int c = 0; c < membrane->corners.count; c++) {
        const int *corners = membrane->corners.items, p = corners[c];
        normals[p] = v3_add(normals[p], v3_cross(v3_sub(points[corners[next_corner(c)]], points[p]),
                                                 v3_sub(points[corners[next_corner(next_corner(c))]], points[p])));
    }
    membrane_blend(severing->scratch, membrane, (float *)normals, 3);
    for (int p = 0; p < membrane->points.count; p++)
        normals[p] = v3_scale(v3_unit(normals[p]), severing->hide->outward);
    return normals;
}

// Each side would be as thick round its bone as it is at the rim. Two legs meet half way; an arm keeps its roundness.
static void bulge(const severing_t *severing, membrane_t *membrane, const vec3 *normals)
{
    const int count = membrane->points.count;
    const float give = severing->hide->skeleton->joints.items[severing->limb->joint].role.part == PART_ARM ? 0 : 0.5f;
    float *depths = NEW(severing->scratch, float, count);
    for (int p = 0; p < count; p++) {
        const vec3 place = membrane->points.items[p];
        depths[p] = lerp(v3_distance(place, nearest_bone(severing->hide, severing->limb, true, place).place),
                         -v3_distance(place, nearest_bone(severing->hide, severing->limb, false, place).place), give);
    }
    float *wanted = COPY(severing->scratch, float, depths, count);
    membrane_blend(severing->scratch, membrane, wanted, 1);
    const float most = MOST_BULGE * severing->limb->radius;
    for (int p = membrane->rim_count; p < count; p++)
        membrane->points.items[p] =
            v3_step(membrane->points.items[p], normals[p], clamp(depths[p] - wanted[p], -most, most));
}

static int nearest_on_rim(const rim_t *rim, vec3 place)
{
    int nearest = 0;
    for (int i = 1; i < rim->count; i++)
        if (v3_distance_squared(rim->places[i], place) < v3_distance_squared(rim->places[nearest], place))
            nearest = i;
    return nearest;
}

static void close_side(severing_t *severing, const rim_t *rim, const membrane_t *membrane, const vec3 *normals,
                       bool own)
{
    hide_t *hide = severing->hide;
    int *points = NEW(severing->scratch, int, membrane->points.count);
    int *likes = NEW(severing->scratch, int, membrane->points.count);
    for (int p = 0; p < membrane->points.count; p++) {
        const vec3 place = membrane->points.items[p];
        likes[p] = p < rim->count ? p : nearest_on_rim(rim, place);
        points[p] = p < rim->count ? rim->points[own][p] : copy_point(hide, rim->points[own][likes[p]], place);
        hide->points.items[points[p]].reweighted = true; // or the patch would keep the weights of its donor
        if (p < rim->count && rim->points[0][p] == rim->points[1][p])
            continue;
        hide_point_t *point = &hide->points.items[points[p]];
        point->place = v3_step(place, normals[p], (own ? HALF_GAP : -HALF_GAP) * severing->limb->radius);
        point->moved = true;
    }
    for (int c = 0; c < membrane->corners.count; c += 3) {
        const int *corners = &membrane->corners.items[c];
        PUSH(hide->arena, hide->triangles,
             {{points[corners[0]], points[corners[own ? 2 : 1]], points[corners[own ? 1 : 2]]},
              .source = hide->triangles.items[rim->donors[own][likes[corners[0]]]].source});
        PUSH(severing->scratch, severing->sides, own);
    }
}

// Parts the two sides where they touch at no more than a point or an edge.
static void open_pinches(severing_t *severing)
{
    hide_t *hide = severing->hide;
    const bool *sides = severing->sides.items;
    bool *on_rest = NEW(severing->scratch, bool, hide->points.count);
    int *copies = NEW(severing->scratch, int, hide->points.count); // -1 on the outline, which stays joined
    for (int c = 0; c < 3 * hide->triangles.count; c++) {
        on_rest[hide_point(hide, c)] |= !sides[c / 3];
        if (hide_twin(hide, c) >= 0 && sides[hide_twin(hide, c) / 3] != sides[c / 3])
            copies[hide_point(hide, c)] = copies[hide_point(hide, next_corner(c))] = -1;
    }
    for (int c = 0; c < 3 * hide->triangles.count; c++) {
        const int p = hide_point(hide, c);
        const vec3 place = hide_place(hide, c);
        if (!sides[c / 3] || !on_rest[p] || copies[p] < 0 || past_root(hide, severing->limb, place) < 0)
            continue;
        const vec3 inward = v3_toward(place, nearest_bone(hide, severing->limb, true, place).place);
        if (!copies[p])
            copies[p] = copy_point(hide, p, v3_step(place, inward, HALF_GAP * severing->limb->radius));
        hide->triangles.items[c / 3].points[c % 3] = copies[p];
    }
}

// A cut leaves a sharp and ragged lip on each side. Smoothing draws each back into its own flesh.
static void round_lips(const severing_t *severing)
{
    hide_t *hide = severing->hide;
    arena_t *scratch = severing->scratch;
    const float reach = LIP * severing->limb->radius, most = MOST_SHIFT * severing->limb->radius;
    const float *depths =
        hide_spread(scratch, hide, severing->sides.items, severing->lips.items, severing->lips.count, reach);
    float *freedoms = NEW(scratch, float, hide->points.count), *counts = NEW(scratch, float, hide->points.count);
    vec3 *shifts = NEW(scratch, vec3, hide->points.count), *pulls = NEW(scratch, vec3, hide->points.count);
    border_t corners = {0};
    for (int c = 0; c < 3 * hide->triangles.count; c++)
        freedoms[hide_point(hide, c)] = greater(freedoms[hide_point(hide, c)], 1 - depths[c / 3] / reach);
    for (int c = 0; c < 3 * hide->triangles.count; c++)
        if (freedoms[hide_point(hide, c)] > 0)
            PUSH(scratch, corners, c);
    const int passes = (int)lesser(2 * square(reach / severing->spacing) + 1, MOST_ROUNDING_PASSES);
    for (int pass = 0; pass < passes; pass++) {
        for (int i = 0; i < corners.count; i++) {
            const int p = hide_point(hide, corners.items[i]);
            pulls[p] = v3_add(pulls[p], hide_side(hide, corners.items[i]));
            counts[p]++;
        }
        for (int i = 0; i < corners.count; i++) {
            const int p = hide_point(hide, corners.items[i]);
            if (counts[p] == 0)
                continue;
            vec3 shift = v3_step(shifts[p], pulls[p], freedoms[p] / counts[p] / 2);
            shift = v3_scale(shift, most / greater(v3_length(shift), most));
            hide->points.items[p].place = v3_add(hide->points.items[p].place, v3_sub(shift, shifts[p]));
            hide->points.items[p].moved = true;
            shifts[p] = shift;
            pulls[p] = v3(0, 0, 0);
            counts[p] = 0;
        }
    }
}

void sever_limb(hide_t *hide, const limb_t *limb, const outline_t *outline)
{
    arena_t *scratch = arena_open(hide->arena);
    severing_t severing = {hide, limb, outline, scratch, .spacing = INFINITY};
    LIST(rim_t) rims = {0};
    for (int s = 0; s < outline->seams.count; s++)
        if (outline->seams.items[s].fusion.kind == FUSION_CREASED)
            PUSH(scratch, rims, open_seam(&severing, &outline->seams.items[s]));
    for (int t = 0; t < hide->triangles.count && rims.count; t++)
        PUSH(scratch, severing.sides, outline->sides[t]);
    for (const rim_t *rim = rims.items; rims.count && rim < rims.items + rims.count; rim++) {
        membrane_t membrane = membrane_span(scratch, rim->places, rim->count, rim->spacing);
        const vec3 *normals = membrane_normals(&severing, &membrane);
        bulge(&severing, &membrane, normals);
        close_side(&severing, rim, &membrane, normals, false);
        close_side(&severing, rim, &membrane, normals, true);
    }
    if (rims.count) {
        hide_link(hide);
        open_pinches(&severing);
        round_lips(&severing);
        part_weights(scratch, hide, limb, severing.sides.items, severing.lips);
    }
    arena_close(scratch);
}
