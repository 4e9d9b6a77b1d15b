// Linear skinning takes a point along the chord of its turn. A shape sends it towards the arc, where dual quaternions
// would (Kavan et al. 2007), just until the volume is back. Where even the arc falls short, as it does on a coarse
// mesh, a hinge's flesh also swells away from its bones. Both depend only on a point's place and weights, so seams stay
// shut and layers of clothing move together.
#include "surface/correctives/correctives.h"

static const float LEAST_VOLUME = 0.03f; // worth a shape, in cubed radii of the limb
static const float MOST_SWELL = 0.5f;    // of a point's distance from the bones
static const float SWELL_REACH = 2;      // along the limb, in its radii; or in spreads of the faces that bend
enum { HALVINGS = 14 };

// Relative to the joint.
typedef struct {
    int point;
    vec3 place, swell;
    float share; // that follows the bone
} sample_t;

// The faces whose volume about the joint can change. Those that only turn round it keep theirs, so the mesh need not be
// closed.
typedef struct {
    flexion_t flexion;
    LIST(sample_t) samples;
    LIST(int) corners;
    vec3 *places; // room for one a sample
} zone_t;

// How much of each skinned point follows the bone, or those that it carries.
static float *shares_of(arena_t *arena, const flesh_t *flesh, int bone)
{
    bool *carried = NEW(arena, bool, flesh->rig->found.joint_count);
    for (int b = bone; b < flesh->puppet.bones[bone].end; b++)
        carried[flesh->puppet.bones[b].joint] = true;
    const rig_weights_t weights = flesh->weights;
    float *shares = NEW(arena, float, flesh->gathered.soup.point_count);
    for (const span_t *span = flesh->gathered.spans; span < flesh->gathered.spans + flesh->gathered.span_count;
         span++) {
        const int count = flesh->document->nodes.items[span->node].skin >= 0 ? span->point_count : 0;
        for (int p = span->first_point; p < span->first_point + count; p++) {
            float own = 0, all = 0;
            for (size_t slot = (size_t)p * (size_t)weights.width, i = 0; i < (size_t)weights.width; i++, slot++) {
                own += carried[weights.joints[slot]] ? weights.amounts[slot] : 0;
                all += weights.amounts[slot];
            }
            shares[p] = all > 0 ? own / all : 0;
        }
    }
    return shares;
}

static bool face_bends(const float *shares, const int *corners)
{
    const float sum = shares[corners[0]] + shares[corners[1]] + shares[corners[2]];
    return sum > 0 && sum < 3;
}

// The two bones at a hinge, in world space.
typedef struct {
    vec3 root, joint, tip;
    float reach;
    const float *shares; // of each point, that is on the limb at all
} hinge_t;

static vec3 nearest_on_bones(const hinge_t *hinge, vec3 point)
{
    const vec3 a = segment_nearest(point, hinge->root, hinge->joint),
               b = segment_nearest(point, hinge->joint, hinge->tip);
    return v3_distance_squared(point, a) < v3_distance_squared(point, b) ? a : b;
}

static hinge_t hinge_of(arena_t *arena, const flesh_t *flesh, int b, const float *shares)
{
    const puppet_t *puppet = &flesh->puppet;
    const puppet_bone_t *bone = &puppet->bones[b];
    role_t first = bone->role;
    first.index = 0;
    const int upper = puppet_bone(puppet, first) < 0 ? bone->parent : puppet_bone(puppet, first);
    hinge_t hinge = {point_out_of(&puppet->basis, puppet->bones[upper].head), point_out_of(&puppet->basis, bone->head),
                     point_out_of(&puppet->basis, bone->tip), .shares = shares_of(arena, flesh, upper)};
    const soup_t *soup = &flesh->gathered.soup;
    double spread = 0, total = 0;
    for (const int *corners = soup->corners; corners < soup->corners + 3 * soup->triangle_count; corners += 3) {
        const float a = shares[corners[0]], change = fabsf(shares[corners[1]] - a) + fabsf(shares[corners[2]] - a);
        for (int k = 0; k < 3 && change > 0; k++) {
            spread += change * v3_distance(hinge.joint, nearest_on_bones(&hinge, soup->points[corners[k]]));
            total += change;
        }
    }
    hinge.reach = SWELL_REACH * greater(bone->radius, total > 0 ? (float)(spread / total) : 0);
    return hinge;
}

static vec3 swell_at(const hinge_t *hinge, vec3 point, int index)
{
    if (!hinge->shares || hinge->shares[index] <= 0)
        return v3(0, 0, 0);
    const vec3 on_bone = nearest_on_bones(hinge, point);
    const float fade = greater(1 - v3_distance_squared(on_bone, hinge->joint) / square(hinge->reach), 0);
    return v3_scale(v3_sub(point, on_bone), MOST_SWELL * hinge->shares[index] * square(fade));
}

