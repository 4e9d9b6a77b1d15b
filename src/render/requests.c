#include "render/requests.h"

#include "base/number.h"
#include "base/spelling.h"
#include "base/text.h"
#include "body/recover.h"

#include <stdlib.h>

enum { SHEET_VIEWS = 6, LEAST_SIZE = 16, MOST_SIZE = 8192, HEX_DIGITS = 6 };
static const float LEVEL = 8; // degrees of pitch in a view from the side, so that the ground shows

// The whole text, as a finite number.
static bool read_number(const char *begin, const char *end, float *value)
{
    double number = 0;
    const bool read = begin < end && number_parse_double(begin, end, &number) == end && fabs(number) < 1e6;
    *value = read ? (float)number : 0;
    return read;
}

static named_view_t view_named(arena_t *arena, const char *name, bool orthographic)
{
    const float level = orthographic ? 0 : LEVEL;
    const struct {
        const char *name;
        float yaw, pitch;
    } known[] = {{"three-quarter", VIEW_THREE_QUARTER.yaw, VIEW_THREE_QUARTER.pitch},
                 {"front", 0, level},
                 {"left", 90, level},
                 {"side", 90, level},
                 {"back", 180, level},
                 {"right", -90, level},
                 {"top", 0, 90},
                 {"bottom", 0, -90}};
    spelling_t spelling = {.word = name};
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (text_equal_any_case(name, known[i].name))
            return (named_view_t){known[i].name, {known[i].yaw, known[i].pitch, orthographic}};
        spelling_offer(&spelling, known[i].name);
    }
    view_t view = {.pitch = level, .orthographic = orthographic};
    const char *end = name + strlen(name), *comma = strchr(name, ',');
    if (!read_number(name, comma ? comma : end, &view.yaw) || (comma && !read_number(comma + 1, end, &view.pitch)) ||
        fabsf(view.pitch) > 90)
        fail(arena_context(arena), FAILURE_USAGE, "--view: '%s' is no view; %s", name,
             spelling_advice(arena, &spelling,
                             "give three-quarter, front, back, left, right, top, bottom, all, or YAW,PITCH in degrees "
                             "with a pitch from -90 to 90"));
    return (named_view_t){name, view};
}

named_views_t views_named(arena_t *arena, const char *const *names, int count, bool orthographic)
{
    static const char *const ALL[SHEET_VIEWS] = {"three-quarter", "front", "left", "back", "right", "top"};
    named_views_t views = {0};
    for (int i = 0; i < count; i++) {
        const bool all = text_equal_any_case(names[i], "all");
        for (int v = 0; v < (all ? SHEET_VIEWS : 1); v++)
            PUSH(arena, views, view_named(arena, all ? ALL[v] : names[i], orthographic));
    }
    if (!count)
        PUSH(arena, views, view_named(arena, ALL[0], orthographic));
    return views;
}

// In a rig that has saved none.
static int node_with_role(arena_t *arena, const document_t *document, role_t role)
{
    const known_rig_t rig = recover_rig(arena, document);
    for (int j = 0; j < rig.skeleton.joints.count; j++)
        if (role_equal(rig.skeleton.joints.items[j].role, role))
            return rig.found.joints[j].node;
    return -1;
}

int node_named(arena_t *arena, const document_t *document, const char *name)
{
    spelling_t spelling = {.word = name};
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        if (text_equal(node->name, name) || text_equal(node->role, name))
            return n;
        if (node->name)
            spelling_offer(&spelling, node->name);
        if (node->role)
            spelling_offer(&spelling, node->role);
    }
    role_t role;
    const int node = role_parse(name, &role) ? node_with_role(arena, document, role) : -1;
    if (node >= 0)
        return node;
    fail(arena_context(arena), FAILURE_USAGE, "no joint has the name or role '%s'; %s", name,
         spelling_advice(arena, &spelling,
                         "give a name as the file spells it, or a role such as head or arm[0].left[1]"));
}

static void set_morph(arena_t *arena, const document_t *document, pose_t *pose, const char *text)
{
    const char *equals = strrchr(text, '=');
    float weight = 1;
    if (equals && !read_number(equals + 1, equals + strlen(equals), &weight))
        fail(arena_context(arena), FAILURE_USAGE, "--morph: '%s' has no number after its =; write it as smile=0.5",
             text);
    const char *name = equals ? text_copy(arena, text, (size_t)(equals - text)) : text, *example = NULL;
    spelling_t spelling = {.word = name};
    bool found = false;
    for (int n = 0; n < document->nodes.count; n++) {
        const mesh_t *mesh = pose->morph_weights[n] ? &document->meshes.items[document->nodes.items[n].mesh] : NULL;
        for (int t = 0; mesh && t < mesh->target_count; t++) {
            const char *number = arena_format(arena, "%d", t);
            example = mesh_target_name(mesh, t) ? mesh_target_name(mesh, t) : number;
            spelling_offer(&spelling, example);
            if (text_equal(example, name) || text_equal(number, name)) {
                pose->morph_weights[n][t] = weight;
                found = true;
            }
        }
    }
    if (!found)
        fail(arena_context(arena), FAILURE_USAGE, "--morph: no morph target is named '%s'; %s", name,
             example ? spelling_advice(arena, &spelling, arena_format(arena, "give one such as '%s'", example))
                     : "the model has none");
}

pose_t pose_with_morphs(arena_t *arena, const document_t *document, const char *const *morphs, int count)
{
    pose_t pose = pose_at_rest(arena, document);
    for (int i = 0; i < count; i++)
        set_morph(arena, document, &pose, morphs[i]);
    return pose;
}

void look_set_size(arena_t *arena, look_t *look, const char *text)
{
    const char *end = text + strlen(text), *rest = number_parse_int(text, end, &look->width);
    look->height = look->width;
    if (rest && *rest == 'x')
        rest = number_parse_int(rest + 1, end, &look->height);
    if (rest != end || look->width != clamp_int(look->width, LEAST_SIZE, MOST_SIZE) ||
        look->height != clamp_int(look->height, LEAST_SIZE, MOST_SIZE))
        fail(arena_context(arena), FAILURE_USAGE,
             "--size: '%s' is no size; give pixels from %d to %d, as 512 or 640x480", text, LEAST_SIZE, MOST_SIZE);
}

void look_set_background(arena_t *arena, look_t *look, const char *text)
{
    rgb_t *color = NEW(arena, rgb_t, 1);
    const char *digits = text + (*text == '#');
    look->background = color;
    if (text_equal_any_case(text, "transparent"))
        look->transparent = true;
    else if (text_equal_any_case(text, "white"))
        *color = 0xFFFFFF;
    else if (strlen(digits) == HEX_DIGITS && strspn(digits, "0123456789abcdefABCDEF") == HEX_DIGITS)
        *color = (rgb_t)strtoul(digits, NULL, 16);
    else if (!text_equal_any_case(text, "black"))
        fail(arena_context(arena), FAILURE_USAGE,
             "--background: '%s' is no colour; give transparent, white, black, or six hexadecimal digits", text);
}
