#include "render/sheet.h"

#include "image/canvas.h"
#include "render/camera.h"

enum { LONGEST_ROW = 8, LONGEST_SIDE = 16383 }; // tiles, unless asked; pixels, which is WebP's limit
static const float FAR_TRAVEL = 0.4f;           // of the model's size: the camera follows a body that goes further
static const float FOCUS_RADIUS = 0.12f;        // likewise: what is shown round a joint

// A shot while it is being drawn.
typedef struct {
    subject_t *subject;
    const sheet_t *sheet;
    const shot_t *shot;
    pose_t pose;
    vec3 *targets; // one a frame
    float size;    // of the largest pose
    frame_t frame;
} filming_t;

static float seconds_at(const filming_t *filming, int frame)
{
    const sheet_t *sheet = filming->sheet;
    const clip_t *clip = filming->shot->clip;
    const float duration = clip ? clip_duration(clip) : 0, left = duration - sheet->start;
    if (left <= 0)
        return duration;
    if (sheet->period > 0)
        return sheet->start + fmodf((float)frame * sheet->period, left);
    const int steps = sheet->frames - !(clip && clip->terms && clip->terms->loop); // a loop's end is its start
    return sheet->start + (steps ? left * (float)frame / (float)steps : 0);
}

static void pose_frame(filming_t *filming, int frame)
{
    if (filming->shot->clip)
        pose_play(&filming->pose, filming->shot->clip, seconds_at(filming, frame));
    if (filming->shot->clip || frame == 0)
        subject_pose(filming->subject, &filming->pose);
}

static pose_t copy_pose(arena_t *arena, const document_t *document, const pose_t *from)
{
    const pose_t pose = {COPY(arena, transform_t, from->locals, document->nodes.count),
                         NEW(arena, float *, document->nodes.count)};
    for (int n = 0; n < document->nodes.count; n++)
        if (from->morph_weights[n])
            pose.morph_weights[n] = COPY(arena, float, from->morph_weights[n],
                                         document->meshes.items[document->nodes.items[n].mesh].target_count);
    return pose;
}

static vec3 mean_point(const soup_t *soup)
{
    double sum[3] = {0};
    for (int p = 0; p < soup->point_count; p++)
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += soup->points[p].at[axis] / (double)soup->point_count;
    return v3((float)sum[0], (float)sum[1], (float)sum[2]);
}

// Finds where the camera looks in each frame, and the ground's height.
static void track(arena_t *arena, filming_t *filming)
{
    subject_t *subject = filming->subject;
    const sheet_t *sheet = filming->sheet;
    extent_t all = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
    float travel = 0;
    for (int f = 0; f < sheet->frames; f++) {
        checkpoint(arena_context(arena), "framing", (double)f / sheet->frames);
        pose_frame(filming, f);
        vec3 *targets = filming->targets;
        targets[f] = sheet->focus >= 0 ? mat4_translation(&subject->worlds[sheet->focus]) : mean_point(&subject->soup);
        travel = greater(travel, hypotf(targets[f].x - targets[0].x, targets[f].z - targets[0].z));
        all = (extent_t){v3_min(all.low, subject->extent.low), v3_max(all.high, subject->extent.high)};
        filming->size = greater(filming->size, v3_distance(subject->extent.low, subject->extent.high));
    }
    filming->size = greater(filming->size, all.high.y - all.low.y);
    for (int f = 0; f < sheet->frames && sheet->focus < 0; f++) {
        filming->targets[f].y = extent_middle(all).y;
        if (travel < FAR_TRAVEL * subject->size)
            filming->targets[f] = extent_middle(all);
    }
    // A bare skeleton's rest pose may be anywhere, such as with its hips at the origin.
    if (sheet->level || !subject->deformer)
        subject->floor = sheet->level ? 0 : all.low.y;
}

static camera_t camera_at(const filming_t *filming, int frame)
{
    view_t view = filming->shot->view;
    if (filming->sheet->turntable)
        view.yaw -= 360 * (float)frame / (float)filming->sheet->frames;
    return camera_toward(view, filming->targets[frame], filming->size);
}

