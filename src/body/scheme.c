#include "body/scheme.h"

#include "base/builtin.h"
#include "base/form.h"
#include "base/text.h"
#include "body/naming.h"
#include "body/plan_names.h"

enum { NAMES_VERSION = 1, MOST_RULES = 4096, LONGEST_CHAIN = 32, LONGEST_TEXT = 255 };

static const float LEAST_SINE = 0.9f; // between the two axes of a frame, which are then squared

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

static const char *short_text(form_t form)
{
    const char *text = json_string(form.json, "");
    if (!*text || strlen(text) > LONGEST_TEXT)
        form_fail(form, "expected a short text in quotes");
    return text;
}

static quat frame_of(form_t form)
{
    vec3 x = {{0}}, y = {{0}};
    form_allow(form, (const char *const[]){"x", "y", NULL});
    (void)form_numbers(form, "x", x.at, 3);
    (void)form_numbers(form, "y", y.at, 3);
    y = v3_unit(y);
    const vec3 z = v3_cross(v3_unit(x), y);
    if (!(v3_length(z) > LEAST_SINE))
        form_fail(form, "x and y must be directions at right angles");
    return quat_from_axes(v3_cross(y, v3_unit(z)), y, v3_unit(z));
}

// In a file the first match wins, and in a scheme the last, so the rules are added backwards.
static void add_rules(form_t rules, bool frames, scheme_t *scheme)
{
    LIST(const char *) keys = {0};
    for (json_member_t member = json_first(rules.json); member.key; member = json_next(member))
        PUSH(rules.arena, keys, member.key);
    if ((rules.json && json_kind(rules.json) != JSON_OBJECT) || keys.count > MOST_RULES)
        form_fail(rules, "expected an object in braces, with at most %d roles", MOST_RULES);
    for (int i = keys.count - 1; i >= 0; i--) {
        const char *role = keys.items[i];
        const form_t rule = form_field(rules, role);
        if (frames)
            PUSH(rules.arena, scheme->frames, (frame_rule_t){role, frame_of(rule)});
        else if (name_form_is_sound(short_text(rule)))
            PUSH(rules.arena, scheme->names, (name_rule_t){role, short_text(rule)});
        else
            form_fail(rule, "a brace must hold one of the letters " NAME_FIELDS ", as in {S}Arm");
    }
}

static follower_t follower_of(form_t form)
{
    form_allow(form, (const char *const[]){"name", "parent", "follows", NULL});
    const char *name = short_text(form_field(form, "name")), *parent = short_text(form_field(form, "parent"));
    return (follower_t){name, parent, form_text(form, "follows", parent)};
}

// The body's own bones are all that can bear its skin, so a pattern may not take the pelvis away.
static const char *spare_pattern(form_t form)
{
    const char *pattern = short_text(form);
    if (role_matches((role_t){.part = PART_SPINE}, pattern))
        form_fail(form, "a skeleton cannot do without its pelvis; \"spine\" sets the number of joints in the spine");
    return pattern;
}

static void add_section(form_t section, scheme_t *scheme)
{
    static const char *const keys[] = {"names",  "frames",  "axes",      "spine",    "neck", "requires",
                                       "twists", "without", "followers", "as_biped", NULL};
    static const char *const needs[] = {"root", "root_link", "pelvis_link", "metacarpals", "clavicles", "toes", NULL};
    static const char *const axes[] = {"bone", "level_head", "stance", "body", NULL};
    static const char *const twists[] = {"none", "single", "chains", "pairs", NULL};
    if (!section.json)
        return;
    form_allow(section, keys);
    add_rules(form_field(section, "names"), false, scheme);
    add_rules(form_field(section, "frames"), true, scheme);
    scheme->axes = form_choice(section, "axes", axes, (int)scheme->axes);
    scheme->twists = form_choice(section, "twists", twists, (int)scheme->twists);
    scheme->spine_joints = form_whole(section, "spine", 0, LONGEST_CHAIN, scheme->spine_joints);
    scheme->neck_joints = form_whole(section, "neck", 0, LONGEST_CHAIN, scheme->neck_joints);
    scheme->as_biped = form_flag(section, "as_biped", scheme->as_biped);
    const form_t required = form_field(section, "requires"), without = form_field(section, "without");
    const form_t followers = form_field(section, "followers");
    for (int i = 0; i < form_count(required, MOST_RULES); i++)
        scheme->needs[form_word(required, "joint", short_text(form_item(required, i)), needs)] = true;
    for (int i = 0; i < form_count(without, MOST_RULES); i++)
        PUSH(section.arena, scheme->without, spare_pattern(form_item(without, i)));
    for (int i = 0; i < form_count(followers, MOST_RULES); i++)
        PUSH(section.arena, scheme->followers, follower_of(form_item(followers, i)));
}

