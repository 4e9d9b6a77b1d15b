// Rotors, propellers, sails and fans: a flat ring of like blades, held only at its hub, with room to turn.
#include "geom/scatter.h"
#include "surface/mechanism/finders.h"

#include <stdint.h>
#include <string.h>

enum { SIDE = 200, SECTORS = 72, MOST_BLADES = 12, MOST_GROUP = 24 };
static const float LEAST_RADIUS = 0.05f;
static const float THICKEST = 0.5f; // depth over radius
static const float LIKENESS = 0.9f; // of the blades must land on blades after a turn
static const float HUB = 0.6f;      // of the radius: beyond it, nothing may hold or block the blades

// Some points as seen along an axis, in cells.
typedef struct {
    drum_t drum;
    vec3 u, v;
    uint8_t marks[SIDE * SIDE]; // 2 where a point falls, 1 beside that
    vec3 spots[SIDE * SIDE];    // those cells: x and y from the hub
    int spot_count;
    vec3 hub; // in cells
} outline_t;

static int mark_at(const outline_t *outline, float x, float y)
{
    return outline->marks[clamp_int((int)(outline->hub.y + y + 0.5f), 0, SIDE - 1) * SIDE +
                          clamp_int((int)(outline->hub.x + x + 0.5f), 0, SIDE - 1)];
}

static void draw_outline(outline_t *outline, const vec3 *places, int count, vec3 axis)
{
    memset(outline->marks, 0, sizeof outline->marks);
    outline->u = v3_perpendicular(axis);
    outline->v = v3_cross(axis, outline->u);
    outline->spot_count = 0;
    extent_t box = NO_EXTENT;
    const basis_t view = {{outline->u, outline->v, axis}, places[0]};
    for (int i = 0; i < count; i++)
        box = extent_with(box, point_into(&view, places[i]));
    vec3 sum = {0};
    for (int i = 0; i < count; i++) {
        const vec3 place = v3_scale(v3_sub(point_into(&view, places[i]), box.low), 1 / CELL);
        const int x = clamp_int((int)(place.x + 2.5f), 1, SIDE - 2), y = clamp_int((int)(place.y + 2.5f), 1, SIDE - 2);
        if (outline->marks[y * SIDE + x] == 2)
            continue;
        for (int n = 0; n < 9; n++) {
            uint8_t *beside = &outline->marks[(y + n / 3 - 1) * SIDE + x + n % 3 - 1];
            *beside = *beside ? *beside : 1;
        }
        outline->marks[y * SIDE + x] = 2;
        outline->spots[outline->spot_count++] = v3((float)x, (float)y, 0);
        sum = v3_add(sum, v3((float)x, (float)y, 0));
    }
    outline->hub = v3_scale(sum, 1 / (float)outline->spot_count);
    float radius = 0;
    for (int s = 0; s < outline->spot_count; s++) {
        outline->spots[s] = v3_sub(outline->spots[s], outline->hub);
        radius = greater(radius, v3_length(outline->spots[s]));
    }
    const vec3 centre =
        v3(box.low.x + (outline->hub.x - 2) * CELL, box.low.y + (outline->hub.y - 2) * CELL, extent_middle(box).z);
    outline->drum =
        (drum_t){point_out_of(&view, centre), axis, (radius + 0.5f) * CELL, (extent_size(box).z + CELL) / 2};
}

// The share of the outer spots that land on the outline after a turn.
static float likeness(const outline_t *outline, float angle)
{
    const float cosine = cosf(angle), sine = sinf(angle), inner = 0.4f * outline->drum.radius / CELL;
    int landed = 0, count = 0;
    for (int s = 0; s < outline->spot_count; s++) {
        const vec3 spot = outline->spots[s];
        if (v3_length(spot) < inner)
            continue;
        count++;
        landed += mark_at(outline, cosine * spot.x - sine * spot.y, sine * spot.x + cosine * spot.y) > 0;
    }
    return count ? (float)landed / (float)count : 0;
}

