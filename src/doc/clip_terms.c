#include "doc/clip_terms.h"

#include "math/vec3.h"

enum { MOST_ENTRIES = 1 << 16, MOST_PRIORITY = 1000000 };
static const double LARGEST = 1e9;
static const float SAME_TIME = 1e-4f; // seconds

static const char *const TRAVELS[] = {
    [TRAVEL_UNKNOWN] = "unknown", [TRAVEL_IN_PLACE] = "in_place", [TRAVEL_ROOT] = "root", [TRAVEL_HIPS] = "hips", NULL};

static void put_text(arena_t *arena, json_t *object, const char *key, const char *text)
{
    if (text)
        json_put_string(arena, object, key, text);
}

static void put_amount(arena_t *arena, json_t *object, const char *key, float amount)
{
    if (amount != 0)
        json_put_float(arena, object, key, amount);
}

static void put_windows(arena_t *arena, json_t *object, const char *key, const clip_windows_t *windows)
{
    for (int i = 0; i < windows->count; i++)
        json_put_floats(arena, json_open_array(arena, object, key), NULL,
                        (float[]){windows->items[i].start, windows->items[i].end}, 2);
}

void terms_print(arena_t *arena, const clip_terms_t *terms, json_t *object)
{
    json_put_bool(arena, object, "loop", terms->loop);
    json_put_string(arena, object, "root_motion", TRAVELS[terms->travel]);
    json_put_float(arena, object, "speed", terms->speed);
    put_amount(arena, object, "heading", terms->heading);
    put_amount(arena, object, "turn", terms->turn);
    if (terms->airborne)
        json_put_bool(arena, object, "airborne", true);
    put_text(arena, object, "state", terms->state);
    put_text(arena, object, "entry", terms->entry);
    put_text(arena, object, "exit", terms->exit);
    json_put_int(arena, object, "priority", terms->priority);
    put_windows(arena, object, "cancel", &terms->cancel);
    put_windows(arena, object, "invulnerable", &terms->invulnerable);
    put_text(arena, object, "striking_joint", terms->striking_joint);
    put_amount(arena, object, "reach", terms->reach);
    json_t *events = json_put_array(arena, object, "events");
    for (int i = 0; i < terms->events.count; i++) {
        const clip_event_t *event = &terms->events.items[i];
        json_t *entry = json_put_object(arena, events, NULL);
        json_put_string(arena, entry, "name", event->name);
        json_put_float(arena, entry, "time", event->time);
        put_amount(arena, entry, "duration", event->duration);
        put_text(arena, entry, "joint", event->joint);
    }
}

static const char *read_text(arena_t *arena, form_t form, const char *key, const char *fallback)
{
    const char *text = form_text(form, key, NULL);
    return text ? arena_format(arena, "%s", text) : fallback;
}

static clip_windows_t read_windows(arena_t *arena, form_t list, clip_windows_t fallback)
{
    clip_windows_t windows = {0};
    for (int i = 0; i < form_count(list, MOST_ENTRIES); i++) {
        const json_t *pair = json_at(list.json, i);
        const double start = json_number(json_at(pair, 0), NAN), end = json_number(json_at(pair, 1), NAN);
        if (json_count(pair) != 2 || !(start >= 0 && start <= end && end <= LARGEST))
            form_fail(form_item(list, i), "a window is its start and its end in seconds, such as [0.2, 0.5]");
        PUSH(arena, windows, {(float)start, (float)end});
    }
    return list.json ? windows : fallback;
}

static void add_event(arena_t *arena, clip_terms_t *terms, clip_event_t event)
{
    PUSH(arena, terms->events, event);
    clip_event_t *events = terms->events.items;
    for (int i = terms->events.count - 1; i > 0 && events[i - 1].time > event.time; i--) {
        events[i] = events[i - 1];
        events[i - 1] = event;
    }
}

static clip_event_t read_event(arena_t *arena, form_t form)
{
    form_allow(form, (const char *[]){"name", "time", "duration", "joint", NULL});
    const clip_event_t event = {read_text(arena, form, "name", NULL), (float)form_number(form, "time", 0, LARGEST, -1),
                                (float)form_number(form, "duration", 0, LARGEST, 0),
                                read_text(arena, form, "joint", NULL)};
    if (!event.name || event.time < 0)
        form_fail(form, "an event needs a \"name\", and a \"time\" in seconds");
    return event;
}

clip_terms_t terms_parse(arena_t *arena, form_t form, clip_terms_t base)
{
    clip_terms_t terms = {
        .loop = form_flag(form, "loop", base.loop),
        .travel = (travel_t)form_choice(form, "root_motion", TRAVELS, (int)base.travel),
        .speed = (float)form_number(form, "speed", 0, LARGEST, base.speed),
        .heading = (float)form_number(form, "heading", -360, 360, base.heading),
        .turn = (float)form_number(form, "turn", -LARGEST, LARGEST, base.turn),
        .airborne = form_flag(form, "airborne", base.airborne),
        .state = read_text(arena, form, "state", base.state),
        .entry = read_text(arena, form, "entry", base.entry),
        .exit = read_text(arena, form, "exit", base.exit),
        .priority = form_whole(form, "priority", -MOST_PRIORITY, MOST_PRIORITY, base.priority),
        .cancel = read_windows(arena, form_field(form, "cancel"), base.cancel),
        .invulnerable = read_windows(arena, form_field(form, "invulnerable"), base.invulnerable),
        .striking_joint = read_text(arena, form, "striking_joint", base.striking_joint),
        .reach = (float)form_number(form, "reach", 0, LARGEST, base.reach),
    };
    const form_t events = form_field(form, "events");
    if (!events.json)
        terms.events = base.events;
    for (int i = 0; i < form_count(events, MOST_ENTRIES); i++)
        add_event(arena, &terms, read_event(arena, form_item(events, i)));
    return terms;
}

// Returns false if nothing of it is left.
static bool cut_window(clip_window_t *window, float start, float end)
{
    const bool is_instant = window->start == window->end;
    const float overlap = lesser(window->end, end) - greater(window->start, start);
    *window = (clip_window_t){clamp(window->start, start, end) - start, clamp(window->end, start, end) - start};
    return overlap > (is_instant ? -SAME_TIME : SAME_TIME);
}

static clip_windows_t cut_windows(arena_t *arena, const clip_windows_t *windows, float start, float end)
{
    clip_windows_t cut = {0};
    for (int i = 0; i < windows->count; i++) {
        clip_window_t window = windows->items[i];
        if (cut_window(&window, start, end))
            PUSH(arena, cut, window);
    }
    return cut;
}

clip_terms_t terms_between(arena_t *arena, const clip_terms_t *terms, float duration, float start, float end)
{
    clip_terms_t cut = *terms;
    cut.cancel = cut_windows(arena, &terms->cancel, start, end);
    cut.invulnerable = cut_windows(arena, &terms->invulnerable, start, end);
    memset(&cut.events, 0, sizeof cut.events);
    for (int i = 0; i < terms->events.count; i++) {
        const clip_event_t *event = &terms->events.items[i];
        const bool wraps = terms->loop && event->time + event->duration > duration;
        for (int lap = 0; lap <= wraps; lap++) {
            const float time = event->time - (float)lap * duration;
            clip_window_t window = {time, time + event->duration};
            if (cut_window(&window, start, end))
                add_event(arena, &cut,
                          (clip_event_t){event->name, window.start, window.end - window.start, event->joint});
        }
    }
    return cut;
}
