#include "motion/animate/intent.h"

#include "base/builtin.h"
#include "base/number.h"
#include "base/text.h"
#include "motion/animate/script.h"
#include "motion/stance.h"

enum { INTENT_VERSION = 1, MOST_REQUESTS = 256 };

static const char *const DIRECTIONS[] = {
    "forward_left", "forward_right", "backward_left", "backward_right", "forward", "backward", "left", "right", NULL};
static const float HEADINGS[] = {45, -45, 135, -135, 0, 180, 90, -90};

static float factor_of(form_t form, const char *key)
{
    return (float)form_number(form, key, 0, 4, 1);
}

static mood_t mood_of(form_t form)
{
    form_allow(form, (const char *[]){"tempo", "energy", "stride", "lift", "bounce", "sway", "width", "crouch", "lean",
                                      "droop", "guard", NULL});
    return (mood_t){.tempo = (float)form_number(form, "tempo", 0.2, 4, 1),
                    .energy = factor_of(form, "energy"),
                    .stride = (float)form_number(form, "stride", 0.2, 2, 1),
                    .lift = factor_of(form, "lift"),
                    .bounce = factor_of(form, "bounce"),
                    .sway = factor_of(form, "sway"),
                    .width = factor_of(form, "width"),
                    .crouch = (float)form_number(form, "crouch", 0, 0.5, 0),
                    .lean = (float)form_number(form, "lean", -45, 60, 0) * DEGREES,
                    .droop = (float)form_number(form, "droop", -60, 60, 0) * DEGREES,
                    .guard = (float)form_number(form, "guard", 0, 1, 0)};
}

mood_t mood_named(form_t place, const char *name, form_t own)
{
    if (json_has(own.json, name))
        return mood_of(form_field(own, name));
    const form_t moods = form_field(
        form_open(place.arena, "moods.json", builtin_file("clips/moods.json"), "a file of moods", INTENT_VERSION),
        "moods");
    LIST(const char *) names = {0};
    for (json_member_t member = json_first(moods.json); member.key; member = json_next(member))
        PUSH(place.arena, names, member.key);
    for (json_member_t member = json_first(own.json); member.key; member = json_next(member))
        PUSH(place.arena, names, member.key);
    PUSH(place.arena, names, NULL);
    (void)form_word(place, "mood", name, names.items);
    return mood_of(form_field(moods, name));
}

float heading_named(form_t place, const char *direction)
{
    const char *end = direction + strlen(direction);
    double degrees = NAN;
    if (number_parse_double(direction, end, &degrees) == end && fabs(degrees) <= 360)
        return remainderf((float)degrees, 360) * DEGREES;
    return HEADINGS[form_word(place, "direction", direction, DIRECTIONS)] * DEGREES;
}

request_t request_named(arena_t *arena, const char *name, intent_t intent)
{
    request_t request = {intent, .clip = name};
    request.intent.name = name;
    for (int i = 0; DIRECTIONS[i]; i++) {
        const size_t length = strlen(name), ending = strlen(DIRECTIONS[i]) + 1;
        if (length > ending && name[length - ending] == '_' && text_equal(name + length - ending + 1, DIRECTIONS[i])) {
            request.clip = text_copy(arena, name, length - ending);
            request.intent.heading = HEADINGS[i] * DEGREES;
            break;
        }
    }
    return request;
}

static void read_intent(form_t form, form_t moods, intent_t *intent)
{
    const char *mood = form_text(form, "mood", NULL);
    if (mood)
        intent->mood = mood_named(form, mood, moods);
    if (json_kind(json_get(form.json, "direction")) == JSON_STRING)
        intent->heading = heading_named(form, form_text(form, "direction", NULL));
    else if (json_get(form.json, "direction"))
        intent->heading = remainderf((float)form_number(form, "direction", -360, 360, 0), 360) * DEGREES;
    if (json_get(form.json, "loop"))
        intent->loop = form_flag(form, "loop", false) ? LOOP_ALWAYS : LOOP_NEVER;
    intent->state = form_text(form, "state", intent->state);
    intent->speed = (float)form_number(form, "speed", 0, FASTEST, intent->speed);
    intent->turn = (float)form_number(form, "turn", -FURTHEST_TURN, FURTHEST_TURN, intent->turn / DEGREES) * DEGREES;
    intent->reach = (float)form_number(form, "reach", 0, FASTEST, intent->reach);
    intent->anticipation = (float)form_number(form, "anticipation", 0, LONGEST_PHASE, intent->anticipation);
    intent->active = (float)form_number(form, "active", 0, LONGEST_PHASE, intent->active);
    intent->recovery = (float)form_number(form, "recovery", 0, LONGEST_PHASE, intent->recovery);
    intent->rate = (float)form_number(form, "fps", LOWEST_RATE, HIGHEST_RATE, intent->rate);
    intent->root_motion = form_flag(form, "root_motion", intent->root_motion);
}

static request_t request_of(arena_t *arena, form_t form, form_t moods, intent_t base)
{
    form_allow(form, (const char *[]){"name", "clip", "state", "direction", "speed", "turn", "mood", "loop", "reach",
                                      "anticipation", "active", "recovery", "fps", "root_motion", NULL});
    const bool has_file = json_kind(json_get(form.json, "clip")) == JSON_OBJECT;
    const char *clip = has_file ? NULL : form_text(form, "clip", NULL), *state = form_text(form, "state", NULL);
    const char *name = form_text(form, "name", clip ? clip : state);
    if (!name || !name[0])
        form_fail(form, "a clip needs a \"name\", such as \"walk\"");
    request_t request = request_named(arena, clip ? clip : name, base);
    if (!clip && state && !clip_file_builtin(arena, request.clip).json)
        request.clip = state;
    if (has_file)
        request.file = clip_file_checked(form_field(form, "clip"));
    request.intent.name = name;
    read_intent(form, moods, &request.intent);
    return request;
}

requests_t requests_of_file(arena_t *arena, const char *path, bytes_t text, intent_t base)
{
    const form_t file = form_open(arena, path, text, "an intent file", INTENT_VERSION);
    form_allow(file, (const char *[]){"version", "about", "moods", "clips", NULL});
    const form_t clips = form_field(file, "clips"), moods = form_field(file, "moods");
    if (moods.json && json_kind(moods.json) != JSON_OBJECT)
        form_fail(moods, "expected an object in braces");
    if (!form_count(clips, MOST_REQUESTS))
        form_fail(file, "it asks for nothing; add \"clips\": [{\"name\": \"walk\"}]");
    requests_t requests = {0};
    for (int i = 0; i < json_count(clips.json); i++)
        PUSH(arena, requests, request_of(arena, form_item(clips, i), moods, base));
    return requests;
}
