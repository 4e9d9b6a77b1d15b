#include "render/filming.h"

static const float FAR_TRAVEL = 0.4f;    // of the model's size: the camera follows a body that goes further
static const float FOCUS_RADIUS = 0.12f; // likewise: what is shown round a joint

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
        subject_pose(filming->shot->exhibit->subject, &filming->pose);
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
    const exhibit_t *exhibit = filming->shot->exhibit;
    const subject_t *subject = exhibit->subject;
    const sheet_t *sheet = filming->sheet;
    extent_t all = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
    float travel = 0;
    for (int f = 0; f < sheet->frames; f++) {
        checkpoint(arena_context(arena), "framing", (double)f / sheet->frames);
        pose_frame(filming, f);
        vec3 *targets = filming->targets;
        targets[f] =
            exhibit->focus >= 0 ? mat4_translation(&subject->worlds[exhibit->focus]) : mean_point(&subject->soup);
        travel = greater(travel, hypotf(targets[f].x - targets[0].x, targets[f].z - targets[0].z));
        all = (extent_t){v3_min(all.low, subject->extent.low), v3_max(all.high, subject->extent.high)};
        filming->size = greater(filming->size, v3_distance(subject->extent.low, subject->extent.high));
    }
    filming->size = greater(filming->size, all.high.y - all.low.y);
    for (int f = 0; f < sheet->frames && exhibit->focus < 0; f++) {
        filming->targets[f].y = extent_middle(all).y;
        if (travel < FAR_TRAVEL * subject->size)
            filming->targets[f] = extent_middle(all);
    }
    // A bare skeleton's rest pose may be anywhere, such as with its hips at the origin.
    filming->floor = subject->deformer ? subject->floor : all.low.y;
    if (sheet->level)
        filming->floor = 0;
}

static camera_t camera_at(const filming_t *filming, int frame)
{
    view_t view = filming->shot->view;
    if (filming->sheet->turntable)
        view.yaw -= 360 * (float)frame / (float)filming->sheet->frames;
    return camera_toward(view, filming->targets[frame], filming->size);
}

filming_t filming_begin(arena_t *arena, const sheet_t *sheet, const shot_t *shot)
{
    const exhibit_t *exhibit = shot->exhibit;
    subject_t *subject = exhibit->subject;
    filming_t filming = {.sheet = sheet,
                         .shot = shot,
                         .pose = copy_pose(arena, subject->document, &exhibit->base),
                         .targets = NEW(arena, vec3, sheet->frames),
                         .frame = FRAME_EMPTY};
    track(arena, &filming);
    subject->floor = filming.floor;
    const float radius = FOCUS_RADIUS * subject->size;
    if (exhibit->focus >= 0)
        filming.frame = (frame_t){-radius, radius, -radius, radius};
    for (int f = 0; f < sheet->frames && exhibit->focus < 0; f++) {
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

pixels_t filming_draw(arena_t *arena, filming_t *filming, int frame, look_t look)
{
    const exhibit_t *exhibit = filming->shot->exhibit;
    pose_frame(filming, frame);
    exhibit->subject->floor = filming->floor;
    camera_t camera = camera_at(filming, frame);
    camera_fit(&camera, filming->frame, (float)look.width / (float)look.height);
    camera.span /= filming->sheet->zoom;
    look.label = label_at(arena, filming, frame);
    look.heat = exhibit->heat;
    look.tints = exhibit->tints;
    if (exhibit->faults)
        diagnosis_show(arena, exhibit->faults, exhibit->subject, &look);
    return render_picture(arena, exhibit->subject, &camera, &look);
}
