// A review in the making: what its tests share, and how they enter what they find.
#pragma once

#include "pose/deform.h"
#include "pose/puppet.h"
#include "report/checklist_draft.h"
#include "report/review/review.h"

typedef struct {
    arena_t *arena; // of the review
    arena_t *scratch;
    const document_t *document;
    const review_options_t *options;
    gathered_t gathered; // empty for motion alone
    known_rig_t rig;
    puppet_t puppet; // has no bones if there is no rig
    review_t review;
} examiner_t;

// The least amount that calls for each status; 0 where none does.
typedef struct {
    float conditional, revise, reject;
} grades_t;

// Sets the concern's status, amount and limit. Returns whether it is one.
bool concern_grade(concern_t *concern, float amount, grades_t grades);

// Of those with one code and place, the review keeps the worst. The texts must be in its arena.
void examiner_raise(examiner_t *examiner, concern_t concern);

// Returns its index. Without a pose it is at rest. The yaw is from the body's front.
int examiner_add_trial(examiner_t *examiner, trial_t trial);
void examiner_mark(examiner_t *examiner, int trial, int triangle);

// "sinew COMMAND MODEL OPTIONS"
const char *examiner_command(const examiner_t *examiner, const char *command, const char *options);

// "left forearm"; and "left elbow", for what lies round the bone's head.
const char *examiner_bone(const examiner_t *examiner, int bone);
const char *examiner_joint(const examiner_t *examiner, int bone);

// "0.42 s"
const char *time_words(arena_t *arena, float seconds);

void examine_skin(examiner_t *examiner);
void examine_machine(examiner_t *examiner);
void examine_clips(examiner_t *examiner);
void examine_contract(examiner_t *examiner);
void examine_budgets(examiner_t *examiner);
