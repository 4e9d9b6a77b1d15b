// Eyes are two like patches, side by side, that differ from the cheeks below them. A mouth is a flat patch between the
// nose and the chin that differs from the skin above and below it. Hollows count as dark, so a mouth needs no paint.
#include "surface/face.h"

enum { SIDE = PORTRAIT_SIZE + 1, HOLLOW_REACH = 3 };
#define LEAST_EYE 0.045f // scores, in distance between sRGB colours
#define LEAST_MOUTH 0.015f

typedef struct {
    double count, color[3], squares, covered;
} sums_t;

typedef struct {
    const portrait_t *portrait;
    sums_t *table;          // over all that is below and to the left
    float width, low, high; // of the head, in pixels
} study_t;

static sums_t sums_add(sums_t a, sums_t b, double sign)
{
    return (sums_t){a.count + sign * b.count,
                    {a.color[0] + sign * b.color[0], a.color[1] + sign * b.color[1], a.color[2] + sign * b.color[2]},
                    a.squares + sign * b.squares,
                    a.covered + sign * b.covered};
}

static vec3 lit_color(const portrait_t *portrait, float x, float y)
{
    const portrait_pixel_t *pixel = portrait_at(portrait, x, y);
    const portrait_pixel_t *above = portrait_at(portrait, x, y + HOLLOW_REACH),
                           *below = portrait_at(portrait, x, y - HOLLOW_REACH);
    const float hollow =
        above->covered && below->covered ? (lesser(above->depth, below->depth) - pixel->depth) / portrait->step : 0;
    return v3_scale(pixel->color, 1 - 0.4f * clamp(hollow / HOLLOW_REACH, 0, 1));
}

static study_t study_portrait(arena_t *arena, const portrait_t *portrait)
{
    study_t study = {portrait, NEW(arena, sums_t, SIDE * SIDE), .low = PORTRAIT_SIZE};
    int rows_of_width[SIDE] = {0}, rows = 0;
    for (int y = 0; y < PORTRAIT_SIZE; y++) {
        sums_t row = {0};
        for (int x = 0; x < PORTRAIT_SIZE; x++) {
            const vec3 c = lit_color(portrait, (float)x, (float)y);
            row = sums_add(
                row, (sums_t){1, {c.x, c.y, c.z}, v3_dot(c, c), portrait->pixels[y * PORTRAIT_SIZE + x].covered}, 1);
            study.table[(y + 1) * SIDE + x + 1] = sums_add(study.table[y * SIDE + x + 1], row, 1);
        }
        if (portrait_at(portrait, portrait->middle, (float)y)->covered) {
            rows_of_width[(int)row.covered]++;
            rows++;
            study.low = lesser(study.low, (float)y);
            study.high = (float)y;
        }
    }
    for (int width = 0, narrower = 0; 5 * narrower < 3 * rows; narrower += rows_of_width[width++])
        study.width = (float)width; // a brim or a pair of ears is wider than most rows
    return study;
}

static sums_t box(const study_t *study, float x, float y, float half_width, float half_height)
{
    const int x0 = (int)clamp(x - half_width + 0.5f, 0, SIDE - 2),
              x1 = clamp_int((int)(x + half_width + 0.5f), x0 + 1, SIDE - 1);
    const int y0 = (int)clamp(y - half_height + 0.5f, 0, SIDE - 2),
              y1 = clamp_int((int)(y + half_height + 0.5f), y0 + 1, SIDE - 1);
    const sums_t *t = study->table;
    return sums_add(sums_add(t[y1 * SIDE + x1], t[y0 * SIDE + x0], 1),
                    sums_add(t[y0 * SIDE + x1], t[y1 * SIDE + x0], 1), -1);
}

