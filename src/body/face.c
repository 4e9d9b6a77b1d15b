// A jaw where the mouth is open, and eyes where there are eyeballs.
#include "base/tasks.h"
#include "body/draft.h"
#include "body/joints.h"
#include "geom/sets.h"

enum { PROFILE_ROWS = 49, LEAST_EYE_POINTS = 12 };
// These are in lengths of the head.
#define LEAST_MOUTH 0.28f
#define HIGHEST_MOUTH 0.35f // above the joint of an upright head; a notch higher up is a visor or a hood
#define LONGEST_SNOUT 1.5f
#define SMALLEST_EYE 0.025f
#define LARGEST_EYE 0.3f
#define EYE_ROUNDNESS 0.1f // how far, in radii, its surface may stray from a sphere

// How far forward the head reaches on each of a stack of lines through its middle plane.
typedef struct {
    basis_t basis;
    float length, step;
    bool upright;              // the face is on the front of the head, not at its tip
    float reach[PROFILE_ROWS]; // -length where the line meets no head
} profile_t;

static float row_height(const profile_t *profile, float row)
{
    return (row - (PROFILE_ROWS - 1) / 2.0f) * profile->step;
}

static vec3 profile_point(const profile_t *profile, float row, float reach)
{
    return point_out_of(&profile->basis, v3(0, row_height(profile, row), reach));
}

// Where the middle plane cuts a triangle, the rows that cross the cut reach at least that far.
static void cut_triangle(profile_t *profile, const vec3 corners[3])
{
    vec3 ends[2];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const vec3 from = corners[k], to = corners[(k + 1) % 3];
        if ((from.x < 0) != (to.x < 0))
            ends[count++] = v3_lerp(from, to, from.x / (from.x - to.x));
    }
    for (int row = 0; row < PROFILE_ROWS && count == 2; row++) {
        const float height = row_height(profile, (float)row);
        if ((ends[0].y < height) == (ends[1].y < height))
            continue;
        const float reach = lerp(ends[0].z, ends[1].z, (height - ends[0].y) / (ends[1].y - ends[0].y));
        if (reach < LONGEST_SNOUT * profile->length)
            profile->reach[row] = greater(profile->reach[row], reach);
    }
}

// Each row takes the farther of its own reach and the next's, which closes holes and the slit between shut lips.
static profile_t profile_of(const draft_t *draft, const joint_t *head)
{
    const surface_t *surface = draft->shape->surface;
    const vec3 along = v3_toward(head->position, head->tip);
    profile_t profile = {.length = v3_distance(head->position, head->tip),
                         .upright = v3_dot(along, draft->skeleton.up) > 0.7f};
    const vec3 gaze = v3_unit(profile.upright ? v3_reject(draft->skeleton.forward, along) : along);
    profile.basis = basis_facing(v3_unit(v3_cross(gaze, body_left(&draft->skeleton))), gaze, head->position);
    profile.step = 2 * profile.length / PROFILE_ROWS;
    for (int row = 0; row < PROFILE_ROWS; row++)
        profile.reach[row] = -profile.length;
    for (int t = 0; t < surface->triangle_count; t++) {
        vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = point_into(&profile.basis, triangle_corner(surface, t, k));
        cut_triangle(&profile, corners);
    }
    for (int row = 0; row < PROFILE_ROWS; row++) {
        const float reach = greater(profile.reach[row], profile.reach[row + 1 < PROFILE_ROWS ? row + 1 : row]);
        const float *tissues = draft_tissues_at(draft, profile_point(&profile, (float)row, reach));
        const bool is_head = tissues[TISSUE_HEAD] + (profile.upright ? 0 : 0.6f * tissues[TISSUE_TRUNK]) > 0.55f;
        profile.reach[row] = is_head ? reach : -profile.length;
    }
    return profile;
}

// The row that reaches farthest, going from `row` in one direction for as long as there is head.
static int lip_beside(const profile_t *profile, int row, int direction)
{
    int lip = row;
    for (row += direction; row >= 0 && row < PROFILE_ROWS && profile->reach[row] > -profile->length; row += direction)
        lip = profile->reach[row] > profile->reach[lip] ? row : lip;
    return lip;
}

// A mouth is a notch in the profile that is deep for its width.
static void fit_jaw(draft_t *draft, int head, profile_t profile)
{
    float deepest = LEAST_MOUTH * profile.length;
    curve_t jaw = {.count = 0};
    for (int row = 0;
         row < PROFILE_ROWS && (!profile.upright || row_height(&profile, (float)row) < HIGHEST_MOUTH * profile.length);
         row++) {
        const int lower = lip_beside(&profile, row, -1), upper = lip_beside(&profile, row, 1);
        const float depth = lesser(profile.reach[lower], profile.reach[upper]) - profile.reach[row];
        if (profile.reach[row] <= -profile.length || depth <= deepest ||
            depth < 0.3f * (float)(upper - lower) * profile.step)
            continue;
        deepest = depth;
        jaw = (curve_t){
            {profile_point(&profile, lerp((float)row, (float)lower, 0.4f), profile.reach[row] - 0.15f * profile.length),
             profile_point(&profile, (float)lower, profile.reach[lower])},
            2};
    }
    if (jaw.count)
        draft_chain(draft, head, (role_t){.part = PART_JAW}, &jaw);
}

// Sums for fitting a sphere to a piece's points by least squares.
typedef struct {
    int count;
    vec3 mean;
    vec3 moments[3], skew;
    vec3 centre;
    float radius, stray, extent;
} sphere_fit_t;

