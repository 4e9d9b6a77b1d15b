// One picture: finds what each sample sees, then shades each triangle once in each pixel that it shows in.
#include "base/pool.h"
#include "image/canvas.h"
#include "render/shade.h"

enum {
    BAND_PIXELS = 8,
    BAND_ROWS = BAND_PIXELS * SAMPLES_ACROSS,
    SAMPLES = SAMPLES_ACROSS * SAMPLES_ACROSS,
    MOST_VEILS = 4, // see-through faces kept before a sample's opaque one
};
static const float CLEAR = 0.01f, SOLID = 0.99f;         // opacities that count as none and as full
static const rgba_t BURIED = {0.6f, 0.02f, 0.1f, 0.65f}; // laid over what is under the ground

typedef struct {
    float depth;
    int triangle; // or -1
} sight_t;

static const sight_t NOTHING = {INFINITY, -1};

typedef struct {
    sight_t nearest_first[MOST_VEILS];
    int count;
} veils_t;

// One worker's samples.
typedef struct {
    sight_t *sights;
    veils_t *veils; // NULL if no material blends
    int first_row;
    bool *touched;    // for each pixel, whether its samples may have changed since they were cleared
    rgba_t *backdrop; // one row of pixels
    float *spare;     // likewise
} band_t;

typedef struct {
    scenery_t scenery;
    band_t *bands;
    pixels_t picture;
} drawing_t;

// The triangles that have been shaded in one pixel.
typedef struct {
    int triangles[SAMPLES * (MOST_VEILS + 1)], count;
    rgba_t colors[SAMPLES * (MOST_VEILS + 1)];
} shaded_t;

static void add_veil(veils_t *veils, sight_t veil)
{
    int slot = veils->count;
    veils->count += veils->count < MOST_VEILS;
    for (; slot > 0 && veils->nearest_first[slot - 1].depth > veil.depth; slot--)
        if (slot < MOST_VEILS)
            veils->nearest_first[slot] = veils->nearest_first[slot - 1];
    if (slot < MOST_VEILS)
        veils->nearest_first[slot] = veil;
}

static void cover_triangle(const scenery_t *scenery, const band_t *band, int triangle, const scan_t *scan)
{
    const finish_t *finish = coat_of(scenery->subject, triangle)->finish;
    const float least = finish->alpha == ALPHA_MASK ? finish->alpha_cutoff : SOLID;
    for (int row = scan->first_row; row < scan->end_row; row++) {
        const run_t run = scan_row(scan, row, scenery->raster.width);
        const int start = (row - band->first_row) * scenery->raster.width;
        bool *touched = band->touched + (row - band->first_row) / SAMPLES_ACROSS * scenery->look->width;
        for (int x = run.first / SAMPLES_ACROSS; x * SAMPLES_ACROSS < run.end; x++)
            touched[x] = true;
        for (int x = run.first; x < run.end; x++) {
            const sight_t sight = {run.depth + (float)(x - run.first) * run.slope, triangle};
            if (!(sight.depth <= band->sights[start + x].depth))
                continue;
            const float opacity = finish->alpha == ALPHA_OPAQUE
                                      ? 1
                                      : surface_opacity(scenery, triangle, (float)x + 0.5f, (float)row + 0.5f);
            if (opacity >= least)
                band->sights[start + x] = sight;
            else if (finish->alpha == ALPHA_BLEND && opacity > CLEAR)
                add_veil(&band->veils[start + x], sight);
        }
    }
}

// As in an engine, a textured face may have no back. Clay and marked faces always have one.
static bool is_shown(const scenery_t *scenery, int triangle)
{
    return !scenery->subject->textured || raster_facing(&scenery->raster, triangle) > 0 ||
           coat_of(scenery->subject, triangle)->finish->double_sided ||
           (scenery->look->marks && scenery->look->marks[triangle]);
}

static void cover_band(const scenery_t *scenery, const band_t *band, int index)
{
    const raster_t *raster = &scenery->raster;
    for (size_t i = raster->starts[index]; i < raster->starts[index + 1]; i++)
        if (is_shown(scenery, raster->triangles[i])) {
            const scan_t scan = scan_of(raster, raster->triangles[i], index);
            cover_triangle(scenery, band, raster->triangles[i], &scan);
        }
}

static rgba_t color_seen(const scenery_t *scenery, shaded_t *shaded, sight_t sight, float x, float y)
{
    int slot = 0;
    while (slot < shaded->count && shaded->triangles[slot] != sight.triangle)
        slot++;
    if (slot == shaded->count) {
        const rgba_t color = surface_color(scenery, sight.triangle, x, y);
        const bool buried = scenery->look->ground && is_underground(scenery, x, y, sight.depth);
        shaded->triangles[shaded->count++] = sight.triangle;
        shaded->colors[slot] = buried ? rgba_over(BURIED * color[3], color) : color;
    }
    return scenery->look->wireframe ? with_wire(scenery, sight.triangle, x, y, shaded->colors[slot])
                                    : shaded->colors[slot];
}

