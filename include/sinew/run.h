// Runs the stage that a set of options was made for. All arguments belong to one context; `report` may be NULL.
#pragma once

#include "sinew/document.h"

SINEW_API sinew_status sinew_run(const sinew_options *options, sinew_document *input, sinew_report *report,
                                 sinew_document **result);

// Reads, runs and writes. With a NULL `output`, the result is NAME.STAGE.EXT beside the input: in the
// format of the target, else in that of the input if it can hold the result, else GLB. An `output` that ends in ".*"
// gets its extension in that way too.
SINEW_API sinew_status sinew_run_file(const sinew_options *options, const char *input, const char *output,
                                      sinew_report *report);
