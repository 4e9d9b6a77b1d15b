#include "motion/polish/easing.h"

#include "measure/contacts.h"

// Past an end the values go on as they came, if `extends`, or else stay.
static void blur(arena_t *arena, const motion_t *motion, bool loop, int reach, bool extends, float *values)
{
    const float *old = COPY(arena, float, values, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        double sum = 0, total = 0;
        for (int i = -reach; i <= reach; i++) {
            const int at = contact_frame(motion, loop, f + i);
            const float weight = fade_out(fabsf((float)i) / (float)(reach + 1));
            const float beyond = extends && !loop ? old[at] - old[contact_frame(motion, false, 2 * at - f - i)] : 0;
            sum += weight * (old[at] + beyond);
            total += weight;
        }
        values[f] = (float)(sum / total);
    }
}

void values_blur(arena_t *arena, const motion_t *motion, bool loop, float seconds, float *values)
{
    blur(arena, motion, loop, clamp_int(frames_in(motion, seconds), 0, motion->frame_count - 1), true, values);
}

void values_envelop(arena_t *arena, const motion_t *motion, bool loop, float seconds, float *values)
{
    const int reach = frames_in(motion, seconds);
    const float *old = COPY(arena, float, values, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++)
        for (int i = -reach; i <= reach; i++)
            values[f] = greater(values[f], old[contact_frame(motion, loop, f + i)]);
    blur(arena, motion, loop, reach, false, values);
}
