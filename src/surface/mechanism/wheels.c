// Wheels: round about a level axle, on or near the ground, and in pairs that carry something.
#include "surface/mechanism/finders.h"

enum { MOST_WHEELS = 96, MOST_CONTACTS = 32, SECTORS = 24, SLICES = 256 };
static const float LEAST_RADIUS = 0.015f, MOST_RADIUS = 0.42f;
static const float WIDEST = 0.9f;      // width over diameter: anything wider is a barrel, a log or a ball
static const float GROUND = 0.012f;    // what is this near the lowest point stands on the ground
static const float TRACK = 0.06f;      // a pair may ride this high, inside a track or on a tilted vehicle
static const float MOST_SHARE = 0.72f; // of the surface: with more, there is nothing to carry, as in a dumb-bell
static const float RIM = 0.09f;        // of the radius: how far a faceted tread strays from its circle

static const float TREAD = 0.68f; // the least score of a fused wheel, after its slippage is taken off

typedef struct {
    drum_t drum;
    int axle;   // the nearer of X and Z
    bool whole; // a piece of its own
    bool kept;
} wheel_t;

typedef struct {
    wheel_t items[MOST_WHEELS];
    int count;
} wheels_t;

static float clearance(const assembly_t *assembly, const wheel_t *wheel)
{
    return wheel->drum.centre.y - wheel->drum.radius * (1 + RIM / 2) - assembly->box.low.y;
}

// A tyre, its rim and its hubcap are one wheel.
static void add_wheel(wheels_t *wheels, wheel_t wheel)
{
    for (int w = 0; w < wheels->count; w++) {
        drum_t *known = &wheels->items[w].drum;
        if (drum_off_axis(known, wheel.drum.centre) < 0.8f * greater(known->radius, wheel.drum.radius) &&
            fabsf(drum_along(known, wheel.drum.centre)) < 1.1f * (known->half_length + wheel.drum.half_length)) {
            if (wheel.whole && wheel.drum.radius > known->radius)
                wheels->items[w] = wheel;
            return;
        }
    }
    if (wheels->count < MOST_WHEELS)
        wheels->items[wheels->count++] = wheel;
}

static void add_round_pieces(const assembly_t *assembly, wheels_t *wheels)
{
    for (int p = 0; p < assembly->judged_count; p++) {
        const piece_t *piece = &assembly->pieces[p];
        const float radius = extent_size(piece->box).y / 2;
        if (radius < LEAST_RADIUS || radius > MOST_RADIUS || piece->box.low.y > assembly->box.low.y + 3 * TRACK)
            continue;
        const vec3 steered = piece_spread(assembly, piece).axes[2], axes[] = {v3(1, 0, 0), v3(0, 0, 1), steered};
        wheel_t best = {.drum.half_length = INFINITY};
        for (int k = 0; k < 3; k++) {
            drum_t drum;
            if (fabsf(axes[k].y) < 0.3f && fit_drum(assembly, piece, axes[k], &drum) > ROUND &&
                drum.half_length < lesser(WIDEST * drum.radius, 0.9f * best.drum.half_length))
                best = (wheel_t){drum, fabsf(axes[k].x) > fabsf(axes[k].z) ? X : Z, .whole = true};
        }
        if (best.drum.axis.at[best.axle] < 0)
            best.drum.axis = v3_scale(best.drum.axis, -1);
        if (best.whole)
            add_wheel(wheels, best);
    }
}

// The patches in which the model meets the ground.
static int find_contacts(const assembly_t *assembly, extent_t *contacts)
{
    int count = 0;
    for (int s = 0; s < assembly->speck_count; s++) {
        const vec3 place = assembly->specks[s].place;
        if (place.y > assembly->box.low.y + GROUND)
            continue;
        extent_t joined = {place, place};
        for (int c = count - 1; c >= 0; c--) {
            if (extent_gap(contacts[c], joined) < 0.025f) {
                joined = extent_joined(joined, contacts[c]);
                contacts[c] = contacts[--count];
            }
        }
        if (count < MOST_CONTACTS)
            contacts[count++] = joined;
    }
    return count;
}

// How well the specks bear out a tread on the drum's lower half, from 0 to 1: each sector should have surface on the
// circle that faces outwards. The upper half may be lost in a wheel arch.
static float tread_score(const speck_t *specks, int count, const drum_t *drum, int axle)
{
    float best[SECTORS] = {0}, score = 0;
    const float slack = 0.002f + RIM * drum->radius;
    for (int s = 0; s < count; s++) {
        const vec3 arm = v3_reject(v3_sub(specks[s].place, drum->centre), drum->axis);
        const float distance = v3_length(arm), miss = fabsf(distance - drum->radius) / slack;
        if (arm.y > 0 || miss > 1 || fabsf(v3_dot(arm, specks[s].normal)) < 0.88f * distance)
            continue;
        const float angle = atan2f(-arm.y, arm.at[other_level_axis(axle)]);
        const int sector = clamp_int((int)(angle / PI * SECTORS / 2), 0, SECTORS / 2 - 1);
        best[sector] = greater(best[sector], 1 - 0.5f * miss);
    }
    for (int sector = 0; sector < SECTORS / 2; sector++)
        score += best[sector] * 2 / SECTORS;
    return score;
}

