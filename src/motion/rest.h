// Changes the pose in which a rig is bound.
#pragma once

#include "base/findings.h"
#include "body/recover.h"

typedef enum { REST_A, REST_T, REST_NEUTRAL } rest_t;

typedef struct {
    document_t *document;
    float deviation; // the furthest that a clip now puts a vertex from where it did, in metres
} rested_t;

// Brings the body to a symmetric stance with its volume kept, and makes that the bind pose. Clips put every joint where
// they did, and morph targets follow. Node indices do not change. Fails for an A or T pose on another plan than a
// biped.
rested_t document_set_rest(arena_t *arena, const document_t *document, const known_rig_t *rig, rest_t rest,
                           findings_t *findings);
