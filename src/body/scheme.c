#include "body/scheme.h"

#include "base/builtin.h"
#include "base/json.h"
#include "base/spelling.h"
#include "base/text.h"
#include "body/naming.h"
#include "body/plan_names.h"

enum { NAMES_VERSION = 1, MOST_RULES = 4096, LONGEST_CHAIN = 32, LONGEST_TEXT = 255 };

const char *const names_choices[] = {"auto",  "mixamo", "tripo", "unreal", "unity",
                                     "godot", "roblox", "vrm",   "plain",  NULL};

static bool matches_from_start(const char *pattern, const char *text)
{
    for (; *pattern; pattern++) {
        if (*pattern == '*')
            text += strcspn(text, "[].");
        else if (*pattern != *text++)
            return false;
    }
    return !*text;
}

bool role_matches(role_t role, const char *pattern)
{
    const role_text_t whole = role_text(role);
    const char *compared = pattern[0] == '.' ? strrchr(whole.text, '.') : whole.text;
    return text_equal(pattern, "*") || (compared && matches_from_start(pattern, compared));
}

bool scheme_lacks(const scheme_t *scheme, role_t role)
{
    for (int i = 0; i < scheme->without.count; i++)
        if (role_matches(role, scheme->without.items[i]))
            return true;
    return false;
}

// A value, and where it is written.
typedef struct {
    arena_t *arena;
    const char *place;
    const json_t *value;
} entry_t;

static _Noreturn void refuse(entry_t entry, const char *problem)
{
    fail(arena_context(entry.arena), FAILURE_INPUT, "%s: %s", entry.place, problem);
}

static entry_t member_of(entry_t object, const char *key)
{
    return (entry_t){object.arena, arena_format(object.arena, "%s, \"%s\"", object.place, key),
                     json_get(object.value, key)};
}

static entry_t item_of(entry_t list, int index)
{
    return (entry_t){list.arena, list.place, json_at(list.value, index)};
}

static int length_of(entry_t list)
{
    if (list.value && (json_kind(list.value) != JSON_ARRAY || json_count(list.value) > MOST_RULES))
        refuse(list, "expected a short list in square brackets");
    return json_count(list.value);
}

static json_member_t first_of(entry_t object)
{
    if (object.value && json_kind(object.value) != JSON_OBJECT)
        refuse(object, "expected an object in braces");
    return json_first(object.value);
}

static const char *text_of(entry_t entry)
{
    const char *text = json_string(entry.value, "");
    if (!*text || strlen(text) > LONGEST_TEXT)
        refuse(entry, "expected a short text in quotes");
    return text;
}

// The word's position among `words`, which end with NULL.
static int one_of(entry_t entry, const char *kind, const char *word, const char *const *words)
{
    spelling_t spelling = {.word = word};
    const char *all = "use one of";
    for (int i = 0; words[i]; i++) {
        if (text_equal(word, words[i]))
            return i;
        spelling_offer(&spelling, words[i]);
        all = arena_format(entry.arena, "%s%s %s", all, i ? "," : "", words[i]);
    }
    refuse(entry,
           arena_format(entry.arena, "unknown %s '%s'; %s", kind, word, spelling_advice(entry.arena, &spelling, all)));
}

static int choice_of(entry_t entry, const char *const *words, int fallback)
{
    return entry.value ? one_of(entry, "value", text_of(entry), words) : fallback;
}

static void check_keys(entry_t object, const char *const *keys)
{
    for (json_member_t member = first_of(object); member.key; member = json_next(member))
        (void)one_of(object, "key", member.key, keys);
}

static int count_of(entry_t entry, int fallback)
{
    const double count = entry.value ? json_number(entry.value, NAN) : fallback;
    if (!(count >= 0 && count <= LONGEST_CHAIN) || count != floor(count))
        refuse(entry, arena_format(entry.arena, "expected a whole number up to %d, or 0 for any", LONGEST_CHAIN));
    return (int)count;
}

// A pattern is sound if it matches some role that has the numbers which it spells out.
static const char *pattern_of(entry_t entry, const char *pattern)
{
    char *general = arena_format(entry.arena, "%s", pattern), *end = general;
    for (const char *at = pattern; *at; at++)
        if (*at < '0' || *at > '9' || end == general)
            *end++ = *at;
        else if (end[-1] != '0')
            *end++ = '0';
    *end = '\0';
    for (role_t role = {.part = PART_ROOT}; role.part < PART_COUNT; role.part++)
        for (role.side = SIDE_MIDDLE; role.side <= SIDE_RIGHT; role.side++)
            for (role.use = USE_BONE; role.use <= USE_LINK; role.use++)
                for (role.digit = 0; role.digit < 2; role.digit++)
                    if (role_matches(role, general))
                        return pattern;
    refuse(entry, arena_format(entry.arena, "'%s' matches no role; write one as in arm[*].left[1] or .end", pattern));
}

static vec3 axis_of(entry_t entry)
{
    vec3 axis;
    for (int i = 0; i < 3; i++) {
        const double value = json_number(json_at(entry.value, i), NAN);
        if (json_count(entry.value) != 3 || !(fabs(value) < 1e6))
            refuse(entry, "expected three numbers, such as [0, 1, 0]");
        axis.at[i] = (float)value;
    }
    return v3_unit(axis);
}

static quat frame_of(entry_t entry)
{
    check_keys(entry, (const char *const[]){"x", "y", NULL});
    const vec3 y = axis_of(member_of(entry, "y")), z = v3_cross(axis_of(member_of(entry, "x")), y);
    if (v3_length(z) < 0.9f)
        refuse(entry, "x and y must be directions at right angles");
    return quat_from_axes(v3_cross(y, v3_unit(z)), y, v3_unit(z));
}