static filming_t begin_shot(arena_t *arena, subject_t *subject, const sheet_t *sheet, int shot)
{
    filming_t filming = {.subject = subject,
                         .sheet = sheet,
                         .shot = &sheet->shots[shot],
                         .pose = copy_pose(arena, subject->document, &sheet->base),
                         .targets = NEW(arena, vec3, sheet->frames),
                         .frame = FRAME_EMPTY};
    track(arena, &filming);
    const float radius = FOCUS_RADIUS * subject->size;
    if (sheet->focus >= 0)
        filming.frame = (frame_t){-radius, radius, -radius, radius};
    for (int f = 0; f < sheet->frames && sheet->focus < 0; f++) {
        checkpoint(arena_context(arena), "framing", (double)f / sheet->frames);
        pose_frame(&filming, f);
        const camera_t camera = camera_at(&filming, f);
        frame_include(&filming.frame, &camera, subject, sheet->look.ground);
    }
    return filming;
}

static const char *label_at(arena_t *arena, const filming_t *filming, int frame)
{
    const shot_t *shot = filming->shot;
    if (!shot->label || !shot->clip || filming->sheet->period > 0)
        return shot->label;
    const int hundredths = (int)lesser(100 * seconds_at(filming, frame) + 0.5f, 1e9f);
    return arena_format(arena, "%d.%02d s  %s", hundredths / 100, hundredths % 100, frame ? "" : shot->label);
}

static void draw_tile(arena_t *arena, filming_t *filming, int frame, pixels_t *canvas, int cell)
{
    const sheet_t *sheet = filming->sheet;
    arena_t *scratch = arena_open(arena);
    look_t look = sheet->look;
    pose_frame(filming, frame);
    camera_t camera = camera_at(filming, frame);
    camera_fit(&camera, filming->frame, (float)look.width / (float)look.height);
    camera.span /= sheet->zoom;
    look.label = label_at(scratch, filming, frame);
    if (sheet->faults)
        diagnosis_show(scratch, sheet->faults, filming->subject, &look);
    pixels_t tile = render_picture(scratch, filming->subject, &camera, &look);
    if (sheet->faults && cell == 0)
        diagnosis_write_key(scratch, sheet->faults, &tile);
    const int columns = canvas->width / look.width;
    canvas_paste(canvas, &tile, cell % columns * look.width, cell / columns * look.height);
    arena_close(scratch);
}

static pixels_t *blank_sheets(arena_t *arena, const sheet_t *sheet, int64_t tiles, int columns, int count)
{
    const look_t *look = &sheet->look;
    columns = sheet->columns ? sheet->columns : columns;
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

static int grid_columns(int tiles)
{
    return even_columns(tiles, (int)ceilf(1.5f * sqrtf((float)tiles)) + 1);
}

static void draw_shots(arena_t *arena, subject_t *subject, const sheet_t *sheet, pixels_t *sheets, bool as_film)
{
    for (int s = 0; s < sheet->shot_count; s++) {
        arena_t *scratch = arena_open(arena);
        filming_t filming = begin_shot(scratch, subject, sheet, s);
        for (int f = 0; f < sheet->frames; f++) {
            checkpoint(arena_context(arena), "drawing", (s + (double)f / sheet->frames) / sheet->shot_count);
            draw_tile(scratch, &filming, f, &sheets[as_film ? f : 0], as_film ? s : s * sheet->frames + f);
        }
        arena_close(scratch);
    }
}

pixels_t sheet_draw(arena_t *arena, subject_t *subject, const sheet_t *sheet)
{
    int columns = sheet->shot_count > 1 ? sheet->frames : even_columns(sheet->frames, LONGEST_ROW);
    if (sheet->frames == 1)
        columns = grid_columns(sheet->shot_count);
    pixels_t *picture = blank_sheets(arena, sheet, (int64_t)sheet->shot_count * sheet->frames, columns, 1);
    draw_shots(arena, subject, sheet, picture, false);
    return *picture;
}

const pixels_t *sheet_film(arena_t *arena, subject_t *subject, const sheet_t *sheet)
{
    pixels_t *frames = blank_sheets(arena, sheet, sheet->shot_count, grid_columns(sheet->shot_count), sheet->frames);
    draw_shots(arena, subject, sheet, frames, true);
    return frames;
}
