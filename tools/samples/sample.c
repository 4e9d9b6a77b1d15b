#include "samples/sample.h"

#include <float.h>

#include "samples/figure.h"
#include "samples/shell.h"

enum { INFLUENCES = 4 };

// A bone shares a point with the nearest one while it is less than this many of that one's radii further away.
#define SHARING_REACH 0.45f

const anatomy_t *anatomy_of(sample_kind_t kind)
{
    static const anatomy_t *const anatomies[SAMPLE_COUNT] = {&PERSON, &FOX,   &ANT,  &SPIDER, &BIRD,
                                                             &SNAKE,  &SHARK, &FLAG, &PLANT,  &MUG};
    return anatomies[kind];
}

const char *sample_name(sample_kind_t kind)
{
    return anatomy_of(kind)->name;
}

sample_options_t sample_defaults(void)
{
    return (sample_options_t){.leg_length = 1,
                              .arm_length = 1,
                              .neck_length = 1,
                              .tail_length = 1,
                              .girth = 1,
                              .head_size = 1,
                              .arm_angle = 40,
                              .triangles = 12000};
}

// Whether flesh may be shared: bones at most two steps apart, and not on opposite sides or different digits.
static bool are_kin(const joint_t *joints, int a, int b)
{
    const role_t first = joints[a].role, second = joints[b].role;
    if ((first.side && second.side && first.side != second.side) ||
        (first.digit && second.digit && first.digit != second.digit))
        return false;
    // Parents come first, so the later of the two is never the other's ancestor.
    for (int steps = 0; steps < 2 && a != b; steps++) {
        int *later = a > b ? &a : &b;
        *later = joints[*later].parent;
    }
    return a == b;
}

static void keep_heaviest(uint16_t *joints, float *amounts, int joint, float amount)
{
    for (int slot = INFLUENCES - 1; slot >= 0 && amount > amounts[slot]; slot--) {
        if (slot + 1 < INFLUENCES) {
            joints[slot + 1] = joints[slot];
            amounts[slot + 1] = amounts[slot];
        }
        joints[slot] = (uint16_t)joint;
        amounts[slot] = amount;
    }
}

// `gaps` is scratch space, one for each joint.
static void weigh_point(const sample_t *sample, const field_t *field, int point, float *gaps)
{
    const int count = sample->skeleton.joints.count;
    for (int i = 0; i < count; i++)
        gaps[i] = FLT_MAX;
    const float reach = SHARING_REACH * field_joint_gaps(field, sample->soup.points[point], gaps);
    int nearest = 0;
    for (int i = 0; i < count; i++)
        nearest = gaps[i] < gaps[nearest] ? i : nearest;

    uint16_t *joints = &sample->weights.joints[INFLUENCES * point];
    float *amounts = &sample->weights.amounts[INFLUENCES * point];
    for (int i = 0; i < count; i++)
        if (gaps[i] - gaps[nearest] < reach && are_kin(sample->skeleton.joints.items, i, nearest))
            keep_heaviest(joints, amounts, i, square(1 - (gaps[i] - gaps[nearest]) / reach));
    const float total = amounts[0] + amounts[1] + amounts[2] + amounts[3];
    for (int slot = 0; slot < INFLUENCES; slot++)
        amounts[slot] /= total;
}

static void weigh(arena_t *arena, sample_t *sample)
{
    const int count = sample->soup.point_count;
    sample->weights =
        (weights_t){NEW(arena, uint16_t, INFLUENCES * count), NEW(arena, float, INFLUENCES *count), count, INFLUENCES};
    float *gaps = NEW(arena, float, sample->skeleton.joints.count);
    for (int i = 0; i < sample->pieces.count; i++)
        for (int j = 0; j < sample->pieces.items[i].point_count; j++)
            weigh_point(sample, sample->fields[i], sample->pieces.items[i].first_point + j, gaps);
}