// In a file the first match wins, and in a scheme the last, so the rules are added backwards.
static void add_rules(entry_t rules, bool frames, scheme_t *scheme)
{
    LIST(const char *) keys = {0};
    for (json_member_t member = first_of(rules); member.key; member = json_next(member))
        PUSH(rules.arena, keys, member.key);
    if (keys.count > MOST_RULES)
        refuse(rules, "there are too many rules; use * to stand for several roles");
    for (int i = keys.count - 1; i >= 0; i--) {
        const char *role = pattern_of(rules, keys.items[i]);
        const entry_t rule = member_of(rules, role);
        if (frames)
            PUSH(rules.arena, scheme->frames, (frame_rule_t){role, frame_of(rule)});
        else if (name_form_is_sound(text_of(rule)))
            PUSH(rules.arena, scheme->names, (name_rule_t){role, text_of(rule)});
        else
            refuse(rule, "a brace must hold one of the letters " NAME_FIELDS ", as in {S}Arm");
    }
}

static follower_t follower_of(entry_t entry)
{
    check_keys(entry, (const char *const[]){"name", "parent", "follows", NULL});
    const entry_t follows = member_of(entry, "follows"), parent = member_of(entry, "parent");
    return (follower_t){text_of(member_of(entry, "name")), text_of(parent), text_of(follows.value ? follows : parent)};
}

static void add_section(entry_t section, scheme_t *scheme)
{
    static const char *const keys[] = {"names", "frames", "axes",      "spine",    "neck", "requires",
                                       "twists", "without", "followers", "as_biped", NULL};
    static const char *const needs[] = {"root", "root_link", "pelvis_link", "metacarpals", "clavicles", "toes", NULL};
    static const char *const axes[] = {"bone", "stance", "body", NULL};
    static const char *const twists[] = {"none", "single", "chains", "pairs", NULL};
    if (!section.value)
        return;
    check_keys(section, keys);
    add_rules(member_of(section, "names"), false, scheme);
    add_rules(member_of(section, "frames"), true, scheme);
    scheme->axes = choice_of(member_of(section, "axes"), axes, (int)scheme->axes);
    scheme->twists = choice_of(member_of(section, "twists"), twists, (int)scheme->twists);
    scheme->spine_joints = count_of(member_of(section, "spine"), scheme->spine_joints);
    scheme->neck_joints = count_of(member_of(section, "neck"), scheme->neck_joints);
    const entry_t required = member_of(section, "requires"), without = member_of(section, "without");
    const entry_t followers = member_of(section, "followers"), as_biped = member_of(section, "as_biped");
    for (int i = 0; i < length_of(required); i++)
        scheme->needs[one_of(required, "joint", text_of(item_of(required, i)), needs)] = true;
    for (int i = 0; i < length_of(without); i++)
        PUSH(section.arena, scheme->without, pattern_of(without, text_of(item_of(without, i))));
    for (int i = 0; i < length_of(followers); i++)
        PUSH(section.arena, scheme->followers, follower_of(item_of(followers, i)));
    if (as_biped.value && json_kind(as_biped.value) != JSON_BOOL)
        refuse(as_biped, "expected true or false");
    scheme->as_biped = json_boolean(as_biped.value, scheme->as_biped);
}

static void add_file(entry_t file, convention_t *convention)
{
    for (plan_t plan = 0; plan < PLAN_COUNT; plan++) {
        add_section(member_of(file, "all"), &convention->schemes[plan]);
        if (plan != PLAN_BIPED)
            add_section(member_of(file, "other"), &convention->schemes[plan]);
        add_section(member_of(file, plan_name(plan)), &convention->schemes[plan]);
    }
}

static void add_builtin(arena_t *arena, const char *name, convention_t *convention)
{
    add_file((entry_t){arena, name, json_parse(arena, builtin_file("names/%s.json", name), JSON_DEFAULT_LIMITS)},
             convention);
}

static convention_t *load_builtin(arena_t *arena, const char *name)
{
    convention_t *convention = NEW(arena, convention_t, 1);
    add_builtin(arena, "plain", convention);
    if (text_equal(name, "auto"))
        convention->schemes[PLAN_BIPED] = load_builtin(arena, "mixamo")->schemes[PLAN_BIPED];
    else if (!text_equal(name, "plain"))
        add_builtin(arena, name, convention);
    return convention;
}

const convention_t *convention_builtin(arena_t *arena, const char *name)
{
    return load_builtin(arena, name);
}

typedef struct {
    entry_t file;
    bytes_t text;
} parsing_t;

static void parse_text(void *argument)
{
    parsing_t *parsing = argument;
    parsing->file.value = json_parse(parsing->file.arena, bytes_unmarked(parsing->text), JSON_DEFAULT_LIMITS);
}

const convention_t *convention_parse(arena_t *arena, const char *path, bytes_t text)
{
    context_t *context = arena_context(arena);
    parsing_t parsing = {{.arena = arena, .place = path}, text};
    if (!context_try(context, parse_text, &parsing))
        fail(context, context->failure, "%s: %s", path, context->message);
    const entry_t file = parsing.file;
    if (json_number(json_get(file.value, "version"), 0) != NAMES_VERSION)
        refuse(file, "a names file must have \"version\": 1, which is the one that this Sinew reads");
    const char *keys[PLAN_COUNT + 5] = {[PLAN_COUNT] = "version", "base", "all", "other"};
    for (plan_t plan = 0; plan < PLAN_COUNT; plan++)
        keys[plan] = plan_name(plan);
    check_keys(file, keys);
    const int base = choice_of(member_of(file, "base"), names_choices, -1);
    convention_t *convention = load_builtin(arena, base < 0 ? "plain" : names_choices[base]);
    add_file(file, convention);
    return convention;
}
