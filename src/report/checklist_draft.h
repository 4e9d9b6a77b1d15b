// A checklist in the making: the measurements that its checks share, and how a check is entered.
#pragma once

#include "measure/integrity.h"
#include "measure/loops.h"
#include "measure/stretch.h"
#include "report/checklist.h"
#include "surface/upright.h"

enum { MOST_BENDING_TRIANGLES = 150000, MOST_RIGID_TRIANGLES = 500000 }; // what a game can afford for one model

typedef struct {
    arena_t *arena; // of the checklist
    arena_t *scratch;
    const document_t *document;
    const checklist_options_t *options;
    gathered_t gathered;
    integrity_t integrity;
    model_survey_t survey;
    upright_t upright;
    uv_stretch_t stretch;
    loop_counts_t loops; // of a creature
    float flow;          // of a deforming model that is not too dense
    checklist_t list;
} checklist_draft_t;

typedef LIST(vec3) points_t;

// Appends a check. One whose count is 0 is passed, and keeps only its id and title. Of its points, which may be any
// number, a sample is copied; they give the place too, unless it has one. Its triangles are copied.
void checklist_enter(checklist_draft_t *draft, check_t check);

// "sinew COMMAND MODEL OPTIONS", with the model's path.
const char *checklist_command(const checklist_draft_t *draft, const char *command, const char *options);
const char *command_words(arena_t *arena, const char *path, const char *command, const char *options);

// Where most of the points lie, in words.
const char *checklist_place(const checklist_draft_t *draft, const vec3 *points, int count);

// "left forearm"; and "left elbow", for the joint at which the first or second bone of an arm or a leg begins.
const char *bone_words(arena_t *arena, const skeleton_t *skeleton, role_t role);
const char *joint_words(arena_t *arena, const skeleton_t *skeleton, role_t role);
const char *node_words(arena_t *arena, const document_t *document, int node);

// "a, b, c and 2 more"
const char *words_joined(arena_t *arena, const char *const *words, int count);

// "1 hole", "2 holes"
const char *counted(arena_t *arena, int count, const char *one, const char *many);

// "1.8 m"
const char *length_words(arena_t *arena, float metres);

void check_integrity(checklist_draft_t *draft);
void check_topology(checklist_draft_t *draft);
void check_joint_loops(checklist_draft_t *draft);
void check_materials(checklist_draft_t *draft);
void check_uv_stretch(checklist_draft_t *draft);
void check_rest_pose(checklist_draft_t *draft);
void check_scale(checklist_draft_t *draft);
void check_transforms(checklist_draft_t *draft);
void check_orientation(checklist_draft_t *draft);
void check_parts(checklist_draft_t *draft);
void check_pivots(checklist_draft_t *draft);
void check_format(checklist_draft_t *draft);
