// Reads the key poses of a clip file.
#include "motion/animate/action_score.h"

#include "base/text.h"

enum { MOST_KEYS = 4096, MOST_PULSES = 64, MOST_PAIRS = 64 };
static const float SHORTEST = 0.01f, LONGEST = 600; // a clip or a phase, in seconds
static const float RADIANS = PI / 180;

static const char *const subject_names[] = {"body", "spine", "neck", "head",  "jaw",   "tail",  "extra", "arm",
                                            "leg",  "wing",  "fin",  "hinge", "slide", "rotor", NULL};
static const char *const phase_names[] = {"anticipation", "active", "recovery", NULL};
static const char *const ease_names[] = {"smooth", "stop", "sharp", "steady", NULL};

typedef enum { FOR_BODY = 1, FOR_CHAIN = 2, FOR_LIMB = 4, FOR_FLAP = 8, FOR_ROTOR = 16 } audience_t;

static const struct {
    const char *name;
    unsigned audience;
    int width;
    float low, high; // of each number
    bool degrees;
    bool energetic; // a mood's energy scales it
} controls[CONTROL_COUNT] = {
    [CONTROL_TURN] = {"turn", FOR_BODY | FOR_LIMB, 3, -3600, 3600, true, true},
    [CONTROL_SHIFT] = {"shift", FOR_BODY, 3, -100, 100, false, true},
    [CONTROL_LEAP] = {"leap", FOR_BODY, 1, 0, 100, false, true},
    [CONTROL_LUNGE] = {"lunge", FOR_BODY, 1, 0, 1, false, false},
    [CONTROL_GROUND] = {"ground", FOR_BODY, 1, 0, 1, false, false},
    [CONTROL_LIMP] = {"limp", FOR_BODY, 1, 0, 1, false, false},
    [CONTROL_BEND] = {"bend", FOR_CHAIN | FOR_LIMB, 3, -720, 720, true, true},
    [CONTROL_COIL] = {"coil", FOR_CHAIN, 3, -180, 180, true, true},
    [CONTROL_AIM] = {"aim", FOR_LIMB, 3, -2, 2, false, false},
    [CONTROL_ELBOW] = {"elbow", FOR_LIMB, 1, -180, 180, true, false},
    [CONTROL_MOVE] = {"move", FOR_LIMB, 3, -2, 2, false, true},
    [CONTROL_STEP] = {"step", FOR_LIMB, 3, -100, 100, false, true},
    [CONTROL_HEEL] = {"heel", FOR_LIMB, 1, -90, 90, true, true},
    [CONTROL_FREE] = {"free", FOR_LIMB, 1, 0, 1, false, false},
    [CONTROL_WRIST] = {"wrist", FOR_LIMB, 3, -180, 180, true, true},
    [CONTROL_FIST] = {"fist", FOR_LIMB, 1, -1, 1, false, false},
    [CONTROL_SPREAD] = {"spread", FOR_LIMB, 1, 0, 1, false, false},
    [CONTROL_OPEN] = {"open", FOR_FLAP, 1, -1, 1, false, false},
    [CONTROL_SPIN] = {"spin", FOR_ROTOR, 1, -1000, 1000, false, false},
};

typedef struct {
    arena_t *arena;
    score_t *score;
    float energy;
} reader_t;

static audience_t audience_of(subject_t subject)
{
    if (subject >= SUBJECT_HINGE)
        return subject == SUBJECT_ROTOR ? FOR_ROTOR : FOR_FLAP;
    if (subject >= SUBJECT_ARM)
        return FOR_LIMB;
    return subject == SUBJECT_BODY ? FOR_BODY : FOR_CHAIN;
}

// As in "tail", "arm.left", "leg[2]" and "leg[last].right".
static chain_name_t read_chain(form_t form, const char *text)
{
    const size_t length = strcspn(text, "[.");
    chain_name_t chain = {(subject_t)form_word(form, "part", text_copy(form.arena, text, length), subject_names),
                          .pair = EVERY_PAIR};
    const char *rest = text + length;
    if (text_starts_with(rest, "[last]")) {
        chain.pair = LAST_PAIR;
    } else if (text_starts_with(rest, "[first]")) {
        chain.pair = FIRST_PAIR;
    } else if (*rest == '[') {
        for (int pair = 0; pair < MOST_PAIRS; pair++)
            if (text_starts_with(rest, arena_format(form.arena, "[%d]", pair)))
                chain.pair = pair;
    }
    rest = chain.pair == EVERY_PAIR ? rest : strchr(rest, ']') + 1;
    if (text_equal(rest, ".left") || text_equal(rest, ".right"))
        chain.side = text_equal(rest, ".left") ? SIDE_LEFT : SIDE_RIGHT;
    if ((*rest && chain.side == SIDE_MIDDLE) || (text[length] && audience_of(chain.subject) != FOR_LIMB))
        form_fail(form, "'%s' names no part; write it as in tail, arm.left, leg[1] or leg[last].right", text);
    return chain;
}

