#include "base/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES_OF_A_CODE = 8, MOST_COUNTED = 1 << 28 };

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

void findings_withdraw(findings_t *findings, const char *code)
{
    int kept = 0;
    for (int i = 0; i < findings->list.count; i++)
        if (strcmp(findings->list.items[i].code, code) != 0)
            findings->list.items[kept++] = findings->list.items[i];
    findings->list.count = kept;
}

const char *severity_name(severity_t severity)
{
    static const char *const NAMES[] = {"info", "warning", "error"};
    return NAMES[severity];
}

static void put_finding(arena_t *arena, json_t *entry, const finding_t *finding)
{
    json_put_string(arena, entry, "code", finding->code);
    json_put_string(arena, entry, "severity", severity_name(finding->severity));
    json_put_string(arena, entry, "message", finding->message);
    if (finding->fix)
        json_put_string(arena, entry, "fix", finding->fix);
    json_put_int(arena, entry, "count", finding->count);
}

void findings_to_json(arena_t *arena, const findings_t *findings, json_t *list)
{
    for (int i = 0; i < findings->list.count; i++)
        put_finding(arena, json_put_object(arena, list, NULL), &findings->list.items[i]);
}

void findings_from_json(findings_t *findings, const json_t *list)
{
    for (int i = 0; i < json_count(list); i++) {
        const json_t *entry = json_at(list, i);
        const char *code = json_string(json_get(entry, "code"), ""),
                   *message = json_string(json_get(entry, "message"), "");
        severity_t severity = SEVERITY_ERROR;
        while (severity && strcmp(severity_name(severity), json_string(json_get(entry, "severity"), "")) != 0)
            severity--;
        findings_add(findings, severity, code, json_string(json_get(entry, "fix"), NULL), "%s", message);
        finding_t *added = earlier_finding(findings, code, message);
        const double count = json_number(json_get(entry, "count"), 1);
        if (added && count > 1 && count < MOST_COUNTED)
            added->count += (int)count - 1;
    }
}
