#include "body/lookup.h"

#include "base/spelling.h"
#include "base/text.h"
#include "body/joints.h"

#include <string.h>

bool name_answers_to(const char *name, const char *text)
{
    const char *colon = name ? strrchr(name, ':') : NULL;
    return text_equal(name, text) || (colon && text_equal(colon + 1, text));
}

static int joint_with_bare_name(const skeleton_t *skeleton, const char *text)
{
    for (int j = 0; j < skeleton->joints.count; j++)
        if (name_answers_to(skeleton->joints.items[j].name, text))
            return j;
    return -1;
}

int joint_find(const skeleton_t *skeleton, const char *text)
{
    role_t role;
    int joint = joint_with_name(skeleton, text);
    if (joint < 0 && role_parse(text, &role) && role.part != PART_NONE)
        joint = joint_with_role(skeleton, role);
    return joint >= 0 ? joint : joint_with_bare_name(skeleton, text);
}

int joint_called(arena_t *arena, const skeleton_t *skeleton, const char *text, const char *place)
{
    const int joint = joint_find(skeleton, text);
    if (joint >= 0)
        return joint;
    spelling_t spelling = {.word = text};
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *candidate = &skeleton->joints.items[j];
        spelling_offer(&spelling, candidate->name);
        if (candidate->role.part != PART_NONE)
            spelling_offer(&spelling, arena_format(arena, "%s", role_text(candidate->role).text));
    }
    const char *otherwise =
        arena_format(arena, "give a joint's name or role, such as '%s'", skeleton->joints.items[0].name);
    fail(arena_context(arena), FAILURE_INPUT, "%s: the skeleton has no joint '%s'; %s", place, text,
         spelling_advice(arena, &spelling, otherwise));
}
