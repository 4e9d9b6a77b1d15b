#include "doc/part.h"

#include "base/text.h"

const char *const move_names[] = {"fixed", "hinge", "spin", "slide", NULL};

// Beyond any model, and small enough that squares stay finite as floats.
static const double FARTHEST = 1e18;

node_part_t part_in_space(node_part_t part, const mat4 *matrix)
{
    const vec3 axis = mat4_direction(matrix, part.axis);
    const float stretch = v3_length(axis);
    if (!part_moves(&part) || !(stretch > 0 && stretch < FARTHEST))
        return part;
    part.axis = v3_unit(axis);
    if (part.type == MOVE_SLIDE) {
        part.low *= stretch;
        part.high *= stretch;
    } else if (mat4_determinant(matrix) < 0) {
        part.axis = v3_scale(part.axis, -1);
    }
    return part;
}

transform_t part_moved(const node_part_t *part, transform_t rest, float amount)
{
    const mat4 matrix = mat4_from_transform(rest);
    if (part->type == MOVE_SLIDE)
        rest.translation = mat4_point(&matrix, v3_scale(part->axis, amount));
    else if (part_moves(part))
        rest.rotation = quat_multiply(quat_from_angle(part_in_space(*part, &matrix).axis, amount), rest.rotation);
    return rest;
}

static float number_at(const json_t *array, int index)
{
    const double value = json_number(json_at(array, index), 0);
    return fabs(value) < FARTHEST ? (float)value : 0;
}

node_part_t part_from_json(const json_t *saved)
{
    const int type = text_index(json_string(json_get(saved, "type"), NULL), move_names, MOVE_SLIDE);
    const node_part_t plain = {.type = (move_t)(MOVE_FIXED + type)};
    if (!part_moves(&plain))
        return plain;
    const json_t *numbers = json_get(saved, "axis"), *range = json_get(saved, "range");
    const vec3 axis = v3(number_at(numbers, 0), number_at(numbers, 1), number_at(numbers, 2));
    if (v3_length(axis) < 1e-12f)
        return (node_part_t){0};
    return (node_part_t){plain.type, fabsf(v3_length(axis) - 1) < 1e-6f ? axis : v3_unit(axis),
                         lesser(number_at(range, 0), 0), greater(number_at(range, 1), 0)};
}

void part_to_json(arena_t *arena, json_t *object, const node_part_t *part)
{
    json_put_string(arena, object, "type", move_name(part->type));
    if (!part_moves(part))
        return;
    json_put_floats(arena, object, "axis", part->axis.at, 3);
    json_put_floats(arena, object, "range", (const float[]){part->low, part->high}, 2);
}
