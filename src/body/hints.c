#include "body/hints.h"

#include "base/form.h"
#include "base/number.h"
#include "body/plan_names.h"

enum { MOST_HINTS = 4096 };

// Beyond any model, and small enough that squares stay finite as floats.
static const double FARTHEST = 1e18;

static vec3 read_vector(form_t form, const char *key)
{
    vec3 vector;
    if (json_count(json_get(form.json, key)) != 3 || !form_numbers(form, key, vector.at, 3))
        form_fail(form, "\"%s\" must be three numbers, such as [0, 1.5, 0]", key);
    return vector;
}

// A direction that is unit already is kept to the bit, so that a saved file gives the same rig.
static vec3 read_direction(form_t form, const char *key)
{
    if (!json_get(form.json, key))
        return v3(0, 0, 0);
    const vec3 direction = read_vector(form, key);
    if (v3_length(direction) == 0)
        form_fail(form, "\"%s\" points nowhere; give a direction, or leave it out", key);
    return fabsf(v3_length(direction) - 1) < 1e-6f ? direction : v3_unit(direction);
}

static hint_t read_joint(form_t entry)
{
    static const char *const keys[] = {"role", "name", "position", "sides", NULL};
    static const char *const sides[] = {"one", "both", NULL};
    form_allow(entry, keys);
    const char *joint = form_text(entry, "role", form_text(entry, "name", NULL));
    if (!joint)
        form_fail(entry, "say which joint, with \"role\" or \"name\"");
    const vec3 position = read_vector(entry, "position");
    return (hint_t){joint, entry.place, position, form_choice(entry, "sides", sides, 0)};
}

static float read_size(form_t form, const char *key)
{
    const double size = json_number(json_get(form.json, key), 0);
    if (json_get(form.json, key) && !(size > 0 && size < FARTHEST))
        form_fail(form, "\"%s\" must be a positive number of metres", key);
    return (float)size;
}

static feature_hint_t read_feature(form_t face, const char *key)
{
    static const char *const keys[] = {"position", "width", "height", NULL};
    const form_t entry = {face.arena, arena_format(face.arena, "%s.%s", face.place, key), json_get(face.json, key)};
    if (!entry.json)
        return (feature_hint_t){0};
    form_allow(entry, keys);
    return (feature_hint_t){true, read_vector(entry, "position"), read_size(entry, "width"),
                            read_size(entry, "height")};
}

static face_hints_t read_face(form_t face)
{
    static const char *const keys[] = {"left_eye", "right_eye", "mouth", NULL};
    form_allow(face, keys);
    return (face_hints_t){read_feature(face, keys[0]), read_feature(face, keys[1]), read_feature(face, keys[2])};
}

static void read_part_mark(form_t entry, part_hint_t *hint)
{
    vec3 box[2];
    float corners[6];
    hint->object = form_text(entry, "object", NULL);
    const bool boxed = form_numbers(entry, "box", corners, 6), pointed = json_get(entry.json, "point") != NULL;
    if (boxed + pointed + (hint->object != NULL) > 1)
        form_fail(entry, "give only one of \"box\", \"point\" and \"object\"");
    hint->has_box = boxed || pointed;
    if (!hint->has_box)
        return;
    for (int i = 0; i < 2; i++)
        box[i] = boxed ? v3(corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]) : read_vector(entry, "point");
    hint->low = v3_min(box[0], box[1]);
    hint->high = v3_max(box[0], box[1]);
}

static part_hint_t read_part(form_t entry)
{
    static const char *const keys[] = {"name", "box",   "point",  "object", "type", "pivot",
                                       "axis", "range", "parent", "rename", NULL};
    static const char *const types[] = {"none", "fixed", "hinge", "spin", "slide", NULL}; // as in move_t
    form_allow(entry, keys);
    part_hint_t hint = {.name = form_text(entry, "name", ""), .place = entry.place};
    if (!hint.name[0])
        form_fail(entry, "say which part, with \"name\"");
    read_part_mark(entry, &hint);
    const int type = form_choice(entry, "type", types, -1);
    hint.type = type < 0 ? MOVE_NONE : (move_t)type;
    hint.dropped = type == MOVE_NONE;
    hint.parent = form_text(entry, "parent", NULL);
    hint.new_name = form_text(entry, "rename", NULL);
    hint.axis = read_direction(entry, "axis");
    hint.has_pivot = form_numbers(entry, "pivot", hint.pivot.at, 3);
    hint.has_range = form_numbers(entry, "range", hint.range, 2);
    if (hint.range[0] > 0 || hint.range[1] < 0)
        form_fail(entry, "\"range\" is measured from the rest pose, so it must include 0, as [-0.5, 1.2] does");
    return hint;
}

hints_t hints_parse(arena_t *arena, const char *path, bytes_t text)
{
    static const char *const keys[] = {"version", "plan", "up", "forward", "joints", "face", "parts", NULL};
    const form_t file = form_open(arena, path, text, "a hints file", HINTS_VERSION);
    form_allow(file, keys);
    const char *plan = form_text(file, "plan", NULL);
    const int choice = plan ? form_word(file, "plan", plan, plan_choices) : 0;
    hints_t hints = {.plan_given = choice > 0,
                     .plan = choice > 0 ? choice - 1 : 0,
                     .up = read_direction(file, "up"),
                     .forward = read_direction(file, "forward"),
                     .face = read_face(form_field(file, "face"))};
    const form_t joints = form_field(file, "joints"), parts = form_field(file, "parts");
    for (int i = 0; i < form_count(joints, MOST_HINTS); i++)
        PUSH(arena, hints.joints, read_joint(form_item(joints, i)));
    for (int i = 0; i < form_count(parts, MOST_HINTS); i++)
        PUSH(arena, hints.parts, read_part(form_item(parts, i)));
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
