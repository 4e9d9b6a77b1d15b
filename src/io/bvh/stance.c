// Guesses a take's unit and up axis from how its skeleton stands and moves.
#include "io/bvh/take.h"
#include "io/lines.h"

enum { SAMPLED_FRAMES = 32 };

static const float USUAL_SIZE = 1.7f; // metres: most takes are of people

// The evidence that an axis points up. Lengths are shares of the skeleton's size.
static const float FEET_BELOW_WEIGHT = 2, ON_FLOOR_WEIGHT = 1.5f, TALL_WEIGHT = 0.5f, TRAVEL_WEIGHT = 0.5f;
static const float Y_UP_PRIOR = 0.25f;
static const float FLOOR_REACH = 0.3f; // of the body's height above zero: a lowest joint this near zero is on a floor
static const float LEAST_STANDING = 0.2f; // how far a standing body's centre is above its feet

typedef struct {
    vec3 low, high, centre;
    vec3 above_feet; // the centre from the feet; zero where no joint is named as one
    float size;
} figure_t;

static bool is_foot(const char *name)
{
    static const char *const WORDS[] = {"foot", "toe", "ankle", "paw", "hoof"};
    const size_t length = strlen(name);
    for (int w = 0; w < COUNT_OF(WORDS); w++)
        for (size_t at = 0, size = strlen(WORDS[w]); at + size <= length; at++)
            if (word_is_any_case((word_t){name + at, name + at + size}, WORDS[w]))
                return true;
    return false;
}

// Roots are left out of a larger skeleton, since one may stay at the origin while the body walks away.
static figure_t figure_at(const bvh_take_t *take, int frame, mat4 *world)
{
    figure_t figure = {.low = v3(INFINITY, INFINITY, INFINITY), .high = v3(-INFINITY, -INFINITY, -INFINITY)};
    vec3 feet = {0};
    float count = 0, foot_count = 0;
    for (int j = 0; j < take->joints.count; j++) {
        const bvh_joint_t *joint = &take->joints.items[j];
        const mat4 local = mat4_from_transform(bvh_local(take, j, frame));
        world[j] = joint->parent < 0 ? local : mat4_multiply(&world[joint->parent], &local);
        if (joint->parent < 0 && j + 3 < take->joints.count)
            continue;
        const vec3 point = mat4_translation(&world[j]);
        figure.low = v3_min(figure.low, point);
        figure.high = v3_max(figure.high, point);
        figure.centre = v3_lerp(figure.centre, point, 1 / ++count);
        if (is_foot(joint->name))
            feet = v3_lerp(feet, point, 1 / ++foot_count);
    }
    figure.size = v3_largest(v3_sub(figure.high, figure.low));
    if (foot_count > 0)
        figure.above_feet = v3_sub(figure.centre, feet);
    return figure;
}

static float upness(const figure_t *figures, int count, int axis, float size)
{
    float sum = 0, lowest = INFINITY, highest = -INFINITY;
    for (int f = 0; f < count; f++) {
        const figure_t *figure = &figures[f];
        const float height = figure->centre.at[axis];
        sum += FEET_BELOW_WEIGHT * figure->above_feet.at[axis] / size;
        sum += TALL_WEIGHT * (figure->high.at[axis] - figure->low.at[axis]) / size;
        sum += fabsf(figure->low.at[axis]) < FLOOR_REACH * height ? ON_FLOOR_WEIGHT : 0;
        lowest = lesser(lowest, height);
        highest = greater(highest, height);
    }
    return sum / (float)count - TRAVEL_WEIGHT * lesser((highest - lowest) / size, 1);
}

// The unit that makes the skeleton nearest a person's size; a rare one must do so by its handicap, a log of a ratio.
static double likeliest_unit(float size)
{
    static const struct {
        double metres, handicap;
    } UNITS[] = {{1, 0}, {0.01, 0}, {0.001, 0}, {0.0254, 0.3}, {0.1, 0.3}, {0.0254 / 0.45 /* CMU's */, 0.3}};
    double best = 1, least = INFINITY;
    for (int i = 0; i < COUNT_OF(UNITS); i++) {
        const double cost = fabs(log(size * UNITS[i].metres / USUAL_SIZE)) + UNITS[i].handicap;
        if (cost < least) {
            least = cost;
            best = UNITS[i].metres;
        }
    }
    return best;
}

bvh_stance_t bvh_find_stance(arena_t *arena, const bvh_take_t *take, axes_t axes)
{
    mat4 *world = NEW(arena, mat4, take->joints.count);
    figure_t figures[SAMPLED_FRAMES];
    const int count = clamp_int(take->frame_count, 1, SAMPLED_FRAMES);
    float size = 0;
    for (int f = 0; f < count; f++) {
        figures[f] = figure_at(take, take->frame_count ? (int)((int64_t)f * take->frame_count / count) : -1, world);
        size = greater(size, figures[f].size);
    }
    if (axes == AXES_OF_FORMAT)
        axes = upness(figures, count, 2, size) > upness(figures, count, 1, size) + Y_UP_PRIOR ? AXES_Z_UP : AXES_Y_UP;
    const int up = axes == AXES_Z_UP ? 2 : 1;
    const figure_t zero = figure_at(take, -1, world);
    const bool stands_only_when_posed =
        zero.above_feet.at[up] < LEAST_STANDING * size / 2 && figures[0].above_feet.at[up] > LEAST_STANDING * size;
    bvh_stance_t stance = {.unit = likeliest_unit(size), .axes = axes, .rest_frame = stands_only_when_posed ? 0 : -1};
    if (!stands_only_when_posed && take->frame_count && zero.low.at[up] < 0)
        stance.lift.at[up] = -zero.low.at[up];
    return stance;
}
