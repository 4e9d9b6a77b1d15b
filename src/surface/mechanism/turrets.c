// Turrets: something compact that stands on a deck and aims a barrel or an arm, or that tops a tower and bears sails.
#include "surface/mechanism/finders.h"

#include "base/text.h"

static const float LEAST_RADIUS = 0.06f;
static const float DECK = 1.25f;  // how much wider than the turret's foot the deck is, at least
static const float REACH = 1.45f; // of the foot's radius: how far a barrel sticks out, at least

typedef struct {
    const cells_t *cells;
    bool *marked; // by cell
    drum_t core;  // what stands over the foot
} turret_t;

typedef struct {
    vec3 heading, across; // level and unit
    vec3 root, tip;       // the middles of what is outside the turret, at its two ends
    float half_width;
} barrel_t;

static bool in_turret(const void *shape, vec3 point)
{
    const turret_t *turret = shape;
    const int cell = cell_at(turret->cells, point);
    return (cell >= 0 && turret->marked[cell]) || drum_holds(&turret->core, point);
}

static drum_t core_of(const cap_t *cap)
{
    const vec3 foot = extent_size(cap->section);
    drum_t core = {extent_middle(cap->section), v3(0, 1, 0), greater(foot.x, foot.z) / 2 + CELL / 2,
                   (extent_size(cap->box).y + CELL) / 2};
    core.centre.y = extent_middle(cap->box).y;
    return core;
}

static bool is_compact(extent_t section, float ratio)
{
    const vec3 size = extent_size(section);
    return lesser(size.x, size.z) > greater(ratio * greater(size.x, size.z), LEAST_RADIUS);
}

static int claim_turret(assembly_t *assembly, const cells_t *cells, const caps_t *caps, const cap_t *cap)
{
    const turret_t turret = {cells, NEW(assembly->arena, bool, cells->filled.count), core_of(cap)};
    for (int i = 0, cell = cap->first; i < cap->count; i++, cell = caps->next[cell])
        turret.marked[cell] = true;
    const vec3 pivot = v3_step(turret.core.centre, turret.core.axis, -turret.core.half_length);
    const int part = add_part(assembly, "turret", PART_SPIN, pivot, turret.core.axis, 0.7f);
    claim_region(assembly, part, in_turret, &turret);
    return part;
}

// Whether what sticks far out of the core is one slender thing, clear of the deck.
static bool find_barrel(const vec3 *places, int count, const drum_t *core, barrel_t *barrel)
{
    float reach = 0;
    vec3 sum = {0};
    for (int i = 0; i < count; i++)
        reach = greater(reach, drum_off_axis(core, places[i]));
    const float outside = greater(1.25f * core->radius, 0.6f * reach);
    if (reach < REACH * core->radius || reach < core->radius + 0.1f)
        return false;
    for (int i = 0; i < count; i++)
        if (drum_off_axis(core, places[i]) > outside)
            sum = v3_add(sum, v3_reject(v3_sub(places[i], core->centre), core->axis));
    if (v3_length(sum) < outside)
        return false;
    barrel->heading = v3_unit(sum);
    barrel->across = v3_cross(barrel->heading, core->axis);
    const basis_t aim = {{barrel->across, core->axis, barrel->heading}, core->centre};
    extent_t all = NO_EXTENT, root = NO_EXTENT, tip = NO_EXTENT;
    for (int i = 0; i < count; i++) {
        if (drum_off_axis(core, places[i]) <= outside)
            continue;
        const vec3 place = point_into(&aim, places[i]);
        all = extent_with(all, place);
        if (place.z < outside + 2 * CELL)
            root = extent_with(root, place);
        if (drum_off_axis(core, places[i]) > reach - 2 * CELL)
            tip = extent_with(tip, place);
    }
    barrel->root = point_out_of(&aim, extent_middle(root));
    barrel->tip = point_out_of(&aim, extent_middle(tip));
    barrel->half_width = greater(extent_size(all).x, extent_size(root).y) / 2 + CELL;
    return all.low.z > 0.7f * outside && root.low.z < root.high.z + CELL && extent_size(all).x < 1.1f * core->radius &&
           extent_size(root).y < core->radius && all.low.y > -core->half_length + CELL;
}

// The middle of the pins that stand out on both sides of the piece's inner half, if it has any.
static bool find_trunnions(const piece_t *piece, vec3 across, vec3 heading, float before, vec3 *pivot)
{
    float widest = 0;
    for (int s = 0; s < piece->speck_count; s++)
        if (v3_dot(piece->specks[s].place, heading) < before)
            widest = greater(widest, fabsf(v3_dot(v3_sub(piece->specks[s].place, piece->centre), across)));
    extent_t pins = NO_EXTENT;
    for (int s = 0; s < piece->speck_count; s++) {
        const vec3 place = piece->specks[s].place;
        if (v3_dot(place, heading) < before && fabsf(v3_dot(v3_sub(place, piece->centre), across)) > 0.88f * widest)
            pins = extent_with(pins, v3_add(piece->centre, v3_reject(v3_sub(place, piece->centre), across)));
    }
    if (widest == 0 || v3_largest(extent_size(pins)) > 0.2f * v3_largest(extent_size(piece->box)))
        return false;
    *pivot = extent_middle(pins);
    return true;
}

