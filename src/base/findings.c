#include "base/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES_OF_A_CODE = 8 };

static finding_t *earlier_finding(findings_t *findings, const char *code, const char *message)
{
    int seen = 0;
    for (int i = 0; i < findings->list.count; i++) {
        finding_t *finding = &findings->list.items[i];
        if (strcmp(finding->code, code) != 0)
            continue;
        if (strcmp(finding->message, message) == 0 || ++seen == MOST_MESSAGES_OF_A_CODE)
            return finding;
    }
    return NULL;
}

void findings_add(findings_t *findings, severity_t severity, const char *code, const char *fix, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    finding_t *earlier = earlier_finding(findings, code, message);
    if (earlier) {
        earlier->count++;
        return;
    }
    arena_t *arena = findings->arena;
    PUSH(arena, findings->list,
         {.code = arena_format(arena, "%s", code),
          .severity = severity,
          .message = arena_format(arena, "%s", message),
          .fix = fix ? arena_format(arena, "%s", fix) : NULL,
          .count = 1});
}

const finding_t *findings_find(const findings_t *findings, const char *code)
{
    for (int i = 0; i < findings->list.count; i++)
        if (strcmp(findings->list.items[i].code, code) == 0)
            return &findings->list.items[i];
    return NULL;
}

const char *severity_name(severity_t severity)
{
    static const char *const NAMES[] = {"info", "warning", "error"};
    return NAMES[severity];
}
