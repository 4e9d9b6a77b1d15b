#include "doc/influences.h"

#include "base/text.h"

influences_t influences_create(arena_t *arena, int vertex_count, int width)
{
    const size_t slots = (size_t)vertex_count * (size_t)width;
    return (influences_t){NEW(arena, uint16_t, slots), NEW(arena, float, slots), vertex_count, width};
}

influences_t influences_read(arena_t *arena, const primitive_t *primitive)
{
    int sets = 0;
    while (sets < MOST_INFLUENCE_SETS && attributes_find_set(primitive->attributes, "JOINTS", sets) &&
           attributes_find_set(primitive->attributes, "WEIGHTS", sets))
        sets++;
    const influences_t influences = influences_create(arena, primitive->vertex_count, 4 * sets);
    for (int set = 0; set < sets; set++) {
        const array_t *joints = attributes_find_set(primitive->attributes, "JOINTS", set);
        const array_t *amounts = attributes_find_set(primitive->attributes, "WEIGHTS", set);
        for (size_t i = 0; i < 4 * (size_t)primitive->vertex_count; i++) {
            const size_t slot = i / 4 * (size_t)influences.width + 4 * (size_t)set + i % 4;
            influences.joints[slot] = (uint16_t)clamp(array_value(joints, i), 0, MOST_SKIN_JOINTS);
            influences.amounts[slot] = array_value(amounts, i);
        }
    }
    return influences;
}

int influences_tidy_row(uint16_t *joints, float *amounts, int width)
{
    int used = 0;
    for (int i = 0; i < width; i++) {
        const uint16_t joint = joints[i];
        float amount = amounts[i];
        joints[i] = 0;
        amounts[i] = 0;
        if (!(amount > 0))
            continue;
        int at = 0;
        while (at < used && joints[at] != joint)
            at++;
        used += at == used;
        amount += amounts[at];
        for (; at > 0 && amounts[at - 1] < amount; at--) {
            joints[at] = joints[at - 1];
            amounts[at] = amounts[at - 1];
        }
        joints[at] = joint;
        amounts[at] = amount;
    }
    return used;
}

// The heaviest takes the rounding residue, since the sum is checked to a float's last digits. A row that passes that
// check with room to spare keeps its bits.
static void normalise_row(float *amounts, int used)
{
    double total = 0, others = 0;
    for (int i = 0; i < used; i++)
        total += amounts[i];
    if (used && fabs(total - 1) <= 1e-7 * used)
        return;
    for (int i = 1; i < used; i++) {
        amounts[i] = (float)(amounts[i] / total);
        others += amounts[i];
    }
    amounts[0] = (float)(1 - others);
}

static attributes_t store_set(arena_t *arena, attributes_t attributes, influences_t influences, int set, bool narrow)
{
    const size_t count = (size_t)influences.vertex_count;
    const scalar_t scalar = narrow ? SCALAR_U8 : SCALAR_U16;
    void *joints = arena_alloc(arena, 4 * count, (size_t)scalar_size(scalar));
    float *amounts = NEW(arena, float, 4 * count);
    const int slots = clamp_int(influences.width - 4 * set, 0, 4);
    for (size_t v = 0; v < count; v++)
        for (int k = 0; k < slots; k++) {
            const size_t from = v * (size_t)influences.width + (size_t)(4 * set + k), to = 4 * v + (size_t)k;
            amounts[to] = influences.amounts[from];
            if (narrow)
                ((uint8_t *)joints)[to] = (uint8_t)influences.joints[from];
            else
                ((uint16_t *)joints)[to] = influences.joints[from];
        }
    attributes = attributes_with(arena, attributes, arena_format(arena, "JOINTS_%d", set),
                                 array_of(arena, scalar, joints, (int)count, 4));
    return attributes_with(arena, attributes, arena_format(arena, "WEIGHTS_%d", set),
                           array_of(arena, SCALAR_F32, amounts, (int)count, 4));
}

attributes_t influences_store(arena_t *arena, attributes_t attributes, influences_t influences)
{
    int most_used = 1;
    bool narrow = true;
    for (size_t v = 0; v < (size_t)influences.vertex_count; v++) {
        uint16_t *joints = influences.joints + v * (size_t)influences.width;
        float *amounts = influences.amounts + v * (size_t)influences.width;
        const int used = influences_tidy_row(joints, amounts, influences.width);
        normalise_row(amounts, used);
        most_used = used > most_used ? used : most_used;
        for (int i = 0; i < used; i++)
            narrow &= joints[i] <= UINT8_MAX;
    }
    attributes = influences_remove(arena, attributes);
    for (int set = 0; 4 * set < most_used; set++)
        attributes = store_set(arena, attributes, influences, set, narrow);
    return attributes;
}

attributes_t influences_remove(arena_t *arena, attributes_t attributes)
{
    attribute_t *items = NEW(arena, attribute_t, attributes.count);
    int count = 0;
    for (int i = 0; i < attributes.count; i++) {
        const char *name = attributes.items[i].name;
        if (!text_starts_with(name, "JOINTS_") && !text_starts_with(name, "WEIGHTS_"))
            items[count++] = attributes.items[i];
    }
    return (attributes_t){items, count};
}
