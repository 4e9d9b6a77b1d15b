// Tells whether a model bends, has rigid parts that move, or stands still.
#pragma once

#include "body/fit.h"
#include "body/recover.h"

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