// How many blades the outline has, or 0. They are counted as runs of filled sectors, half-way out and beyond; `cover`
// is the share of the circle that they fill.
static int count_blades(const outline_t *outline, float *cover)
{
    bool filled[SECTORS] = {0};
    const float radius = outline->drum.radius / CELL;
    int blades = 0, sectors = 0;
    for (int s = 0; s < SECTORS; s++) {
        for (int n = 0; n < 24; n++) {
            const int ring = n / 4;
            const float angle = 2 * PI * ((float)s + (float)(n % 4) / 4) / SECTORS;
            const float reach = radius * (0.6f + 0.06f * (float)ring);
            filled[s] = filled[s] || mark_at(outline, reach * cosf(angle), reach * sinf(angle)) == 2;
        }
        sectors += filled[s];
    }
    for (int s = 0; s < SECTORS; s++)
        blades += filled[s] && !filled[(s + 1) % SECTORS];
    *cover = (float)sectors / SECTORS;
    // The corners of a plate make runs too, but between blades there is a gap well inside them.
    int open = 0;
    for (int s = 0; s < SECTORS; s++) {
        const float angle = 2 * PI * (float)s / SECTORS;
        open += mark_at(outline, 0.45f * radius * cosf(angle), 0.45f * radius * sinf(angle)) < 2;
    }
    const bool bladed = blades >= 2 && blades <= MOST_BLADES && *cover < 0.85f && open > SECTORS / 8;
    return bladed && likeness(outline, 2 * PI / (float)blades) > LIKENESS ? blades : 0;
}

// Whether the gaps between the blades are empty, and nothing lies against the blades' faces.
static bool has_room(const outline_t *outline, const cells_t *cells)
{
    const drum_t *drum = &outline->drum;
    int blocked = 0, backed = 0, tried = 0, blade = 0;
    for (int n = 0; n < 4 * SECTORS; n++) {
        const int sector = n / 4;
        const float angle = 2 * PI * (float)sector / SECTORS;
        const float reach = drum->radius * (HUB + 0.05f + 0.1f * (float)(n % 4));
        const float x = reach * cosf(angle), y = reach * sinf(angle);
        const vec3 place = v3_step(v3_step(drum->centre, outline->u, x), outline->v, y);
        const int mark = mark_at(outline, x / CELL, y / CELL);
        if (mark == 0) {
            tried++;
            blocked += cell_at(cells, place) >= 0;
        } else if (mark == 2) {
            blade++;
            backed += cell_at(cells, v3_step(place, drum->axis, drum->half_length + CELL / 2)) >= 0 ||
                      cell_at(cells, v3_step(place, drum->axis, -drum->half_length - CELL / 2)) >= 0;
        }
    }
    return 12 * blocked <= tried && 3 * backed < blade;
}

// Any plank has two like ends, so two blades must be slender, and on a body that is long enough to drive them.
static bool is_rotor(const assembly_t *assembly, const cells_t *cells, const outline_t *outline)
{
    const drum_t *drum = &outline->drum;

    const bool upright = fabsf(drum->axis.y) > 0.7f;
    const bool is_foot = upright && drum->centre.y - drum->half_length < assembly->box.low.y + 0.1f &&
                         extent_size(assembly->box).y > drum->radius; // a ceiling fan is lowest too, but squat
    if (drum->radius < LEAST_RADIUS || 2 * drum->half_length > THICKEST * drum->radius + CELL || is_foot)
        return false;
    float cover;
    const int blades = count_blades(outline, &cover);
    if (blades == 2) {
        const vec3 size = extent_size(assembly->box);
        const float length = upright ? greater(size.x, size.z) : fabsf(v3_dot(size, drum->axis));
        if (cover > (upright ? 0.14f : 0.26f) || length < (upright ? 1.0f : 2.0f) * drum->radius ||
            (upright && (size.y > 1.5f * drum->radius || drum->half_length > 0.1f * drum->radius)))
            return false;
    }
    return blades && has_room(outline, cells);
}

