// Doors and drawers: an upright panel on the outside of a frame. Its handle tells which it is, and where it hinges.
#include "surface/mechanism/finders.h"

enum { GRID = 12 };
static const float LEAST_SIDE = 0.07f;
static const float THIN = 0.3f;        // a leaf's thickness over its shorter side, at most
static const float PROUD = 0.006f;     // how far a handle stands out, at least
static const float OFF_CENTRE = 0.15f; // of the width: a handle further from the middle pulls a door, not a drawer

// A panel as seen from outside: x runs across it, y up and z out.
typedef struct {
    basis_t view;
    extent_t box, handle;
    float face; // the z of its front
    bool has_handle;
    float flat, covered, backed; // shares of its outline: by its face, by things before it, by things close behind it
    bool open_behind;
    bool framed[3]; // left, right and above
    float jambs[2]; // the x at which it comes out from behind its frame, left and right
} panel_t;

static extent_t box_in(const basis_t *view, extent_t box)
{
    return extent_with(extent_with(NO_EXTENT, point_into(view, box.low)), point_into(view, box.high));
}

static int spot_of(const panel_t *panel, vec3 place)
{
    const vec3 size = extent_size(panel->box), from = v3_sub(place, panel->box.low);
    if (from.x < 0 || from.y < 0 || from.x >= size.x || from.y >= size.y)
        return -1;
    return clamp_int((int)(from.y / size.y * GRID), 0, GRID - 1) * GRID +
           clamp_int((int)(from.x / size.x * GRID), 0, GRID - 1);
}

static bool is_inner(int spot)
{
    return spot >= 2 * GRID && spot < (GRID - 2) * GRID && spot % GRID >= 2 && spot % GRID < GRID - 2;
}

// The face is the median depth of the piece's front.
static void measure_face(panel_t *panel, const piece_t *piece)
{
    float fronts[GRID * GRID];
    for (int spot = 0; spot < GRID * GRID; spot++)
        fronts[spot] = -INFINITY;
    for (int s = 0; s < piece->speck_count; s++) {
        const vec3 place = point_into(&panel->view, piece->specks[s].place);
        const int spot = spot_of(panel, place);
        if (spot >= 0)
            fronts[spot] = greater(fronts[spot], place.z);
    }
    int filled = 0;
    for (int spot = 0; spot < GRID * GRID; spot++)
        filled += fronts[spot] > -INFINITY;

    panel->face = panel->box.high.z;
    for (int spot = 0; spot < GRID * GRID; spot++) {
        int behind = 0;
        for (int other = 0; other < GRID * GRID; other++)
            behind += fronts[other] > -INFINITY && fronts[other] <= fronts[spot];
        if (2 * behind > filled)
            panel->face = lesser(panel->face, fronts[spot]);
    }
    const vec3 size = extent_size(panel->box);
    for (int s = 0; s < piece->speck_count; s++)
        if (fabsf(v3_dot(piece->specks[s].normal, panel->view.axes[2])) > 0.95f &&
            fabsf(point_into(&panel->view, piece->specks[s].place).z - panel->face) < 0.06f * greater(size.x, size.y))
            panel->flat += piece->area / (float)piece->speck_count / (size.x * size.y);
}

