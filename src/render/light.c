#include "render/light.h"

#include "render/raster.h"

// Strengths are such that a white matt surface comes out about white where it faces the key light.
static const rgba_t KEY = {0.8f, 0.77f, 0.72f}, FILL = {0.2f, 0.22f, 0.25f}, RIM = {0.4f, 0.4f, 0.42f};
static const rgba_t SKY = {0.5f, 0.52f, 0.56f}, BOUNCE = {0.2f, 0.185f, 0.17f};
static const float KEY_YAW = -40, KEY_PITCH = 56; // degrees, from the camera
static const float CAST_DARKNESS = 0.3f, CONTACT_DARKNESS = 0.6f;
static const float CONTACT_HEIGHT = 0.015f; // of the model's size: where the contact shadow has half faded
static const float LEAST_ROUGHNESS = 0.25f; // the lights are broad, so no highlight is a point
static const float DIELECTRIC = 0.04f;      // what all but metal reflects, head on
enum { GROUND_SHADOW_SIZE = 192, LEAST_SHADOW_SIZE = 256, MOST_SHADOW_SIZE = 1536, SHADOW_TAPS = 4 };

static shadow_t seen_from(arena_t *arena, const subject_t *subject, view_t view, int size)
{
    const camera_t camera = camera_framing(subject, view, 1);
    const lens_t lens = lens_of(&camera, size, size);
    return (shadow_t){lens, raster_depths(arena, &subject->soup, &lens)};
}

// Each pass blurs the rows and writes them as columns.
static void soften(arena_t *arena, shadow_t *shadow, int passes)
{
    const int size = shadow->lens.width;
    float *spare = NEW(arena, float, size *size);
    for (int pass = 0; pass < 2 * passes; pass++) {
        const float *from = pass % 2 ? spare : shadow->values;
        float *to = pass % 2 ? shadow->values : spare;
        for (int y = 0; y < size; y++)
            for (int x = 2; x < size - 2; x++) {
                const float *at = from + y * size + x;
                to[x * size + y] = (at[-2] + at[2] + 2 * (at[-1] + at[1]) + 3 * at[0]) / 9;
            }
    }
}

static void shade_ground(arena_t *arena, const subject_t *subject, view_t key, lights_t *lights)
{
    lights->cast = seen_from(arena, subject, key, GROUND_SHADOW_SIZE);
    lights->contact = seen_from(arena, subject, (view_t){0, -90, true}, GROUND_SHADOW_SIZE);
    const float base = lights->contact.lens.camera.target.y - subject->floor;
    for (int i = 0; i < GROUND_SHADOW_SIZE * GROUND_SHADOW_SIZE; i++) {
        const float height = greater(base + lights->contact.values[i], 0);
        lights->contact.values[i] = 1 / (1 + square(height / (CONTACT_HEIGHT * subject->size)));
        lights->cast.values[i] = isfinite(lights->cast.values[i]) ? 1 : 0;
    }
    soften(arena, &lights->cast, 2);
    soften(arena, &lights->contact, 4);
}

lights_t lights_for(arena_t *arena, const subject_t *subject, const camera_t *camera, const look_t *look)
{
    const float yaw = atan2f(-camera->right.z, camera->right.x) * 180 / PI;
    const bool from_below = camera->ahead.y > 0.5f;
    const view_t key = {yaw + KEY_YAW, from_below ? -KEY_PITCH : KEY_PITCH, true};
    const float pixels_across = subject->size / camera->span * (float)look->height;
    lights_t lights = {
        .fill = v3_unit(v3_step(v3_scale(camera->right, 0.7f), camera->ahead, -1)),
        .rim = v3_unit(v3_add(v3_step(camera->ahead, camera->right, 0.8f), v3_scale(camera->up, 0.6f))),
        .depths = seen_from(arena, subject, key, (int)clamp(pixels_across, LEAST_SHADOW_SIZE, MOST_SHADOW_SIZE))};
    lights.key = v3_scale(lights.depths.lens.camera.ahead, -1);
    if (look->ground)
        shade_ground(arena, subject, key, &lights);
    return lights;
}

// Whether `reach` samples on each side of a spot lie within the map.
static inline bool is_within(const shadow_t *shadow, spot_t spot, float reach)
{
    return spot.x >= reach && spot.y >= reach && spot.x < (float)shadow->lens.width - reach &&
           spot.y < (float)shadow->lens.height - reach;
}

static inline float softened_at(const shadow_t *shadow, spot_t spot)
{
    if (!is_within(shadow, spot, 1))
        return 0;
    const int x = (int)(spot.x - 0.5f), y = (int)(spot.y - 0.5f), width = shadow->lens.width;
    const float right = spot.x - 0.5f - (float)x, *at = shadow->values + y * width + x;
    return lerp(lerp(at[0], at[1], right), lerp(at[width], at[width + 1], right), spot.y - 0.5f - (float)y);
}

