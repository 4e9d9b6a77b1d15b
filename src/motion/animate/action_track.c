// A score over time: its retiming, and the curves through its keys.
#include "motion/animate/action_score.h"

static const float SAME_TIME = 1e-4f; // seconds
static const float PULSE_FADE = 0.6f; // beats over which a pulse starts and stops
static const float DELAY_FADE = 3;    // delays over which a late chain falls behind, and catches up at the end

static float retime(const float *from, const float *to, float time)
{
    int p = 0;
    while (p + 1 < PHASE_COUNT && time > from[p] && from[p + 1] > from[p])
        p++;
    const float start = p ? from[p - 1] : 0;
    return lerp(p ? to[p - 1] : 0, to[p], clamp((time - start) / (from[p] - start), 0, 1));
}

float score_written_time(const score_t *score, float seconds)
{
    return retime(score->performed, score->written, seconds);
}

static clip_window_t performed_window(const score_t *score, float start, float end)
{
    return (clip_window_t){retime(score->written, score->performed, start),
                           retime(score->written, score->performed, end)};
}

static clip_windows_t performed_windows(arena_t *arena, const score_t *score, clip_windows_t written)
{
    clip_windows_t windows = {0};
    for (int w = 0; w < written.count; w++)
        PUSH(arena, windows, performed_window(score, written.items[w].start, written.items[w].end));
    return windows;
}

static void add_event(arena_t *arena, const score_t *score, clip_terms_t *terms, clip_event_t event)
{
    const clip_window_t window = performed_window(score, event.time, event.time + event.duration);
    event.time = window.start;
    event.duration = window.end - window.start;
    PUSH(arena, terms->events, event);
    clip_event_t *events = terms->events.items;
    for (int e = terms->events.count - 1; e > 0 && events[e - 1].time > event.time; e--) {
        events[e] = events[e - 1];
        events[e - 1] = event;
    }
}

void score_time_terms(arena_t *arena, const score_t *score, clip_terms_t *terms)
{
    const clip_terms_t written = *terms;
    terms->loop = score->loop;
    terms->cancel = performed_windows(arena, score, written.cancel);
    terms->invulnerable = performed_windows(arena, score, written.invulnerable);
    memset(&terms->events, 0, sizeof terms->events);
    for (int e = 0; e < written.events.count; e++)
        add_event(arena, score, terms, written.events.items[e]);
    const float start = score->written[PHASE_ANTICIPATION];
    if (score->has_phases)
        add_event(arena, score, terms,
                  (clip_event_t){"attack_active", start, score->written[PHASE_ACTIVE] - start, terms->striking_joint});
}

static bool names_chain(chain_name_t name, chain_name_t chain)
{
    return name.subject == chain.subject && (name.side == SIDE_MIDDLE || name.side == chain.side) &&
           (name.pair == EVERY_PAIR || name.pair == chain.pair || (name.pair == LAST_PAIR && chain.last) ||
            (name.pair == FIRST_PAIR && chain.first));
}

// Of two at one time, the later in the file counts.
static void add_knot(arena_t *arena, track_t *track, knot_t knot)
{
    if (track->knots.count && knot.time - track->knots.items[track->knots.count - 1].time < SAME_TIME)
        track->knots.count--;
    PUSH(arena, track->knots, knot);
}

track_t score_track(arena_t *arena, const score_t *score, chain_name_t chain, control_t control, vec3 rest)
{
    track_t track = {.score = score, .rest = rest, .delay = score->delays[chain.subject]};
    bool leaves_rest = false;
    add_knot(arena, &track, (knot_t){0, rest, EASE_STOP});
    for (int c = 0; c < score->cues.count; c++) {
        const cue_t *cue = &score->cues.items[c];
        if (cue->control != control || !names_chain(cue->chain, chain))
            continue;
        if (cue->knot.time < 0) {
            track.stance = cue->knot.value;
            continue;
        }
        add_knot(arena, &track, (knot_t){cue->knot.time, cue->at_rest ? rest : cue->knot.value, cue->knot.ease});
        leaves_rest |= !cue->at_rest;
    }
    const float end = score->written[PHASE_RECOVERY];
    if (!score->holds && track.knots.items[track.knots.count - 1].time < end - SAME_TIME)
        add_knot(arena, &track, (knot_t){end, track.knots.items[0].value, track.knots.items[0].ease});
    track.knots.count = leaves_rest ? track.knots.count : 0;
    for (int p = 0; p < score->pulses.count; p++)
        if (score->pulses.items[p].control == control && names_chain(score->pulses.items[p].chain, chain))
            PUSH(arena, track.pulses, score->pulses.items[p]);
    return track;
}

