// What the tools do: start jobs inside the given folders, and tell of them.
#pragma once

#include "queue/queue.h"

typedef struct {
    queue_t *queue;
    const char *batch;
    words_t folders; // real paths, and then NULL, which `count` leaves out. Relative paths start from the first.
    int time_limit;
} workplace_t;

void tools_list(arena_t *arena, json_t *tools);
bool tool_exists(const char *name);

// A tool has either answered, or leaves that to `tool_report` once its job has ended or so many seconds have passed.
typedef struct {
    json_t *result;
    int64_t job;
    double seconds;
} tool_answer_t;

tool_answer_t tool_call(arena_t *arena, const workplace_t *workplace, const char *name, const json_t *arguments);
json_t *tool_report(arena_t *arena, const queued_job_t *job);
json_t *tool_failure(arena_t *arena, const char *message);
