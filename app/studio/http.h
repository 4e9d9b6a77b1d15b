// An HTTP server on the loopback address, over civetweb.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TOO_LARGE = 413,
    HTTP_SERVER_ERROR = 500,
};

typedef struct {
    arena_t *arena; // of this request alone, with a context of its own
    const char *method;
    const char *path;          // decoded, and without its query
    const char *host, *origin; // those headers, or NULL
    int port;                  // that it came in on
    struct mg_connection *connection;
} request_t;

typedef struct {
    int status;
    const char *type;
    bytes_t body;
} response_t;

// Is called on several threads at once. If it fails, the message is the response.
typedef response_t handler_t(const void *user, const request_t *request);

// Serves until the arena closes. Each response gets `headers`, which are whole lines. Returns the port, which the
// system chooses if it is 0.
int http_serve(arena_t *arena, int port, const char *headers, handler_t *handler, const void *user);

// Fails if it is longer than `limit`, before any of it is read.
bytes_t request_body(const request_t *request, size_t limit);

response_t response_text(int status, const char *text);
