#include "surface/bake/paint.h"

#include "base/pool.h"

#include <stdlib.h>

enum { BAND = 128, ROWS_A_CHUNK = 4 }; // rows between checkpoints; rows that a thread takes at once
enum { SHARP_STEP = 40 };              // between neighbours' colours, of 255, beyond which a texel is read more finely
enum { FINE_SAMPLES = 4 };
static const float FINE_OFFSETS[FINE_SAMPLES][2] = {
    {0.375f, 0.125f}, {0.875f, 0.375f}, {0.625f, 0.875f}, {0.125f, 0.625f}};
static const float SHARPNESS = 0.7f; // of a texel's width, over which the source is averaged

typedef struct {
    const painting_t *painting;
    painted_t painted;
    bool *open;        // for each texel, whether its ray reached the sky
    const bool *sharp; // which texels to read again finely; NULL on the first pass
    int first_row;
} easel_t;

// The inverse of what a shader does with the frame.
static vec3 in_frame(const tangent_frame_t *frame, vec3 normal)
{
    static const float LEAST_RISE = 0.02f;
    const vec3 across = v3_cross(frame->tangent, frame->bitangent);
    const float volume = v3_dot(across, frame->normal);
    if (volume == 0)
        return v3(0, 0, 1);
    const vec3 local = v3(v3_dot(normal, v3_cross(frame->bitangent, frame->normal)),
                          v3_dot(normal, v3_cross(frame->normal, frame->tangent)), v3_dot(normal, across));
    const vec3 unit = v3_unit(v3_scale(local, volume > 0 ? 1 : -1));
    return v3(unit.x, unit.y, greater(unit.z, LEAST_RISE));
}

// In metres.
static float texel_width(const painting_t *painting, int triangle)
{
    const vec3 *at = painting->texels->corners + 3 * triangle;
    const float texels = fabsf(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0])).z);
    return texels > 0 ? sqrtf(v3_length(soup_cross(&painting->model->gathered.soup, triangle)) / texels) : 0;
}

// With its normal in the model's tangent space. `width` is in texels.
static swatch_t read_source(const painting_t *painting, int triangle, float x, float y, float width, hit_t *place)
{
    hit_t own = {.triangle = triangle};
    texel_shares(painting->texels, triangle, x, y, own.shares);
    *place = painting->cage ? cage_find(painting->cage, triangle, own.shares) : own;
    swatch_t swatch = swatch_at(painting->source, place, SHARPNESS * width * texel_width(painting, triangle));
    const tangent_frame_t frame = frame_at(painting->model, triangle, own.shares);
    swatch.normal = in_frame(&frame, v3_scale(swatch.normal, place->from_behind ? -1 : 1));
    return swatch;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(clamp(value, 0, 1) * UINT8_MAX + 0.5f);
}

static void store(const easel_t *easel, int texel, const swatch_t *swatch)
{
    const gamma_t *gamma = easel->painting->source->gamma;
    const pixels_t *plates = easel->painted.plates;
    const vec3 normal = v3_unit(swatch->normal);
    const size_t at = 4 * (size_t)texel;
    for (int c = 0; c < 3; c++) {
        plates[PLATE_COLOR].rgba[at + c] = gamma_encode(gamma, swatch->color[c]);
        plates[PLATE_SURFACE].rgba[at + c] = to_byte(swatch->surface[c]);
        plates[PLATE_NORMAL].rgba[at + c] = to_byte(normal.at[c] / 2 + 0.5f + 1e-4f); // so that flat is always 128
        plates[PLATE_EMISSION].rgba[at + c] = gamma_encode(gamma, swatch->emission[c]);
    }
    for (plate_t plate = 0; plate < PLATE_COUNT; plate++)
        plates[plate].rgba[at + 3] = plate == PLATE_COLOR ? to_byte(swatch->color[3]) : UINT8_MAX;
}

static void paint_texel(const easel_t *easel, int x, int y)
{
    const painting_t *painting = easel->painting;
    const int texel = y * painting->texels->side + x;
    hit_t place;
    const swatch_t swatch =
        read_source(painting, painting->texels->owners[texel], (float)x + 0.5f, (float)y + 0.5f, 1, &place);
    store(easel, texel, &swatch);
    easel->painted.spans[texel] = painting->source->framed.spans[place.triangle];
    easel->open[texel] = painting->occluders && sees_sky(painting, &place, x, y);
}

