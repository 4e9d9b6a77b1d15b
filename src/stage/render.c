// sinew render: stills, contact sheets and animations.
#include "base/text.h"
#include "doc/clip_names.h"
#include "image/animation.h"
#include "render/requests.h"
#include "render/sheet.h"
#include "stage/stage.h"

typedef struct {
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

enum { STILL_SIZE = 768, FILM_SIZE = 480, TILE_SIZE = 256, STRIP_FRAMES = 8, MOST_FILM_FRAMES = 300, QUALITY = 90 };
static const float TURN_SECONDS = 4;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"view", SINEW_OPTION_TEXT, "VIEW",
      "Where to look from: three-quarter, front, back, left (or side), right, top, bottom, or YAW,PITCH in degrees. "
      "Repeat it for a sheet; all gives six.",
      .repeats = true},
     FIELD(views)},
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
    {{"time", SINEW_OPTION_NUMBER, "S", "Start this many seconds into the clip. In a still, show that frame alone.",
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

static void add_shots(const job_t *job, const settings_t *settings, sheet_t *sheet)
{
    arena_t *arena = job->scratch;
    const document_t *document = job->document;
    const named_views_t views =
        views_named(arena, settings->views.items, settings->views.count, settings->orthographic);
    const int clips = settings->all_clips ? document->clips.count : settings->clips.count;
    json_t *played = json_put_array(arena, job->results, "clips");
    LIST(shot_t) shots = {0};
    for (int v = 0; v < views.count && !clips; v++)
        PUSH(arena, shots, {NULL, views.items[v].view, views.count > 1 ? views.items[v].name : NULL});
    for (int c = 0; c < clips; c++) {
        const int clip = settings->all_clips ? c : clip_find(arena, document, settings->clips.items[c]);
        const char *name = clip_label(arena, document, clip);
        json_put_string(arena, played, NULL, name);
        for (int v = 0; v < views.count; v++)
            PUSH(arena, shots,
                 {&document->clips.items[clip], views.items[v].view,
                  views.count > 1 ? arena_format(arena, "%s, %s", name, views.items[v].name) : name});
        if (settings->time > clip_duration(&document->clips.items[clip]) + 1e-3f)
            findings_add(job->findings, SEVERITY_WARNING, "time_past_end", "give an earlier --time",
                         "the clip '%s' ends before that time, so its last frame was drawn", name);
    }
    if (!clips && (settings->all_clips || settings->time >= 0))
        findings_add(job->findings, SEVERITY_WARNING, "no_clip",
                     document->clips.count ? "name one with --clip" : "make some with 'sinew animate'",
                     "there is no clip to play, so the rest pose was drawn");
    for (int s = 0; s < shots.count && settings->no_labels; s++)
        shots.items[s].label = NULL;
    sheet->shots = shots.items;
    sheet->shot_count = shots.count;
}

static void time_strip(const settings_t *settings, sheet_t *sheet)
{
    const bool plays = sheet->shots[0].clip;
    sheet->turntable = settings->turntable || (!plays && settings->frames > 1);
    sheet->frames = sheet->turntable || (plays && settings->time < 0) ? STRIP_FRAMES : 1;
    if (settings->frames)
        sheet->frames = settings->frames;
}

// An animation lasts as long as its longest clip; with a turntable, for as many of those as make a slow turn.
static void time_film(const settings_t *settings, sheet_t *sheet)
{
    float seconds = 0;
    for (int s = 0; s < sheet->shot_count && sheet->shots[s].clip; s++)
        seconds = greater(seconds, clip_duration(sheet->shots[s].clip) - sheet->start);
    sheet->turntable = settings->turntable || !sheet->shots[0].clip;
    if (seconds < 1 / settings->fps)
        seconds = sheet->turntable ? TURN_SECONDS : 1 / settings->fps;
    else if (sheet->turntable)
        seconds *= ceilf(TURN_SECONDS / seconds);
    sheet->frames =
        settings->frames ? settings->frames : (int)clamp(roundf(seconds * settings->fps), 1, MOST_FILM_FRAMES);
    sheet->period = seconds / (float)sheet->frames;
}

static look_t look_for(arena_t *arena, const settings_t *settings, const subject_t *subject, const document_t *document)
{
    look_t look = {.ground = settings->ground != GROUND_NONE,
                   .no_grid = settings->ground == GROUND_SHADOW,
                   .skeleton = settings->skeleton,
                   .wireframe = settings->wireframe,
                   .tints = settings->weights ? weight_tints(arena, subject) : NULL};
    if (settings->heat)
        look.heat = weight_heat(arena, subject, node_named(arena, document, settings->heat));
    if (settings->background)
        look_set_background(arena, &look, settings->background);
    return look;
}

static void choose_size(arena_t *arena, const settings_t *settings, sheet_t *sheet, bool animated)
{
    const float tiles = (float)sheet->shot_count * (float)(animated ? 1 : sheet->frames);
    const float usual = animated ? FILM_SIZE : STILL_SIZE;
    sheet->look.width = sheet->look.height = (int)clamp(1.25f * usual / sqrtf(tiles), TILE_SIZE, usual);
    if (!animated && sheet->frames > 1)
        sheet->look.width = sheet->look.height = TILE_SIZE;
    if (settings->size)
        look_set_size(arena, &sheet->look, settings->size);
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
    const bool animated = format == FORMAT_GIF || format == FORMAT_WEBP;
    sheet_t sheet = {.base = pose_with_morphs(arena, job->document, settings->morphs.items, settings->morphs.count),
                     .start = greater(settings->time, 0),
                     .columns = settings->columns,
                     .focus = settings->focus ? node_named(arena, job->document, settings->focus) : -1,
                     .zoom = settings->zoom,
                     .level = settings->ground == GROUND_ZERO};
    add_shots(job, settings, &sheet);
    (animated ? time_film : time_strip)(settings, &sheet);
    const bool textured = !(settings->clay || settings->weights || settings->heat || settings->faults);
    subject_t *subject = subject_create(arena, job->document, textured);
    sheet.look = look_for(arena, settings, subject, job->document);
    sheet.faults = settings->faults ? diagnose(arena, subject) : NULL;
    choose_size(arena, settings, &sheet, animated);
    if (sheet.look.transparent && (format == FORMAT_JPG || format == FORMAT_JPEG))
        fail(arena_context(arena), FAILURE_USAGE, "a JPEG cannot be transparent; end the name in .png or .webp");
    const pixels_t still = animated ? (pixels_t){0} : sheet_draw(arena, subject, &sheet);
    const animation_t animation = {animated ? sheet_film(arena, subject, &sheet) : &still, animated ? sheet.frames : 1,
                                   sheet.period};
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
