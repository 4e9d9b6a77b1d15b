#include "samples/field.h"

#include <float.h>

enum { BINS_ALONG = 28 }; // the longest side

// A capsule in the space where it is not squashed, with `from` at the origin.
typedef struct {
    const capsule_t *capsule;
    vec3 normal; // of the squash
    float swell; // what undoes the squash, less one
    vec3 axis;
    float length, slant;
    int group; // capsules that join without a fillet have the index of their first
} probe_t;

typedef LIST(int) bin_t;

struct field {
    const capsule_t *capsules;
    probe_t *probes; // one for each capsule
    int count;
    bounds_t bounds;
    float bin_size;
    int bins_along[3];
    bin_t *bins; // the capsules that matter in each cube of a coarse grid, in order
};

typedef struct {
    float distance;
    float fraction; // along the capsule
    vec3 outward;
} touch_t;

static vec3 unsquash(const probe_t *probe, vec3 offset)
{
    return v3_step(offset, probe->normal, v3_dot(offset, probe->normal) * probe->swell);
}

static probe_t prepare(const capsule_t *capsule, int group)
{
    probe_t probe = {.capsule = capsule, .normal = v3_unit(capsule->thin), .group = group};
    probe.swell = 1 / (1 - v3_length(capsule->thin)) - 1;
    const vec3 span = unsquash(&probe, v3_sub(capsule->to, capsule->from));
    probe.axis = v3_unit(span);
    probe.length = greater(v3_length(span), 1e-6f);
    const float sine = clamp((capsule->to_radius - capsule->from_radius) / probe.length, -0.99f, 0.99f);
    probe.slant = sine / sqrtf(1 - square(sine));
    return probe;
}

// Dividing by the gradient's length keeps the distance true near the surface of a squashed capsule.
static inline touch_t touch(const probe_t *probe, vec3 point)
{
    const capsule_t *capsule = probe->capsule;
    const vec3 offset = unsquash(probe, v3_sub(point, capsule->from));
    const float along = v3_dot(offset, probe->axis);
    const float across = v3_length(v3_step(offset, probe->axis, -along));
    const float fraction = clamp((along + across * probe->slant) / probe->length, 0, 1);
    const vec3 away = v3_step(offset, probe->axis, -fraction * probe->length);
    const float reach = v3_length(away) + 1e-9f;
    const vec3 outward = v3_scale(away, 1 / reach);
    const float steepness = sqrtf(1 + square(v3_dot(outward, probe->normal)) * probe->swell * (probe->swell + 2));
    return (touch_t){(reach - lerp(capsule->from_radius, capsule->to_radius, fraction)) / steepness, fraction, outward};
}

static float widest(const capsule_t *capsule)
{
    return greater(capsule->from_radius, capsule->to_radius);
}

static bounds_t measure(const capsule_t *capsules, int count, float margin)
{
    bounds_t bounds = {v3(FLT_MAX, FLT_MAX, FLT_MAX), v3(-FLT_MAX, -FLT_MAX, -FLT_MAX)};
    for (const capsule_t *capsule = capsules; capsule < capsules + count; capsule++) {
        if (capsule->effect != ADD)
            continue;
        const float reach = widest(capsule) + capsule->blend + margin;
        bounds.low = v3_min(bounds.low, v3_step(v3_min(capsule->from, capsule->to), v3(1, 1, 1), -reach));
        bounds.high = v3_max(bounds.high, v3_step(v3_max(capsule->from, capsule->to), v3(1, 1, 1), reach));
    }
    return bounds;
}

static void enter(arena_t *arena, field_t *field, int index, float margin)
{
    const capsule_t *capsule = &field->capsules[index];
    const float reach = widest(capsule) + margin + field->bin_size * sqrtf(3) / 2;
    bin_t *bin = field->bins;
    for (int z = 0; z < field->bins_along[2]; z++)
        for (int y = 0; y < field->bins_along[1]; y++)
            for (int x = 0; x < field->bins_along[0]; x++, bin++) {
                const vec3 centre = v3_step(field->bounds.low, v3(x + 0.5f, y + 0.5f, z + 0.5f), field->bin_size);
                if (v3_distance_squared(centre, segment_nearest(centre, capsule->from, capsule->to)) < square(reach))
                    PUSH(arena, *bin, index);
            }
}

const field_t *field_create(arena_t *arena, const capsule_t *capsules, int count, float margin)
{
    field_t *field = NEW(arena, field_t, 1);
    *field = (field_t){.capsules = capsules, .count = count, .bounds = measure(capsules, count, margin)};
    const vec3 size = v3_sub(field->bounds.high, field->bounds.low);
    field->bin_size = v3_largest(size) / BINS_ALONG;
    for (int axis = 0; axis < 3; axis++)
        field->bins_along[axis] = (int)(size.at[axis] / field->bin_size) + 1;
    field->bins = NEW(arena, bin_t, field->bins_along[0] * field->bins_along[1] * field->bins_along[2]);

    // A fillet reaches as far into the capsules before it as into its own.
    float widest_blend = 0;
    for (int i = 0; i < count; i++)
        widest_blend = greater(widest_blend, capsules[i].blend);
    probe_t *probes = field->probes = NEW(arena, probe_t, count);
    for (int i = 0; i < count; i++) {
        probes[i] = prepare(&capsules[i], i > 0 && capsules[i].blend == 0 ? probes[i - 1].group : i);
        enter(arena, field, i, capsules[i].effect == PAINT ? capsules[i].blend : margin + widest_blend);
    }
    return field;
}