// The triangle that a place within a texel lies on: its owner's, or that of a texel beside it.
static int triangle_under(const texels_t *texels, int x, int y, const float offset[2])
{
    const int own = texels->owners[y * texels->side + x], last = texels->side - 1;
    const int beside[2] = {y * texels->side + clamp_int(x + (offset[0] < 0.5f ? -1 : 1), 0, last),
                           clamp_int(y + (offset[1] < 0.5f ? -1 : 1), 0, last) * texels->side + x};
    float shares[3];
    for (int k = 0; k < 2; k++) {
        const int other = texels->owners[beside[k]];
        if (other >= 0 && other != own &&
            texel_shares(texels, other, (float)x + offset[0], (float)y + offset[1], shares) == 0)
            return other;
    }
    return own;
}

static void paint_finely(const easel_t *easel, int x, int y)
{
    const texels_t *texels = easel->painting->texels;
    swatch_t mean = {.normal = {{0, 0, 0}}};
    for (int i = 0; i < FINE_SAMPLES; i++) {
        const float *offset = FINE_OFFSETS[i];
        hit_t place;
        const swatch_t swatch = read_source(easel->painting, triangle_under(texels, x, y, offset), (float)x + offset[0],
                                            (float)y + offset[1], 0.5f, &place);
        mean.color += swatch.color / (float)FINE_SAMPLES;
        mean.surface += swatch.surface / (float)FINE_SAMPLES;
        mean.emission += swatch.emission / (float)FINE_SAMPLES;
        mean.normal = v3_add(mean.normal, v3_unit(swatch.normal));
    }
    store(easel, y * texels->side + x, &mean);
}

static void paint_rows(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const easel_t *easel = shared;
    const texels_t *texels = easel->painting->texels;
    for (int y = easel->first_row + begin; y < easel->first_row + end; y++)
        for (int x = 0, texel = y * texels->side; x < texels->side; x++, texel++)
            if (easel->sharp && easel->sharp[texel])
                paint_finely(easel, x, y);
            else if (!easel->sharp && texels->owners[texel] >= 0)
                paint_texel(easel, x, y);
}

static void paint_all(arena_t *arena, easel_t *easel, const char *step)
{
    const int side = easel->painting->texels->side;
    for (easel->first_row = 0; easel->first_row < side; easel->first_row += BAND) {
        checkpoint(arena_context(arena), step, (double)easel->first_row / side);
        parallel_for(arena, clamp_int(side - easel->first_row, 0, BAND), ROWS_A_CHUNK, paint_rows, easel);
    }
}

// Texels on either side of a sudden change of colour, which would show as stairs.
static const bool *find_sharp(arena_t *arena, const texels_t *texels, const uint8_t *colors)
{
    const int side = texels->side;
    bool *sharp = NEW(arena, bool, side *side);
    for (int i = 0; i < side * (side - 1); i++)
        for (int k = 0; k < 2 && texels->inside[i]; k++) {
            const int other = k ? i + side : i + 1;
            for (int c = 0; c < 4 && texels->inside[other]; c++)
                if (abs(colors[4 * (size_t)i + c] - colors[4 * (size_t)other + c]) > SHARP_STEP)
                    sharp[i] = sharp[other] = true;
        }
    return sharp;
}

static void fill_background(arena_t *arena, const texels_t *texels, const pixels_t *plates)
{
    const int count = texels->side * texels->side;
    bool *known = NEW(arena, bool, count);
    for (int i = 0; i < count; i++)
        known[i] = texels->owners[i] >= 0;
    const int *nearest = nearest_known(arena, known, texels->side);
    for (plate_t plate = 0; plate < PLATE_COUNT; plate++)
        for (int i = 0; i < count; i++)
            if (!known[i])
                memmove(plates[plate].rgba + 4 * (size_t)i, plates[plate].rgba + 4 * (size_t)nearest[i], 4);
}

painted_t paint_atlas(arena_t *arena, const painting_t *painting)
{
    const texels_t *texels = painting->texels;
    const int side = texels->side;
    easel_t easel = {painting, .painted.spans = NEW(arena, int, side *side)};
    for (plate_t plate = 0; plate < PLATE_COUNT; plate++)
        easel.painted.plates[plate] = pixels_create(arena, side, side);
    arena_t *scratch = arena_open(arena);
    easel.open = NEW(scratch, bool, side *side);
    paint_all(scratch, &easel, "baking");
    easel.sharp = find_sharp(scratch, texels, easel.painted.plates[PLATE_COLOR].rgba);
    paint_all(scratch, &easel, "smoothing edges");
    if (painting->occluders)
        apply_occlusion(scratch, texels, easel.open, &easel.painted.plates[PLATE_SURFACE]);
    fill_background(scratch, texels, easel.painted.plates);
    arena_close(scratch);
    return easel.painted;
}
