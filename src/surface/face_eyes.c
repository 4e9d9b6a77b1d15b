// Finds eyes that were modelled as pieces of their own, which need no paint.
#include "surface/face.h"

enum { MOST_PATCHES = 256, LEAST_PIXELS = 8 };

// What shows of one piece on one side of the face.
typedef struct {
    int piece, pixels;
    bool is_left, on_outline;
    vec3 low, high;
} patch_t;

static bool is_on_outline(const portrait_t *portrait, float x, float y)
{
    return !portrait_at(portrait, x - 1, y)->covered || !portrait_at(portrait, x + 1, y)->covered ||
           !portrait_at(portrait, x, y - 1)->covered || !portrait_at(portrait, x, y + 1)->covered;
}

static int gather_patches(const portrait_t *portrait, patch_t *patches)
{
    int count = 0;
    for (int y = 0; y < PORTRAIT_SIZE; y++)
        for (int x = 0; x < PORTRAIT_SIZE; x++) {
            const portrait_pixel_t *pixel = &portrait->pixels[y * PORTRAIT_SIZE + x];
            const vec3 at = v3((float)x, (float)y, 0);
            const bool is_left = at.x > portrait->middle;
            int i = count - 1;
            while (i >= 0 && (patches[i].piece != pixel->piece || patches[i].is_left != is_left))
                i--;
            if (!pixel->covered || (i < 0 && count == MOST_PATCHES))
                continue;
            if (i < 0)
                patches[i = count++] = (patch_t){pixel->piece, .is_left = is_left, .low = at, .high = at};
            patches[i].pixels++;
            patches[i].on_outline |= is_on_outline(portrait, at.x, at.y);
            patches[i].low = v3_min(patches[i].low, at);
            patches[i].high = v3_max(patches[i].high, v3(at.x + 1, at.y + 1, 0));
        }
    return count;
}

static feature_t ellipse_of(const patch_t *patch)
{
    const vec3 centre = v3_lerp(patch->low, patch->high, 0.5f), half = v3_sub(patch->high, centre);
    return (feature_t){centre.x, centre.y, half.x, half.y, true};
}

// It lies clear of the head's middle and its outline, is smaller than a lens, and is fuller than a lash.
static bool could_be_eye(const portrait_t *portrait, const patch_t *patch, float head_width)
{
    const feature_t eye = ellipse_of(patch);
    const float apart = fabsf(eye.x - portrait->middle), shape = eye.half_height / eye.half_width;
    return patch->pixels >= LEAST_PIXELS && !patch->on_outline && apart > 1.65f * eye.half_width &&
           apart > 0.07f * head_width && apart < 0.28f * head_width && eye.half_width > 0.15f * apart && shape > 0.3f &&
           shape < 2 && (float)patch->pixels > 0.45f * PI * eye.half_width * eye.half_height;
}

static bool are_twins(feature_t left, feature_t right, float middle)
{
    const float slack = 0.3f * greater(left.half_width, left.half_height) + 1;
    return fabsf(left.y - right.y) < slack && fabsf(left.x + right.x - 2 * middle) < 3 * slack &&
           fabsf(left.half_width - right.half_width) < slack && fabsf(left.half_height - right.half_height) < slack;
}

// Of several pairs, the eyes are round and half way up the head: brows are flat, and a hat's studs lie higher.
void portrait_find_eyeballs(arena_t *arena, const portrait_t *portrait, float head_width, feature_t eyes[2])
{
    patch_t *patches = NEW(arena, patch_t, MOST_PATCHES);
    const int count = gather_patches(portrait, patches);
    float least = 0.5f;
    for (const patch_t *left = patches; left < patches + count; left++)
        for (const patch_t *right = patches; right < patches + count; right++) {
            const feature_t pair[] = {ellipse_of(left), ellipse_of(right)};
            const float off =
                fabsf(pair[0].y / PORTRAIT_SIZE - 0.4f) + 0.25f * fabsf(logf(pair[0].half_height / pair[0].half_width));
            if (left->is_left && !right->is_left && off < least && could_be_eye(portrait, left, head_width) &&
                could_be_eye(portrait, right, head_width) && are_twins(pair[0], pair[1], portrait->middle)) {
                least = off;
                memcpy(eyes, pair, sizeof pair);
            }
        }
}