// The root mean square distance of a region's colours from the mean of `skin`.
static float unlike(sums_t region, sums_t skin)
{
    double total = region.squares;
    for (int c = 0; c < 3; c++)
        total += skin.color[c] / skin.count * (region.count * skin.color[c] / skin.count - 2 * region.color[c]);
    return region.count > 0 && total > 0 ? (float)sqrt(total / region.count) : 0;
}

static float bell(float value, float usual, float spread)
{
    return expf(-square((value - usual) / spread) / 2);
}

// An eye has light and dark in it, which tells it from a brow.
static float eye_score(const study_t *study, feature_t eye, float middle)
{
    const float w = eye.half_width, h = eye.half_height;
    const sums_t inner = box(study, eye.x, eye.y, w, h),
                 outer = box(study, eye.x, eye.y, 1.3f * w + 1, h + 0.3f * w + 1);
    const sums_t cheek = box(study, eye.x, eye.y - h - 0.5f * w, 0.7f * w, 0.35f * w),
                 bridge = box(study, middle, eye.y, 0.25f * w, h);
    if (outer.covered < 0.97 * outer.count || cheek.covered < cheek.count)
        return 0;
    return 0.7f * unlike(inner, cheek) + 0.5f * unlike(inner, inner) -
           0.55f * unlike(sums_add(outer, inner, -1), cheek) - 0.6f * unlike(cheek, cheek) -
           0.45f * unlike(bridge, cheek);
}

// Eyes are likelier above a nose, which tells them from the corners of a mouth.
static float nose_prior(const portrait_t *portrait, float middle, float y, float apart)
{
    float rise = -INFINITY;
    for (int i = 2; i <= 6; i++) {
        const portrait_pixel_t *pixel = portrait_at(portrait, middle, y - 0.25f * (float)i * apart);
        rise = pixel->covered ? greater(rise, pixel->depth - portrait_at(portrait, middle, y)->depth) : rise;
    }
    return clamp(0.7f + 1.5f * rise / (apart * portrait->step), 0.4f, 1);
}

// Tries every size of a pair of eyes that are `apart` pixels to each side of a place.
static void try_eyes(const study_t *study, float middle, float y, float apart, float *best, feature_t eyes[2])
{
    static const float WIDTHS[] = {0.25f, 0.32f, 0.4f, 0.48f, 0.57f, 0.68f},
                       SHAPES[] = {0.4f, 0.6f, 0.85f, 1.15f, 1.6f};
    const float prior = nose_prior(study->portrait, middle, y, apart) * bell(apart / study->width, 0.2f, 0.09f) *
                        bell((y - study->low) / (study->high - study->low), 0.5f, 0.22f);
    for (int i = 0; i < COUNT_OF(WIDTHS) * COUNT_OF(SHAPES); i++) {
        const float share = WIDTHS[i / COUNT_OF(SHAPES)], w = share * apart, h = w * SHAPES[i % COUNT_OF(SHAPES)];
        const feature_t left = {middle + apart, y, w, h, false}, right = {middle - apart, y, w, h, false};
        const float weight = prior * bell(share, 0.48f, 0.3f), first = weight * eye_score(study, left, middle);
        const float score = first > *best ? lesser(first, weight * eye_score(study, right, middle)) : 0;
        if (score > *best) {
            *best = score;
            eyes[0] = left;
            eyes[1] = right;
        }
    }
}

static void search_eyes(const study_t *study, feature_t eyes[2])
{
    float best = LEAST_EYE;
    for (int shift = -2; shift <= 2; shift++)
        for (int y = (int)study->low; y < (int)study->high; y++)
            for (int apart = 3 + (int)(0.07f * study->width); (float)apart < 0.36f * study->width; apart++)
                try_eyes(study, study->portrait->middle + 0.015f * study->width * (float)shift, (float)y, (float)apart,
                         &best, eyes);
}