// The model alone, premultiplied. Clears the samples for the next band.
static rgba_t resolve_pixel(const scenery_t *scenery, const band_t *band, int column, int row)
{
    shaded_t shaded;
    shaded.count = 0;
    rgba_t sum = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const int s = (i + SAMPLES / 2) % SAMPLES; // the middle one first, since a triangle is shaded where first seen
        const int x = column * SAMPLES_ACROSS + s % SAMPLES_ACROSS, y = row * SAMPLES_ACROSS + s / SAMPLES_ACROSS;
        const int index = (y - band->first_row) * scenery->raster.width + x;
        const sight_t sight = band->sights[index];
        rgba_t color = {0};
        if (sight.triangle >= 0)
            color = color_seen(scenery, &shaded, sight, (float)x + 0.5f, (float)y + 0.5f);
        for (int v = band->veils ? band->veils[index].count - 1 : -1; v >= 0; v--) {
            const sight_t veil = band->veils[index].nearest_first[v];
            if (veil.depth <= sight.depth)
                color = rgba_over(color_seen(scenery, &shaded, veil, (float)x + 0.5f, (float)y + 0.5f), color);
        }
        sum += color;
        band->sights[index] = NOTHING;
        if (band->veils)
            band->veils[index].count = 0;
    }
    return sum / (float)SAMPLES;
}

static void store_pixel(const gamma_t *gamma, rgba_t color, uint8_t *pixel)
{
    const uint8_t alpha = (uint8_t)(clamp(color[3], 0, 1) * UINT8_MAX + 0.5f);
    if (alpha < UINT8_MAX)
        color *= alpha ? 1 / color[3] : 0;
    const uint8_t bytes[4] = {gamma_encode(gamma, color[0]), gamma_encode(gamma, color[1]),
                              gamma_encode(gamma, color[2]), alpha};
    memcpy(pixel, bytes, sizeof bytes);
}

static void draw_row(const drawing_t *drawing, const band_t *band, int row)
{
    const scenery_t *scenery = &drawing->scenery;
    const int width = drawing->picture.width;
    bool *touched = band->touched + row % BAND_PIXELS * width;
    uint8_t *pixels = drawing->picture.rgba + 4 * (size_t)row * (size_t)width;
    for (int x = 0; x < width; x++)
        band->backdrop[x] = scenery->background;
    if (scenery->look->ground)
        ground_row(scenery, row, band->spare, band->backdrop);
    for (int x = 0; x < width; x++) {
        const rgba_t back = band->backdrop[x];
        store_pixel(scenery->subject->gamma, touched[x] ? rgba_over(resolve_pixel(scenery, band, x, row), back) : back,
                    pixels + 4 * x);
    }
    memset(touched, 0, (size_t)width * sizeof *touched);
}

static void draw_bands(void *shared, int begin, int end, int worker)
{
    const drawing_t *drawing = shared;
    band_t band = drawing->bands[worker];
    for (int index = begin; index < end; index++) {
        band.first_row = index * BAND_ROWS;
        cover_band(&drawing->scenery, &band, index);
        for (int row = index * BAND_PIXELS; row < (index + 1) * BAND_PIXELS && row < drawing->picture.height; row++)
            draw_row(drawing, &band, row);
    }
}

static band_t *bands_for(arena_t *arena, const subject_t *subject, int width)
{
    const int samples = SAMPLES * BAND_PIXELS * width;
    bool blends = false;
    for (int s = 0; s < subject->gathered.span_count; s++)
        blends = blends || subject->coats[s].finish->alpha == ALPHA_BLEND;
    band_t *bands = NEW(arena, band_t, worker_count(arena));
    for (int w = 0; w < worker_count(arena); w++) {
        bands[w] = (band_t){.sights = NEW(arena, sight_t, samples),
                            .veils = blends ? NEW(arena, veils_t, samples) : NULL,
                            .touched = NEW(arena, bool, BAND_PIXELS *width),
                            .backdrop = NEW(arena, rgba_t, width),
                            .spare = NEW(arena, float, width)};
        for (int i = 0; i < samples; i++)
            bands[w].sights[i] = NOTHING;
    }
    return bands;
}

pixels_t render_picture(arena_t *arena, const subject_t *subject, const camera_t *camera, const look_t *look)
{
    pixels_t picture = pixels_create(arena, look->width, look->height);
    arena_t *scratch = arena_open(arena);
    const lens_t lens = lens_of(camera, SAMPLES_ACROSS * look->width, SAMPLES_ACROSS * look->height);
    const rgba_t background = rgba_of(subject->gamma, look->background ? *look->background : RGB_PAPER);
    drawing_t drawing = {.scenery = {.subject = subject,
                                     .look = look,
                                     .lens = lens,
                                     .raster = raster_of(scratch, &subject->soup, &lens, BAND_ROWS),
                                     .lights = lights_for(scratch, subject, camera, look),
                                     .background = look->transparent ? (rgba_t){0} : background,
                                     .grid_step = grid_step_for(subject->size)},
                         .bands = bands_for(scratch, subject, look->width),
                         .picture = picture};
    parallel_for(arena, drawing.scenery.raster.band_count, 1, draw_bands, &drawing);
    const lens_t in_pixels = lens_of(camera, look->width, look->height);
    if (look->skeleton)
        draw_skeleton(scratch, &picture, subject, &in_pixels);
    draw_rings(&picture, look, &in_pixels);
    if (look->label)
        canvas_label(scratch, &picture, 0, look->label, NULL);
    arena_close(scratch);
    return picture;
}
