#include "surface/creature.h"

#include "geom/scatter.h"
#include "math/basis.h"

// A logistic regression: a weight a cue, and then the bias.
static const float weights[CUE_COUNT + 1] = {
#include "fitted/creature.inc"
};

enum { SAMPLES = 6000, CELLS = 16, SECTORS = 8 }; // CELLS along each side of the box; SECTORS round a section
static const float SQUARE_ON = 0.98f;             // the cosine within which a normal lies along an axis
static const float MIRROR_POWER = 6;              // even a person is roughly alike from before and behind
static const float LEAST_CHANCE = 0.002f, LEAST_CONFIDENCE = 0.01f; // keep the logarithms within bounds
static const float THINNEST = 0.02f;                                // a box's half side, in model sizes

// Brings the samples into the body's own box, which then runs from -1 to 1 each way. Returns its sides.
static vec3 into_box(scatter_t *samples, const skeleton_t *skeleton)
{
    const basis_t basis = basis_facing(skeleton->up, skeleton->forward, v3(0, 0, 0));
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int s = 0; s < samples->count; s++) {
        samples->points[s] = point_into(&basis, samples->points[s]);
        samples->normals[s] = direction_into(&basis, samples->normals[s]);
        low = v3_min(low, samples->points[s]);
        high = v3_max(high, samples->points[s]);
    }
    for (int s = 0; s < samples->count; s++)
        for (int a = 0; a < 3; a++)
            samples->points[s].at[a] = (samples->points[s].at[a] - (low.at[a] + high.at[a]) / 2) /
                                       greater((high.at[a] - low.at[a]) / 2, THINNEST);
    return v3_sub(high, low);
}

static int cell_along(float place)
{
    return clamp_int((int)((place + 1) / 2 * CELLS), 0, CELLS - 1);
}

static int cell_of(vec3 point)
{
    return (cell_along(point.z) * CELLS + cell_along(point.y)) * CELLS + cell_along(point.x);
}

// The least reach of a section from the box's upright axis against its greatest, with larger sections counting more.
static float roundness(const scatter_t *samples, vec3 sides)
{
    float reaches[CELLS][SECTORS] = {0}, least = 0, most = 1e-9f;
    for (int s = 0; s < samples->count; s++) {
        const float x = samples->points[s].x * sides.x, z = samples->points[s].z * sides.z;
        const int sector = clamp_int((int)((atan2f(z, x) / PI + 1) / 2 * SECTORS), 0, SECTORS - 1);
        float *reach = &reaches[cell_along(samples->points[s].y)][sector];
        *reach = greater(*reach, hypotf(x, z));
    }
    for (int level = 0; level < CELLS; level++) {
        float low = INFINITY, high = 0;
        for (int sector = 0; sector < SECTORS; sector++) {
            low = lesser(low, reaches[level][sector]);
            high = greater(high, reaches[level][sector]);
        }
        least += low;
        most += high;
    }
    return least / most;
}

static float mirrored_share(const scatter_t *samples, const bool *filled, int axis)
{
    int count = 0;
    for (int s = 0; s < samples->count; s++) {
        vec3 image = samples->points[s];
        image.at[axis] = -image.at[axis];
        count += filled[cell_of(image)];
    }
    return (float)count / (float)samples->count;
}

void creature_cues(arena_t *arena, const surface_t *surface, const fit_t *fit, float cues[CUE_COUNT])
{
    arena_t *scratch = arena_open(arena);
    scatter_t samples = scatter_over(scratch, surface, SAMPLES);
    const vec3 sides = into_box(&samples, &fit->skeleton);
    bool *filled = NEW(scratch, bool, CELLS *CELLS *CELLS);
    float square_on = 0, outward = 0, best = 0, next = 0;
    for (int s = 0; s < samples.count; s++) {
        const vec3 point = samples.points[s], normal = samples.normals[s];
        filled[cell_of(point)] = true;
        square_on += (float)(v3_largest(v3_max(normal, v3_scale(normal, -1))) > SQUARE_ON);
        outward += v3_largest(v3_max(point, v3_scale(point, -1)));
    }
    for (int axis = 0; axis < 3; axis++) {
        const float share = mirrored_share(&samples, filled, axis);
        next = greater(next, lesser(share, best));
        best = greater(best, share);
    }
    const float chance = clamp(fit->creature_chance, LEAST_CHANCE, 1 - LEAST_CHANCE);
    cues[CUE_ANATOMY] = logf(chance / (1 - chance));
    cues[CUE_FIT] = logf(fit->confidence + LEAST_CONFIDENCE);
    cues[CUE_SQUARE] = square_on / (float)samples.count;
    cues[CUE_BOXY] = outward / (float)samples.count;
    cues[CUE_ROUND] = square(roundness(&samples, sides));
    cues[CUE_TWO_MIRRORS] = powf(next, MIRROR_POWER);
    arena_close(scratch);
}

float creature_chance(arena_t *arena, const surface_t *surface, const fit_t *fit)
{
    float cues[CUE_COUNT], odds = weights[CUE_COUNT];
    creature_cues(arena, surface, fit, cues);
    for (int c = 0; c < CUE_COUNT; c++)
        odds += weights[c] * cues[c];
    return 1 / (1 + expf(-odds));
}
