#include "run/recipe/readback.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "doc/clip_names.h"
#include "io/formats.h"
#include "pose/deform.h"

static const float TOLERANCE = 2e-3f; // of the model's size

// Formats number vertices in their own ways, so shapes are compared by figures that do not depend on the order.
typedef struct {
    vec3 low, high, centre;
} outline_t;

typedef struct {
    const document_t *document;
    gathered_t gathered;
    deformer_t *deformer;
} subject_t;

static subject_t *subject_of(arena_t *arena, const document_t *document)
{
    subject_t *subject = NEW(arena, subject_t, 1);
    *subject = (subject_t){document, document_gather(arena, document, NULL), NULL};
    subject->deformer = deformer_create(arena, document, &subject->gathered);
    return subject;
}

// `clip` is -1 for the rest pose.
static outline_t outline_of(arena_t *arena, const subject_t *subject, int clip, float seconds)
{
    arena_t *scratch = arena_open(arena);
    const soup_t *soup = &subject->gathered.soup;
    pose_t pose = pose_at_rest(scratch, subject->document);
    if (clip >= 0)
        pose_play(&pose, &subject->document->clips.items[clip], seconds);
    vec3 *points = NEW(scratch, vec3, soup->point_count);
    deform_points(subject->deformer, &pose, points);
    outline_t outline = {points[soup->corners[0]], points[soup->corners[0]], v3(0, 0, 0)};
    double sum[3] = {0};
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const vec3 point = points[soup->corners[c]];
        outline.low = v3_min(outline.low, point);
        outline.high = v3_max(outline.high, point);
        for (int axis = 0; axis < 3; axis++)
            outline.centre.at[axis] = (float)((sum[axis] += point.at[axis]) / (c + 1));
    }
    arena_close(scratch);
    return outline;
}

// As a share of the first one's size.
static float outlines_apart(outline_t a, outline_t b)
{
    const float ends = greater(v3_distance(a.low, b.low), v3_distance(a.high, b.high));
    return greater(ends, v3_distance(a.centre, b.centre)) / greater(v3_distance(a.low, a.high), 1e-9f);
}

static bool agrees(const chain_t *chain, bool same, const char *what)
{
    if (!same)
        findings_add(chain->findings, SEVERITY_ERROR, "export_differs",
                     "save it as GLB, and report this with the model",
                     "read back from the export, %s differs from the model's", what);
    return same;
}

static bool motion_agrees(const chain_t *chain, const subject_t *meant, const subject_t *read)
{
    arena_t *arena = chain->scratch;
    const int count = meant->document->clips.count;
    bool same = agrees(chain, read->document->clips.count == count, "the number of clips") &&
                agrees(chain, !read->document->skins.count == !meant->document->skins.count, "the skin");
    for (int c = 0; c < count && same; c++) {
        const clip_t *clip = &meant->document->clips.items[c];
        const float rate = clip_frame_rate(clip), middle = floorf(rate * clip_duration(clip) / 2) / rate;
        const float apart = outlines_apart(outline_of(arena, meant, c, middle), outline_of(arena, read, c, middle));
        same = agrees(chain, apart <= TOLERANCE,
                      arena_format(arena, "the pose in the middle of '%s'", clip_label(arena, meant->document, c)));
    }
    return same;
}

// A model may name the files beside it, so all go to a folder of their own.
static const document_t *read_copy(arena_t *arena, const chain_t *chain, const file_set_t *files,
                                   const format_t *format)
{
    const char *folder = folder_temporary(arena), *path = NULL;
    for (int i = 0; i < files->count; i++) {
        path = path_join(arena, folder, path_name(files->items[i].path));
        file_write(arena, path, files->items[i].pieces, files->items[i].piece_count);
    }
    const write_options_t *written = &chain->saving.options;
    const read_options_t options = {chain->reading.limits, .unit = written->unit > 0 ? written->unit : format->unit,
                                    .axes = written->axes ? written->axes : format->axes};
    findings_t findings = {.arena = arena};
    const document_t *document = io_read(arena, path, &options, &findings);
    return agrees(chain, !findings_find(&findings, "texture_missing"), "a texture") ? document : NULL;
}

readback_t read_back(const chain_t *chain, const file_set_t *files)
{
    const format_t *format = format_to_write(files->items[files->count - 1].path);
    if (!format->read)
        return READBACK_NOT_POSSIBLE;
    arena_t *arena = arena_open(chain->scratch);
    const document_t *copy = read_copy(arena, chain, files, format);
    bool same = copy != NULL;
    if (same) {
        const subject_t *meant = subject_of(arena, chain->document), *read = subject_of(arena, copy);
        // An avatar is stood in a T pose as it is written.
        const bool is_reposed = text_equal(format->extension, ".vrm");
        same = is_reposed ? agrees(chain, copy->skins.count > 0, "the skin")
                          : agrees(chain, read->gathered.soup.triangle_count == meant->gathered.soup.triangle_count,
                                   "the number of triangles") &&
                                agrees(chain,
                                       outlines_apart(outline_of(arena, meant, -1, 0),
                                                      outline_of(arena, read, -1, 0)) <= TOLERANCE,
                                       "the shape") &&
                                (format->still || motion_agrees(chain, meant, read));
    }
    arena_close(arena);
    return same ? READBACK_MATCHES : READBACK_DIFFERS;
}
