#include "bodies.h"

#include "body/joints.h"

#include <string.h>

sample_options_t quick_sample(void)
{
    sample_options_t options = sample_defaults();
    options.triangles = 6000;
    return options;
}

body_t body_refitted(arena_t *arena, sample_t sample, fit_options_t options)
{
    body_t body = {.sample = sample, .surface = surface_weld(arena, &sample.soup)};
    body.fit = fit_skeleton(arena, &body.surface, &options);
    return body;
}

body_t body_of(arena_t *arena, sample_kind_t kind, sample_options_t shape, fit_options_t options)
{
    return body_refitted(arena, sample_make(arena, kind, &shape), options);
}

role_t role_called(const char *text)
{
    role_t role;
    cr_assert(role_parse(text, &role), "%s is no role", text);
    return role;
}

const joint_t *joint_in(const skeleton_t *skeleton, const char *role)
{
    const int joint = joint_with_role(skeleton, role_called(role));
    cr_assert_geq(joint, 0, "there is no %s", role);
    return &skeleton->joints.items[joint];
}

static bool role_begins(const joint_t *joint, const char *prefix)
{
    return strncmp(role_text(joint->role).text, prefix, strlen(prefix)) == 0;
}

int count_bones(const skeleton_t *skeleton, const char *prefix)
{
    int count = 0;
    for (int j = 0; j < skeleton->joints.count; j++)
        count += skeleton->joints.items[j].deforms && role_begins(&skeleton->joints.items[j], prefix);
    return count;
}

float weight_on(const skeleton_t *skeleton, const weights_t *weights, int vertex, const char *prefix)
{
    float sum = 0;
    for (int slot = vertex * weights->width; slot < (vertex + 1) * weights->width; slot++)
        if (weights->amounts[slot] > 0 && role_begins(&skeleton->joints.items[weights->joints[slot]], prefix))
            sum += weights->amounts[slot];
    return sum;
}
