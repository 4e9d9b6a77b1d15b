// Tells whether a model bends, has rigid parts that move, or stands still.
#pragma once

#include "body/fit.h"
#include "body/recover.h"
#include "surface/mechanism/mechanism.h"

typedef enum { KIND_DEFORMING, KIND_MECHANICAL, KIND_STATIC, KIND_COUNT } kind_t;

// "auto", then each kind's name in order, then NULL.
extern const char *const kind_choices[];

static inline const char *kind_name(kind_t kind)
{
    return kind_choices[kind + 1];
}

typedef struct {
    kind_t kind;
    plan_t plan;        // of a deforming model; PLAN_CHAIN for one that only bends
    float confidence;   // 0 to 1; 1 where the file or the user settles it
    const char *reason; // for people, to follow "because": "it has a rig"
} model_kind_t;

// A rig, saved parts or clips that move nodes settle it; otherwise the shape does. `choice` is an index in
// `kind_choices`: any but 0 is taken as given, and only the plan is looked for. Fails if there is no triangle.
model_kind_t document_kind(arena_t *arena, const document_t *document, int choice);

// The same without the search for moving parts, for a caller that makes its own or does not care: a model that would
// need it is called static.
model_kind_t document_kind_quickly(arena_t *arena, const document_t *document, int choice);

typedef struct {
    int choice;       // as for `document_kind`
    bool quickly;     // as `document_kind_quickly`
    vec3 up, forward; // unit, where the user has said how it stands; else zero
} survey_options_t;

// A model's kind, with all that was learnt on the way to it.
typedef struct {
    model_kind_t kind;
    surface_t surface;
    skeleton_t skeleton;  // a creature's, in world space: its rig's, or else a fitted one; no joints for other things
    float bearing_chance; // that the creature stands and faces as that skeleton does
    bool rigged;
    mechanism_t mechanism; // no parts unless the shape was searched for them; its objects are the document's nodes
} model_survey_t;

model_survey_t survey_model(arena_t *arena, const document_t *document, const gathered_t *gathered,
                            const survey_options_t *options);
