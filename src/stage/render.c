// sinew render: stills, contact sheets and animations.
#include "base/path.h"
#include "base/text.h"
#include "doc/clip_names.h"
#include "render/requests.h"
#include "render/sheet.h"
#include "stage/stage.h"

typedef struct {
    input_models_t beside;
    texts_t views, clips, morphs;
    bool all_clips, turntable, orthographic;
    int frames, columns, ground;
    float time, fps, zoom;
    const char *size, *focus, *heat, *background;
    bool clay, skeleton, wireframe, weights, faults, no_labels;
} settings_t;

enum { GROUND_GRID, GROUND_ZERO, GROUND_SHADOW, GROUND_NONE };
static const char *const ground_choices[] = {"grid", "zero", "shadow", "none", NULL};

enum { FORMAT_PNG, FORMAT_JPG, FORMAT_JPEG, FORMAT_GIF, FORMAT_WEBP };
static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg", ".gif", ".webp"};

enum { STRIP_FRAMES = 8, QUALITY = 90 };
static const float TIME_SLACK = 1e-3f; // seconds past a clip's end that are taken for its end

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"view", SINEW_OPTION_TEXT, "VIEW",
      "Where to look from: three-quarter, front, back, left (or side), right, top, bottom, or YAW,PITCH in degrees. "
      "Repeat it for a sheet; all gives six.",
      .repeats = true},
     FIELD(views)},
    {{"beside", SINEW_OPTION_MODEL, "MODEL", "Draw these models too, in the same way, to compare them.",
      .repeats = true, .list = true},
     FIELD(beside)},
    {{"size", SINEW_OPTION_TEXT, "PIXELS",
      .help = "Of each picture in the sheet, as 512 or 640x480. Without it, from 256 to 768, by how many there are."},
     FIELD(size)},
    {{"clip", SINEW_OPTION_TEXT, "NAME", "Play this clip, given by name or number. Repeat it for a row each.",
      .repeats = true},
     FIELD(clips),
     .group = 1},
    {{"all-clips", SINEW_OPTION_FLAG, .help = "Play every clip."}, FIELD(all_clips), .group = 1},
    {{"frames", SINEW_OPTION_INTEGER, "N",
      "How many frames of each clip or turn. Without it, 8 in a filmstrip, and the whole in an animation.", .low = 1,
      .high = 2000},
     FIELD(frames)},
    {{"time", SINEW_OPTION_NUMBER, "S",
      "Start this many seconds into the clip; a still then shows that frame alone. -1 is the whole clip.",
      .preset = "-1", .low = -1, .high = 1e6},
     FIELD(time)},
    {{"turntable", SINEW_OPTION_FLAG, .help = "Go once round the model. A GIF or WebP with no clip always does."},
     FIELD(turntable)},
    {{"fps", SINEW_OPTION_NUMBER, "N", "Frames a second in an animation.", .preset = "25", .low = 1, .high = 50},
     FIELD(fps)},
    {{"columns", SINEW_OPTION_INTEGER, "N", "How many pictures go in a row of the sheet.", .low = 1, .high = 256},
     FIELD(columns)},
    {{"morph", SINEW_OPTION_TEXT, "NAME[=WEIGHT]", "Apply this morph target, given by name or number.",
      .repeats = true},
     FIELD(morphs)},
    {{"skeleton", SINEW_OPTION_FLAG, .help = "Draw the skeleton over the model."}, FIELD(skeleton)},
    {{"wireframe", SINEW_OPTION_FLAG, .help = "Draw the polygons' edges."}, FIELD(wireframe)},
    {{"clay", SINEW_OPTION_FLAG, .help = "Leave out materials. The backs of one-sided faces are then purple."},
     FIELD(clay)},
    {{"weights", SINEW_OPTION_FLAG, .help = "Colour the skin by its weights, with a colour for each joint."},
     FIELD(weights),
     .group = 2},
    {{"heat", SINEW_OPTION_TEXT, "JOINT", .help = "Show the weights of one joint, given by name or role."},
     FIELD(heat),
     .group = 2},
    {{"faults", SINEW_OPTION_FLAG, .help = "Mark holes, flipped faces and the other faults of the mesh."},
     FIELD(faults),
     .group = 2},
    {{"focus", SINEW_OPTION_TEXT, "JOINT", .help = "Look closely at this joint or node, given by name or role."},
     FIELD(focus)},
    {{"zoom", SINEW_OPTION_NUMBER, "N", "Magnify by this much.", .preset = "1", .low = 0.1, .high = 100}, FIELD(zoom)},
    {{"orthographic", SINEW_OPTION_FLAG, .help = "No perspective, and level views from the front, back and sides."},
     FIELD(orthographic)},
    {{"ground", SINEW_OPTION_CHOICE, "KIND",
      "A grid with shadows under the rest pose, the same at height 0, shadows alone, or none. What sinks in is red.",
      .preset = "grid", .choices = ground_choices},
     FIELD(ground)},
    {{"background", SINEW_OPTION_TEXT, "COLOUR", .help = "transparent, white, black, or RRGGBB in hexadecimal."},
     FIELD(background)},
    {{"no-labels", SINEW_OPTION_FLAG, .help = "Write no names or times in the pictures."}, FIELD(no_labels)},
};