// Widens the drum to the sidewalls, which are looked for below the body's floor.
static void find_sidewalls(const assembly_t *assembly, drum_t *drum)
{
    bool filled[SLICES] = {0};
    const float slice = greater(drum->radius / 12, 0.004f);
    for (int s = 0; s < assembly->speck_count; s++) {
        const vec3 place = assembly->specks[s].place;
        if (place.y < drum->centre.y - 0.6f * drum->radius && drum_off_axis(drum, place) < drum->radius * (1 + RIM))
            filled[clamp_int((int)floorf(drum_along(drum, place) / slice) + SLICES / 2, 0, SLICES - 1)] = true;
    }
    int low = SLICES / 2, high = SLICES / 2;
    while (low > 1 && (filled[low - 1] || filled[low - 2]))
        low--;
    while (high < SLICES - 1 && (filled[high] || filled[high + 1]))
        high++;
    drum->centre = v3_step(drum->centre, drum->axis, slice * (float)(low + high - SLICES) / 2);
    drum->half_length = slice * (float)(high - low) / 2;
}

// Slippage (Gelfand and Guibas 2004): a surface of revolution has no normal that leans along its turn. Returns the
// mean lean below the axle, which is small on a wheel and large on a paw or a carved foot.
static float slippage(const assembly_t *assembly, const drum_t *drum)
{
    float lean = 0, count = 0;
    for (const speck_t *speck = assembly->specks; speck < assembly->specks + assembly->speck_count; speck++) {
        const vec3 arm = v3_sub(speck->place, drum->centre);
        const float distance = drum_off_axis(drum, speck->place) / drum->radius;
        if (arm.y < 0 && distance > 0.6f && distance < 1.15f && fabsf(v3_dot(arm, drum->axis)) < drum->half_length) {
            lean += fabsf(v3_dot(speck->normal, v3_unit(v3_cross(drum->axis, arm))));
            count++;
        }
    }
    return count > 0 ? lean / count : 1;
}

// A wheel that is fused to the body shows as a circle that touches the ground.
static void add_tread(const assembly_t *assembly, extent_t contact, int axle, speck_t *near, wheels_t *wheels)
{
    const vec3 middle = extent_middle(contact), size = extent_size(contact);
    int count = 0;
    for (int s = 0; s < assembly->speck_count; s++)
        if (fabsf(assembly->specks[s].place.at[axle] - middle.at[axle]) < size.at[axle] / 2 + 0.004f)
            near[count++] = assembly->specks[s];
    wheel_t wheel = {.axle = axle};
    float best = TREAD;
    for (int step = 0; step < 80; step++) {
        drum_t drum = {middle, unit_axis(axle, 1), 0.025f * powf(1.036f, (float)step), 0};
        drum.centre.y = contact.low.y + drum.radius;
        if (size.at[other_level_axis(axle)] > 1.9f * drum.radius)
            continue;
        const float score = tread_score(near, count, &drum, axle);
        if (score > best) {
            best = score;
            wheel.drum = drum;
        }
    }
    if (wheel.drum.radius == 0)
        return;
    find_sidewalls(assembly, &wheel.drum);
    if (wheel.drum.half_length < WIDEST * wheel.drum.radius && best - slippage(assembly, &wheel.drum) > TREAD)
        add_wheel(wheels, wheel);
}

static bool is_central(const assembly_t *assembly, const wheel_t *wheel)
{
    return fabsf(drum_along(&wheel->drum, extent_middle(assembly->box))) < 0.03f;
}

// Mirror twins on one axle, or one behind the other under the middle of the body.
static bool are_pair(const assembly_t *assembly, const wheel_t *a, const wheel_t *b)
{
    if (a->axle != b->axle)
        return false;
    const vec3 between = v3_sub(a->drum.centre, b->drum.centre);
    const float apart = v3_length(v3_reject(between, unit_axis(a->axle, 1)));
    const float higher = greater(clearance(assembly, a), clearance(assembly, b));
    if (apart < 0.25f * a->drum.radius)
        return higher < TRACK && fabsf(a->drum.radius / b->drum.radius - 1) < 0.2f &&
               fabsf(between.at[a->axle]) > greater(0.06f, 0.1f * extent_size(assembly->box).at[a->axle]);
    return higher < GROUND && is_central(assembly, a) && is_central(assembly, b) &&
           apart > greater(0.3f, a->drum.radius + b->drum.radius);
}