static control_t read_control(form_t form, subject_t subject, const char *name)
{
    const char *names[CONTROL_COUNT + 1] = {0};
    control_t offered[CONTROL_COUNT] = {0};
    int count = 0;
    for (control_t c = 0; c < CONTROL_COUNT; c++)
        if (controls[c].audience & audience_of(subject)) {
            names[count] = controls[c].name;
            offered[count++] = c;
        }
    return offered[name ? form_word(form, "control", name, names) : 0];
}

static vec3 read_value(const reader_t *reader, form_t form, const char *key, control_t control)
{
    vec3 value = {{0}};
    const float low = controls[control].low, high = controls[control].high;
    if (controls[control].width == 1)
        value.x = (float)form_number(form, key, low, high, 0);
    else if (form_numbers(form, key, value.at, 3) && greater(v3_largest(value), v3_largest(v3_scale(value, -1))) > high)
        form_fail(form, "each number of \"%s\" must be from %g to %g", key, low, high);
    return v3_scale(value,
                    (controls[control].degrees ? RADIANS : 1) * (controls[control].energetic ? reader->energy : 1));
}

static bool says_rest(const json_t *value)
{
    return text_equal(json_string(value, NULL), "rest");
}

static void add_cue(const reader_t *reader, form_t form, const char *key, cue_t cue)
{
    cue.at_rest = says_rest(json_get(form.json, key));
    if (!cue.at_rest)
        cue.knot.value = read_value(reader, form, key, cue.control);
    PUSH(reader->arena, reader->score->cues, cue);
}

// A part has an object of controls, or the value of its first control alone, or "rest" for all of them.
static void read_part(const reader_t *reader, form_t key, const char *name, knot_t knot)
{
    const chain_name_t chain = read_chain(key, name);
    const form_t part = form_field(key, name);
    if (says_rest(part.json)) {
        for (control_t c = 0; c < CONTROL_COUNT; c++)
            if (controls[c].audience & audience_of(chain.subject))
                add_cue(reader, key, name, (cue_t){chain, c, .knot = knot});
    } else if (json_kind(part.json) != JSON_OBJECT) {
        add_cue(reader, key, name, (cue_t){chain, read_control(key, chain.subject, NULL), .knot = knot});
    } else {
        for (json_member_t member = json_first(part.json); member.key; member = json_next(member))
            add_cue(reader, part, member.key,
                    (cue_t){chain, read_control(part, chain.subject, member.key), .knot = knot});
    }
}

static void read_keys(const reader_t *reader, form_t keys, float end)
{
    static const char *const own[] = {"at", "ease", "about"};
    float before = 0;
    for (int k = 0; k < form_count(keys, MOST_KEYS); k++) {
        const form_t key = form_item(keys, k);
        const knot_t knot = {(float)form_number(key, "at", 0, LONGEST * PHASE_COUNT, -1),
                             .ease = (ease_t)form_choice(key, "ease", ease_names, EASE_SMOOTH)};
        if (knot.time < before || knot.time > end + SHORTEST / 10)
            form_fail(key, "\"at\" must be a time from %g to %g: keys are in order, and within the clip", before, end);
        before = knot.time;
        for (json_member_t member = json_first(key.json); member.key; member = json_next(member))
            if (text_index(member.key, own, 3) < 0)
                read_part(reader, key, member.key, knot);
    }
}

static void read_stance(const reader_t *reader, form_t stance)
{
    if (stance.json && json_kind(stance.json) != JSON_OBJECT)
        form_fail(stance, "expected an object in braces");
    for (json_member_t member = json_first(stance.json); member.key; member = json_next(member))
        read_part(reader, stance, member.key, (knot_t){.time = -INFINITY});
}

static void read_pulses(const reader_t *reader, form_t pulses, float end)
{
    static const char *const keys[] = {"about", "part",   "control", "size", "beats",
                                       "phase", "travel", "from",    "to",   NULL};
    for (int p = 0; p < form_count(pulses, MOST_PULSES); p++) {
        const form_t form = form_item(pulses, p);
        form_allow(form, keys);
        if (!json_get(form.json, "part") || !json_get(form.json, "size"))
            form_fail(form, "a pulse needs a \"part\" and a \"size\"");
        pulse_t pulse = {.chain = read_chain(form, form_text(form, "part", ""))};
        pulse.control = read_control(form, pulse.chain.subject, form_text(form, "control", NULL));
        pulse.size = read_value(reader, form, "size", pulse.control);
        pulse.from = (float)form_number(form, "from", 0, end - SHORTEST, 0);
        pulse.to = (float)form_number(form, "to", pulse.from + SHORTEST, end + SHORTEST / 10, end);
        pulse.beats = (float)form_number(form, "beats", 0.5, 1000, 1);
        pulse.phase = (float)form_number(form, "phase", -1, 1, 0);
        pulse.travel = (float)form_number(form, "travel", -10, 10, 0);
        PUSH(reader->arena, reader->score->pulses, pulse);
    }
}