static void measure_surroundings(panel_t *panel, const assembly_t *assembly, const piece_t *piece)
{
    const vec3 size = extent_size(panel->box), middle = extent_middle(panel->box);
    const float shorter = lesser(size.x, size.y), margin = 0.015f + 0.08f * shorter;
    const float share = assembly->area / (float)assembly->speck_count / (size.x * size.y * square(1 - 4.0f / GRID));
    float hidden = 0;
    panel->jambs[0] = panel->box.low.x;
    panel->jambs[1] = panel->box.high.x;
    for (const speck_t *speck = assembly->specks; speck < assembly->specks + assembly->speck_count; speck++) {
        if (speck >= piece->specks && speck < piece->specks + piece->speck_count)
            continue;
        const vec3 place = point_into(&panel->view, speck->place), arm = v3_sub(place, middle);
        const piece_t *other = &assembly->pieces[assembly->piece_of[speck->triangle]];
        const bool is_frame = other->area > piece->area / 2 || extent_size(other->box).y > size.y;
        const int spot = spot_of(panel, place);
        if (is_frame && is_inner(spot)) {
            const float seen = share * fabsf(v3_dot(speck->normal, panel->view.axes[2]));
            if (place.z > panel->face + 0.002f)
                panel->covered += seen;
            else
                hidden += seen;
            if (place.z <= panel->face + 0.002f && place.z > panel->box.low.z - 0.01f)
                panel->backed += seen;
        }
        if (!is_frame || place.z < panel->box.low.z - margin || place.z > panel->face + margin)
            continue;
        if (fabsf(arm.y) < size.y / 4 && fabsf(fabsf(arm.x) - size.x / 2) < margin)
            panel->framed[arm.x > 0] = true;
        if (fabsf(arm.x) < size.x / 4 && fabsf(arm.y - size.y / 2) < margin)
            panel->framed[2] = true;
        if (fabsf(arm.y) < size.y / 4 && fabsf(arm.x) > 0.35f * size.x && place.z > panel->face)
            panel->jambs[arm.x > 0] = arm.x > 0 ? lesser(panel->jambs[1], place.x) : greater(panel->jambs[0], place.x);
    }

    panel->open_behind = hidden < 0.2f;
}

// The handle is what stands out furthest from the face, if that is small.
static void find_handle(panel_t *panel, const assembly_t *assembly, const piece_t *piece)
{
    const vec3 size = extent_size(panel->box);
    extent_t room = extent_grown(panel->box, 0.003f);
    room.high.z = panel->face + 0.02f + 0.4f * lesser(size.x, size.y);
    float furthest = panel->face;
    panel->handle = NO_EXTENT;
    for (int pass = 0; pass < 2; pass++) {
        for (const piece_t *trim = piece; trim < assembly->pieces + assembly->piece_count; trim++) {
            if (!extent_encloses(extent_grown(room, 0.02f), box_in(&panel->view, trim->box)) &&
                (spot_of(panel, point_into(&panel->view, trim->centre)) < 0 || trim->area > piece->area / 8 ||
                 extent_gap(trim->box, piece->box) > 0))
                continue;
            for (int c = 0; c < 3 * trim->triangle_count; c++) {
                const vec3 place =
                    point_into(&panel->view, triangle_corner(&assembly->surface, trim->triangles[c / 3], c % 3));
                if (!extent_holds(room, place))
                    continue;
                furthest = greater(furthest, place.z);
                if (pass && place.z > lerp(panel->face, furthest, 0.7f))
                    panel->handle = extent_with(panel->handle, place);
            }
        }
    }
    const vec3 grip = extent_size(panel->handle);
    panel->has_handle = furthest > panel->face + PROUD && grip.x >= 0 && grip.x * grip.y < 0.1f * size.x * size.y &&
                        lesser(grip.x, grip.y) < 5 * (furthest - panel->face) &&
                        (grip.x < 0.35f * size.x || (grip.y < 0.35f * size.y && grip.x < 0.85f * size.x));
}

static void claim_panel(assembly_t *assembly, int part, const panel_t *panel, const piece_t *piece)
{
    const vec3 size = extent_size(panel->box);
    const float depth = 0.02f + 0.25f * lesser(size.x, size.y);
    extent_t room = extent_grown(panel->box, 0.004f);
    room.high.z += depth;
    room.low.z -= panel->open_behind ? depth : 0;
    claim_piece(assembly, part, piece);
    claim_trim(assembly, part,
               extent_with(extent_with(NO_EXTENT, point_out_of(&panel->view, room.low)),
                           point_out_of(&panel->view, room.high)));
}

// `side` is 0 for a hinge on the left. The axis points so that the door opens outwards. One in an open doorway is hung
// in its middle plane, half its thickness from the jamb so that its heel clears it.
static void add_door(assembly_t *assembly, const panel_t *panel, const piece_t *piece, int side, float confidence)
{
    const vec3 middle = extent_middle(panel->box);
    const float inset = panel->open_behind ? (panel->face - panel->box.low.z) / 2 : 0;
    const vec3 pivot = v3(panel->jambs[side] + (side ? -inset : inset), middle.y, panel->face - inset);
    const int part = add_part(assembly, "door", PART_HINGE, point_out_of(&panel->view, pivot),
                              v3(0, side ? 1.0f : -1.0f, 0), confidence);
    claim_panel(assembly, part, panel, piece);
}

