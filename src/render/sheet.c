#include "render/sheet.h"

#include "image/canvas.h"
#include "render/filming.h"

enum { LONGEST_ROW = 8, LONGEST_SIDE = 16383 }; // tiles, unless asked; pixels, which is WebP's limit
enum { STILL_SIZE = 768, FILM_SIZE = 480, TILE_SIZE = 256, MOST_FILM_FRAMES = 300 };
static const float TURN_SECONDS = 4;
static const float NARROWEST = 0.65f, WIDEST = 1.6f; // of a filmstrip's tiles, which take the shape of what they show

void sheet_animate(sheet_t *sheet, float frames_a_second)
{
    float seconds = 0;
    for (const shot_t *shot = sheet->shots.items; shot < sheet->shots.items + sheet->shots.count; shot++)
        seconds = greater(seconds, shot->clip ? clip_duration(shot->clip) - sheet->start : 0);
    if (seconds < 1 / frames_a_second)
        seconds = sheet->turntable ? TURN_SECONDS : 1 / frames_a_second;
    else if (sheet->turntable)
        seconds *= ceilf(TURN_SECONDS / seconds);
    if (!sheet->frames)
        sheet->frames = (int)clamp(roundf(seconds * frames_a_second), 1, MOST_FILM_FRAMES);
    sheet->period = seconds / (float)sheet->frames;
}

static look_t sized_look(const sheet_t *sheet, const filming_t *filmings)
{
    look_t look = sheet->look;
    if (look.width)
        return look;
    const float usual = sheet->period > 0 && sheet->frames > 1 ? FILM_SIZE : STILL_SIZE;
    look.width = look.height = (int)clamp(1.25f * usual / sqrtf((float)sheet->shots.count), TILE_SIZE, usual);
    if (sheet->period > 0 || sheet->frames == 1)
        return look;
    float aspect = 0;
    for (int s = 0; s < sheet->shots.count; s++) {
        const frame_t frame = filmings[s].frame;
        aspect += clamp((frame.right - frame.left) / (frame.top - frame.bottom), NARROWEST, WIDEST);
    }
    aspect /= (float)sheet->shots.count;
    look.width = (int)(TILE_SIZE * lesser(sqrtf(aspect), 1));
    look.height = (int)((float)look.width / aspect);
    return look;
}

// Views of one model in one clip are drawn to one scale.
static void share_scales(filming_t *filmings, int count)
{
    for (int first = 0, end = 0; first < count; first = end) {
        const shot_t *shot = filmings[first].shot;
        float width = 0, height = 0;
        for (; end < count && filmings[end].shot->exhibit == shot->exhibit && filmings[end].shot->clip == shot->clip;
             end++) {
            width = greater(width, filmings[end].frame.right - filmings[end].frame.left);
            height = greater(height, filmings[end].frame.top - filmings[end].frame.bottom);
        }
        for (int s = first; s < end; s++) {
            const frame_t own = filmings[s].frame;
            const float x = (own.left + own.right) / 2, y = (own.bottom + own.top) / 2;
            filmings[s].frame = (frame_t){x - width / 2, x + width / 2, y - height / 2, y + height / 2};
        }
    }
}

static pixels_t *blank_sheets(arena_t *arena, const look_t *look, int64_t tiles, int columns, int count)
{
    const int64_t width = (columns < tiles ? columns : tiles) * look->width;
    const int64_t height = (tiles + columns - 1) / columns * look->height;
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || width * height * count > MOST_PIXELS)
        fail(arena_context(arena), FAILURE_LIMIT,
             "the picture would be over %d pixels a side, or %d million in all; ask for a smaller --size, or fewer "
             "--frames, clips or views",
             LONGEST_SIDE, MOST_PIXELS / 1000000);
    pixels_t *sheets = NEW(arena, pixels_t, count);
    for (int i = 0; i < count; i++) {
        sheets[i] = pixels_create(arena, (int)width, (int)height);
        if (!look->transparent)
            canvas_fill(&sheets[i], look->background ? *look->background : RGB_PAPER);
    }
    return sheets;
}

// The fewest rows of at most `longest`, evenly filled.
static int even_columns(int tiles, int longest)
{
    const int rows = (tiles + longest - 1) / longest;
    return (tiles + rows - 1) / rows;
}

static int columns_for(const sheet_t *sheet)
{
    const int shots = sheet->shots.count;
    if (sheet->columns)
        return sheet->columns;
    if (sheet->period > 0 || sheet->frames == 1)
        return even_columns(shots, (int)ceilf(1.5f * sqrtf((float)shots)));
    return shots > 1 ? sheet->frames : even_columns(sheet->frames, LONGEST_ROW);
}

static void draw_shot(arena_t *arena, filming_t *filming, const look_t *look, pixels_t *pictures)
{
    const sheet_t *sheet = filming->sheet;
    const int s = (int)(filming->shot - sheet->shots.items), columns = pictures->width / look->width;
    const exhibit_t *exhibit = filming->shot->exhibit;
    const bool animated = sheet->period > 0, keyed = exhibit->faults && (!s || filming->shot[-1].exhibit != exhibit);
    for (int f = 0; f < sheet->frames; f++) {
        checkpoint(arena_context(arena), "drawing", (s + (double)f / sheet->frames) / sheet->shots.count);
        arena_t *scratch = arena_open(arena);
        pixels_t tile = filming_draw(scratch, filming, f, *look);
        if (keyed && (animated || !f))
            diagnosis_write_key(scratch, exhibit->faults, &tile);
        const int cell = animated ? s : s * sheet->frames + f;
        canvas_paste(&pictures[animated ? f : 0], &tile, cell % columns * tile.width, cell / columns * tile.height);
        arena_close(scratch);
    }
}

animation_t sheet_draw(arena_t *arena, const sheet_t *sheet)
{
    const int shots = sheet->shots.count, count = sheet->period > 0 ? sheet->frames : 1;
    arena_t *scratch = arena_open(arena);
    filming_t *filmings = NEW(scratch, filming_t, shots);
    for (int s = 0; s < shots; s++)
        filmings[s] = filming_begin(scratch, sheet, &sheet->shots.items[s]);
    share_scales(filmings, shots);
    const look_t look = sized_look(sheet, filmings);
    pixels_t *pictures = blank_sheets(arena, &look, (int64_t)shots * sheet->frames / count, columns_for(sheet), count);
    for (int s = 0; s < shots; s++)
        draw_shot(scratch, &filmings[s], &look, pictures);
    arena_close(scratch);
    return (animation_t){pictures, count, sheet->period};
}