// A limb's numbers are told outwards, so they serve either side.
static void mirror(chain_name_t *chain, control_t control, vec3 *value)
{
    if (chain->side != SIDE_MIDDLE)
        chain->side = chain->side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    if (audience_of(chain->subject) != FOR_LIMB && controls[control].width == 3)
        *value = controls[control].degrees ? v3(value->x, -value->y, -value->z) : v3(-value->x, value->y, value->z);
}

static void mirror_all(score_t *score)
{
    for (cue_t *cue = score->cues.items; cue < score->cues.items + score->cues.count; cue++)
        mirror(&cue->chain, cue->control, &cue->knot.value);
    for (int p = 0; p < score->pulses.count; p++)
        mirror(&score->pulses.items[p].chain, score->pulses.items[p].control, &score->pulses.items[p].size);
}

static void add_mirrored_half(arena_t *arena, score_t *score, float half)
{
    for (int c = 0, count = score->cues.count; c < count; c++) {
        cue_t cue = score->cues.items[c];
        cue.knot.time += half;
        mirror(&cue.chain, cue.control, &cue.knot.value);
        PUSH(arena, score->cues, cue);
    }
}

static void read_timing(score_t *score, form_t form, const intent_t *intent)
{
    const form_t phases = form_field(form, "phases");
    form_allow(phases, phase_names);
    score->has_phases = phases.json != NULL;
    const float wanted[PHASE_COUNT] = {intent->anticipation, intent->active, intent->recovery};
    float written = 0, performed = 0, frames = 0;
    for (phase_t p = 0; p < PHASE_COUNT; p++) {
        if (p == 0 || score->has_phases) {
            const char *key = score->has_phases ? phase_names[p] : "seconds";
            const float length = (float)form_number(score->has_phases ? phases : form, key, SHORTEST, LONGEST, 0);
            if (length == 0)
                form_fail(score->has_phases ? phases : form, "\"%s\" is missing; give its length in seconds", key);
            written += length;
            performed += score->has_phases && wanted[p] > 0 ? wanted[p] : length / intent->mood.tempo;
            frames = greater(roundf(performed * intent->rate), frames + 1);
        }
        score->written[p] = written;
        score->performed[p] = frames / intent->rate;
    }
}

score_t score_read(arena_t *arena, const script_t *script, const intent_t *intent, findings_t *findings)
{
    static const char *const keys[] = {VARIANT_KEYS, "seconds",  "phases", "keys",  "pulses",    "delays", "mirror",
                                       "halves",     "directed", "holds",  "moody", "looseness", "stance", NULL};
    const form_t form = script->form, delays = form_field(form, "delays");
    form_allow(form, keys);
    form_allow(delays, subject_names);
    score_t score = {.loop = script->terms.loop,
                     .holds = form_flag(form, "holds", false),
                     .directed = form_flag(form, "directed", false),
                     .looseness = (float)form_number(form, "looseness", 0, 4, 1)};
    if (score.loop && score.holds)
        findings_add(findings, SEVERITY_INFO, "clip_not_looped", NULL, "'%s' holds its last pose, so it does not loop",
                     intent->name);
    score.loop &= !score.holds;
    read_timing(&score, form, intent);
    for (subject_t s = 0; s < SUBJECT_COUNT; s++)
        score.delays[s] = (float)form_number(delays, subject_names[s], 0, 2, 0);
    const float energy = sqrtf(intent->mood.energy); // a whole body varies less than the swing of its arms
    const reader_t reader = {arena, &score, lerp(1, energy, (float)form_number(form, "moody", 0, 1, 1))};
    const float end = score.written[PHASE_RECOVERY];
    const bool halves = form_flag(form, "halves", false);
    read_keys(&reader, form_field(form, "keys"), halves ? end / 2 : end);
    read_pulses(&reader, form_field(form, "pulses"), end);
    if (halves)
        add_mirrored_half(arena, &score, end / 2);
    if (form_flag(form, "mirror", false))
        mirror_all(&score);
    read_stance(&(reader_t){arena, &score, 1}, form_field(form, "stance"));
    return score;
}
