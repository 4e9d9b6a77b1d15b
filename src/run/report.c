#include "run/report.h"

#include "run/call.h"

#include <assert.h>

_Static_assert((int)SINEW_SEVERITY_WARNING == SEVERITY_WARNING && (int)SINEW_SEVERITY_ERROR == SEVERITY_ERROR,
               "the public severities are the library's");

typedef struct {
    sinew_report *report;
    sinew_status status;
    const char *json;
} request_t;

static sinew_report *report_new(arena_t *arena)
{
    sinew_report *report = NEW(arena, sinew_report, 1);
    *report = (sinew_report){.arena = arena, .findings = {.arena = arena}};
    return report;
}

sinew_report *report_or_spare(arena_t *scratch, sinew_report *report)
{
    return report ? report : report_new(scratch);
}

static const char *kept(sinew_report *report, const char *text)
{
    return text ? arena_format(report->arena, "%s", text) : NULL;
}

void report_set_run(sinew_report *report, outcome_of_run_t run)
{
    report->last = (outcome_of_run_t){json_copy_object(report->arena, run.results), kept(report, run.summary),
                                      kept(report, run.text), kept(report, run.output), run.gate_missed};
}

void report_clear_run(sinew_report *report)
{
    if (report)
        report->last = (outcome_of_run_t){0};
}

static void create(call_t *call)
{
    *(sinew_report **)call->arguments = report_new(call_keep(call));
}

sinew_status sinew_report_create(sinew_context *context, sinew_report **report)
{
    *report = NULL;
    return call_guarded(context, create, report);
}

void sinew_report_destroy(sinew_report *report)
{
    if (report)
        arena_close(report->arena);
}

int sinew_report_finding_count(const sinew_report *report)
{
    return report->findings.list.count;
}

sinew_finding sinew_report_finding(const sinew_report *report, int index)
{
    assert(index >= 0 && index < report->findings.list.count);
    const finding_t *finding = &report->findings.list.items[index];
    return (sinew_finding){finding->code, (sinew_severity)finding->severity, finding->message, finding->fix,
                           finding->count};
}

const char *sinew_report_summary(const sinew_report *report)
{
    return report->last.summary ? report->last.summary : "";
}

const char *sinew_report_text(const sinew_report *report)
{
    return report->last.text ? report->last.text : "";
}

bool sinew_report_gate_missed(const sinew_report *report)
{
    return report->last.gate_missed;
}

const char *sinew_report_output(const sinew_report *report)
{
    return report->last.output;
}

static void print(call_t *call)
{
    request_t *request = call->arguments;
    const sinew_report *report = request->report;
    arena_t *arena = call->scratch;
    json_t *object = json_new_object(arena);
    if (report->last.output)
        json_put_string(arena, object, "output", report->last.output);
    for (json_member_t member = json_first(report->last.results); member.key; member = json_next(member))
        json_put_copy(arena, object, member.key, member.value);
    findings_to_json(arena, &report->findings, json_put_array(arena, object, "findings"));
    request->json = json_print(report->arena, object, false);
}

sinew_status sinew_report_json(sinew_report *report, const char **json)
{
    request_t request = {.report = report};
    const sinew_status status = call_guarded(arena_context(report->arena), print, &request);
    *json = request.json;
    return status;
}

static void add_error(call_t *call)
{
    static const char *const codes[] = {
        [SINEW_ERROR_USAGE] = "wrong_usage",    [SINEW_ERROR_INPUT] = "bad_input",
        [SINEW_ERROR_SYSTEM] = "file_error",    [SINEW_ERROR_LIMIT] = "over_limit",
        [SINEW_ERROR_MEMORY] = "out_of_memory", [SINEW_ERROR_CANCELLED] = "cancelled",
    };
    const request_t *request = call->arguments;
    if (request->status != SINEW_OK)
        findings_add(&request->report->findings, SEVERITY_ERROR, codes[request->status], NULL, "%s",
                     arena_context(call->scratch)->message);
}

sinew_status sinew_report_add_error(sinew_report *report, sinew_status status)
{
    return call_guarded(arena_context(report->arena), add_error, &(request_t){.report = report, .status = status});
}