static void add_file(form_t file, convention_t *convention)
{
    for (plan_t plan = 0; plan < PLAN_COUNT; plan++) {
        add_section(form_field(file, "all"), &convention->schemes[plan]);
        if (plan != PLAN_BIPED)
            add_section(form_field(file, "other"), &convention->schemes[plan]);
        add_section(form_field(file, plan_name(plan)), &convention->schemes[plan]);
    }
}

static form_t open_file(arena_t *arena, const char *path, bytes_t text)
{
    return form_open(arena, path, text, "a names file", NAMES_VERSION);
}

// Each convention is written as its differences from the plain one.
static convention_t *load_builtin(arena_t *arena, const char *name)
{
    convention_t *convention = NEW(arena, convention_t, 1);
    add_file(open_file(arena, "plain", builtin_file("names/plain.json")), convention);
    if (text_equal(name, "auto")) { // Mixamo's names, on joints that all point along their bones
        scheme_t *biped = &convention->schemes[PLAN_BIPED];
        *biped = load_builtin(arena, "mixamo")->schemes[PLAN_BIPED];
        biped->axes = FRAMES_LEVEL_HEAD;
    } else if (!text_equal(name, "plain")) {
        add_file(open_file(arena, name, builtin_file("names/%s.json", name)), convention);
    }
    return convention;
}

const convention_t *convention_builtin(arena_t *arena, const char *name)
{
    return load_builtin(arena, name);
}

// A pattern is sound if it matches some role that has the numbers which it spells out.
static void check_pattern(form_t form, const char *pattern)
{
    char *general = arena_format(form.arena, "%s", pattern), *end = general;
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
                        return;
    form_fail(form, "'%s' matches no role; write one as in arm[*].left[1] or .end", pattern);
}

// This is slow, so the built-in files are left to the tests.
static void check_patterns(form_t section)
{
    const form_t rules[] = {form_field(section, "names"), form_field(section, "frames")};
    for (int r = 0; r < COUNT_OF(rules); r++)
        for (json_member_t member = json_first(rules[r].json); member.key; member = json_next(member))
            check_pattern(rules[r], member.key);
    const form_t without = form_field(section, "without");
    for (int i = 0; i < form_count(without, MOST_RULES); i++)
        check_pattern(form_item(without, i), short_text(form_item(without, i)));
}

const convention_t *convention_parse(arena_t *arena, const char *path, bytes_t text)
{
    const form_t file = open_file(arena, path, text);
    const char *keys[PLAN_COUNT + 5] = {[PLAN_COUNT] = "version", "base", "all", "other"};
    for (plan_t plan = 0; plan < PLAN_COUNT; plan++)
        keys[plan] = plan_name(plan);
    form_allow(file, keys);
    const int base = form_choice(file, "base", names_choices, -1);
    convention_t *convention = load_builtin(arena, base < 0 ? "plain" : names_choices[base]);
    add_file(file, convention);
    check_patterns(form_field(file, "all"));
    check_patterns(form_field(file, "other"));
    for (plan_t plan = 0; plan < PLAN_COUNT; plan++)
        check_patterns(form_field(file, plan_name(plan)));
    return convention;
}
