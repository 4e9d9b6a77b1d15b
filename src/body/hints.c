#include "body/hints.h"

#include "base/json.h"
#include "base/number.h"
#include "base/spelling.h"
#include "body/plan_names.h"

#include <string.h>

enum { HINTS_VERSION = 1, MOST_HINTS = 4096 };

// Beyond any model, and small enough that squares stay finite as floats.
static const double FARTHEST = 1e18;

typedef struct {
    arena_t *arena;
    bytes_t text;
    const json_t *tree;
} parsing_t;

static _Noreturn void refuse(arena_t *arena, const char *place, const char *problem)
{
    fail(arena_context(arena), FAILURE_INPUT, "%s: %s", place, problem);
}

// The word's position among `words`, which end with NULL.
static int one_of(arena_t *arena, const char *place, const char *kind, const char *word, const char *const *words)
{
    spelling_t spelling = {.word = word};
    const char *all = "use one of";
    for (int i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0)
            return i;
        spelling_offer(&spelling, words[i]);
        all = arena_format(arena, "%s%s %s", all, i ? "," : "", words[i]);
    }
    refuse(arena, place,
           arena_format(arena, "unknown %s '%s'; %s", kind, word, spelling_advice(arena, &spelling, all)));
}

static void check_keys(arena_t *arena, const char *place, const json_t *object, const char *const *keys)
{
    if (json_kind(object) != JSON_OBJECT)
        refuse(arena, place, "expected an object in braces; --save-hints writes a file to start from");
    for (json_member_t member = json_first(object); member.key; member = json_next(member))
        (void)one_of(arena, place, "key", member.key, keys);
}

static const char *read_text(arena_t *arena, const char *place, const json_t *object, const char *key)
{
    const json_t *value = json_get(object, key);
    if (value && json_kind(value) != JSON_STRING)
        refuse(arena, place, arena_format(arena, "\"%s\" must be text in quotes", key));
    return json_string(value, NULL);
}

static vec3 read_vector(arena_t *arena, const char *place, const json_t *object, const char *key)
{
    const json_t *array = json_get(object, key);
    vec3 vector;
    for (int i = 0; i < 3; i++) {
        const double value = json_number(json_at(array, i), NAN);
        if (json_count(array) != 3 || !(fabs(value) < FARTHEST))
            refuse(arena, place, arena_format(arena, "\"%s\" must be three numbers, such as [0, 1.5, 0]", key));
        vector.at[i] = (float)value;
    }
    return vector;
}

// A direction that is unit already is kept to the bit, so that a saved file gives the same rig.
static vec3 read_direction(arena_t *arena, const char *path, const json_t *file, const char *key)
{
    if (!json_get(file, key))
        return v3(0, 0, 0);
    const vec3 direction = read_vector(arena, path, file, key);
    if (v3_length(direction) == 0)
        refuse(arena, path, arena_format(arena, "\"%s\" points nowhere; give a direction, or leave it out", key));
    return fabsf(v3_length(direction) - 1) < 1e-6f ? direction : v3_unit(direction);
}

static hint_t read_hint(arena_t *arena, const char *place, const json_t *entry)
{
    static const char *const keys[] = {"role", "name", "position", "sides", NULL};
    static const char *const sides[] = {"one", "both", NULL};
    check_keys(arena, place, entry, keys);
    const char *role = read_text(arena, place, entry, "role"), *name = read_text(arena, place, entry, "name");
    const char *side = read_text(arena, place, entry, "sides");
    if (!role && !name)
        refuse(arena, place, "say which joint, with \"role\" or \"name\"");
    return (hint_t){.joint = role ? role : name,
                    .place = place,
                    .position = read_vector(arena, place, entry, "position"),
                    .both_sides = side && one_of(arena, place, "value of \"sides\"", side, sides)};
}

static float read_size(arena_t *arena, const char *place, const json_t *object, const char *key)
{
    const double size = json_number(json_get(object, key), 0);
    if (json_get(object, key) && !(size > 0 && size < FARTHEST))
        refuse(arena, place, arena_format(arena, "\"%s\" must be a positive number of metres", key));
    return (float)size;
}