typedef struct {
    drum_t tube;
    const drum_t *core;
} muzzle_t;

static bool in_muzzle(const void *shape, vec3 point)
{
    const muzzle_t *muzzle = shape;
    return drum_holds(&muzzle->tube, point) || (drum_along(&muzzle->tube, point) > -muzzle->tube.half_length &&
                                                drum_off_axis(muzzle->core, point) > 1.25f * muzzle->core->radius);
}

// It is hinged on its trunnions; else over the turret's axis if it runs that far; else where it enters the turret.
static void claim_barrel(assembly_t *assembly, int turret, const drum_t *core, const barrel_t *barrel)
{
    const vec3 line =
        v3_distance(barrel->root, barrel->tip) > 6 * CELL ? v3_toward(barrel->root, barrel->tip) : barrel->heading;
    const float outside = drum_off_axis(core, barrel->root) - core->radius;
    const vec3 breech = v3_step(barrel->root, line, -outside / greater(v3_dot(line, barrel->heading), 0.3f));
    const int part = add_part(assembly, "turret_barrel", PART_HINGE, breech, barrel->across, 0.65f);
    assembly->parts.items[part].parent = turret;
    const drum_t tube = {v3_lerp(breech, barrel->tip, 0.5f), line, 1.4f * barrel->half_width,
                         v3_distance(breech, barrel->tip) / 2 + CELL};
    const piece_t *longest = NULL;
    for (int p = 0; p < assembly->judged_count && !longest; p++) {
        const piece_t *piece = &assembly->pieces[p];
        if (assembly->part_of[piece->triangles[0]] == turret && piece->area < 0.5f * assembly->area &&
            extent_holds(extent_grown(piece->box, CELL), barrel->root) &&
            piece->box.low.y > core->centre.y - core->half_length + 2 * CELL)
            longest = piece;
    }
    if (!longest) {
        claim_region(assembly, part, in_muzzle, &(muzzle_t){tube, core});
        return;
    }
    claim_piece(assembly, part, longest);
    for (int p = 0; p < assembly->piece_count; p++)
        if (drum_holds(&tube, assembly->pieces[p].centre))
            claim_piece(assembly, part, &assembly->pieces[p]);
    vec3 *pivot = &assembly->parts.items[part].pivot;
    const vec3 over_axis = v3_step(barrel->root, barrel->heading, -drum_off_axis(core, barrel->root));
    if (extent_holds(longest->box, over_axis))
        *pivot = over_axis;
    find_trunnions(longest, barrel->across, barrel->heading, v3_dot(breech, barrel->heading), pivot);
}

static bool stands_on_deck(const assembly_t *assembly, const caps_t *caps, const cap_t *cap)
{
    if (cap->below < 0 || !is_compact(cap->section, 0.55f) || cap->section.low.y < assembly->box.low.y + 0.05f)
        return false;
    const extent_t deck = caps->list.items[cap->below].section;
    const vec3 foot = extent_size(cap->section), size = extent_size(deck);
    return size.x * size.z > square(DECK) * foot.x * foot.z &&
           extent_encloses(extent_grown(deck, 2 * CELL), cap->section);
}

// A mill's head turns into the wind on the top of its tower, where the outline steps in most sharply below the sails'
// shaft. The tower is tall, and the shaft points at its axis.
static void find_head(assembly_t *assembly, const cells_t *cells, const caps_t *caps, int rotor)
{
    const moving_part_t sails = assembly->parts.items[rotor];
    const float height = sails.pivot.y - assembly->box.low.y;
    if (!text_equal(sails.name, "rotor") || fabsf(sails.axis.y) > 0.4f || height < 0.5f || assembly->axle >= 0)
        return;
    const cap_t *best = NULL;
    float sharpest = 1.1f;
    for (const cap_t *cap = caps->list.items; cap < caps->list.items + caps->list.count; cap++) {
        const float drop = sails.pivot.y - cap->section.low.y;
        if (cap->below < 0 || cap->box.high.y < sails.pivot.y || drop < CELL || drop > 0.4f * height)
            continue;
        const cap_t *seat = &caps->list.items[cap->below],
                    *neck = seat->below < 0 ? seat : &caps->list.items[seat->below];
        const vec3 above = extent_size(cap->section), under = extent_size(neck->section);
        const vec3 aside = v3_reject(v3_sub(extent_middle(neck->section), sails.pivot), sails.axis);
        const float step = sqrtf(above.x * above.z / greater(under.x * under.z, square(CELL)));
        if (step > sharpest && fabsf(under.x - under.z) < 0.2f * under.x + CELL && hypotf(aside.x, aside.z) < 0.03f) {
            sharpest = step;
            best = seat;
        }
    }
    if (!best || best->below < 0)
        return;
    const int part = claim_turret(assembly, cells, caps, best);
    moving_part_t *head = &assembly->parts.items[part];
    const vec3 tower = extent_middle(caps->list.items[best->below].section);
    head->name = "head";
    head->pivot = v3(tower.x, head->pivot.y, tower.z);
    assembly->parts.items[rotor].parent = part;
}

