// What the studio answers. Every address starts with its token: /TOKEN/ is the page, and web/src/server.ts has the
// rest.
#pragma once

#include "studio/http.h"

#include <stdint.h>

typedef struct {
    const char *token;
    const char *folder; // a real path, and the name of the studio's batch in the queue
    const char *queue;
    size_t upload_limit;
    struct {
        const char *name, *file; // its own name, or NULL if there is none; the page's name for its copy
        int64_t job;
    } opening;              // the model on the command line
    atomic_bool *submitted; // is set when a job has been queued
} studio_t;

extern const char STUDIO_HEADERS[];

// A `handler_t` whose user is a `studio_t`.
response_t studio_answer(const void *user, const request_t *request);
