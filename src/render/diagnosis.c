#include "render/diagnosis.h"

#include "doc/rig.h"
#include "image/canvas.h"
#include "render/subject.h"

enum { MOST_RINGS = 24 };                // of one kind; more would hide the model
static const float RING_SPACING = 0.03f; // of the model's size: faults of a kind that lie nearer share a ring

static const rgb_t FAULT_COLORS[FAULT_KINDS] = {
    [FAULT_HOLES] = RGB_ALARM,   [FAULT_NON_MANIFOLD] = 0xD020D0, [FAULT_FLIPPED] = 0x2060F0,
    [FAULT_INTERNAL] = 0x7040C0, [FAULT_DEGENERATE] = 0x10B0B8,   [FAULT_SELF_INTERSECTIONS] = 0xFF8010,
    [FAULT_LOOSE] = 0x20A030,    [FAULT_THIN] = 0xE0C000,
};

static rig_weights_t weights_of(arena_t *arena, const subject_t *subject, found_skeleton_t *skeleton)
{
    *skeleton = document_skeleton(arena, subject->document);
    if (!skeleton->joint_count || !subject->deformer)
        fail(arena_context(arena), FAILURE_INPUT,
             "the model has no skin weights to show; give it some with 'sinew rig'");
    return document_weights(arena, subject->document, &subject->gathered, skeleton);
}

// Steps of the golden angle keep the hues of joints that follow each other far apart.
static vec3 joint_color(int joint)
{
    static const float GOLDEN_ANGLE = 2.39996323f;
    vec3 color;
    for (int c = 0; c < 3; c++)
        color.at[c] = (joint % 2 ? 0.9f : 0.65f) *
                      square(0.56f + 0.44f * cosf(GOLDEN_ANGLE * (float)joint - 2 * PI / 3 * (float)c));
    return color;
}

const vec3 *weight_tints(arena_t *arena, const subject_t *subject)
{
    found_skeleton_t skeleton;
    const rig_weights_t weights = weights_of(arena, subject, &skeleton);
    vec3 *tints = NEW(arena, vec3, subject->soup.point_count);
    for (size_t slot = 0; slot < (size_t)subject->soup.point_count * (size_t)weights.width; slot++) {
        vec3 *tint = &tints[slot / (size_t)weights.width];
        if (weights.amounts[slot] > 0)
            *tint = v3_step(*tint, joint_color(weights.joints[slot]), weights.amounts[slot]);
    }
    return tints;
}

const float *weight_heat(arena_t *arena, const subject_t *subject, int node)
{
    found_skeleton_t skeleton;
    const rig_weights_t weights = weights_of(arena, subject, &skeleton);
    int joint = 0;
    while (joint < skeleton.joint_count && skeleton.joints[joint].node != node)
        joint++;
    if (joint == skeleton.joint_count)
        fail(arena_context(arena), FAILURE_USAGE, "that node is not a joint of any skin; name one that is");
    float *heat = NEW(arena, float, subject->soup.point_count);
    for (size_t slot = 0; slot < (size_t)subject->soup.point_count * (size_t)weights.width; slot++)
        if (weights.joints[slot] == joint)
            heat[slot / (size_t)weights.width] += weights.amounts[slot];
    return heat;
}

const diagnosis_t *diagnose(arena_t *arena, const subject_t *subject)
{
    if (!subject->deformer)
        fail(arena_context(arena), FAILURE_INPUT, "the model has no mesh to find faults in; leave out --faults");
    rgb_t *marks = NEW(arena, rgb_t, subject->soup.triangle_count);
    diagnosis_t *diagnosis = NEW(arena, diagnosis_t, 1);
    *diagnosis = (diagnosis_t){integrity_check(arena, subject->document, &subject->gathered), marks};
    for (int kind = FAULT_KINDS - 1; kind >= 0; kind--) {
        const fault_list_t *list = &diagnosis->integrity.of[kind];
        for (int i = 0; i < list->triangles.count; i++)
            marks[list->triangles.items[i]] = FAULT_COLORS[kind];
    }
    return diagnosis;
}

// A fault moves with its first triangle.
static vec3 posed_place(const subject_t *subject, const fault_list_t *list, const fault_t *fault)
{
    if (!fault->count)
        return fault->place;
    const int point = subject->soup.corners[3 * list->triangles.items[fault->first]];
    return v3_add(fault->place, v3_sub(subject->points[point], subject->gathered.soup.points[point]));
}

static bool is_ringed(const ring_t *rings, int count, vec3 place, float spacing)
{
    for (int r = 0; r < count; r++)
        if (v3_distance(rings[r].place, place) < spacing)
            return true;
    return false;
}

void diagnosis_show(arena_t *arena, const diagnosis_t *diagnosis, const subject_t *subject, look_t *look)
{
    ring_t *rings = NEW(arena, ring_t, FAULT_KINDS * MOST_RINGS);
    look->marks = diagnosis->marks;
    look->rings = rings;
    look->ring_count = 0;
    for (int kind = FAULT_KINDS - 1; kind >= 0; kind--) {
        const fault_list_t *list = &diagnosis->integrity.of[kind];
        ring_t *own = rings + look->ring_count;
        int count = 0;
        for (int i = 0; i < list->faults.count && count < MOST_RINGS; i++) {
            const vec3 place = posed_place(subject, list, &list->faults.items[i]);
            if (!is_ringed(own, count, place, RING_SPACING * subject->size))
                own[count++] = (ring_t){.place = place, .color = FAULT_COLORS[kind]};
        }
        look->ring_count += count;
    }
}

void diagnosis_write_key(arena_t *arena, const diagnosis_t *diagnosis, pixels_t *picture)
{
    int line = 0;
    for (int kind = FAULT_KINDS - 1; kind >= 0; kind--) {
        const int count = diagnosis->integrity.of[kind].faults.count;
        if (count)
            canvas_label(arena, picture, --line, arena_format(arena, "%s: %d", fault_id((fault_kind_t)kind), count),
                         &FAULT_COLORS[kind]);
    }
    if (!line)
        canvas_label(arena, picture, -1, "no faults", NULL);
}
