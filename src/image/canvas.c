#include "image/canvas.h"

#include "math/vec3.h"

#include <stb_easy_font.h>

enum { LINE_HEIGHT = 12, INSET = 4, KEY_WIDTH = 10 }; // in the font's dots
enum { PIXELS_A_DOT = 380, MOST_LETTERS = 200, MOST_STROKES_A_LETTER = 16, DARK_INK = 0x30323C, LIGHT_INK = 0xE8E8EC };

// A corner of one of a letter's rectangles, as the font gives it.
typedef struct {
    float x, y, z;
    uint8_t color[4];
} glyph_corner_t;

typedef struct {
    int left, top, right, bottom; // the last two are beyond it
} patch_t;

static uint8_t *pixel_at(const pixels_t *canvas, int x, int y)
{
    return canvas->rgba + 4 * ((size_t)y * (size_t)canvas->width + (size_t)x);
}

static void dab(uint8_t *pixel, uint32_t color, float share)
{
    if (!(share > 0))
        return;
    share = lesser(share, 1);
    const float alpha = lerp((float)pixel[3] / UINT8_MAX, 1, share);
    for (unsigned c = 0; c < 3; c++)
        pixel[c] = (uint8_t)(lerp(pixel[c], (float)((color >> (16 - 8 * c)) & 0xFFU), share / alpha) + 0.5f);
    pixel[3] = (uint8_t)(alpha * UINT8_MAX + 0.5f);
}

static patch_t patch_within(const pixels_t *canvas, float left, float top, float right, float bottom)
{
    const float width = (float)canvas->width, height = (float)canvas->height;
    return (patch_t){(int)clamp(left, 0, width), (int)clamp(top, 0, height), (int)clamp(right, 0, width),
                     (int)clamp(bottom, 0, height)};
}

static void fill_patch(pixels_t *canvas, patch_t patch, uint32_t color)
{
    const uint8_t bytes[4] = {(uint8_t)(color >> 16U), (uint8_t)(color >> 8U), (uint8_t)color, UINT8_MAX};
    for (int y = patch.top; y < patch.bottom; y++)
        for (int x = patch.left; x < patch.right; x++)
            memcpy(pixel_at(canvas, x, y), bytes, sizeof bytes);
}

void canvas_fill(pixels_t *canvas, uint32_t color)
{
    fill_patch(canvas, (patch_t){0, 0, canvas->width, canvas->height}, color);
}

void canvas_paste(pixels_t *canvas, const pixels_t *piece, int x, int y)
{
    for (int row = 0; row < piece->height; row++)
        memcpy(pixel_at(canvas, x, y + row), pixel_at(piece, 0, row), 4 * (size_t)piece->width);
}

void canvas_stroke(pixels_t *canvas, disc_t from, disc_t to, uint32_t color)
{
    const float reach = greater(from.radius, to.radius) + 2;
    const patch_t patch = patch_within(canvas, lesser(from.x, to.x) - reach, lesser(from.y, to.y) - reach,
                                       greater(from.x, to.x) + reach, greater(from.y, to.y) + reach);
    const vec3 start = v3(from.x, from.y, 0), end = v3(to.x, to.y, 0);
    for (int y = patch.top; y < patch.bottom; y++)
        for (int x = patch.left; x < patch.right; x++) {
            const vec3 place = v3((float)x + 0.5f, (float)y + 0.5f, 0);
            const float along = segment_fraction(place, start, end);
            dab(pixel_at(canvas, x, y), color,
                lerp(from.radius, to.radius, along) + 0.5f - v3_distance(place, v3_lerp(start, end, along)));
        }
}

void canvas_ring(pixels_t *canvas, disc_t disc, float thickness, uint32_t color)
{
    const float reach = disc.radius + thickness + 2;
    const patch_t patch = patch_within(canvas, disc.x - reach, disc.y - reach, disc.x + reach, disc.y + reach);
    for (int y = patch.top; y < patch.bottom; y++)
        for (int x = patch.left; x < patch.right; x++) {
            const float distance = hypotf((float)x + 0.5f - disc.x, (float)y + 0.5f - disc.y);
            dab(pixel_at(canvas, x, y), color, thickness / 2 + 0.5f - fabsf(distance - disc.radius));
        }
}

static void keep_ascii(const char *text, char letters[MOST_LETTERS + 1])
{
    int count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at && count < MOST_LETTERS; at++)
        if ((*at & 0xC0U) != 0x80U) // not the continuation of a letter
            letters[count++] = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    letters[count] = 0;
}

// Quiets what lies under a label, with the colour of the canvas's corner. Returns an ink that shows on that.
static uint32_t lay_plate(pixels_t *canvas, patch_t plate)
{
    static const float OPACITY = 0.75f;
    const uint8_t *corner = canvas->rgba;
    const uint32_t color = corner[3] ? (uint32_t)corner[0] << 16U | (uint32_t)corner[1] << 8U | corner[2] : 0xFFFFFF;
    const uint32_t ink = corner[3] && corner[1] < UINT8_MAX / 2 ? LIGHT_INK : DARK_INK;
    for (int y = plate.top; y < plate.bottom; y++)
        for (int x = plate.left; x < plate.right; x++)
            dab(pixel_at(canvas, x, y), color, OPACITY);
    return ink;
}

void canvas_label(arena_t *arena, pixels_t *canvas, int line, const char *text, const uint32_t *key)
{
    char letters[MOST_LETTERS + 1];
    keep_ascii(text, letters);
    const int shorter = canvas->width < canvas->height ? canvas->width : canvas->height;
    const int magnified = 1 + shorter / PIXELS_A_DOT;
    const float dot = (float)magnified, left = dot * (float)(INSET + (key ? KEY_WIDTH : 0));
    const float top = dot * (float)(line * LINE_HEIGHT) + (line < 0 ? (float)canvas->height : dot * INSET);
    const float right = left + dot * (float)stb_easy_font_width(letters);
    const uint32_t ink =
        lay_plate(canvas, patch_within(canvas, left - dot, top - dot, right, top + dot * (LINE_HEIGHT - 2)));
    const int room = 4 * MOST_STROKES_A_LETTER * (int)strlen(letters);
    glyph_corner_t *corners = NEW(arena, glyph_corner_t, room);
    const int count = stb_easy_font_print(0, 0, letters, NULL, corners, room * (int)sizeof *corners);
    for (const glyph_corner_t *at = corners; at < corners + 4 * count; at += 4)
        fill_patch(
            canvas,
            patch_within(canvas, left + dot * at[0].x, top + dot * at[0].y, left + dot * at[2].x, top + dot * at[2].y),
            ink);
    const disc_t disc = {dot * (INSET + 3), top + dot * 3.5f, dot * 3.5f};
    if (key)
        canvas_stroke(canvas, disc, disc, *key);
}
