#include "measure/motion_tracks.h"

#include "math/ranking.h"

enum { ROUND = 3, FEWEST_FOR_NOISE = 12 };     // steps
static const float LEAST_POP = 0.12f;          // radians
static const float POP_FACTOR = 3;             // over the quickest of the ordinary steps round it
static const float LEAST_NOISE = 2e-4f;        // radians: under this it is rounding
static const float JITTERY = 0.55f;            // the share of frames at which acceleration turns back, in noise
static const float NOISE_GAIN = 8.37f * 1.54f; // the median length of a fourth difference of unit noise on three axes

float quantile_of(float *values, int count, float share)
{
    sort_floats(values, count);
    return values[clamp_int((int)(share * (float)count), 0, count - 1)];
}

bool bone_has_track(const puppet_t *puppet, int bone)
{
    const part_t part = puppet->bones[bone].role.part;
    return bone == puppet->pelvis || (part != PART_NONE && part != PART_ROOT && part != PART_EYE && part != PART_JAW &&
                                      puppet->bones[bone].role.use == USE_BONE);
}

track_t track_of(arena_t *arena, const puppet_t *puppet, const motion_t *joints, int bone, bool shifts, bool loop)
{
    const track_t track = {NEW(arena, vec3, joints->frame_count), joints->frame_count - 1, loop};
    for (int f = 0; f < track.count; f++) {
        const posture_t from = motion_frame(joints, f)[bone], to = motion_frame(joints, f + 1)[bone];
        track.steps[f] = shifts ? v3_scale(v3_sub(to.place, from.place), 2 / puppet->size)
                                : quat_to_turn(quat_multiply(quat_inverse(from.turn), to.turn));
    }
    return track;
}

vec3 track_step(const track_t *track, int step)
{
    return track->steps[track->loop ? (step % track->count + track->count) % track->count
                                    : clamp_int(step, 0, track->count - 1)];
}

// A median passes a sudden change of speed, which is an impact, and stops a lone step.
vec3 track_pop(const track_t *track, int step)
{
    if (v3_length(track->steps[step]) < LEAST_POP)
        return v3(0, 0, 0);
    float values[2 * ROUND + 1];
    vec3 usual;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i <= 2 * ROUND; i++)
            values[i] = track_step(track, step + i - ROUND).at[axis];
        usual.at[axis] = quantile_of(values, 2 * ROUND + 1, 0.5f);
    }
    for (int i = 0; i <= 2 * ROUND; i++)
        values[i] = v3_length(track_step(track, step + i - ROUND));
    const float ordinary = quantile_of(values, 2 * ROUND + 1, 0.65f); // all but the two of a spike
    const vec3 excess = v3_sub(track->steps[step], usual);
    const float before = v3_dot(track_step(track, step - 1), v3_unit(excess)),
                after = v3_dot(track_step(track, step + 1), v3_unit(excess));
    const bool is_eased =
        greater(before, after) > v3_length(excess) / POP_FACTOR; // a quick move, but of several frames
    return !is_eased && v3_length(excess) > greater(LEAST_POP, POP_FACTOR * ordinary) ? excess : v3(0, 0, 0);
}

float track_noise(arena_t *arena, const track_t *track)
{
    const int count = track->count - 3;
    if (count < FEWEST_FOR_NOISE)
        return 0;
    float *roughness = NEW(arena, float, count);
    int reversals = 0;
    for (int f = 0; f < count; f++) {
        const vec3 *steps = track->steps + f;
        const vec3 first = v3_sub(steps[1], steps[0]), second = v3_sub(steps[2], steps[1]);
        reversals += v3_dot(first, second) < 0;
        roughness[f] = v3_length(v3_step(v3_add(first, v3_sub(steps[3], steps[2])), second, -2));
    }
    const float noise = quantile_of(roughness, count, 0.5f) / NOISE_GAIN;
    return noise > LEAST_NOISE && (float)reversals > JITTERY * (float)count ? noise : 0;
}