static const sinew_result_info results[] = {
    {"width", "Of the whole picture, in pixels."},
    {"height", "Likewise."},
    {"frames", "Of each clip or turn."},
    {"animated", "Whether the frames follow each other in time, and not side by side."},
    {"clips", "The names of the clips that were played."},
};

static int format_of(const job_t *job)
{
    const int format = text_index(job->extension, EXTENSIONS, COUNT_OF(EXTENSIONS));
    if (format < 0)
        fail(arena_context(job->scratch), FAILURE_USAGE,
             "a picture cannot be saved as '%s'; end its name in .png, .jpg, .gif or .webp", job->extension);
    return format;
}

static const exhibit_t *exhibit_of(const job_t *job, const settings_t *settings, const document_t *document)
{
    arena_t *arena = job->scratch;
    const bool textured = !(settings->clay || settings->weights || settings->heat || settings->faults);
    subject_t *subject = subject_create(arena, document, textured);
    exhibit_t *exhibit = NEW(arena, exhibit_t, 1);
    exhibit->subject = subject;
    exhibit->base = pose_with_morphs(arena, document, settings->morphs.items, settings->morphs.count);
    exhibit->focus = settings->focus ? node_named(arena, document, settings->focus) : -1;
    exhibit->heat = settings->heat ? weight_heat(arena, subject, node_named(arena, document, settings->heat)) : NULL;
    exhibit->tints = settings->weights ? weight_tints(arena, subject) : NULL;
    exhibit->faults = settings->faults ? diagnose(arena, subject) : NULL;
    if (subject_undecoded_images(subject))
        findings_add(job->findings, SEVERITY_WARNING, "texture_not_drawn", "save them as PNG, JPEG or WebP",
                     "images that cannot be decoded were left out: %d", subject_undecoded_images(subject));
    return exhibit;
}

// Either may be NULL.
static const char *joined(arena_t *arena, const char *first, const char *second)
{
    if (first && second)
        return arena_format(arena, "%s, %s", first, second);
    return first ? first : second;
}

static void add_views(arena_t *arena, const settings_t *settings, shot_t shot, sheet_t *sheet)
{
    const named_views_t views =
        views_named(arena, settings->views.items, settings->views.count, settings->orthographic);
    for (int v = 0; v < views.count; v++) {
        const char *label = joined(arena, shot.label, views.count > 1 ? views.items[v].name : NULL);
        PUSH(arena, sheet->shots, {shot.exhibit, shot.clip, views.items[v].view, settings->no_labels ? NULL : label});
    }
}

static void add_model(const job_t *job, const settings_t *settings, input_model_t model, sheet_t *sheet)
{
    arena_t *arena = job->scratch;
    const document_t *document = model.document;
    const char *title = settings->beside.count && model.path ? path_stem(arena, model.path) : NULL;
    const exhibit_t *exhibit = exhibit_of(job, settings, document);
    const int clips = settings->all_clips ? document->clips.count : settings->clips.count;
    json_t *played = json_open_array(arena, job->results, "clips");
    for (int c = 0; c < clips; c++) {
        const int index = settings->all_clips ? c : clip_find(arena, document, settings->clips.items[c]);
        const clip_t *clip = &document->clips.items[index];
        const char *name = clip_label(arena, document, index);
        json_put_string(arena, played, NULL, name);
        add_views(arena, settings, (shot_t){exhibit, clip, .label = joined(arena, title, name)}, sheet);
        if (settings->time > clip_duration(clip) + TIME_SLACK)
            findings_add(job->findings, SEVERITY_WARNING, "time_past_end", "give an earlier --time",
                         "the clip '%s' ends before that time, so its last frame was drawn", name);
    }
    if (!clips)
        add_views(arena, settings, (shot_t){exhibit, .label = title}, sheet);
    if (!clips && (settings->all_clips || settings->time >= 0))
        findings_add(job->findings, SEVERITY_WARNING, "no_clip",
                     document->clips.count ? "name one with --clip" : "make some with 'sinew animate'",
                     "there is no clip to play, so the rest pose was drawn");
}