static void solve_centre(sphere_fit_t *fit)
{
    const vec3 *m = fit->moments;
    const vec3 inverse[3] = {v3_cross(m[1], m[2]), v3_cross(m[2], m[0]), v3_cross(m[0], m[1])};
    const float determinant = v3_dot(m[0], inverse[0]);
    fit->centre = fit->mean;
    for (int axis = 0; axis < 3 && determinant > 1e-30f; axis++)
        fit->centre.at[axis] += clamp(v3_dot(inverse[axis], fit->skew) / (2 * determinant), -1, 1);
}

static sphere_fit_t *fit_spheres(arena_t *arena, const surface_t *surface, int *count)
{
    int *pieces = sets_create(arena, surface->point_count);
    for (int c = 0; c < 3 * surface->triangle_count; c += 3) {
        sets_join(pieces, surface->corners[c], surface->corners[c + 1]);
        sets_join(pieces, surface->corners[c], surface->corners[c + 2]);
    }
    *count = sets_number(pieces, surface->point_count);
    sphere_fit_t *fits = NEW(arena, sphere_fit_t, *count);
    if (*count == 1)
        return fits;
    for (int p = 0; p < surface->point_count; p++) {
        sphere_fit_t *fit = &fits[pieces[p]];
        fit->mean = v3_lerp(fit->mean, surface->points[p], 1 / (float)++fit->count);
    }
    for (int p = 0; p < surface->point_count; p++) {
        sphere_fit_t *fit = &fits[pieces[p]];
        const vec3 offset = v3_sub(surface->points[p], fit->mean);
        for (int axis = 0; axis < 3; axis++)
            fit->moments[axis] = v3_step(fit->moments[axis], offset, offset.at[axis]);
        fit->skew = v3_step(fit->skew, offset, v3_dot(offset, offset));
        fit->extent = greater(fit->extent, v3_length(offset));
    }
    for (int f = 0; f < *count; f++)
        solve_centre(&fits[f]);
    for (int p = 0; p < surface->point_count; p++)
        fits[pieces[p]].radius +=
            v3_distance(surface->points[p], fits[pieces[p]].centre) / (float)fits[pieces[p]].count;
    for (int p = 0; p < surface->point_count; p++) {
        sphere_fit_t *fit = &fits[pieces[p]];
        fit->stray += fabsf(v3_distance(surface->points[p], fit->centre) - fit->radius) / (float)fit->count;
    }
    return fits;
}

static bool may_be_eye(const draft_t *draft, const joint_t *head, const sphere_fit_t *fit)
{
    const float length = v3_distance(head->position, head->tip);
    const vec3 offset = v3_sub(fit->centre, head->position);
    const bool round =
        fit->count >= LEAST_EYE_POINTS && fit->stray < EYE_ROUNDNESS * fit->radius && fit->extent > 0.7f * fit->radius;
    const bool sized = fit->radius > SMALLEST_EYE * length && fit->radius < LARGEST_EYE * length;
    return round && sized && v3_length(offset) < 1.2f * length &&
           v3_dot(offset, draft->skeleton.forward) > 0.1f * length &&
           draft_tissues_at(draft, fit->centre)[TISSUE_HEAD] > 0.5f;
}

// The largest two round pieces in the head that are alike and side by side.
static void fit_eyes(draft_t *draft, int head, sphere_fit_t *fits, int pieces)
{
    int count = 0;
    for (int f = 0; f < pieces && count < MOST_NODES; f++)
        if (may_be_eye(draft, &draft->skeleton.joints.items[head], &fits[f]))
            fits[count++] = fits[f];
    const sphere_fit_t *eyes[2] = {NULL, NULL};
    for (int pair = 0; pair < count * count; pair++) {
        const sphere_fit_t *left = &fits[pair / count], *right = &fits[pair % count];
        const vec3 apart = v3_sub(left->centre, right->centre);
        const bool beside =
            v3_dot(apart, body_left(&draft->skeleton)) > 0.85f * greater(v3_length(apart), 2 * left->radius);
        if (beside && fabsf(left->radius - right->radius) < 0.1f * left->radius &&
            (!eyes[0] || left->radius > eyes[0]->radius)) {
            eyes[0] = left;
            eyes[1] = right;
        }
    }
    for (int e = 0; e < 2 && eyes[0]; e++) {
        const curve_t gaze = {{eyes[e]->centre, v3_step(eyes[e]->centre, draft->skeleton.forward, eyes[e]->radius)}, 2};
        draft_bones(draft, head, (role_t){.part = PART_EYE, .side = e ? SIDE_RIGHT : SIDE_LEFT}, &gaze);
    }
}

typedef struct {
    const draft_t *draft;
    const joint_t *head;
    profile_t profile;
    sphere_fit_t *spheres;
    int sphere_count;
} study_t;

static void study_profile(arena_t *arena, void *argument)
{
    (void)arena;
    study_t *study = argument;
    study->profile = profile_of(study->draft, study->head);
}

static void study_pieces(arena_t *arena, void *argument)
{
    study_t *study = argument;
    study->spheres = fit_spheres(arena, study->draft->shape->surface, &study->sphere_count);
}

void fit_face(draft_t *draft)
{
    const int head = joint_with_role(&draft->skeleton, (role_t){.part = PART_HEAD});
    study_t study = {draft, .head = &draft->skeleton.joints.items[head]};
    arena_t *scratch = arena_open(draft->arena);
    run_tasks(scratch, (const task_t[]){{study_pieces, &study}, {study_profile, &study}}, 2);
    fit_jaw(draft, head, study.profile);
    fit_eyes(draft, head, study.spheres, study.sphere_count);
    arena_close(scratch);
}
