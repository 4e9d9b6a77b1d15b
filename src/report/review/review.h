// The movement test: what goes wrong with a model when it moves, where, and what to do next.
#pragma once

#include "base/findings.h"
#include "pose/pose.h"
#include "report/checklist.h"

// From best to worst.
typedef enum { STATUS_PASS, STATUS_CONDITIONAL, STATUS_REVISE, STATUS_REJECT, STATUS_COUNT } status_t;
extern const char *const status_names[]; // ends with NULL

// What to do with a model that has no rig.
typedef enum { ADVICE_NONE, ADVICE_RIG, ADVICE_RETOPOLOGISE, ADVICE_STATIC_PROP, ADVICE_REGENERATE } advice_t;
extern const char *const advice_names[]; // the first is NULL

typedef struct {
    const char *code;    // stable, in snake_case
    const char *place;   // "left knee", a part or a clip; NULL for the whole model
    const char *message; // the evidence
    const char *fix;
    status_t status;     // that it calls for
    float amount, limit; // as measured, and the most that passes; both 0 where there is no figure
    int trial;           // that shows it, or -1; the first is the rest pose
    bool located;
    vec3 point;        // in world space, in that trial
    const char *owner; // who has accepted it, or NULL
} concern_t;
typedef LIST(concern_t) concerns_t;

typedef enum { TRIAL_REST, TRIAL_POSE, TRIAL_SWEEP, TRIAL_CLIP } trial_kind_t;

// A pose that the model was put in.
typedef struct {
    trial_kind_t kind;
    const char *name, *title;
    pose_t pose;
    float yaw;           // of the camera that shows it best, in degrees
    vec3 focus;          // where that looks,
    float focus_radius;  // unless this is 0
    bool *marked;        // for each triangle of the gathered soup, whether it is in trouble; or NULL
    concerns_t concerns; // all that it shows, though another may show one worse
} trial_t;

typedef struct {
    int triangles, joints, influences, texture; // the most of each, or 0 for any
} budgets_t;

typedef struct {
    checklist_options_t model;
    const document_t *given; // without the rig that was made only for the test; or NULL
    form_t poses, contract;  // each is absent unless its `json` is set
    bool lenient;            // a pose that names what the model lacks is no error
    budgets_t budgets;
    bool wants_checklist;
} review_options_t;

typedef struct {
    const document_t *document;
    kind_t kind;
    const char *plan; // or NULL
    status_t status;
    advice_t advice;
    concerns_t concerns; // worst first; one of each code at each place
    LIST(trial_t) trials;
    json_t *figures;              // `poses`, `parts`, `clips` and `transitions`
    const checklist_t *checklist; // NULL unless it was wanted or needed
} review_t;

// The document must outlive the result.
review_t review_make(arena_t *arena, const document_t *document, const review_options_t *options);

// Gives the concerns that `which` names an owner, after which they do not count towards the status. It is a code or
// an id. Returns how many there are.
int review_accept(arena_t *arena, review_t *review, const char *which, const char *owner);

// "lost_volume:left_knee"
const char *concern_id(arena_t *arena, const concern_t *concern);
status_t concerns_status(const concerns_t *concerns);
