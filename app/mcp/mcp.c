// sinew mcp: the Model Context Protocol on standard input and output, as lines of JSON-RPC.
#include "base/clock.h"
#include "base/folder.h"
#include "base/inbox.h"
#include "base/text.h"
#include "mcp/tools.h"

#include <stdio.h>

enum { PARSE_ERROR = -32700, INVALID_REQUEST = -32600, METHOD_NOT_FOUND = -32601, INVALID_PARAMS = -32602 };
enum { BUSY_MS = 20, IDLE_MS = 250, LONGEST_LINE = 1 << 22 };

static const char *const VERSIONS[] = {"2025-11-25", "2025-06-18", "2024-11-05"}; // 2025-03-26 alone has batches
static const char INSTRUCTIONS[] =
    "Sinew rigs, animates, repairs and converts 3D model files. To add a skeleton or make a model posable, call rig; "
    "never script bones or weights yourself. Most tools only start a job: call wait_for_job, and look at its picture, "
    "before you say that the work is done. A tool also takes the arguments of the steps that it runs, such as "
    "convert's. Files must lie in these folders, and relative paths start from the first: ";

static const sinew_option_info options[] = {
    {"time-limit", SINEW_OPTION_INTEGER, "S", "Stop a job that takes longer; 0 is no limit.", .preset = "600",
     .high = 1 << 24},
    QUEUE_OPTION,
};

// A call that is answered when its job has ended.
typedef struct {
    arena_t *arena;
    const json_t *id;
    int64_t job;
    double deadline;
} waiter_t;

typedef struct {
    arena_t *arena;
    workplace_t workplace;
    LIST(waiter_t) waiters;
} server_t;

typedef struct {
    server_t *server;
    arena_t *arena;
    bytes_t line;
    const json_t *id, *params, *message;
    tool_answer_t answer;
} exchange_t;

static void send(arena_t *arena, const json_t *id, const char *key, const json_t *body)
{
    json_t *message = json_new_object(arena);
    json_put_string(arena, message, "jsonrpc", "2.0");
    if (id)
        json_put_copy(arena, message, "id", id);
    json_put_copy(arena, message, key, body);
    if (puts(json_print(arena, message, false)) < 0 || fflush(stdout))
        fail(arena_context(arena), FAILURE_SYSTEM, "the client has stopped reading");
}

static void send_error(const exchange_t *exchange, int code, const char *message)
{
    json_t *error = json_new_object(exchange->arena);
    json_put_int(exchange->arena, error, "code", code);
    json_put_string(exchange->arena, error, "message", message);
    send(exchange->arena, exchange->id, "error", error);
}

static json_t *greeting(const exchange_t *exchange)
{
    arena_t *arena = exchange->arena;
    const int asked =
        text_index(json_string(json_get(exchange->params, "protocolVersion"), ""), VERSIONS, COUNT_OF(VERSIONS));
    json_t *result = json_new_object(arena), *about = json_put_object(arena, result, "serverInfo");
    json_put_string(arena, result, "protocolVersion", VERSIONS[asked < 0 ? 0 : asked]);
    json_put_object(arena, json_put_object(arena, result, "capabilities"), "tools");
    json_put_string(arena, about, "name", "sinew");
    json_put_string(arena, about, "version", sinew_version());
    const words_t folders = exchange->server->workplace.folders;
    buffer_t text = {.arena = arena};
    for (int i = 0; i < folders.count; i++)
        buffer_format(&text, "%s%s", i ? ", " : INSTRUCTIONS, folders.items[i]);
    json_put_string(arena, result, "instructions", buffer_string(&text));
    return result;
}

static void call_tool(void *argument)
{
    exchange_t *exchange = argument;
    exchange->answer =
        tool_call(exchange->arena, &exchange->server->workplace, json_string(json_get(exchange->params, "name"), ""),
                  json_get(exchange->params, "arguments"));
}

// A tool's failure is a result, so that the agent reads it.
static void answer_call(exchange_t *exchange)
{
    context_t *context = arena_context(exchange->arena);
    const char *name = json_string(json_get(exchange->params, "name"), "");
    const json_t *arguments = json_get(exchange->params, "arguments");
    if (!tool_exists(name)) {
        send_error(exchange, INVALID_PARAMS, arena_format(exchange->arena, "there is no tool '%s'", name));
    } else if (arguments && json_kind(arguments) != JSON_OBJECT) {
        send_error(exchange, INVALID_PARAMS, "\"arguments\" must be an object");
    } else if (!context_try(context, call_tool, exchange)) {
        send(exchange->arena, exchange->id, "result", tool_failure(exchange->arena, context->message));
    } else if (exchange->answer.result) {
        send(exchange->arena, exchange->id, "result", exchange->answer.result);
    } else {
        PUSH(exchange->server->arena, exchange->server->waiters,
             {exchange->arena, exchange->id, exchange->answer.job, clock_seconds() + exchange->answer.seconds});
        exchange->arena = NULL;
    }
}

static void drop_waiter(server_t *server, int index)
{
    arena_close(server->waiters.items[index].arena);
    server->waiters.items[index] = server->waiters.items[--server->waiters.count];
}

// The job goes on: only the waiting is given up.
static void give_up(const exchange_t *exchange)
{
    const char *id = json_print(exchange->arena, json_get(exchange->params, "requestId"), false);
    for (int i = exchange->server->waiters.count - 1; i >= 0; i--)
        if (text_equal(id, json_print(exchange->arena, exchange->server->waiters.items[i].id, false)))
            drop_waiter(exchange->server, i);
}

