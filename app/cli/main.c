// The `sinew` command.
#include "arguments.h"
#include "base/heap.h"
#include "base/terminal.h"
#include "completion.h"
#include "help.h"
#include "manual.h"
#include "thumbnail.h"

#include <signal.h>
#include <stdio.h>

enum { EXIT_DONE, EXIT_NOT_DONE, EXIT_USAGE, EXIT_GATE_MISSED };

typedef struct {
    int argument_count;
    char **arguments;
    sinew_context *context;
    sinew_report *report;
    arena_t *arena;
    invocation_t invocation;
    console_t console;
} program_t;

static sinew_context *_Atomic running; // a signal handler takes no argument

// A second Ctrl-C ends the program at once.
static void cancel(int number)
{
    (void)signal(number, SIG_DFL);
    sinew_context *context = running;
    if (context)
        sinew_context_cancel(context); // NOLINT(bugprone-signal-handler): it only stores to an atomic flag
}

static void read_and_explain(void *argument)
{
    program_t *program = argument;
    const invocation_t *invocation = &program->invocation;
    program->arena = arena_create(program->context);
    read_arguments(program->arena, program->argument_count, program->arguments, &program->invocation);
    if (invocation->confines.count)
        PUSH(program->arena, program->invocation.confines, NULL);
    if (invocation->action == ACTION_VERSION)
        printf("sinew %s\n", sinew_version());
    else if (invocation->action == ACTION_REFERENCE)
        print_reference(program->arena);
    else if (invocation->action == ACTION_MAN)
        print_man_page(program->arena);
    else if (invocation->action == ACTION_COMPLETION)
        print_completion(program->arena, invocation->shell);
    else if (invocation->action == ACTION_HELP && invocation->options)
        print_stage_help(program->arena, sinew_options_stage(invocation->options));
    else if (invocation->action == ACTION_HELP && invocation->call.front)
        print_front_help(program->arena, invocation->call.front);
    else if (invocation->action == ACTION_HELP)
        print_overview();
}

static void run_stage(void *argument)
{
    program_t *program = argument;
    const invocation_t *invocation = &program->invocation;
    const front_call_t *call = &invocation->call;
    require_ok(program->context, sinew_context_set_threads(program->context, call->threads));
    sinew_context_confine(program->context, invocation->confines.items);
    sinew_context_set_memory_limit(program->context, (size_t)call->max_memory_mib << 20U);
    if (invocation->picture)
        thumbnail_require_possible(program->arena, invocation);
    require_ok(program->context,
               sinew_run_file(invocation->options, call->operands.items[0], call->output, program->report));
    if (invocation->picture)
        thumbnail_draw(program->arena, invocation, sinew_report_output(program->report));
}

static void run_front(void *argument)
{
    program_t *program = argument;
    front_call_t *call = &program->invocation.call;
    call->arena = call->findings.arena = program->arena;
    call->console = &program->console;
    call->results = json_new_object(call->arena);
    call->front->run(call);
    for (int i = 0; i < call->findings.list.count && !call->quiet; i++)
        console_finding(call->console, call->findings.list.items[i]);
    if (call->summary && !call->quiet)
        console_done(call->console, NULL, call->summary, !call->incomplete && !call->gate_missed);
    findings_to_json(call->arena, &call->findings, json_put_array(call->arena, call->results, "findings"));
    if (call->json)
        puts(json_print(call->arena, call->results, true));
}

static sinew_status run(program_t *program)
{
    const invocation_t *invocation = &program->invocation;
    program->console.lines = invocation->progress;
    if (!invocation->call.quiet || invocation->progress)
        sinew_context_set_progress(program->context, console_progress, &program->console);
    running = program->context;
    terminal_catch_signals(cancel);
    context_try(program->context, invocation->call.front ? run_front : run_stage, program);
    running = NULL;
    sinew_context_set_memory_limit(program->context, 0);
    return (sinew_status)program->context->failure;
}

static sinew_status print_json(const program_t *program, sinew_status outcome)
{
    const char *json = NULL;
    sinew_status status = sinew_report_add_error(program->report, outcome);
    if (status == SINEW_OK)
        status = sinew_report_json(program->report, &json);
    if (status == SINEW_OK)
        puts(json);
    return status;
}

static sinew_status tell_outcome(program_t *program, sinew_status outcome)
{
    const front_call_t *call = &program->invocation.call;
    const sinew_report *report = program->report;
    if (call->front && outcome == SINEW_OK)
        return outcome;
    if (!call->json)
        console_text(&program->console, sinew_report_text(report));
    for (int i = 0; i < sinew_report_finding_count(report) && !call->quiet; i++) {
        const sinew_finding found = sinew_report_finding(report, i);
        console_finding(&program->console,
                        (finding_t){found.code, (severity_t)found.severity, found.message, found.fix, found.count});
    }
    if (outcome != SINEW_OK)
        console_error(&program->console, sinew_context_error(program->context));
    else if (!call->quiet)
        console_done(&program->console, sinew_report_output(report), sinew_report_summary(report),
                     !sinew_report_gate_missed(report));
    const sinew_status printed = call->json ? print_json(program, outcome) : SINEW_OK;
    return outcome != SINEW_OK ? outcome : printed;
}

static sinew_status perform(program_t *program)
{
    program->context = sinew_context_create();
    if (!program->context || sinew_report_create(program->context, &program->report) != SINEW_OK) {
        console_error(&program->console, "out of memory");
        return SINEW_ERROR_MEMORY;
    }
    if (!context_try(program->context, read_and_explain, program))
        return tell_outcome(program, (sinew_status)program->context->failure);
    return program->invocation.action == ACTION_RUN ? tell_outcome(program, run(program)) : SINEW_OK;
}

int main(int count, char **arguments)
{
    heap_favour_speed();
    terminal_prepare();
    program_t program = {.argument_count = count, .arguments = arguments, .console = console_open()};
    sinew_status status = perform(&program);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        console_error(&program.console, "standard output could not be written");
        status = SINEW_ERROR_SYSTEM;
    }
    if (status != SINEW_OK && program.invocation.from_desktop)
        console_hold();
    const bool gate_missed =
        status == SINEW_OK && (sinew_report_gate_missed(program.report) || program.invocation.call.gate_missed);
    sinew_options_destroy(program.invocation.options);
    sinew_report_destroy(program.report);
    arena_close(program.arena);
    sinew_context_destroy(program.context);
    if (status == SINEW_OK && !program.invocation.call.incomplete)
        return gate_missed ? EXIT_GATE_MISSED : EXIT_DONE;
    return status == SINEW_ERROR_USAGE ? EXIT_USAGE : EXIT_NOT_DONE;
}
