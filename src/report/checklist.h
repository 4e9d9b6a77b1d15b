// The readiness checklist: what stands between a model and its being animated, where, and what mends it.
#pragma once

#include "surface/kind.h"

// From best to worst.
typedef enum { VERDICT_READY, VERDICT_FIX, VERDICT_RETOPOLOGISE, VERDICT_REGENERATE } verdict_t;

enum { MOST_CHECK_POINTS = 64 };

typedef struct {
    const char *id;    // stable, in snake_case
    const char *title; // for people
    int count;         // of faults; 0 if the check is passed
    // The rest are zero if it is passed.
    verdict_t weight;    // what failing it calls for; VERDICT_READY if it is only worth knowing
    const char *message; // what was found
    const char *place;   // in words, as in "left forearm, head"; NULL for the whole model
    const char *fix;     // a command, or else what to do
    const vec3 *points;  // in world space: at most MOST_CHECK_POINTS of the faults, taken evenly
    int point_count;
    const int *triangles; // all that are at fault, of the document's gathered soup
    int triangle_count;
} check_t;

typedef struct {
    model_kind_t kind;
    int triangles;
    vec3 size;            // width, height and depth in metres, standing upright
    LIST(check_t) checks; // those that concern the kind, in the order to mend them
    verdict_t verdict;
    const step_t *history; // the document's
    int step_count;
    const json_t *notes; // the document's, or NULL
} checklist_t;

typedef struct {
    int kind;         // an index in `kind_choices`
    const char *path; // of the model's file, to put in commands; or NULL
    bytes_t file;     // its content; with none, the format is not checked
} checklist_options_t;

// The document must outlive the result. Fails if it has no triangle with any area.
checklist_t checklist_make(arena_t *arena, const document_t *document, const checklist_options_t *options);

// NULL if that check does not concern the model.
const check_t *checklist_find(const checklist_t *checklist, const char *id);

const char *verdict_name(verdict_t verdict);

// Lines for a terminal.
const char *checklist_text(arena_t *arena, const checklist_t *checklist);

// Sets `kind`, `kind_confidence`, `plan`, `triangles`, `size`, `checks`, `verdict`, `notes` and `history`.
void checklist_to_json(arena_t *arena, json_t *object, const checklist_t *checklist);
