// The key poses of a clip file, which suit any body, and the curves that they give for one chain of one body.
// docs/clip-files.md has the format.
#pragma once

#include "motion/animate/performance.h"

typedef enum {
    SUBJECT_BODY,
    SUBJECT_SPINE,
    SUBJECT_NECK,
    SUBJECT_HEAD,
    SUBJECT_JAW,
    SUBJECT_TAIL,
    SUBJECT_EXTRA,
    SUBJECT_ARM, // from here to the fin, in the order of part_t
    SUBJECT_LEG,
    SUBJECT_WING,
    SUBJECT_FIN,
    SUBJECT_HINGE,
    SUBJECT_SLIDE,
    SUBJECT_ROTOR,
    SUBJECT_COUNT,
} subject_t;

typedef enum {
    CONTROL_TURN,
    CONTROL_SHIFT,
    CONTROL_LEAP,
    CONTROL_LUNGE,
    CONTROL_GROUND,
    CONTROL_LIMP,
    CONTROL_BEND,
    CONTROL_COIL,
    CONTROL_AIM,
    CONTROL_ELBOW,
    CONTROL_MOVE,
    CONTROL_STEP,
    CONTROL_HEEL,
    CONTROL_FREE,
    CONTROL_WRIST,
    CONTROL_FIST,
    CONTROL_SPREAD,
    CONTROL_OPEN,
    CONTROL_SPIN,
    CONTROL_COUNT,
} control_t;

enum { EVERY_PAIR = -1, LAST_PAIR = -2, FIRST_PAIR = -3 };

// In a score, the chains that a key is for. For one chain of a body, `pair` is its number.
typedef struct {
    subject_t subject;
    int pair;
    side_t side;      // SIDE_MIDDLE for both
    bool first, last; // of a body's limb: no pair before it stands, and no pair lies behind it
} chain_name_t;

// A smooth key is passed through without overshoot. A curve halts at a stop, and is at its fastest at a sharp key.
typedef enum { EASE_SMOOTH, EASE_STOP, EASE_SHARP, EASE_STEADY } ease_t;

typedef struct {
    float time; // seconds, as written
    vec3 value; // in radians where the file has degrees; a single number is x
    ease_t ease;
} knot_t;

typedef struct {
    chain_name_t chain;
    control_t control;
    knot_t knot;
    bool at_rest; // the value is the body's own
} cue_t;

// A swing to and fro on top of the keys.
typedef struct {
    chain_name_t chain;
    control_t control;
    vec3 size;
    float from, to; // seconds, as written
    float beats;    // between those
    float phase;    // of the root at `from`, in beats
    float travel;   // beats by which the tip is behind the root
} pulse_t;

typedef enum { PHASE_ANTICIPATION, PHASE_ACTIVE, PHASE_RECOVERY, PHASE_COUNT } phase_t;

typedef struct {
    LIST(cue_t) cues; // by time, and then those with a time before 0: the stance, which is added throughout.
    LIST(pulse_t) pulses;
    float delays[SUBJECT_COUNT];                        // of a chain's tip, in seconds as written
    float written[PHASE_COUNT], performed[PHASE_COUNT]; // when each phase ends; all alike if there are no phases
    float looseness;
    bool has_phases, loop;
    bool holds;    // its last pose, and does not return to rest
    bool directed; // it is written for a heading of 0, and turns with the intent's
} score_t;

// With the intent's timing, and its mood's tempo and energy. The length is a whole number of frames.
score_t score_read(arena_t *arena, const script_t *script, const intent_t *intent, findings_t *findings);

static inline float score_seconds(const score_t *score) // as performed
{
    return score->performed[PHASE_RECOVERY];
}

// From a time as performed to the time as written.
float score_written_time(const score_t *score, float seconds);

// Retimes the events and windows, and adds `attack_active` if there are phases.
void score_time_terms(arena_t *arena, const score_t *score, clip_terms_t *terms);

// One control of one chain over time.
typedef struct {
    LIST(knot_t) knots; // none if it is never keyed
    LIST(pulse_t) pulses;
    const score_t *score;
    vec3 rest, stance;
    float delay;
} track_t;

track_t score_track(arena_t *arena, const score_t *score, chain_name_t chain, control_t control, vec3 rest);

// At a time as written. `along` runs from 0 at the chain's root to 1 at its tip, which is late.
vec3 track_at(const track_t *track, float time, float along);

static inline bool track_moves(const track_t *track)
{
    return track->knots.count || track->pulses.count || v3_length(track->stance) > 0;
}

// For a `turn` or a `bend`: it leans to the left, then tips forward, then turns to the left.
quat turn_of_angles(vec3 angles);
