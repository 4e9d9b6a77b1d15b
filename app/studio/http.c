#include "studio/http.h"

#include <civetweb.h>

enum { LARGEST_PIECE = 1 << 24 }; // civetweb counts in ints

typedef struct {
    const char *headers;
    handler_t *handler;
    const void *user;
} server_t;

typedef struct {
    context_t context;
    const server_t *server;
    request_t request;
    response_t response;
} exchange_t;

response_t response_text(int status, const char *text)
{
    return (response_t){status, "text/plain; charset=utf-8", bytes_of_text(text)};
}

static size_t piece_of(size_t left)
{
    return left < LARGEST_PIECE ? left : LARGEST_PIECE;
}

bytes_t request_body(const request_t *request, size_t limit)
{
    context_t *context = arena_context(request->arena);
    const long long length = mg_get_request_info(request->connection)->content_length;
    if (length < 0)
        fail(context, FAILURE_USAGE, "the request does not say how long it is");
    if ((unsigned long long)length > limit)
        fail(context, FAILURE_LIMIT, "that is over the limit of %zu MiB", limit >> 20U);
    const size_t size = (size_t)length;
    uint8_t *data = NEW(request->arena, uint8_t, size + 1);
    for (size_t at = 0; at < size;) {
        const int got = mg_read(request->connection, data + at, piece_of(size - at));
        if (got <= 0)
            fail(context, FAILURE_INPUT, "the request was cut short");
        at += (size_t)got;
    }
    return (bytes_t){data, size};
}

static void answer(void *argument)
{
    exchange_t *exchange = argument;
    exchange->request.arena = arena_create(&exchange->context);
    exchange->response = exchange->server->handler(exchange->server->user, &exchange->request);
}

static int status_of(failure_t failure)
{
    if (failure == FAILURE_USAGE || failure == FAILURE_INPUT)
        return HTTP_BAD_REQUEST;
    return failure == FAILURE_LIMIT ? HTTP_TOO_LARGE : HTTP_SERVER_ERROR;
}

static void send_response(struct mg_connection *connection, const char *headers, const response_t *response)
{
    const bytes_t body = response->body;
    // On Windows, civetweb formats with a C library that has no %zu.
    mg_printf(connection, "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %llu\r\nConnection: close\r\n%s\r\n",
              response->status, mg_get_response_code_text(connection, response->status), response->type,
              (unsigned long long)body.size, headers);
    for (size_t at = 0; at < body.size; at += LARGEST_PIECE)
        if (mg_write(connection, body.data + at, piece_of(body.size - at)) <= 0)
            return;
}

// Takes every request, so that none reaches civetweb's own handling of files and scripts.
static int take_request(struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    struct mg_server_port port = {0};
    mg_get_server_ports(mg_get_context(connection), 1, &port);
    exchange_t exchange = {.server = info->user_data,
                           .request = {.method = info->request_method,
                                       .path = info->local_uri ? info->local_uri : "",
                                       .host = mg_get_header(connection, "Host"),
                                       .origin = mg_get_header(connection, "Origin"),
                                       .port = port.port,
                                       .connection = connection}};
    if (!context_try(&exchange.context, answer, &exchange))
        exchange.response = response_text(status_of(exchange.context.failure), exchange.context.message);
    send_response(connection, exchange.server->headers, &exchange.response);
    arena_close(exchange.request.arena);
    return exchange.response.status;
}

static void stop(void *running)
{
    mg_stop(running);
    mg_exit_library();
}

int http_serve(arena_t *arena, int port, const char *headers, handler_t *handler, const void *user)
{
    server_t *server = COPY(arena, server_t, (&(server_t){headers, handler, user}), 1);
    // clang-format off
    const char *settings[] = {"listening_ports", arena_format(arena, "127.0.0.1:%d", port),
                              "num_threads", "12", // a browser holds up to six connections a tab
                              "tcp_nodelay", "1",
                              "access_control_allow_origin", "",
                              "access_control_allow_methods", "",
                              NULL};
    // clang-format on
    mg_init_library(0);
    struct mg_context *running = mg_start(&(struct mg_callbacks){.begin_request = take_request}, server, settings);
    if (!running) {
        mg_exit_library();
        fail(arena_context(arena), FAILURE_SYSTEM,
             "cannot listen on 127.0.0.1:%d; choose another --port, or leave it out to get a free one", port);
    }
    arena_adopt(arena, running, stop);
    struct mg_server_port bound = {0};
    mg_get_server_ports(running, 1, &bound);
    return bound.port;
}