static void darken_line(const shadow_t *shadow, float darkness, const line_t *line, float *shadows)
{
    const spot_t first = lens_project(&shadow->lens, line->start);
    const float right = v3_dot(line->step, shadow->lens.camera.right) * shadow->lens.scale;
    const float up = v3_dot(line->step, shadow->lens.camera.up) * shadow->lens.scale;
    for (int i = 0; i < line->count; i++) {
        const spot_t spot = {.x = first.x + (float)i * right, .y = first.y - (float)i * up};
        shadows[i] += (1 - shadows[i]) * darkness * softened_at(shadow, spot);
    }
}

void ground_shadows(const lights_t *lights, const line_t *line, float *shadows)
{
    memset(shadows, 0, (size_t)line->count * sizeof *shadows);
    darken_line(&lights->cast, CAST_DARKNESS, line, shadows);
    darken_line(&lights->contact, CONTACT_DARKNESS, line, shadows);
}

// Percentage-closer filtering. The speck is lifted off its face by the filter's reach, so as not to shade itself.
static float key_share(const shadow_t *shadow, const speck_t *speck)
{
    const float texel = 1 / shadow->lens.scale;
    const spot_t spot = lens_project(&shadow->lens, v3_step(speck->place, speck->normal, 2.5f * texel));
    if (!is_within(shadow, spot, SHADOW_TAPS))
        return 1;
    const int left = (int)(spot.x - 1.5f), top = (int)(spot.y - 1.5f);
    const float right = spot.x - 1.5f - (float)left, down = spot.y - 1.5f - (float)top;
    const float columns[SHADOW_TAPS] = {1 - right, 1, 1, right}, rows[SHADOW_TAPS] = {1 - down, 1, 1, down};
    float lit = 0;
    for (int y = 0; y < SHADOW_TAPS; y++)
        for (int x = 0; x < SHADOW_TAPS; x++) {
            const float behind = spot.depth - shadow->values[(top + y) * shadow->lens.width + left + x];
            lit += rows[y] * columns[x] * clamp(1.25f - behind * shadow->lens.scale / 6, 0, 1);
        }
    return lit / square(SHADOW_TAPS - 1);
}

static float fifth_power(float value)
{
    return square(square(value)) * value;
}

// Lambert, and GGX with Kelemen's visibility term.
static rgba_t reflect_lamp(const speck_t *speck, rgba_t diffuse, rgba_t mirror, vec3 toward)
{
    const float facing = v3_dot(speck->normal, toward);
    if (facing <= 0)
        return (rgba_t){0};
    const vec3 half = v3_unit(v3_add(toward, speck->toward_eye));
    const float width = square(square(greater(speck->roughness, LEAST_ROUGHNESS)));
    const float glancing = clamp(v3_dot(half, toward), 0.3f, 1);
    const float lobe = width / square(square(v3_dot(speck->normal, half)) * (width - 1) + 1);
    const rgba_t fresnel = mirror + (1 - mirror) * fifth_power(1 - glancing);
    return (diffuse + fresnel * (lobe / (4 * square(glancing)))) * facing;
}

static rgba_t sky_toward(float height)
{
    return BOUNCE + (SKY - BOUNCE) * clamp(0.5f + 0.5f * height, 0, 1);
}

// A smooth surface shows the horizon as an edge, a rough one as a gradient.
static rgba_t reflect_sky(const speck_t *speck, rgba_t diffuse, rgba_t mirror)
{
    const float facing = clamp(v3_dot(speck->normal, speck->toward_eye), 0, 1), gloss = 1 - speck->roughness;
    const float height = 2 * facing * speck->normal.y - speck->toward_eye.y;
    const rgba_t fresnel = mirror + (1 - mirror) * (square(gloss) * fifth_power(1 - facing));
    return diffuse * sky_toward(speck->normal.y) + fresnel * 1.5f * sky_toward(height * (1 + 4 * square(gloss)));
}

// Leaves colours alone up to a knee, and rolls brighter ones off with their hue kept.
static rgba_t compress(rgba_t color)
{
    static const float KNEE = 0.76f;
    const float peak = greater(color[0], greater(color[1], color[2]));
    return peak > KNEE ? color * ((1 - square(1 - KNEE) / (peak + 1 - 2 * KNEE)) / peak) : color;
}

rgba_t light_speck(const lights_t *lights, const speck_t *speck)
{
    const rgba_t diffuse = speck->color * (1 - speck->metallic);
    const rgba_t mirror = DIELECTRIC + (speck->color - DIELECTRIC) * speck->metallic;
    rgba_t sum = reflect_sky(speck, diffuse, mirror) + FILL * reflect_lamp(speck, diffuse, mirror, lights->fill) +
                 RIM * reflect_lamp(speck, diffuse, mirror, lights->rim);
    sum = sum * speck->openness + speck->emitted;
    if (v3_dot(speck->normal, lights->key) > 0)
        sum += KEY * reflect_lamp(speck, diffuse, mirror, lights->key) * key_share(&lights->depths, speck);
    sum = compress(sum);
    sum[3] = speck->color[3];
    return sum;
}