static float slope_after(const track_t *track, int k, int axis)
{
    const knot_t *knot = &track->knots.items[k];
    return (knot[1].value.at[axis] - knot->value.at[axis]) / (knot[1].time - knot->time);
}

// At knot k, for the span on one side of it whose mean slope is `own`. Twice that slope makes a parabola, as of a fall.
// The harmonic mean of the slopes on both sides never overshoots (Fritsch and Butland, 1984).
static float tangent(const track_t *track, int k, int axis, float own)
{
    const ease_t ease = track->knots.items[k].ease;
    if (ease == EASE_SHARP || ease == EASE_STEADY)
        return ease == EASE_SHARP ? 2 * own : own;
    if (ease == EASE_STOP || k == 0 || k + 1 == track->knots.count)
        return 0;
    const float before = slope_after(track, k - 1, axis), after = slope_after(track, k, axis);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static vec3 keyed_value(const track_t *track, float time)
{
    const knot_t *knots = track->knots.items;
    if (track->knots.count < 2)
        return track->knots.count ? knots[0].value : track->rest;
    int k = 0;
    while (k + 2 < track->knots.count && time > knots[k + 1].time)
        k++;
    const float span = knots[k + 1].time - knots[k].time, t = clamp((time - knots[k].time) / span, 0, 1);
    vec3 value;
    for (int axis = 0; axis < 3; axis++) {
        const float slope = slope_after(track, k, axis);
        const float out = tangent(track, k, axis, slope), in = tangent(track, k + 1, axis, slope);
        const float scale = fabsf(out + in) > 3 * fabsf(slope) ? 3 * slope / (out + in) : 1;
        value.at[axis] =
            knots[k].value.at[axis] + span * t * (slope * t * (3 - 2 * t) + scale * (1 - t) * (out * (1 - t) - in * t));
    }
    return value;
}

static float eased(float share)
{
    share = clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

// One that runs all round a loop cannot fade, so it is measured from where it starts: either way, frame 0 is at rest.
static float pulse_at(const pulse_t *pulse, const score_t *score, float time, float along)
{
    const float beat = pulse->beats * (time - pulse->from) / (pulse->to - pulse->from);
    const float start = pulse->phase - pulse->travel * along, swing = sinf(2 * PI * (beat + start));
    if (score->loop && pulse->to - pulse->from > score->written[PHASE_RECOVERY] - SAME_TIME &&
        pulse->beats == floorf(pulse->beats))
        return swing - sinf(2 * PI * start);
    const float fade = lesser(PULSE_FADE, pulse->beats / 2);
    return swing * eased(beat / fade) * eased((pulse->beats - beat) / fade);
}

vec3 track_at(const track_t *track, float time, float along)
{
    const float delay = track->delay * along, end = track->score->written[PHASE_RECOVERY];
    const float late = delay > 0 ? delay * eased(lesser(time, end - time) / (DELAY_FADE * delay)) : 0;
    vec3 value = v3_add(track->stance, keyed_value(track, time - late));
    for (int p = 0; p < track->pulses.count; p++)
        value =
            v3_step(value, track->pulses.items[p].size, pulse_at(&track->pulses.items[p], track->score, time, along));
    return value;
}

quat turn_of_angles(vec3 angles)
{
    return quat_multiply(
        quat_from_angle(v3(0, 1, 0), angles.y),
        quat_multiply(quat_from_angle(v3(1, 0, 0), angles.x), quat_from_angle(v3(0, 0, -1), angles.z)));
}
