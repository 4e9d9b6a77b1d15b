// What is drawn flat over the finished picture.
#include "image/canvas.h"
#include "render/shade.h"

#include <stdlib.h>

enum { OUTLINE = 0x1E202C, HALO = 0xFFFFFF };
static const float JOINT_RADIUS = 0.0065f, LEAST_RING = 0.022f; // of the picture's height

static float joint_radius(const lens_t *lens)
{
    return clamp(JOINT_RADIUS * (float)lens->height, 1.6f, 6);
}

// A bone, or with both ends alike, a joint.
typedef struct {
    disc_t from, to;
    float depth;
    rgb_t color;
    int order; // settles ties
} stroke_t;

static int further_first(const void *first, const void *second)
{
    const stroke_t *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return a->order - b->order;
}

void draw_skeleton(arena_t *arena, pixels_t *picture, const subject_t *subject, const lens_t *lens)
{
    static const rgb_t SIDES[] = {0xFF8A4C, 0xFFFFFF, 0x58B4FF};
    const float wide = 0.8f * joint_radius(lens), narrow = 0.3f * wide, rim = greater(0.35f * wide, 0.7f);
    const int count = subject->joints.count;
    LIST(stroke_t) strokes = {0};
    for (int i = 0; i < 2 * count; i++) {
        const drawn_joint_t *joint = &subject->joints.items[i % count];
        const bool is_bone = i < count && joint->parent >= 0;
        const spot_t to = lens_project(lens, mat4_translation(&subject->worlds[joint->node]));
        const spot_t from = is_bone ? lens_project(lens, mat4_translation(&subject->worlds[joint->parent])) : to;
        // A bone lies as deep as its further end, so both its joints are drawn over it.
        if (from.zoom > 0 && to.zoom > 0)
            PUSH(arena, strokes,
                 {{from.x, from.y, wide},
                  {to.x, to.y, is_bone ? narrow : wide},
                  greater(from.depth, to.depth),
                  SIDES[joint->side + 1],
                  i});
    }
    if (strokes.count)
        qsort(strokes.items, (size_t)strokes.count, sizeof *strokes.items, further_first);
    for (int i = 0; i < strokes.count; i++) {
        const disc_t from = strokes.items[i].from, to = strokes.items[i].to;
        canvas_stroke(picture, (disc_t){from.x, from.y, from.radius + rim}, (disc_t){to.x, to.y, to.radius + rim},
                      OUTLINE);
        canvas_stroke(picture, from, to, strokes.items[i].color);
    }
}

void draw_rings(pixels_t *picture, const look_t *look, const lens_t *lens)
{
    const float thickness = greater(0.55f * joint_radius(lens), 1.6f);
    for (int r = 0; r < look->ring_count; r++) {
        const spot_t spot = lens_project(lens, look->rings[r].place);
        const disc_t disc = {
            spot.x, spot.y, greater(look->rings[r].radius * spot.zoom * lens->scale, LEAST_RING * (float)lens->height)};
        if (spot.zoom == 0)
            continue;
        canvas_ring(picture, disc, thickness + 1.5f, HALO);
        canvas_ring(picture, disc, thickness, look->rings[r].color);
    }
}