static float lowest_point(const figure_t *figure)
{
    float lowest = FLT_MAX;
    for (int i = 0; i < figure->pieces[0].count; i++) {
        const capsule_t *capsule = &figure->pieces[0].items[i];
        const float kept = 1 - v3_length(capsule->thin);
        const float depth = sqrtf(1 - square(v3_unit(capsule->thin).y) * (1 - square(kept)));
        if (capsule->effect == ADD)
            lowest = lesser(lowest, lesser(capsule->from.y - depth * capsule->from_radius,
                                           capsule->to.y - depth * capsule->to_radius));
    }
    return lowest;
}

static void stand_on_ground(figure_t *figure, int piece_count)
{
    const float lowest = lowest_point(figure);
    for (int i = 0; i < figure->skeleton.joints.count; i++) {
        figure->skeleton.joints.items[i].position.y -= lowest;
        figure->skeleton.joints.items[i].tip.y -= lowest;
    }
    for (int piece = 0; piece < piece_count; piece++)
        for (int i = 0; i < figure->pieces[piece].count; i++) {
            figure->pieces[piece].items[i].from.y -= lowest;
            figure->pieces[piece].items[i].to.y -= lowest;
        }
}

static float share_of(const anatomy_t *anatomy, const figure_t *figure, int piece)
{
    float left = 1;
    for (int i = 1; i < anatomy->pieces.count; i++)
        left -= figure->pieces[i].count ? anatomy->pieces.items[i].share : 0;
    return piece == 0 ? left : anatomy->pieces.items[piece].share;
}

static soup_t join(arena_t *arena, const sample_t *sample, const soup_t *shells)
{
    vec3 *points = NEW(arena, vec3, sample->soup.point_count);
    int *corners = NEW(arena, int, 3 * sample->soup.triangle_count);
    for (int i = 0; i < sample->pieces.count; i++) {
        const sample_piece_t *piece = &sample->pieces.items[i];
        for (int j = 0; j < piece->point_count; j++)
            points[piece->first_point + j] = shells[i].points[j];
        for (int j = 0; j < 3 * piece->triangle_count; j++)
            corners[3 * piece->first_triangle + j] = piece->first_point + shells[i].corners[j];
    }
    return (soup_t){points, corners, sample->soup.point_count, sample->soup.triangle_count};
}

sample_t sample_make(arena_t *arena, sample_kind_t kind, const sample_options_t *options)
{
    const anatomy_t *anatomy = anatomy_of(kind);
    figure_t figure = figure_build(arena, anatomy, options);
    stand_on_ground(&figure, anatomy->pieces.count);
    sample_t sample = {.kind = kind, .skeleton = figure.skeleton};
    sample.fields = NEW(arena, const field_t *, anatomy->pieces.count);

    arena_t *scratch = arena_open(arena);
    soup_t *shells = NEW(scratch, soup_t, anatomy->pieces.count);
    for (int i = 0; i < anatomy->pieces.count; i++) {
        if (!figure.pieces[i].count)
            continue;
        const float cell = anatomy->pieces.items[i].cell * lesser(1, lesser(options->girth, options->head_size));
        const field_t *field = field_create(arena, figure.pieces[i].items, figure.pieces[i].count, 2 * cell);
        const soup_t shell = shell_of(scratch, field, cell, (int)(options->triangles * share_of(anatomy, &figure, i)));
        sample.fields[sample.pieces.count] = field;
        shells[sample.pieces.count] = shell;
        PUSH(arena, sample.pieces,
             {anatomy->pieces.items[i].name, sample.soup.triangle_count, shell.triangle_count, sample.soup.point_count,
              shell.point_count});
        sample.soup.triangle_count += shell.triangle_count;
        sample.soup.point_count += shell.point_count;
    }
    sample.soup = join(arena, &sample, shells);
    arena_close(scratch);
    weigh(arena, &sample);
    return sample;
}

float sample_distance(const sample_t *sample, vec3 point)
{
    float distance = FLT_MAX;
    for (int i = 0; i < sample->pieces.count; i++)
        distance = lesser(distance, field_distance(sample->fields[i], point));
    return distance;
}