// A nose wheel, or a sprocket in line with the road wheels.
static bool follows(const assembly_t *assembly, const wheel_t *wheel, const wheel_t *kept)
{
    return wheel->axle == kept->axle && wheel->drum.radius > 0.4f * kept->drum.radius &&
           (clearance(assembly, wheel) < (is_central(assembly, wheel) ? TRACK : GROUND) ||
            (clearance(assembly, wheel) < 1.5f * kept->drum.radius && clearance(assembly, kept) > 0 &&
             fabsf(drum_along(&kept->drum, wheel->drum.centre)) < kept->drum.half_length));
}

// The axis that most pairs share, or -1. A barrow has one wheel, and stands on that and its legs.
static int keep_carriers(const assembly_t *assembly, wheels_t *wheels, const extent_t *contacts, int contact_count)
{
    float votes[3] = {0}, footprint = 0;
    for (int c = 0; c < contact_count; c++)
        footprint += extent_size(contacts[c]).x * extent_size(contacts[c]).z;
    for (int a = 0; a < wheels->count; a++) {
        wheel_t *wheel = &wheels->items[a];
        wheel->kept = contact_count == 3 && footprint < 0.02f && is_central(assembly, wheel) &&
                      clearance(assembly, wheel) < GROUND && wheel->drum.half_length < wheel->drum.radius / 2;
        for (int b = 0; b < wheels->count; b++)
            wheel->kept = wheel->kept || (a != b && are_pair(assembly, wheel, &wheels->items[b]));
        votes[wheel->axle] += wheel->kept ? wheel->drum.radius : 0;
    }
    const int axle = votes[X] >= votes[Z] ? X : Z;
    for (int a = 0; a < wheels->count; a++) {
        wheel_t *wheel = &wheels->items[a];
        for (int b = 0; b < wheels->count; b++)
            wheel->kept = wheel->kept || (wheels->items[b].kept && follows(assembly, wheel, &wheels->items[b]));
        wheel->kept = wheel->kept && wheel->axle == axle;
    }
    return votes[axle] > 0 ? axle : -1;
}

static drum_t with_margin(const wheel_t *wheel)
{
    drum_t drum = wheel->drum;
    drum.radius *= wheel->whole ? 1.04f : 1 + RIM;
    drum.half_length += wheel->whole ? 0.3f * drum.radius : 0.004f;
    return drum;
}

static bool carry_something(const assembly_t *assembly, const wheels_t *wheels)
{
    int within = 0;
    for (int s = 0; s < assembly->speck_count; s++) {
        bool held = false;
        for (int w = 0; w < wheels->count && !held; w++) {
            const drum_t drum = with_margin(&wheels->items[w]);
            held = wheels->items[w].kept && drum_holds(&drum, assembly->specks[s].place);
        }
        within += held;
    }
    return (float)within < MOST_SHARE * (float)assembly->speck_count;
}

static void claim_wheel(assembly_t *assembly, const wheel_t *wheel)
{
    const drum_t drum = with_margin(wheel);
    const int part = add_part(assembly, "wheel", PART_SPIN, drum.centre, drum.axis, wheel->whole ? 0.95f : 0.8f);
    if (!wheel->whole) {
        claim_region(assembly, part, in_drum, &drum);
        return;
    }
    for (int p = 0; p < assembly->piece_count; p++) {
        const piece_t *piece = &assembly->pieces[p];
        bool within = true;
        for (int c = 0; c < 3 * piece->triangle_count && within; c++)
            within = drum_holds(&drum, triangle_corner(&assembly->surface, piece->triangles[c / 3], c % 3));
        if (within)
            claim_piece(assembly, part, piece);
    }
}

void find_wheels(assembly_t *assembly)
{
    wheels_t wheels = {0};
    add_round_pieces(assembly, &wheels);
    extent_t contacts[MOST_CONTACTS];
    const int contact_count = find_contacts(assembly, contacts);
    speck_t *near = NEW(assembly->arena, speck_t, assembly->speck_count);
    for (int c = 0; c < contact_count; c++)
        for (int axle = X; axle <= Z; axle += 2)
            add_tread(assembly, contacts[c], axle, near, &wheels);
    const int axle = keep_carriers(assembly, &wheels, contacts, contact_count);
    if (axle < 0 || !carry_something(assembly, &wheels))
        return;
    assembly->axle = axle;
    for (int w = 0; w < wheels.count; w++)
        if (wheels.items[w].kept)
            claim_wheel(assembly, &wheels.items[w]);
}
