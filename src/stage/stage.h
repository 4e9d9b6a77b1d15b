// A stage is declared once. Its flags, help, checks and reference page all come from this declaration.
#pragma once

#include "base/findings.h"
#include "io/io.h"
#include "sinew/options.h"

// What a document may have.
typedef enum { ASSET_SKELETON = 1, ASSET_WEIGHTS = 2, ASSET_CLIPS = 4, ASSET_UVS = 8 } asset_t;

typedef LIST(const char *) texts_t;

typedef struct {
    const char *path; // for messages only
    bytes_t bytes;    // empty for one of the option's choices
    int choice;       // which of those, or -1
} input_file_t;

typedef struct {
    const char *path; // for messages and names only
    const document_t *document;
} input_model_t;
typedef LIST(input_model_t) input_models_t;

// The runner fills a field of the stage's settings from each option. A field that has no value is zero.
//
//   flag: bool          integer, choice: int        number, length: float        direction: vec3, unit
//   text, folder: const char *, or texts_t if it repeats
//   model: const document_t *, or input_models_t if it repeats, and then a folder stands for the models in it
//   file: const input_file_t *       output: bytes_t *, for the stage to fill
typedef struct {
    sinew_option_info info;
    size_t field;          // offset in the settings
    unsigned brings;       // assets that the document need not have when this option is set
    const char *companion; // an option that must be set too, or NULL
    int group;             // options that share a group other than 0 exclude each other
    bool once;             // left unset if an earlier stage of the run has taken an option of this name
    const char *overrides; // names, between spaces, of options that a target does not set when this one is set
} option_t;

// A further file, named as the result is with `ending` in place of its extension: ".clips.json". For a document, the
// result's extension follows the ending: "@walk", "_LOD1".
typedef struct {
    const char *ending;
    bytes_t bytes;
    const document_t *document;
    const char *name; // instead of an ending, for a file that all the models in a folder share
    bool is_level;    // the document is a level of detail, which `convert` fits to the target as it does the model
} attachment_t;

#define CONTRACT_ENDING ".contract.json"

// How the result is to be saved. All that it points to lives in the job's `arena`.
typedef struct {
    write_options_t options;
    LIST(attachment_t) attachments;
} saving_t;

typedef struct {
    arena_t *arena;             // for the new document and all that it points to
    arena_t *scratch;           // lasts until the run has been reported
    const document_t *document; // has what the stage needs
    const document_t *given;    // as it was before that was supplied, for a stage that only borrows it
    const input_file_t *source; // the file that the run began with, or NULL
    const char *extension;      // of the file that the result will be saved as, in lower case; or ""
    const void *settings;
    findings_t *findings;
    saving_t *saving;
    json_t *results;     // an object in `scratch`, to be given each result that the stage declares
    const char *summary; // to be set: one line on what was done
    const char *text;    // may be set: what a person should be shown on standard output
    bytes_t picture;     // to be set by a stage that makes one
    bool gate_missed;    // the run is done, but the result is not what the user required
} job_t;

typedef enum { PRODUCT_MODEL, PRODUCT_REPORT, PRODUCT_PICTURE } product_t;

typedef struct stage {
    sinew_stage_info info;
    const option_t *options;
    const sinew_result_info *results;
    int option_count, result_count;
    size_t settings_size;
    product_t product;
    // The runner supplies a need by running the first stage that makes it, whose options this one then takes too.
    unsigned needs, makes, spoils;
    unsigned (*needs_now)(const job_t *job); // which of `needs` hold for this model and these settings; NULL for all
    bool insists;                            // a model that lacks a need is refused instead
    const char *settles;                     // the code of an earlier step's finding that it remedies, or NULL
    bool conducts;                  // it runs other stages by a recipe, takes all their options, and has no `run`
    document_t *(*run)(job_t *job); // returns NULL unless the product is a model
} stage_t;

extern const stage_t animate_stage, bake_stage, convert_stage, correctives_stage, inspect_stage, lod_stage,
    normalize_stage, parts_stage, polish_stage, pose_stage, render_stage, repair_stage, retarget_stage, retopo_stage,
    review_stage, rig_stage, skin_stage, unwrap_stage;