bounds_t field_bounds(const field_t *field)
{
    return field->bounds;
}

const capsule_t *field_capsules(const field_t *field, int *count)
{
    *count = field->count;
    return field->capsules;
}

static const bin_t *bin_at(const field_t *field, vec3 point)
{
    int index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const float place = (point.at[axis] - field->bounds.low.at[axis]) / field->bin_size;
        index = index * field->bins_along[axis] + (int)clamp(place, 0, field->bins_along[axis] - 1);
    }
    return &field->bins[index];
}

static float smooth_lesser(float a, float b, float width)
{
    return lesser(a, b) - square(greater(width - fabsf(a - b), 0)) / (4 * width);
}

float field_distance(const field_t *field, vec3 point)
{
    const bin_t *bin = bin_at(field, point);
    float distance = field->bin_size * BINS_ALONG;
    for (int i = 0; i < bin->count;) {
        const int group = field->probes[bin->items[i]].group;
        const capsule_t *first = &field->capsules[group];
        float nearest = FLT_MAX;
        for (; i < bin->count && field->probes[bin->items[i]].group == group; i++)
            if (first->effect != PAINT)
                nearest = lesser(nearest, touch(&field->probes[bin->items[i]], point).distance);
        if (first->effect == ADD)
            distance = smooth_lesser(distance, nearest, first->blend);
        else if (first->effect == CARVE)
            distance = -smooth_lesser(-distance, nearest, first->blend);
    }
    return distance;
}

// From four samples on a tetrahedron.
vec3 field_normal(const field_t *field, vec3 point)
{
    static const vec3 spokes[] = {{{1, 1, 1}}, {{1, -1, -1}}, {{-1, 1, -1}}, {{-1, -1, 1}}};
    vec3 slope = v3(0, 0, 0);
    for (int i = 0; i < COUNT_OF(spokes); i++)
        slope = v3_step(slope, spokes[i], field_distance(field, v3_step(point, spokes[i], field->bin_size / 50)));
    return v3_length(slope) > 0 ? v3_unit(slope) : v3(0, 1, 0);
}

static vec3 unpack(unsigned rgb)
{
    return v3(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U);
}

// 1 well below zero, 0 well above.
static float below(float value, float softness)
{
    const float t = clamp(0.5f - value / (2 * softness), 0, 1);
    return t * t * (3 - 2 * t);
}

static vec3 coat_colour(const capsule_t *capsule, const touch_t *at)
{
    const coat_t *coat = capsule->coat;
    const float height = v3_dot(at->outward, capsule->up);
    vec3 colour = unpack(coat->colour);
    if (coat->mark) {
        const float turns =
            (capsule->start + at->fraction * v3_distance(capsule->from, capsule->to)) / coat->mark_pitch;
        const float off_centre = 2 * fabsf(turns - floorf(turns) - 0.5f);
        const float flank = coat->mark_taper * acosf(clamp(height, -1, 1)) / (PI / 2);
        colour = v3_lerp(colour, unpack(coat->mark), below(off_centre + flank - coat->mark_width, 0.08f));
    }
    return coat->belly ? v3_lerp(colour, unpack(coat->belly), below(height - coat->belly_line, 0.12f)) : colour;
}

vec3 field_colour(const field_t *field, vec3 point)
{
    const bin_t *bin = bin_at(field, point);
    const float softness = field->bin_size / 50;
    vec3 colour = v3(0, 0, 0);
    float nearest = FLT_MAX;
    for (int i = 0; i < bin->count; i++) {
        const capsule_t *capsule = &field->capsules[bin->items[i]];
        const touch_t at = touch(&field->probes[bin->items[i]], point);
        const float cover = capsule->effect == ADD
                                ? below(at.distance - nearest, softness)
                                : below(at.distance - (capsule->effect == CARVE ? capsule->blend / 2 : 0),
                                        greater(capsule->blend / 2, softness));
        if (capsule->effect == ADD)
            nearest = lesser(nearest, at.distance);
        if (cover > 0)
            colour = v3_lerp(colour, coat_colour(capsule, &at), cover);
    }
    return colour;
}

float field_joint_gaps(const field_t *field, vec3 point, float *gaps)
{
    const bin_t *bin = bin_at(field, point);
    float nearest = FLT_MAX, radius = 0;
    for (int i = 0; i < bin->count; i++) {
        const capsule_t *capsule = &field->capsules[bin->items[i]];
        if (capsule->effect != ADD)
            continue;
        const touch_t at = touch(&field->probes[bin->items[i]], point);
        gaps[capsule->joint] = lesser(gaps[capsule->joint], at.distance);
        if (at.distance < nearest) {
            nearest = at.distance;
            radius = lerp(capsule->from_radius, capsule->to_radius, at.fraction);
        }
    }
    return radius;
}