static bool is_new(const assembly_t *assembly, const drum_t *drum)
{
    for (int p = 1; p < assembly->parts.count; p++)
        if (v3_distance(assembly->parts.items[p].pivot, drum->centre) < drum->radius / 2)
            return false;
    return true;
}

typedef struct {
    drum_t disc, hub;
} rotor_t;

static bool in_rotor(const void *shape, vec3 point)
{
    const rotor_t *rotor = shape;
    return drum_holds(&rotor->disc, point) || drum_holds(&rotor->hub, point);
}

// The grid places the axis only to within a cell; the part's own surface then places it exactly.
static void centre_pivot(assembly_t *assembly, int part)
{
    vec3 sum = {0};
    float area = 0;
    for (int t = 0; t < assembly->surface.triangle_count; t++) {
        if (assembly->part_of[t] == part) {
            sum = v3_step(sum, assembly->middles[t], assembly->areas[t]);
            area += assembly->areas[t];
        }
    }
    moving_part_t *rotor = &assembly->parts.items[part];
    const vec3 shift = v3_reject(v3_sub(v3_scale(sum, 1 / greater(area, 1e-20f)), rotor->pivot), rotor->axis);
    if (v3_length(shift) < CELL)
        rotor->pivot = v3_add(rotor->pivot, shift);
}

static void claim_rotor(assembly_t *assembly, drum_t drum)
{
    const char *kind = fabsf(drum.axis.y) > 0.7f || drum.radius > 0.22f ? "rotor" : "propeller";
    const int part = add_part(assembly, kind, PART_SPIN, drum.centre, drum.axis, 0.85f);
    drum.radius += CELL;
    const rotor_t rotor = {drum,
                           {v3_step(drum.centre, drum.axis, drum.half_length), drum.axis, 0.25f * drum.radius,
                            lesser(2 * drum.half_length, 0.2f * drum.radius)}};
    claim_region(assembly, part, in_rotor, &rotor);
    centre_pivot(assembly, part);
}

static float span_across(extent_t box, int axis)
{
    return greater(extent_size(box).at[(axis + 1) % 3], extent_size(box).at[(axis + 2) % 3]);
}

// Pitched blades may reach back past the nose that they are mounted on. Drops that nose's tip from the cap's places,
// and returns how many are left.
static int without_mount(vec3 *places, const cap_t *cap, const cap_t *below, int axis)
{
    const float depth = clamp(extent_size(cap->box).at[axis] - CELL, 0, 2 * CELL);
    const extent_t mount = extent_grown(below->section, depth + CELL / 2);
    int count = 0;
    for (int i = 0; i < cap->count; i++)
        if (!extent_holds(mount, places[i]))
            places[count++] = places[i];
    return count;
}

// A rotor on the outside of the model is a cap that narrows to a shaft, or that next meets something larger.
static void find_outer_rotors(assembly_t *assembly, const cells_t *cells, outline_t *outline, int axis, int sign)
{
    arena_t *scratch = arena_open(assembly->arena);
    const caps_t caps = sweep_caps(scratch, assembly, cells, axis, sign);
    vec3 *places = NEW(scratch, vec3, cells->filled.count);
    for (int c = caps.list.count - 1; c >= 0; c--) {
        const cap_t *cap = &caps.list.items[c];
        const float span = span_across(cap->box, axis);
        if (span < 1.5f * LEAST_RADIUS || extent_size(cap->box).at[axis] > 0.6f * THICKEST * span ||
            span_across(cap->section, axis) < HUB * span)
            continue;
        const cap_t *below = cap->below < 0 ? NULL : &caps.list.items[cap->below];
        const bool necks = below && span_across(below->section, axis) < HUB * span;
        if (below && !necks && span_across(below->box, axis) < span + 2.5f * CELL)
            continue;
        cap_places(cells, &caps, cap, places);
        const int count = necks ? without_mount(places, cap, below, axis) : cap->count;
        if (!count)
            continue;
        draw_outline(outline, places, count, unit_axis(axis, (float)sign));
        const bool on_shaft = !necks || drum_off_axis(&outline->drum, extent_middle(below->section)) < 0.2f * span;
        const bool at_hub = mark_at(outline, 0, 0) > 0;
        float cover;
        if (on_shaft && at_hub && (necks || count_blades(outline, &cover) > 2) && is_new(assembly, &outline->drum) &&
            is_rotor(assembly, cells, outline))
            claim_rotor(assembly, outline->drum);
    }
    arena_close(scratch);
}

