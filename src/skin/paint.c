#include "skin/paint.h"

#include "base/form.h"
#include "body/lookup.h"
#include "skin/rows.h"

#include <limits.h>
#include <stdlib.h>

enum { PAINT_VERSION = 1 };

// How far a vertex may be from its dab, as a share of the model's size.
static const float TOLERANCE = 3e-5f;

// A unit vector that no model's rows of vertices are likely to be square to.
static const vec3 OBLIQUE = {{0.48f, 0.6f, 0.64f}};

// Each name is looked up once: `known` holds the joint that it means, or -1.
static int joint_of(arena_t *arena, json_t *known, const skeleton_t *skeleton, const char *name)
{
    if (!json_has(known, name))
        json_put_int(arena, known, name, joint_find(skeleton, name));
    return (int)json_number(json_get(known, name), -1);
}

static blend_t read_blend(form_t weights, json_t *known, const skeleton_t *skeleton, mixer_t *mixer, paint_t *paint)
{
    if (json_kind(weights.json) != JSON_OBJECT)
        form_fail(weights, "this must be an object of joints and their weights, as in {\"head\": 1}");
    for (json_member_t member = json_first(weights.json); member.key; member = json_next(member)) {
        const float amount = (float)form_number(weights, member.key, 0, 1, 0);
        const int joint = joint_of(weights.arena, known, skeleton, member.key);
        if (joint < 0)
            paint->stranger = member.key;
        else if (amount > 0)
            mixer_add(mixer, &(blend_t){{joint}, {amount}, 1}, 1);
    }
    return mixer_pour(mixer, BLEND_WIDTH);
}

static int compare_depths(const void *a, const void *b)
{
    const float first = ((const dab_t *)a)->depth, second = ((const dab_t *)b)->depth;
    return (first > second) - (first < second);
}

paint_t paint_read(arena_t *arena, const char *path, bytes_t text, const skeleton_t *skeleton)
{
    const form_t file = form_open(arena, path, text, "a paint file", PAINT_VERSION);
    form_allow(file, (const char *const[]){"version", "points", NULL});
    const form_t points = form_field(file, "points");
    const int count = form_count(points, INT_MAX);
    json_t *known = json_new_object(arena);
    mixer_t mixer = row_mixer(arena, skeleton->joints.count);
    paint_t paint = {0};
    for (int p = 0; p < count; p++) {
        const form_t point = form_item(points, p);
        form_allow(point, (const char *const[]){"position", "weights", NULL});
        dab_t dab = {.order = p};
        if (!form_numbers(point, "position", dab.position.at, 3))
            form_fail(point, "give it a \"position\", as [x, y, z]");
        dab.depth = v3_dot(dab.position, OBLIQUE);
        dab.blend = read_blend(form_field(point, "weights"), known, skeleton, &mixer, &paint);
        if (dab.blend.count)
            PUSH(arena, paint.dabs, dab);
    }
    if (paint.dabs.count)
        qsort(paint.dabs.items, (size_t)paint.dabs.count, sizeof(dab_t), compare_depths);
    return paint;
}

static int first_as_deep(const paint_t *paint, float depth)
{
    int low = 0, high = paint->dabs.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (paint->dabs.items[middle].depth < depth)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int paint_apply(arena_t *arena, const paint_t *paint, const soup_t *soup, float size, int influences,
                weights_t *weights)
{
    const dab_t *dabs = paint->dabs.items;
    const float tolerance = TOLERANCE * size;
    bool *met = NEW(arena, bool, paint->dabs.count);
    int missed = paint->dabs.count;
    for (int v = 0; v < soup->point_count; v++) {
        const float depth = v3_dot(soup->points[v], OBLIQUE);
        const dab_t *last = NULL;
        for (int d = first_as_deep(paint, depth - tolerance);
             d < paint->dabs.count && dabs[d].depth <= depth + tolerance; d++) {
            if (v3_distance(dabs[d].position, soup->points[v]) > tolerance)
                continue;
            missed -= !met[d];
            met[d] = true;
            if (!last || dabs[d].order > last->order)
                last = &dabs[d];
        }
        if (last)
            row_write(weights, v, &last->blend, influences < weights->width ? influences : weights->width);
    }
    return missed;
}
