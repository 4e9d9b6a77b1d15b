// What is drawn flat over the finished picture.
#include "image/canvas.h"
#include "render/shade.h"

enum { OUTLINE = 0x1E202C, HALO = 0xFFFFFF };
static const float JOINT_RADIUS = 0.0065f, LEAST_RING = 0.022f; // of the picture's height

static float joint_radius(const lens_t *lens)
{
    return clamp(JOINT_RADIUS * (float)lens->height, 1.6f, 6);
}

void draw_skeleton(pixels_t *picture, const subject_t *subject, const lens_t *lens)
{
    static const rgb_t SIDES[] = {0xFF8A4C, 0xFFFFFF, 0x58B4FF};
    const float radius = joint_radius(lens), rim = greater(0.3f * radius, 0.7f);
    for (int pass = 0; pass < 2; pass++) // bones, then the joints over them
        for (int j = 0; j < subject->joints.count; j++) {
            const drawn_joint_t *joint = &subject->joints.items[j];
            const int start = pass || joint->parent < 0 ? joint->node : joint->parent;
            const spot_t from = lens_project(lens, mat4_translation(&subject->worlds[start]));
            const spot_t to = lens_project(lens, mat4_translation(&subject->worlds[joint->node]));
            const float wide = 0.8f * radius, narrow = pass ? wide : 0.25f * radius;
            if (from.zoom == 0 || to.zoom == 0)
                continue;
            canvas_stroke(picture, (disc_t){from.x, from.y, wide + rim}, (disc_t){to.x, to.y, narrow + rim}, OUTLINE);
            canvas_stroke(picture, (disc_t){from.x, from.y, wide}, (disc_t){to.x, to.y, narrow},
                          SIDES[joint->side + 1]);
        }
}

void draw_rings(pixels_t *picture, const look_t *look, const lens_t *lens)
{
    const float thickness = joint_radius(lens);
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
