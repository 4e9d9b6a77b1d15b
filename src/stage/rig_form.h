// The names, root and rest pose that an engine wants of a rig. `convert` gives them last, unless a stage whose work
// depends on them has done so.
#pragma once

#include "body/recover.h"
#include "stage/names.h"

typedef struct {
    const input_file_t *names;
    bool root;
    int rest; // among `rig_form_rests`
} rig_form_t;

extern const char *const rig_form_rests[];

// Rows of a stage's table of options, for settings that have a `rig_form_t form`.
// clang-format off
#define RIG_FORM_OPTIONS(settings)                                                                                     \
    {{"names", SINEW_OPTION_FILE, "SCHEME", "Whose joint names, required joints and joint frames the rig is to take.", \
      .choices = names_choices}, .field = offsetof(settings, form.names), .once = true},                               \
    {{"root", SINEW_OPTION_FLAG, .help = "Add a weightless root on the ground."},                                      \
     .field = offsetof(settings, form.root), .once = true},                                                            \
    {{"rest", SINEW_OPTION_CHOICE, "POSE", "The rest pose to bind in; a and t apply to bipeds only.",                  \
      .choices = rig_form_rests}, .field = offsetof(settings, form.rest), .once = true}
// clang-format on

// The job's document in that form, with its roles saved. `rig` is that document's before, and the result's after.
document_t *rig_take_form(const job_t *job, const rig_form_t *form, known_rig_t *rig);
