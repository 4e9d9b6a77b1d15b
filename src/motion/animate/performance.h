// What all makers of clips share: what is asked for, who performs it, and how the result is finished.
//
// A clip file (data/clips/NAME.json, or a user's) has variants. The first that suits the body names a maker, which
// turns the variant's numbers into a performance. `performance_finish` turns that into a clip.
#pragma once

#include "base/form.h"
#include "measure/contacts.h"

#define GRAVITY 9.81f // metres a second, each second

// How a body carries itself: data/clips/moods.json.
typedef struct {
    float tempo;  // factors, 1 as a rule: of the rate of steps and gestures,
    float energy; // the size of gestures and of the arms' swing,
    float stride; // the length of steps,
    float lift;   // their height,
    float bounce; // the body's rise and fall,
    float sway;   // its shift and roll from side to side,
    float width;  // and the distance between the feet
    float crouch; // 0 as a rule: the hips' drop, as a share of their height
    float lean;   // of the trunk, forward, in radians
    float droop;  // of the head and the tail, down, in radians
    float guard;  // 0 to 1: how far the arms are drawn up
} mood_t;

typedef enum { LOOP_USUAL, LOOP_ALWAYS, LOOP_NEVER } looping_t;

// One clip, as a game wants it. A number that is 0, or a text that is NULL, is left to the clip file.
typedef struct {
    const char *name;  // of the result; never NULL
    const char *state; // of the game
    float heading;     // of travel, or whence a hit comes: radians from forward towards the body's left
    float speed;       // metres a second
    float turn;        // radians to the left, over the clip
    mood_t mood;
    looping_t loop;
    float reach;                          // of a strike, in metres over the ground from the body's origin
    float anticipation, active, recovery; // of a strike, in seconds
    float rate;                           // frames a second; never 0
    bool root_motion;
} intent_t;

static inline bool intent_loops(const intent_t *intent, bool usually)
{
    return intent->loop == LOOP_USUAL ? usually : intent->loop == LOOP_ALWAYS;
}

// A body that is ready to move. Every clip starts from `stand`, so that they all blend.
typedef struct {
    const document_t *document;
    puppet_t puppet;
    const posture_t *stand;  // at ease, whatever the rest pose: symmetric, facing +Z, arms hanging, soles at height 0
    const posture_t *spread; // as `stand`, with its wings open
    float hip_height;        // of the pelvis in `stand`, in metres
    float leg_length;        // from hip to sole, of the shorter legs that it stands on; with none, a share of its size
    findings_t *findings;
} performer_t;

performer_t performer_of(arena_t *arena, const document_t *document, const known_rig_t *rig, findings_t *findings);
bool performer_stands_on(const performer_t *performer, const puppet_limb_t *limb); // in `stand`
bool performer_has_feet(const performer_t *performer);

// `stand` with a mood's crouch, lean, droop and guard, and the feet where they were.
posture_t *performer_in_mood(arena_t *arena, const performer_t *performer, const mood_t *mood);

typedef enum { MAKER_GAIT, MAKER_FLIGHT, MAKER_WAVE, MAKER_ACTION, MAKER_PROP } maker_t; // "gait", "flight" and so on

// A clip file is {"version": 1, "about": TEXT, "terms": {...}, "variants": [...]}. A variant has "maker", and may have
// "plans" (names of plans, "mechanical" and "static"; any if absent), "needs" (roles that the body must have), "terms",
// and "like" (the "name" of an earlier variant, whose keys it takes where it has none). The rest is its maker's.
#define VARIANT_KEYS "name", "about", "like", "maker", "plans", "needs", "slowest", "fastest", "terms"
typedef struct {
    maker_t maker;
    form_t form;        // the variant. Its maker refuses keys other than VARIANT_KEYS and its own.
    clip_terms_t terms; // the file's, then the variant's, then the intent's state and loop
} script_t;

// In place, in the body's space. A loop's last frame repeats its first.
typedef struct {
    motion_t motion;
    contacts_t contacts; // with `loop`, and the `pace` that planted feet move against
    clip_terms_t terms;  // the script's, with the maker's events. Footsteps, pace and travel are added in finishing.
    float looseness;     // of tails, ears and other extra chains, which lag and swing on: 1 as a rule, 0 for none
    bool cyclic;         // a loop that is closed already, and may start a few frames on if that hides its seam
    bool tail_driven;    // the tail is the maker's alone
} performance_t;

// Frames of `stand` that last about that long, with the script's terms, no contacts and the usual looseness.
performance_t performance_begin(arena_t *arena, const performer_t *performer, const script_t *script,
                                const intent_t *intent, float seconds);

typedef performance_t perform_t(arena_t *arena, const performer_t *performer, const script_t *script,
                                const intent_t *intent);
perform_t perform_gait, perform_flight, perform_wave, perform_action;

// For MAKER_PROP, which has no puppet: a whole clip, named and with its terms. It may add nodes to the document.
clip_t perform_prop(arena_t *arena, document_t *document, const script_t *script, const intent_t *intent,
                    findings_t *findings);

// Follow-through, joint limits, the loop's seam, planting (unless `terms.airborne`), root motion, and key reduction.
clip_t performance_finish(arena_t *arena, const performer_t *performer, const intent_t *intent,
                          performance_t *performance);

// A copy that outlives the script, whose texts the terms may point to.
const clip_terms_t *kept_terms(arena_t *arena, arena_t *scratch, const clip_terms_t *terms);