// A drawer built of boards has its sides, back and bottom right behind its front.
static void add_drawer(assembly_t *assembly, panel_t *panel, const piece_t *piece)
{
    const vec3 middle = extent_middle(panel->box);
    const vec3 pivot = point_out_of(&panel->view, v3(middle.x, middle.y, panel->face));
    const int part = add_part(assembly, "drawer", PART_SLIDE, pivot, panel->view.axes[2], 0.75f);
    panel->box.low.z = lesser(panel->box.low.z, box_in(&panel->view, assembly->box).low.z + 0.01f);
    panel->open_behind = false;
    claim_panel(assembly, part, panel, piece);
}

static void try_panel(assembly_t *assembly, const piece_t *piece, int axis, float sign)
{
    panel_t panel = {.view = basis_facing(v3(0, 1, 0), unit_axis(axis, sign), v3(0, 0, 0))};
    panel.box = box_in(&panel.view, piece->box);
    const vec3 size = extent_size(panel.box), middle = extent_middle(panel.box);
    if (lesser(size.x, size.y) < LEAST_SIDE || size.y > 6 * size.x || size.x > 8 * size.y)
        return;
    measure_face(&panel, piece);
    if (panel.flat < 0.6f)
        return;
    measure_surroundings(&panel, assembly, piece);
    if (panel.covered > 0.2f || !(panel.framed[0] || panel.framed[1]))
        return;
    find_handle(&panel, assembly, piece);
    const bool thin = panel.face - panel.box.low.z < THIN * lesser(size.x, size.y);
    const bool hung = panel.framed[0] && panel.framed[1];
    const float offset = panel.has_handle ? (extent_middle(panel.handle).x - middle.x) / size.x : 0;
    const float above_ground = panel.box.low.y - assembly->box.low.y;
    if (assembly->axle >= 0) { // a car's door is flush with its side, and hinges at the front
        if (axis == assembly->axle && thin && hung && panel.backed < 0.3f && size.x < 0.4f && size.y > 0.1f &&
            size.x < 2 * size.y && above_ground < 0.45f * extent_size(assembly->box).y &&
            panel.face > box_in(&panel.view, assembly->box).high.z - 0.08f)
            add_door(assembly, &panel, piece,
                     fabsf(offset) > OFF_CENTRE ? offset < 0 : panel.view.axes[0].at[other_level_axis(axis)] > 0, 0.7f);
    } else if (thin && fabsf(offset) > OFF_CENTRE && size.x < 1.6f * size.y && (panel.framed[2] || hung)) {
        if (size.y > 0.25f || panel.backed < 0.5f) // else it is only painted on a wall
            add_door(assembly, &panel, piece, offset < 0, 0.85f);
    } else if (panel.has_handle && fabsf(offset) <= OFF_CENTRE && hung && panel.framed[2] && size.x > 0.9f * size.y &&
               size.y < 0.5f && !panel.open_behind) {
        add_drawer(assembly, &panel, piece);
    } else if (thin && hung && panel.framed[2] && panel.open_behind && panel.backed < 0.2f && above_ground < 0.05f &&
               size.y > 1.3f * size.x && size.y > 0.4f && size.y < 3.5f * size.x && sign > 0) {
        add_door(assembly, &panel, piece, 0, 0.55f);
    }
}

void find_doors(assembly_t *assembly)
{
    enum { MOST_TRIED = 80 };
    for (int p = 0; p < clamp_int(assembly->judged_count, 0, MOST_TRIED); p++) {
        const piece_t *piece = &assembly->pieces[p];
        for (int side = 0; side < 4 && piece->area < 0.7f * assembly->area && piece_is_free(assembly, piece); side++)
            try_panel(assembly, piece, side < 2 ? Z : X, side % 2 ? -1.0f : 1.0f);
    }
}
