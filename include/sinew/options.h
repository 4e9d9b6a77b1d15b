// The stages, their options, and a set of values for one run. docs/reference.md is generated from these tables.
#pragma once

#include "sinew/context.h"

#include <stdbool.h>

typedef enum {
    SINEW_OPTION_FLAG, // "true" or "false"; NULL is "true"
    SINEW_OPTION_INTEGER,
    SINEW_OPTION_CHOICE,
    SINEW_OPTION_TEXT,
    SINEW_OPTION_DIRECTION, // "+x" to "-z", or "X,Y,Z"
    SINEW_OPTION_FOLDER,
    SINEW_OPTION_MODEL,  // the path of a further model to read
    SINEW_OPTION_FILE,   // the path of another kind of file to read, or one of `choices`, which are built in
    SINEW_OPTION_OUTPUT, // the path of a further file to write
    SINEW_OPTION_NUMBER,
    SINEW_OPTION_LENGTH, // metres, or a number followed by mm, cm, m, in or ft
} sinew_option_type;

// The library owns every description below, and later versions may add fields at their ends.
typedef struct {
    const char *name; // the flag without its dashes
    sinew_option_type type;
    const char *value; // what help calls the value, which gives its unit; NULL for a flag
    const char *help;
    const char *preset;         // the value when none is set, or NULL
    double low, high;           // of an integer, a number or a length
    const char *const *choices; // ends with NULL
    bool repeats;               // each value set is added to the others
    bool list;                  // on a command line, one flag takes several values
    bool common;                // every stage has it
} sinew_option_info;

// A field of the report's JSON.
typedef struct {
    const char *name, *help;
} sinew_result_info;

typedef struct {
    const char *name, *summary, *help;
    const char *example; // a command line
} sinew_stage_info;

// Each returns NULL past the last one.
SINEW_API const sinew_stage_info *sinew_stage_at(int index);
SINEW_API const sinew_option_info *sinew_stage_option(const sinew_stage_info *stage, int index);
SINEW_API const sinew_result_info *sinew_stage_result(const sinew_stage_info *stage, int index);

// The other stages that this one may run, to supply what it needs or to save its result. It takes their options too.
SINEW_API const sinew_stage_info *sinew_stage_lender(const sinew_stage_info *stage, int index);

typedef enum { SINEW_PRODUCT_MODEL, SINEW_PRODUCT_REPORT, SINEW_PRODUCT_PICTURE } sinew_product;

// What a run on files writes. A report is no file.
SINEW_API sinew_product sinew_stage_product(const sinew_stage_info *stage);

typedef enum { SINEW_NEEDS, SINEW_MAKES, SINEW_SPOILS } sinew_relation;

// What a model must have for the stage, has after it, or loses by it, such as "skeleton".
SINEW_API const char *sinew_stage_asset(const sinew_stage_info *stage, sinew_relation relation, int index);

typedef struct sinew_options sinew_options;

SINEW_API sinew_status sinew_options_create(sinew_context *context, const char *stage, sinew_options **options);
SINEW_API void sinew_options_destroy(sinew_options *options);
SINEW_API const sinew_stage_info *sinew_options_stage(const sinew_options *options);

// The value is written as on the command line. It is checked and copied now; a file is opened only by the run.
SINEW_API sinew_status sinew_options_set(sinew_options *options, const char *name, const char *value);
