#include "run/document.h"

#include "run/call.h"
#include "run/options.h"
#include "run/outputs.h"
#include "run/report.h"

typedef struct {
    const char *path;
    const sinew_options *options;
    sinew_report *report;
    const sinew_document *to_write;
    sinew_document *read;
} request_t;

sinew_document *document_handle(arena_t *arena, const document_t *document, sinew_document *source)
{
    sinew_document *handle = NEW(arena, sinew_document, 1);
    *handle = (sinew_document){arena, document, source, .holders = 1};
    if (source)
        source->holders++;
    return handle;
}

void sinew_document_destroy(sinew_document *document)
{
    while (document && --document->holders == 0) {
        sinew_document *source = document->source;
        arena_close(document->arena);
        document = source;
    }
}

static void read_document(call_t *call)
{
    request_t *request = call->arguments;
    const read_options_t reading = options_for_reading(request->options);
    findings_t *findings = &report_or_spare(call->scratch, request->report)->findings;
    arena_t *arena = call_keep(call);
    request->read = document_handle(arena, io_read(arena, request->path, &reading, findings), NULL);
}

sinew_status sinew_document_read(sinew_context *context, const char *path, const sinew_options *options,
                                 sinew_report *report, sinew_document **document)
{
    request_t request = {.path = path, .options = options, .report = report};
    const sinew_status status = call_guarded(context, read_document, &request);
    *document = request.read;
    return status;
}

static void write_document(call_t *call)
{
    const request_t *request = call->arguments;
    file_set_t files = {0};
    encode_result(call->scratch, request->to_write->document, &request->to_write->saving, request->path,
                  &report_or_spare(call->scratch, request->report)->findings, &files);
    file_write_set(call->scratch, &files);
}

sinew_status sinew_document_write(const sinew_document *document, const char *path, sinew_report *report)
{
    request_t request = {.path = path, .report = report, .to_write = document};
    return call_guarded(arena_context(document->arena), write_document, &request);
}

bool sinew_is_model_name(const char *path)
{
    return io_can_read(path);
}