// A rotor that is tilted, caged or hard against its mount is one piece, or a set of pieces of equal area.
static void find_built_rotor(assembly_t *assembly, const cells_t *cells, outline_t *outline, int first, int count)
{
    arena_t *scratch = arena_open(assembly->arena);
    LIST(int) triangles = {0};
    LIST(vec3) places = {0};
    for (const piece_t *piece = &assembly->pieces[first]; piece < &assembly->pieces[first + count]; piece++) {
        for (int i = 0; i < piece->triangle_count && piece_is_free(assembly, piece); i++) {
            const int t = piece->triangles[i];
            PUSH(scratch, triangles, t);
            for (int n = 0; n <= (int)(3 * assembly->areas[t] / square(CELL)); n++)
                PUSH(scratch, places, point_within(&assembly->surface, t, n));
        }
    }
    if (places.count) {
        const piece_t blades = piece_of_triangles(assembly, triangles.items, triangles.count);
        vec3 axis = piece_spread(assembly, &blades).axes[2];
        if (v3_dot(axis, v3_sub(blades.centre, assembly->pieces[0].centre)) < 0)
            axis = v3_scale(axis, -1);
        draw_outline(outline, places.items, places.count, axis);
        float cover, nearest = INFINITY;
        for (int s = 0; s < outline->spot_count; s++)
            nearest = lesser(nearest, v3_length(outline->spots[s]) * CELL);
        if (nearest < 0.35f * outline->drum.radius && is_new(assembly, &outline->drum) &&
            count_blades(outline, &cover) > 2 && is_rotor(assembly, cells, outline))
            claim_rotor(assembly, outline->drum);
    }
    arena_close(scratch);
}

// A small propeller that faces sideways, on something with a main rotor, is its tail rotor.
static void name_tail_rotor(assembly_t *assembly, int first)
{
    moving_part_t *parts = assembly->parts.items;
    for (int lifter = first; lifter < assembly->parts.count; lifter++)
        for (int p = first; p < assembly->parts.count && fabsf(parts[lifter].axis.y) > 0.7f; p++)
            if (fabsf(parts[p].axis.y) < 0.7f &&
                fabsf(v3_dot(parts[p].axis, v3_toward(parts[p].pivot, parts[lifter].pivot))) < 0.4f)
                parts[p].name = "tail_rotor";
}

void find_rotors(assembly_t *assembly, const cells_t *cells)
{
    const int first_rotor = assembly->parts.count;
    outline_t *outline = NEW(assembly->arena, outline_t, 1);
    for (int side = 0; side < 6; side++)
        find_outer_rotors(assembly, cells, outline, side / 2, side % 2 ? -1 : 1);
    for (int first = 0, count; first < assembly->judged_count; first += count) {
        const piece_t *piece = &assembly->pieces[first];
        for (count = 1; first + count < assembly->judged_count && piece[count].area > 0.995f * piece->area;)
            count++;
        if (count <= MOST_GROUP && piece->area * (float)count < 0.6f * assembly->area &&
            v3_largest(extent_size(piece->box)) > LEAST_RADIUS)
            find_built_rotor(assembly, cells, outline, first, count);
    }
    name_tail_rotor(assembly, first_rotor);
}
