// What the user should know about a result that was nevertheless made.
#pragma once

#include "base/json.h"

typedef enum { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR } severity_t;

typedef struct {
    const char *code; // stable, in snake_case: scripts match on it
    severity_t severity;
    const char *message;
    const char *fix; // or NULL
    int count;       // how often it arose
} finding_t;

// Start one as `findings_t findings = {.arena = arena}`.
typedef struct {
    arena_t *arena;
    LIST(finding_t) list;
} findings_t;

// Copies its texts. A repeat is counted, not listed; so is every message of one code after the first few.
void findings_add(findings_t *findings, severity_t severity, const char *code, const char *fix, const char *format, ...)
    PRINTF_LIKE(5, 6);

// The first finding with this code, or NULL.
const finding_t *findings_find(const findings_t *findings, const char *code);

void findings_withdraw(findings_t *findings, const char *code);

const char *severity_name(severity_t severity);

// Both with an array of objects, as --json prints them. Reading adds to those that are there.
void findings_to_json(arena_t *arena, const findings_t *findings, json_t *list);
void findings_from_json(findings_t *findings, const json_t *list);
