// Makes the clips that are asked for, or says why a model cannot do one.
#pragma once

#include "motion/animate/intent.h"
#include "surface/kind.h"

// A game enemy's set, or what suits a thing that is no creature. Each is optional.
requests_t usual_requests(arena_t *arena, kind_t kind, plan_t plan, intent_t intent);

// Fails, with the nearest name, unless each request has a clip file and a name of its own.
void requests_check(arena_t *arena, const requests_t *requests);

typedef struct {
    document_t *document;
    LIST(int) made; // its new clips
} animated_t;

// A deforming model must have a rig. A clip takes the place of any that has its name.
animated_t document_animate(arena_t *arena, const document_t *document, kind_t kind, const requests_t *requests,
                            findings_t *findings);