// The grid places the axis only to within a cell; a round piece at the foot places it exactly.
static void centre_on_ring(assembly_t *assembly, int part, float radius)
{
    vec3 *pivot = &assembly->parts.items[part].pivot;
    for (int p = 0; p < assembly->judged_count; p++) {
        const piece_t *piece = &assembly->pieces[p];
        drum_t ring;
        if (fabsf(piece->box.low.y - pivot->y) < 3 * CELL && fit_drum(assembly, piece, v3(0, 1, 0), &ring) > ROUND &&
            ring.radius > radius / 2 && drum_off_axis(&ring, *pivot) < radius / 3) {
            *pivot = v3(ring.centre.x, piece->box.low.y, ring.centre.z);
            return;
        }
    }
}

void find_turrets(assembly_t *assembly, const cells_t *cells)
{
    arena_t *scratch = arena_open(assembly->arena);
    const caps_t caps = sweep_caps(scratch, assembly, cells, Y, 1);
    for (int p = 1, count = assembly->parts.count; p < count; p++)
        find_head(assembly, cells, &caps, p);
    vec3 *places = NEW(scratch, vec3, cells->filled.count);
    for (int c = caps.list.count - 1; c >= 0; c--) {
        const cap_t *cap = &caps.list.items[c];
        const drum_t core = core_of(cap);
        if (core.radius < LEAST_RADIUS || core.half_length > 1.5f * core.radius ||
            assembly->part_of[cells->triangles[cap->first]] || !stands_on_deck(assembly, &caps, cap))
            continue;
        cap_places(cells, &caps, cap, places);
        barrel_t barrel;
        if (!find_barrel(places, cap->count, &core, &barrel))
            continue;
        const int turret = claim_turret(assembly, cells, &caps, cap);
        centre_on_ring(assembly, turret, core.radius);
        claim_barrel(assembly, turret, &core, &barrel);
    }
    arena_close(scratch);
}

// A long round piece that lies across the axle of a carriage, on top, and tapers, is pinned or is raised.
void find_cannon(assembly_t *assembly)
{
    for (int p = 0; p < assembly->judged_count && assembly->axle >= 0; p++) {
        const piece_t *piece = &assembly->pieces[p];
        if (!piece_is_free(assembly, piece) || v3_largest(extent_size(piece->box)) < 0.4f ||
            piece->area > 0.5f * assembly->area || piece->box.high.y < assembly->box.high.y - 0.08f)
            continue;
        const vec3 across = unit_axis(assembly->axle, 1);
        vec3 line = piece_spread(assembly, piece).axes[0], pivot = piece->centre;
        drum_t tube;
        const float roundness = fit_drum(assembly, piece, line, &tube);
        const float lean = drum_along(&tube, piece->centre); // towards the breech
        const bool tapers = fabsf(lean) > 0.03f * tube.half_length;
        line = v3_scale(line, (tapers ? lean > 0 : line.y < 0) ? -1.0f : 1.0f);
        const bool pinned =
            find_trunnions(piece, across, line, v3_dot(tube.centre, line) + tube.half_length / 3, &pivot);
        if (fabsf(v3_dot(line, across)) > 0.1f || fabsf(line.y) > 0.75f || tube.half_length < 2.2f * tube.radius ||
            !(tapers || pinned || line.y > 0.08f) || roundness < (pinned ? 0.5f : ROUND) ||
            fabsf(v3_dot(v3_sub(piece->centre, extent_middle(assembly->box)), across)) > 0.03f)
            continue;
        const int part = add_part(assembly, "barrel", PART_HINGE, roundness < ROUND ? pivot : piece->centre,
                                  v3_unit(v3_cross(line, v3(0, 1, 0))), 0.6f);
        claim_piece(assembly, part, piece);
        tube.radius *= 1.3f;
        tube.half_length *= 1.15f;
        for (int other = p + 1; other < assembly->piece_count; other++) // bands, pins and the knob
            if (drum_holds(&tube, assembly->pieces[other].centre) &&
                drum_off_axis(&tube, assembly->pieces[other].centre) < 0.2f * tube.radius)
                claim_piece(assembly, part, &assembly->pieces[other]);
        return;
    }
}
