// A stage is declared once. Its flags, help, checks and reference page all come from this declaration.
#pragma once

#include "base/findings.h"
#include "doc/document.h"
#include "sinew/options.h"

// What a document may have.
typedef enum { ASSET_SKELETON = 1, ASSET_WEIGHTS = 2, ASSET_CLIPS = 4 } asset_t;

typedef LIST(const char *) texts_t;

typedef struct {
    const char *path; // for messages only
    bytes_t bytes;    // empty for one of the option's choices
    int choice;       // which of those, or -1
} input_file_t;

// The runner fills a field of the stage's settings from each option. A field that has no value is zero.
//
//   flag: bool          integer, choice: int        number, length: float        direction: vec3, unit
//   text, folder: const char *, or texts_t if it repeats
//   model: const document_t *       file: const input_file_t *       output: bytes_t *, for the stage to fill
typedef struct {
    sinew_option_info info;
    size_t field;          // offset in the settings
    unsigned brings;       // assets that the document need not have when this option is set
    const char *companion; // an option that must be set too, or NULL
    int group;             // options that share a group other than 0 exclude each other
} option_t;

typedef struct {
    arena_t *arena;   // for the new document and all that it points to
    arena_t *scratch; // lasts until the run has been reported
    const document_t *document;
    const void *settings;
    findings_t *findings;
    json_t *results;     // an object in `scratch`, to be given each result that the stage declares
    const char *summary; // to be set: one line on what was done
} job_t;

typedef struct {
    sinew_stage_info info;
    const option_t *options;
    const sinew_result_info *results;
    int option_count, result_count;
    size_t settings_size;
    unsigned needs, makes, spoils; // assets
    document_t *(*run)(job_t *job);
} stage_t;

extern const stage_t rig_stage, skin_stage, convert_stage;