// What shows of the ball that an eye joint carries.
static feature_t visible_eyeball(const portrait_t *portrait, side_t side)
{
    vec3 low = v3(PORTRAIT_SIZE, PORTRAIT_SIZE, 0), high = v3(0, 0, 0);
    for (int y = 0; y < PORTRAIT_SIZE; y++)
        for (int x = 0; x < PORTRAIT_SIZE; x++)
            if (portrait->pixels[y * PORTRAIT_SIZE + x].eye == side) {
                low = v3_min(low, v3((float)x, (float)y, 0));
                high = v3_max(high, v3((float)x + 1, (float)y + 1, 0));
            }
    if (high.x < low.x + 3)
        return (feature_t){0};
    return (feature_t){(low.x + high.x) / 2, (low.y + high.y) / 2, (high.x - low.x) / 2, (high.y - low.y) / 2, false};
}

// Goes down the middle of the face from between the eyes. With no nose, `nose` is just under the eyes.
static void read_profile(const portrait_t *portrait, float x, float eyes, float apart, float *nose, float *chin)
{
    const float bridge = portrait_at(portrait, x, eyes)->depth, unit = apart * portrait->step;
    float farthest = bridge + 0.15f * unit, last = bridge;
    *nose = eyes - 0.3f * apart;
    for (int row = (int)eyes; row > 0; row--) {
        const portrait_pixel_t *pixel = portrait_at(portrait, x, (float)row);
        const float down = (eyes - (float)row) / apart;
        *chin = (float)row;
        if (!pixel->covered || down > 4.2f ||
            (pixel->depth < bridge - 0.5f * unit && pixel->depth < last - 2 * portrait->step && down > 1))
            break;
        if (pixel->depth > farthest && down < 1.7f) {
            farthest = pixel->depth;
            *nose = (float)row - 0.35f * apart;
        }
        last = pixel->depth;
    }
}

// The shadow under a nose is as dark as a mouth, so the search starts below where the profile stops falling back.
static float under_nose(const portrait_t *portrait, float x, float nose, float apart)
{
    const float tip = nose + 0.35f * apart, last = tip - 0.8f * apart;
    float base = tip, steepest = portrait->step;
    for (int row = (int)tip; (float)row > last; row--) {
        const float fall =
            portrait_at(portrait, x, (float)row)->depth - portrait_at(portrait, x, (float)row - 1)->depth;
        if (fall > steepest) {
            steepest = fall;
            base = (float)row;
        }
    }
    return lesser(nose, base - 0.28f * apart);
}

static feature_t search_mouth(const study_t *study, const feature_t eyes[2])
{
    const float x = (eyes[0].x + eyes[1].x) / 2, level = (eyes[0].y + eyes[1].y) / 2,
                apart = greater(fabsf(eyes[0].x - x), 1);
    float nose, chin = 0, best = LEAST_MOUTH;
    read_profile(study->portrait, x, level, apart, &nose, &chin);
    const float highest = under_nose(study->portrait, x, nose, apart);
    const float usual = lesser(lerp(level, chin, 0.6f), lerp(nose, chin, 0.25f));
    feature_t mouth = {x, usual, 0.6f * apart, 0.15f * apart, true};
    for (int y = (int)lerp(chin, nose, 0.15f); (float)y < highest; y++)
        for (int size = 5; size <= 11; size++) {
            const float w = 0.1f * (float)size * apart, h = greater(0.16f * w, 1), row = (float)y;
            const sums_t inner = box(study, x, row, w, h), outer = box(study, x, row, 1.4f * w, h);
            const sums_t skin =
                sums_add(box(study, x, row + 2.5f * h, w, h / 2), box(study, x, row - 2.5f * h, w, h / 2), 1);
            const float contrast =
                unlike(inner, skin) - unlike(skin, skin) - 0.4f * unlike(sums_add(outer, inner, -1), skin);
            const float score = contrast * bell(row, usual, 0.17f * (level - chin) + 1) * bell(w / apart, 0.75f, 0.4f);
            if (score > best) {
                best = score;
                mouth = (feature_t){x, row, w, h, false};
            }
        }
    return mouth;
}