static zone_t zone_of(arena_t *arena, const flesh_t *flesh, flexion_t flexion)
{
    const soup_t *soup = &flesh->gathered.soup;
    const vec3 centre = point_out_of(&flesh->puppet.basis, flesh->puppet.bones[flexion.bone].head);
    const float *shares = shares_of(arena, flesh, flexion.bone);
    const hinge_t hinge = flexion.is_hinge ? hinge_of(arena, flesh, flexion.bone, shares) : (hinge_t){0};
    bool *swells = NEW(arena, bool, soup->point_count);
    for (int p = 0; p < soup->point_count; p++)
        swells[p] = v3_length(swell_at(&hinge, soup->points[p], p)) > 0;
    zone_t zone = {.flexion = flexion};
    int *numbers = NEW(arena, int, soup->point_count);
    for (const int *corners = soup->corners; corners < soup->corners + 3 * soup->triangle_count; corners += 3)
        if (face_bends(shares, corners) || swells[corners[0]] || swells[corners[1]] || swells[corners[2]])
            for (int k = 0; k < 3; k++) {
                PUSH(arena, zone.corners, corners[k]);
                numbers[corners[k]] = 1;
            }
    for (int p = 0; p < soup->point_count; p++)
        if (numbers[p]) {
            numbers[p] = zone.samples.count;
            PUSH(arena, zone.samples,
                 {p, v3_sub(soup->points[p], centre), swell_at(&hinge, soup->points[p], p), shares[p]});
        }
    for (int c = 0; c < zone.corners.count; c++)
        zone.corners.items[c] = numbers[zone.corners.items[c]];
    zone.places = NEW(arena, vec3, zone.samples.count);
    return zone;
}

// A turn about the axis with a scaling across it, as a complex number.
typedef struct {
    float re, im;
} spiral_t;

static vec3 spiral_apply(spiral_t spiral, vec3 axis, vec3 v)
{
    return v3_step(v3_step(v, v3_reject(v, axis), spiral.re - 1), v3_cross(axis, v), spiral.im);
}

// What linear skinning does to a point that follows the turn by this share.
static spiral_t chord_of(spiral_t turn, float share)
{
    return (spiral_t){lerp(1, turn.re, share), share * turn.im};
}

// The shift at rest that skinning takes to the corrected place. An effort of 1 reaches the arc, and 2 the fullest
// swell.
static vec3 shift_for(const sample_t *sample, vec3 axis, spiral_t turn, float effort)
{
    const spiral_t chord = chord_of(turn, sample->share);
    const float shrink = hypotf(chord.re, chord.im);
    const vec3 swell = v3_scale(sample->swell, greater(effort - 1, 0));
    return v3_step(swell, v3_reject(v3_add(sample->place, swell), axis), lesser(effort, 1) * (1 / shrink - 1));
}

static spiral_t turn_of(float angle)
{
    return (spiral_t){cosf(angle), sinf(angle)};
}

// With the zone bent by `angle`, and shaped as suits the angle `made_at`.
static double volume_at(const zone_t *zone, float angle, float made_at, float effort)
{
    const vec3 axis = zone->flexion.world_axis;
    const spiral_t turn = turn_of(angle), made = turn_of(made_at);
    for (int s = 0; s < zone->samples.count; s++) {
        const sample_t *sample = &zone->samples.items[s];
        zone->places[s] = spiral_apply(chord_of(turn, sample->share), axis,
                                       v3_add(sample->place, shift_for(sample, axis, made, effort)));
    }
    double volume = 0;
    for (const int *at = zone->corners.items; at < zone->corners.items + zone->corners.count; at += 3)
        volume += v3_dot(zone->places[at[0]], v3_cross(zone->places[at[1]], zone->places[at[2]]));
    return volume / 6;
}

// The least that brings the volume back; or, if none does, the most that helps.
static float effort_for(const zone_t *zone, float angle, double wanted)
{
    float low = 0, high = zone->flexion.is_hinge ? 2 : 1;
    if (volume_at(zone, angle, angle, low) >= wanted)
        return low;
    if (volume_at(zone, angle, angle, high) <= wanted)
        return high;
    for (int i = 0; i < HALVINGS; i++) {
        const float middle = (low + high) / 2;
        *(volume_at(zone, angle, angle, middle) < wanted ? &low : &high) = middle;
    }
    return high;
}

// At each lesser angle, the weight that adds as much volume as a shape made for that angle would.
static void fit_curve(const zone_t *zone, double whole, float effort, float *curve)
{
    const float full = zone->flexion.angle;
    for (int k = 1; k < CURVE_KEYS - 1; k++) {
        const float angle = full * (float)k / (CURVE_KEYS - 1);
        const double bare = volume_at(zone, angle, angle, 0), given = volume_at(zone, angle, full, effort) - bare;
        const double wanted = fmin(whole, volume_at(zone, angle, angle, zone->flexion.is_hinge ? 2 : 1)) - bare;
        curve[k] = clamp(given > 0 ? (float)(wanted / given) : 0, curve[k - 1], 1);
    }
    curve[CURVE_KEYS - 1] = 1;
}

corrective_t corrective_of(arena_t *arena, const flesh_t *flesh, flexion_t flexion)
{
    arena_t *scratch = arena_open(arena);
    const zone_t zone = zone_of(scratch, flesh, flexion);
    const double whole = volume_at(&zone, 0, 0, 0), bare = volume_at(&zone, flexion.angle, 0, 0);
    const float effort = effort_for(&zone, flexion.angle, whole), radius = flesh->puppet.bones[flexion.bone].radius;
    corrective_t corrective = {flexion, .lost = (float)(whole - bare),
                               .restored = (float)(volume_at(&zone, flexion.angle, flexion.angle, effort) - bare)};
    if (radius > 0 && corrective.restored > LEAST_VOLUME * radius * radius * radius) {
        fit_curve(&zone, whole, effort, corrective.curve);
        for (int s = 0; s < zone.samples.count; s++) {
            const vec3 by = shift_for(&zone.samples.items[s], flexion.world_axis, turn_of(flexion.angle), effort);
            if (v3_length(by) > 1e-4f * radius)
                PUSH(arena, corrective.shifts, {zone.samples.items[s].point, by});
        }
    }
    arena_close(scratch);
    return corrective;
}
