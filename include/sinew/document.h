// A model in memory. A document never changes: a stage gives a new one. They may be destroyed in any order.
#pragma once

#include "sinew/options.h"
#include "sinew/report.h"

typedef struct sinew_document sinew_document;

// The format follows the content. `options`, of any stage, gives the limits and `assets`. It and `report` may be NULL.
SINEW_API sinew_status sinew_document_read(sinew_context *context, const char *path, const sinew_options *options,
                                           sinew_report *report, sinew_document **document);

// Whether the name ends as those of the formats that Sinew reads do.
SINEW_API bool sinew_is_model_name(const char *path);

// The format follows the extension. A failure leaves the file as it was. `report` may be NULL.
SINEW_API sinew_status sinew_document_write(const sinew_document *document, const char *path, sinew_report *report);

SINEW_API void sinew_document_destroy(sinew_document *document);
