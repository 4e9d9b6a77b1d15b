// Splits the group of colours with the most error at its mean, until there are enough (after Wan, Wong and
// Prusinkiewicz, 1988).
#include "image/palette.h"

#include "math/vec3.h"

enum { CELL_BITS = 6, CELLS = 1 << (3 * CELL_BITS), HALF_OPAQUE = 128 };

typedef struct {
    uint64_t sums[3], count;
} tally_t;

typedef struct {
    vec3 color;
    float weight;
    int cell;
} shade_t;

typedef struct {
    shade_t *shades;
    int count, axis; // the channel that varies most
    vec3 mean;
    double error; // along it
} group_t;

static int cell_of(const uint8_t *pixel)
{
    enum { ACROSS = 1 << CELL_BITS, WIDTH = 256 / ACROSS };
    return (pixel[0] / WIDTH * ACROSS + pixel[1] / WIDTH) * ACROSS + pixel[2] / WIDTH;
}

// Weights grow slowly with counts, so that a small bright detail holds its own against a background.
static int list_shades(arena_t *arena, const pixels_t *images, int count, shade_t *shades, bool *transparent)
{
    tally_t *tallies = NEW(arena, tally_t, CELLS);
    for (const pixels_t *image = images; image < images + count; image++)
        for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
            const uint8_t *pixel = image->rgba + 4 * i;
            tally_t *tally = &tallies[cell_of(pixel)];
            *transparent = *transparent || pixel[3] < HALF_OPAQUE;
            for (int c = 0; c < 3 && pixel[3] >= HALF_OPAQUE; c++)
                tally->sums[c] += pixel[c];
            tally->count += pixel[3] >= HALF_OPAQUE;
        }
    int listed = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        const uint64_t *sums = tallies[cell].sums;
        const float pixels = (float)tallies[cell].count;
        if (pixels > 0)
            shades[listed++] = (shade_t){v3_scale(v3((float)sums[0], (float)sums[1], (float)sums[2]), 1 / pixels),
                                         powf(pixels, 0.75f), cell};
    }
    return listed;
}

static group_t group_of(shade_t *shades, int count)
{
    group_t group = {.shades = shades, .count = count};
    for (int c = 0; c < 3 && count; c++) {
        double weight = 0, sum = 0, squares = 0;
        for (int i = 0; i < count; i++) {
            const double value = shades[i].color.at[c];
            weight += shades[i].weight;
            sum += shades[i].weight * value;
            squares += shades[i].weight * value * value;
        }
        group.mean.at[c] = (float)(sum / weight);
        if (count > 1 && squares - sum * sum / weight > group.error) {
            group.error = squares - sum * sum / weight;
            group.axis = c;
        }
    }
    return group;
}

// Leaves the lower part in `group`, and returns the upper.
static group_t split(group_t *group)
{
    shade_t *shades = group->shades;
    int lower = 0;
    for (int i = 0; i < group->count; i++)
        if (shades[i].color.at[group->axis] < group->mean.at[group->axis]) {
            const shade_t moved = shades[i];
            shades[i] = shades[lower];
            shades[lower++] = moved;
        }
    const group_t upper = group_of(shades + lower, group->count - lower);
    *group = group_of(shades, lower);
    return upper;
}

static int divide(group_t *groups, int most)
{
    for (int count = 1;; count++) {
        group_t *worst = groups;
        for (int g = 1; g < count; g++)
            worst = groups[g].error > worst->error ? &groups[g] : worst;
        if (count == most || worst->error <= 0)
            return count;
        groups[count] = split(worst);
    }
}

static int nearest_group(const group_t *groups, int count, vec3 color)
{
    int nearest = 0;
    for (int g = 1; g < count; g++)
        if (v3_distance_squared(groups[g].mean, color) < v3_distance_squared(groups[nearest].mean, color))
            nearest = g;
    return nearest;
}

palette_t *palette_for(arena_t *arena, const pixels_t *images, int count)
{
    palette_t *palette = NEW(arena, palette_t, 1);
    palette->nearest = NEW(arena, uint8_t, CELLS);
    arena_t *scratch = arena_open(arena);
    shade_t *shades = NEW(scratch, shade_t, CELLS);
    const int shade_count = list_shades(scratch, images, count, shades, &palette->transparent);
    const int first = palette->transparent;
    group_t groups[PALETTE_SIZE] = {group_of(shades, shade_count)};
    const int group_count = divide(groups, PALETTE_SIZE - first);
    palette->count = first + group_count;
    for (int g = 0; g < group_count; g++)
        for (int c = 0; c < 3; c++)
            palette->colors[first + g][c] = (uint8_t)lrintf(groups[g].mean.at[c]);
    for (int i = 0; i < shade_count; i++)
        palette->nearest[shades[i].cell] = (uint8_t)(first + nearest_group(groups, group_count, shades[i].color));
    arena_close(scratch);
    return palette;
}

void palette_apply(const palette_t *palette, const pixels_t *image, uint8_t *indices)
{
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        indices[i] = image->rgba[4 * i + 3] < HALF_OPAQUE ? 0 : palette->nearest[cell_of(image->rgba + 4 * i)];
}
