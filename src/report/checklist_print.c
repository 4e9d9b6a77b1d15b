// A checklist as text and as JSON.
#include "base/buffer.h"
#include "body/plan_names.h"
#include "report/checklist_draft.h"

enum { TITLE_WIDTH = 19 };

const char *verdict_name(verdict_t verdict)
{
    static const char *const names[] = {"ready", "fix", "retopologise", "regenerate"};
    return names[verdict];
}

static void print_check(buffer_t *text, const check_t *check)
{
    if (!check->count) {
        buffer_format(text, "  ok    %s\n", check->title);
        return;
    }
    buffer_format(text, "  %s  %-*s %s\n", check->weight == VERDICT_READY ? "note" : "FAIL", TITLE_WIDTH, check->title,
                  check->message);
    if (check->place)
        buffer_format(text, "        %*s at: %s\n", TITLE_WIDTH, "", check->place);
    buffer_format(text, "        %*s fix: %s\n", TITLE_WIDTH, "", check->fix);
}

static void print_step(buffer_t *text, const step_t *step)
{
    buffer_format(text, "  sinew %s", step->stage);
    for (json_member_t option = json_first(step->options); option.key; option = json_next(option)) {
        buffer_format(text, " --%s", option.key);
        if (!json_boolean(option.value, false))
            buffer_format(text, " %s", json_string(option.value, json_print(text->arena, option.value, false)));
    }
    buffer_char(text, '\n');
}

static void print_notes(buffer_t *text, const json_t *notes)
{
    if (json_first(notes).key)
        buffer_text(text, "\nNotes:\n");
    for (json_member_t note = json_first(notes); note.key; note = json_next(note)) {
        if (json_kind(note.value) == JSON_STRING)
            buffer_format(text, "  %s: %s\n", note.key, json_string(note.value, ""));
        for (int i = 0; i < json_count(note.value); i++)
            buffer_format(text, "  %s: %s\n", note.key, json_string(json_at(note.value, i), ""));
    }
}

const char *checklist_text(arena_t *arena, const checklist_t *checklist)
{
    static const char *const advice[] = {"nothing needs mending",
                                         "run the commands above in order, each on the last result",
                                         "its edges need laying afresh before it is animated",
                                         "too little of the surface is sound to mend; make the model again"};
    const model_kind_t *kind = &checklist->kind;
    buffer_t text = {.arena = arena};
    buffer_format(&text, "Kind: %s", kind_name(kind->kind));
    if (kind->kind == KIND_DEFORMING)
        buffer_format(&text, " (%s)", plan_name(kind->plan));
    buffer_format(&text, ", because %s\nSize: %s wide, %s tall, %s deep; %s\n\n", kind->reason,
                  length_words(arena, checklist->size.x), length_words(arena, checklist->size.y),
                  length_words(arena, checklist->size.z),
                  counted(arena, checklist->triangles, "triangle", "triangles"));
    for (int c = 0; c < checklist->checks.count; c++)
        print_check(&text, &checklist->checks.items[c]);
    print_notes(&text, checklist->notes);
    if (checklist->step_count)
        buffer_text(&text, "\nHistory:\n");
    for (int s = 0; s < checklist->step_count; s++)
        print_step(&text, &checklist->history[s]);
    buffer_format(&text, "\nVerdict: %s (%s)\n", verdict_name(checklist->verdict), advice[checklist->verdict]);
    return buffer_string(&text);
}

static void put_check(arena_t *arena, json_t *entry, const check_t *check)
{
    json_put_string(arena, entry, "id", check->id);
    json_put_bool(arena, entry, "ok", !check->count);
    json_put_int(arena, entry, "count", check->count);
    if (!check->count)
        return;
    json_put_string(arena, entry, "verdict", verdict_name(check->weight));
    json_put_string(arena, entry, "message", check->message);
    json_put_string(arena, entry, "place", check->place ? check->place : "the whole model");
    json_put_string(arena, entry, "fix", check->fix);
    json_t *points = json_put_array(arena, entry, "points");
    for (int p = 0; p < check->point_count; p++)
        json_put_floats(arena, points, NULL, check->points[p].at, 3);
}

void checklist_to_json(arena_t *arena, json_t *object, const checklist_t *checklist)
{
    const model_kind_t *kind = &checklist->kind;
    json_put_string(arena, object, "kind", kind_name(kind->kind));
    json_put_float(arena, object, "kind_confidence", kind->confidence);
    json_put_string(arena, object, "plan", kind->kind == KIND_DEFORMING ? plan_name(kind->plan) : NULL);
    json_put_int(arena, object, "triangles", checklist->triangles);
    json_put_floats(arena, object, "size", checklist->size.at, 3);
    json_t *checks = json_put_array(arena, object, "checks");
    for (int c = 0; c < checklist->checks.count; c++)
        put_check(arena, json_put_object(arena, checks, NULL), &checklist->checks.items[c]);
    json_put_string(arena, object, "verdict", verdict_name(checklist->verdict));
    json_put_copy(arena, object, "notes", json_copy_object(arena, checklist->notes));
    json_t *history = json_put_array(arena, object, "history");
    for (int s = 0; s < checklist->step_count; s++) {
        json_t *entry = json_put_object(arena, history, NULL);
        json_put_string(arena, entry, "stage", checklist->history[s].stage);
        json_put_copy(arena, entry, "options", json_copy_object(arena, checklist->history[s].options));
    }
}