static feature_hint_t read_feature(arena_t *arena, const char *path, const json_t *face, const char *key)
{
    static const char *const keys[] = {"position", "width", "height", NULL};
    const json_t *entry = json_get(face, key);
    if (!entry)
        return (feature_hint_t){0};
    const char *place = arena_format(arena, "%s: face.%s", path, key);
    check_keys(arena, place, entry, keys);
    return (feature_hint_t){true, read_vector(arena, place, entry, "position"), read_size(arena, place, entry, "width"),
                            read_size(arena, place, entry, "height")};
}

static face_hints_t read_face(arena_t *arena, const char *path, const json_t *face)
{
    static const char *const keys[] = {"left_eye", "right_eye", "mouth", NULL};
    if (face)
        check_keys(arena, arena_format(arena, "%s: face", path), face, keys);
    return (face_hints_t){read_feature(arena, path, face, keys[0]), read_feature(arena, path, face, keys[1]),
                          read_feature(arena, path, face, keys[2])};
}

static void check_version(arena_t *arena, const char *path, const json_t *file)
{
    const double version = json_number(json_get(file, "version"), 0);
    if (version > HINTS_VERSION)
        refuse(arena, path, "these hints are for a newer Sinew; update it, or start again with --save-hints");
    if (version != HINTS_VERSION)
        refuse(arena, path, "a hints file needs \"version\": 1; --save-hints writes one to start from");
}

static void parse_tree(void *argument)
{
    parsing_t *parsing = argument;
    parsing->tree = json_parse(parsing->arena, bytes_unmarked(parsing->text), JSON_DEFAULT_LIMITS);
}

hints_t hints_parse(arena_t *arena, const char *path, bytes_t text)
{
    static const char *const keys[] = {"version", "plan", "up", "forward", "joints", "face", NULL};
    parsing_t parsing = {arena, text, NULL};
    context_t *context = arena_context(arena);
    if (!context_try(context, parse_tree, &parsing))
        fail(context, context->failure, "%s: %s", path, context->message);
    const json_t *file = parsing.tree, *joints = json_get(file, "joints");
    if (json_get(file, "version"))
        check_version(arena, path, file); // first, since a newer file may well have other keys
    check_keys(arena, path, file, keys);
    check_version(arena, path, file);
    const char *plan = read_text(arena, path, file, "plan");
    const int choice = plan ? one_of(arena, path, "plan", plan, plan_choices) : 0;
    hints_t hints = {.plan_given = choice > 0,
                     .plan = choice > 0 ? choice - 1 : 0,
                     .up = read_direction(arena, path, file, "up"),
                     .forward = read_direction(arena, path, file, "forward"),
                     .face = read_face(arena, path, json_get(file, "face"))};
    if ((joints && json_kind(joints) != JSON_ARRAY) || json_count(joints) > MOST_HINTS)
        refuse(arena, path,
               arena_format(arena, "\"joints\" must be a list in square brackets, of at most %d", MOST_HINTS));
    for (int i = 0; i < json_count(joints); i++)
        PUSH(arena, hints.joints, read_hint(arena, arena_format(arena, "%s: joints[%d]", path, i), json_at(joints, i)));
    return hints;
}

static const char *vector_text(arena_t *arena, vec3 vector)
{
    return arena_format(arena, "[%s, %s, %s]", number_from_float(vector.x).text, number_from_float(vector.y).text,
                        number_from_float(vector.z).text);
}

// Roles and our own names have no character that JSON escapes.
const char *hints_print(arena_t *arena, const skeleton_t *skeleton)
{
    const char *lines = "";
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        if (joint->role.part != PART_ROOT && (joint->role.use == USE_BONE || joint->role.use == USE_END))
            lines = arena_format(arena, "%s%s\n    {\"role\": \"%s\", \"name\": \"%s\", \"position\": %s}", lines,
                                 lines[0] ? "," : "", role_text(joint->role).text, joint->name,
                                 vector_text(arena, joint->position));
    }
    return arena_format(arena,
                        "{\n  \"version\": %d,\n  \"plan\": \"%s\",\n  \"up\": %s,\n  \"forward\": %s,\n"
                        "  \"joints\": [%s\n  ]\n}\n",
                        HINTS_VERSION, plan_name(skeleton->plan), vector_text(arena, skeleton->up),
                        vector_text(arena, skeleton->forward), lines);
}