// A size that is not given is in proportion to `usual`, which is half a width.
static feature_t hinted(arena_t *arena, const portrait_t *portrait, const feature_hint_t *hint, const char *name,
                        float usual)
{
    const float x = (hint->position.x - portrait->left) / portrait->step,
                y = (hint->position.y - portrait->bottom) / portrait->step;
    if (!portrait_at(portrait, x, y)->covered)
        fail(arena_context(arena), FAILURE_INPUT,
             "--hints: face.%s is not on the head; give its position in the model's own world space", name);
    const float w = lesser(hint->width > 0 ? hint->width / 2 / portrait->step : usual, PORTRAIT_SIZE);
    return (feature_t){x, y, w, lesser(hint->height > 0 ? hint->height / 2 / portrait->step : 0.6f * w, PORTRAIT_SIZE),
                       false};
}

// Whether its colours vary from top to bottom. Hollows alone are no evidence: a beard or a brow has them too.
static bool is_painted(const portrait_t *portrait, feature_t eye)
{
    const vec3 cheek = portrait_at(portrait, eye.x, eye.y - eye.half_height - 0.5f * eye.half_width)->color;
    for (int i = -4; i <= 4; i++)
        if (v3_distance(portrait_at(portrait, eye.x, eye.y + eye.half_height * (float)i / 4)->color, cheek) >
            2 * LEAST_EYE)
            return true;
    return false;
}

static void find_eyes(arena_t *arena, const study_t *study, const face_hints_t *hints, feature_t eyes[2])
{
    const portrait_t *portrait = study->portrait;
    const feature_hint_t *given[] = {&hints->left_eye, &hints->right_eye};
    for (int e = 0; e < 2; e++)
        eyes[e] = given[e]->given ? hinted(arena, portrait, given[e], e ? "right_eye" : "left_eye", 0.1f * study->width)
                                  : visible_eyeball(portrait, e ? SIDE_RIGHT : SIDE_LEFT);
    for (int e = 0; e < 2; e++)
        if (given[e]->given && !given[1 - e]->given) {
            eyes[1 - e] = eyes[e];
            eyes[1 - e].x = 2 * portrait->middle - eyes[e].x;
        }
    if (eyes[0].half_width > 0 && eyes[1].half_width > 0)
        return;
    eyes[0] = eyes[1] = (feature_t){0};
    search_eyes(study, eyes);
    if (eyes[0].half_width == 0 || !is_painted(portrait, eyes[0]) || !is_painted(portrait, eyes[1])) {
        eyes[0] = eyes[1] = (feature_t){0};
        portrait_find_eyeballs(arena, portrait, study->width, eyes);
        return;
    }
    for (int e = 0; e < 2; e++) { // the box that scores best lies inside the eye
        eyes[e].half_width *= 1.15f;
        eyes[e].half_height *= 1.15f;
    }
}

face_t face_find(arena_t *arena, const document_t *document, const known_rig_t *rig, const face_hints_t *hints)
{
    face_t face = {.portrait = portrait_of(arena, document, rig)};
    const portrait_t *portrait = &face.portrait;
    arena_t *scratch = arena_open(arena);
    const study_t study = study_portrait(scratch, portrait);
    find_eyes(arena, &study, hints, face.eyes);
    const bool has_eyes = face.eyes[0].half_width > 0;
    if (hints->mouth.given)
        face.mouth = hinted(arena, portrait, &hints->mouth, "mouth", 0.15f * study.width);
    else if (has_eyes)
        face.mouth = search_mouth(&study, face.eyes);
    const float y = has_eyes ? (face.eyes[0].y + face.eyes[1].y) / 2 : (study.low + study.high) / 2;
    face.viewpoint = v3(portrait->left + portrait->step * portrait->middle, portrait->bottom + portrait->step * y,
                        portrait_at(portrait, portrait->middle, y)->depth);
    arena_close(scratch);
    return face;
}