static void dispatch(exchange_t *exchange)
{
    arena_t *arena = exchange->arena;
    const char *method = json_string(json_get(exchange->message, "method"), NULL);
    json_t *result = json_new_object(arena);
    const json_t *message = exchange->message, *id = json_get(message, "id");
    exchange->id = json_kind(id) == JSON_STRING || json_kind(id) == JSON_NUMBER ? id : NULL;
    exchange->params = json_get(message, "params");
    if (!method && (json_has(message, "result") || json_has(message, "error")))
        return; // a response is never answered
    if (!method || !text_equal(json_string(json_get(message, "jsonrpc"), ""), "2.0") ||
        (json_has(message, "id") && !exchange->id)) {
        send_error(exchange, INVALID_REQUEST,
                   "a request has \"jsonrpc\": \"2.0\", a \"method\", and an \"id\" that is text or a number");
    } else if (!exchange->id) {
        if (text_equal(method, "notifications/cancelled"))
            give_up(exchange);
    } else if (text_equal(method, "initialize")) {
        send(arena, exchange->id, "result", greeting(exchange));
    } else if (text_equal(method, "ping")) {
        send(arena, exchange->id, "result", result);
    } else if (text_equal(method, "tools/list") && json_get(exchange->params, "cursor")) {
        send_error(exchange, INVALID_PARAMS, "the list has one page, and no cursor");
    } else if (text_equal(method, "tools/list")) {
        tools_list(arena, json_put_array(arena, result, "tools"));
        send(arena, exchange->id, "result", result);
    } else if (text_equal(method, "tools/call")) {
        answer_call(exchange);
    } else {
        send_error(exchange, METHOD_NOT_FOUND, arena_format(arena, "there is no method '%s'", method));
    }
}

static void parse(void *argument)
{
    exchange_t *exchange = argument;
    exchange->message = json_parse(exchange->arena, exchange->line, JSON_DEFAULT_LIMITS);
}

static void take_line(server_t *server, bytes_t line)
{
    exchange_t exchange = {server, arena_open(server->arena), .line = line};
    if (context_try(arena_context(server->arena), parse, &exchange))
        dispatch(&exchange);
    else
        send_error(&exchange, PARSE_ERROR, arena_context(server->arena)->message);
    arena_close(exchange.arena);
}

// Leaves the start of a line that has yet to end.
static void take_lines(server_t *server, buffer_t *text)
{
    size_t start = 0;
    for (size_t at = 0; at < text->size; at++) {
        if (text->data[at] != '\n')
            continue;
        if (at - start > (size_t)(at > start && text->data[at - 1] == '\r'))
            take_line(server, (bytes_t){text->data + start, at - start});
        start = at + 1;
    }
    if (start)
        memmove(text->data, text->data + start, text->size - start);
    text->size -= start;
    if (text->size > LONGEST_LINE)
        fail(arena_context(server->arena), FAILURE_LIMIT, "a message is over %d MiB; give files by their paths",
             LONGEST_LINE >> 20);
}

static void answer_waiters(server_t *server)
{
    for (int i = server->waiters.count - 1; i >= 0; i--) {
        const waiter_t *waiter = &server->waiters.items[i];
        arena_t *scratch = arena_open(server->arena);
        const queued_job_t job = queue_find(scratch, server->workplace.queue, waiter->job);
        if (!job.id || job_ended(&job) || clock_seconds() >= waiter->deadline) {
            send(scratch, waiter->id, "result",
                 job.id ? tool_report(scratch, &job) : tool_failure(scratch, "the job was removed"));
            drop_waiter(server, i);
        }
        arena_close(scratch);
    }
}

static workplace_t workplace_of(const front_call_t *call)
{
    arena_t *arena = call->arena;
    if (!call->operands.count || call->json)
        fail(arena_context(arena), FAILURE_USAGE, "name the folders that the agent may use, with no --json, as in: %s",
             call->front->info.example);
    workplace_t workplace = {.batch = "mcp", .time_limit = front_number(call, "time-limit")};
    for (int i = 0; i < call->operands.count; i++) {
        if (!folder_exists(call->operands.items[i]))
            fail(arena_context(arena), FAILURE_SYSTEM, "%s: there is no such folder; check the path",
                 call->operands.items[i]);
        PUSH(arena, workplace.folders, folder_resolve(arena, call->operands.items[i]));
        workplace.batch = arena_format(arena, "%s %s", workplace.batch, workplace.folders.items[i]);
    }
    PUSH(arena, workplace.folders, NULL);
    workplace.folders.count--;
    workplace.queue = queue_open(arena, front_text(call, "queue"));
    return workplace;
}

static void run(front_call_t *call)
{
    context_t *context = arena_context(call->arena);
    context->on_progress = NULL;
    server_t server = {call->arena, .workplace = workplace_of(call)};
    inbox_t *inbox = inbox_open(call->arena);
    buffer_t text = {.arena = call->arena};
    while (!atomic_load(&context->cancelled) && inbox_take(inbox, &text, server.waiters.count ? BUSY_MS : IDLE_MS)) {
        take_lines(&server, &text);
        answer_waiters(&server);
    }
}

const front_t mcp_front = {
    .info = {"mcp", "Serve the commands to an AI agent, by the Model Context Protocol.",
             "Speaks on standard input and output. The agent gets a tool for each command and for its jobs, and can "
             "read and write only inside the folders that are named here. Jobs go on when the server ends.",
             "sinew mcp ~/models"},
    .operands = "DIR...",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