// With no clip to play, several frames can only be a turn.
static void choose_frames(const job_t *job, const settings_t *settings, bool animated, sheet_t *sheet)
{
    const bool plays = json_count(json_get(job->results, "clips")) > 0;
    sheet->turntable = settings->turntable || (!plays && (animated || settings->frames > 1));
    sheet->frames = settings->frames;
    if (animated)
        sheet_animate(sheet, settings->fps);
    else if (!sheet->frames)
        sheet->frames = sheet->turntable || (plays && settings->time < 0) ? STRIP_FRAMES : 1;
}

static look_t look_for(arena_t *arena, const settings_t *settings, int format)
{
    look_t look = {.ground = settings->ground != GROUND_NONE,
                   .no_grid = settings->ground == GROUND_SHADOW,
                   .skeleton = settings->skeleton,
                   .wireframe = settings->wireframe};
    if (settings->size)
        look_set_size(arena, &look, settings->size);
    if (settings->background)
        look_set_background(arena, &look, settings->background);
    if (look.transparent && (format == FORMAT_JPG || format == FORMAT_JPEG))
        fail(arena_context(arena), FAILURE_USAGE, "a JPEG cannot be transparent; end the name in .png or .webp");
    return look;
}

static bytes_t encode(arena_t *arena, int format, const animation_t *animation)
{
    if (format == FORMAT_GIF)
        return animation_to_gif(arena, animation);
    if (format == FORMAT_WEBP)
        return animation_to_webp(arena, animation, QUALITY);
    return format == FORMAT_PNG ? pixels_to_png(arena, animation->frames)
                                : pixels_to_jpeg(arena, animation->frames, QUALITY);
}

static void report(job_t *job, const sheet_t *sheet, const animation_t *animation)
{
    const pixels_t *picture = animation->frames;
    json_put_int(job->scratch, job->results, "width", picture->width);
    json_put_int(job->scratch, job->results, "height", picture->height);
    json_put_int(job->scratch, job->results, "frames", sheet->frames);
    json_put_bool(job->scratch, job->results, "animated", animation->count > 1);
    job->summary = arena_format(job->scratch, "%d by %d pixels", picture->width, picture->height);
    if (sheet->frames > 1)
        job->summary = arena_format(job->scratch, "%s, %d frames", job->summary, sheet->frames);
}

static document_t *render(job_t *job)
{
    arena_t *arena = job->scratch;
    const settings_t *settings = job->settings;
    const int format = format_of(job);
    sheet_t sheet = {.start = greater(settings->time, 0),
                     .columns = settings->columns,
                     .zoom = settings->zoom,
                     .level = settings->ground == GROUND_ZERO,
                     .look = look_for(arena, settings, format)};
    add_model(job, settings, (input_model_t){job->source ? job->source->path : NULL, job->document}, &sheet);
    for (int m = 0; m < settings->beside.count; m++)
        add_model(job, settings, settings->beside.items[m], &sheet);
    choose_frames(job, settings, format == FORMAT_GIF || format == FORMAT_WEBP, &sheet);
    const animation_t animation = sheet_draw(arena, &sheet);
    job->picture = encode(arena, format, &animation);
    report(job, &sheet, &animation);
    return NULL;
}

const stage_t render_stage = {
    .info = {"render", "Draw a model: a still, a contact sheet, a turntable or a clip.",
             "Draws on the CPU, with no display. A .png or .jpg has views and frames side by side, with a row for each "
             "clip; a .gif or .webp is animated. A file with only a skeleton is drawn as bones.",
             "sinew render hero.glb --clip walk --view side --skeleton -o walk.png"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .product = PRODUCT_PICTURE,
    .run = render,
};
