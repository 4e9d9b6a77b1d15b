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

typedef struct {
    sight_t nearest_first[MOST_VEILS];
    int count;
} veils_t;

// One worker's samples.
typedef struct {
    sight_t *sights;
    veils_t *veils; // NULL if no material blends
    int first_row;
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
    for (int i = 0; i < BAND_ROWS * raster->width; i++)
        band->sights[i] = (sight_t){INFINITY, -1};
    for (int i = 0; band->veils && i < BAND_ROWS * raster->width; i++)
        band->veils[i].count = 0;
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

// The model alone, premultiplied.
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
    }
    return sum / (float)SAMPLES;
}

static void draw_pixel(const drawing_t *drawing, const band_t *band, int column, int row)
{
    const scenery_t *scenery = &drawing->scenery;
    rgba_t color = resolve_pixel(scenery, band, column, row);
    if (color[3] < 1 && scenery->look->ground)
        color = rgba_over(color, ground_color(scenery, ((float)column + 0.5f) * SAMPLES_ACROSS,
                                              ((float)row + 0.5f) * SAMPLES_ACROSS));
    color = rgba_over(color, scenery->background);
    uint8_t *pixel = drawing->picture.rgba + 4 * ((size_t)row * (size_t)drawing->picture.width + (size_t)column);
    pixel[3] = (uint8_t)(clamp(color[3], 0, 1) * UINT8_MAX + 0.5f);
    for (int c = 0; c < 3 && pixel[3]; c++)
        pixel[c] = gamma_encode(scenery->subject->gamma, color[c] / color[3]);
}

static void draw_bands(void *shared, int begin, int end, int worker)
{
    const drawing_t *drawing = shared;
    band_t band = drawing->bands[worker];
    for (int index = begin; index < end; index++) {
        band.first_row = index * BAND_ROWS;
        cover_band(&drawing->scenery, &band, index);
        for (int row = index * BAND_PIXELS; row < (index + 1) * BAND_PIXELS && row < drawing->picture.height; row++)
            for (int column = 0; column < drawing->picture.width; column++)
                draw_pixel(drawing, &band, column, row);
    }
}

static band_t *bands_for(arena_t *arena, const subject_t *subject, int width)
{
    bool blends = false;
    for (int s = 0; s < subject->gathered.span_count; s++)
        blends = blends || subject->coats[s].finish->alpha == ALPHA_BLEND;
    band_t *bands = NEW(arena, band_t, worker_count(arena));
    for (int w = 0; w < worker_count(arena); w++)
        bands[w] = (band_t){.sights = NEW(arena, sight_t, BAND_ROWS * width),
                            .veils = blends ? NEW(arena, veils_t, BAND_ROWS * width) : NULL};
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
                         .bands = bands_for(scratch, subject, lens.width),
                         .picture = picture};
    parallel_for(arena, drawing.scenery.raster.band_count, 1, draw_bands, &drawing);
    const lens_t in_pixels = lens_of(camera, look->width, look->height);
    if (look->skeleton)
        draw_skeleton(&picture, subject, &in_pixels);
    draw_rings(&picture, look, &in_pixels);
    if (look->label)
        canvas_label(scratch, &picture, 0, look->label, NULL);
    arena_close(scratch);
    return picture;
}
