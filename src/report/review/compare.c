#include "report/review/compare.h"

#include "base/text.h"
#include "doc/clip_names.h"
#include "geom/nearest.h"
#include "pose/deform.h"
#include "report/checklist_draft.h"

enum { MOST_COMPARED = 20000, CLIP_INSTANTS = 5 }; // points
static const float SAME_SIZE = 1e-3f;              // of the size
static const float SAME_TIME = 0.01f;              // seconds

typedef struct {
    const document_t *document;
    found_skeleton_t skeleton;
    gathered_t gathered;
    deformer_t *deformer; // NULL if there is no mesh
    vec3 *points;
    float size;
} version_t;

typedef struct {
    arena_t *arena, *scratch;
    version_t ours, other;
    nearest_t *matches; // for each of our points that is compared, its place on the other's surface at rest
    int stride;
    comparison_t result;
} comparing_t;

typedef LIST(const char *) words_t;

#define DIFFERENCE(comparing, subject, ...)                                                                            \
    PUSH((comparing)->arena, (comparing)->result.differences, {subject, arena_format((comparing)->arena, __VA_ARGS__)})

static void list_difference(comparing_t *comparing, const char *subject, const char *what, const words_t *words)
{
    if (words->count)
        DIFFERENCE(comparing, subject, "%s: %s", what, words_joined(comparing->scratch, words->items, words->count));
}

static version_t version_of(arena_t *arena, const document_t *document)
{
    version_t version = {document, .skeleton = document_skeleton(arena, document)};
    if (!document_triangle_count(arena, document))
        return version;
    version.gathered = document_gather(arena, document, NULL);
    const soup_t *soup = &version.gathered.soup;
    version.deformer = deformer_create(arena, document, COPY(arena, gathered_t, &version.gathered, 1));
    version.points = NEW(arena, vec3, soup->point_count);
    vec3 low = soup->points[0], high = low;
    for (int p = 1; p < soup->point_count; p++) {
        low = v3_min(low, soup->points[p]);
        high = v3_max(high, soup->points[p]);
    }
    version.size = v3_largest(v3_sub(high, low));
    return version;
}

static const found_joint_t *joint_called(const found_skeleton_t *skeleton, const char *name)
{
    for (int j = 0; j < skeleton->joint_count; j++)
        if (text_equal(skeleton->joints[j].joint.name, name))
            return &skeleton->joints[j];
    return NULL;
}

static const char *parent_name(const found_skeleton_t *skeleton, const found_joint_t *found)
{
    return found->joint.parent < 0 ? "nothing" : skeleton->joints[found->joint.parent].joint.name;
}

static void compare_joints(comparing_t *comparing)
{
    arena_t *scratch = comparing->scratch;
    const version_t *ours = &comparing->ours, *other = &comparing->other;
    words_t added = {0}, dropped = {0}, rehung = {0}, moved = {0}, scaled = {0};
    for (int j = 0; j < other->skeleton.joint_count; j++)
        if (!joint_called(&ours->skeleton, other->skeleton.joints[j].joint.name))
            PUSH(scratch, dropped, other->skeleton.joints[j].joint.name);
    for (int j = 0; j < ours->skeleton.joint_count; j++) {
        const found_joint_t *own = &ours->skeleton.joints[j], *twin = joint_called(&other->skeleton, own->joint.name);
        if (!twin) {
            PUSH(scratch, added, own->joint.name);
            continue;
        }
        const char *parent = parent_name(&ours->skeleton, own), *was = parent_name(&other->skeleton, twin);
        const float gap = v3_distance(own->joint.position, twin->joint.position);
        if (!text_equal(parent, was))
            PUSH(scratch, rehung, arena_format(scratch, "%s (%s, not %s)", own->joint.name, parent, was));
        if (gap > SAME_SIZE * (ours->size > 0 ? ours->size : 1))
            PUSH(scratch, moved, arena_format(scratch, "%s (%s)", own->joint.name, length_words(scratch, gap)));
        if (v3_distance(ours->document->nodes.items[own->node].local.scale,
                        other->document->nodes.items[twin->node].local.scale) > SAME_SIZE)
            PUSH(scratch, scaled, own->joint.name);
    }
    list_difference(comparing, "names", "joints that only this has", &added);
    list_difference(comparing, "names", "joints that only the other has", &dropped);
    list_difference(comparing, "hierarchy", "joints under another parent", &rehung);
    list_difference(comparing, "hierarchy", "joints that rest elsewhere", &moved);
    list_difference(comparing, "scale", "joints with another scale", &scaled);
}

static void list_lone_objects(comparing_t *comparing, const document_t *one, const document_t *other, const char *what)
{
    words_t lone = {0};
    for (const node_t *node = one->nodes.items; node < one->nodes.items + one->nodes.count; node++) {
        bool found = node->mesh < 0 || !node->name;
        for (int n = 0; !found && n < other->nodes.count; n++)
            found = text_equal(node->name, other->nodes.items[n].name);
        if (!found)
            PUSH(comparing->scratch, lone, node->name);
    }
    list_difference(comparing, "names", what, &lone);
}

static void compare_meshes(comparing_t *comparing)
{
    const version_t *ours = &comparing->ours, *other = &comparing->other;
    list_lone_objects(comparing, ours->document, other->document, "objects that only this has");
    list_lone_objects(comparing, other->document, ours->document, "objects that only the other has");
    if (fabsf(ours->size - other->size) > SAME_SIZE * ours->size)
        DIFFERENCE(comparing, "scale", "the longest side is %s, and the other's is %s",
                   length_words(comparing->scratch, ours->size), length_words(comparing->scratch, other->size));
    if (ours->gathered.soup.triangle_count != other->gathered.soup.triangle_count)
        DIFFERENCE(comparing, "mesh", "it has %d triangles, and the other has %d", ours->gathered.soup.triangle_count,
                   other->gathered.soup.triangle_count);
}

// Where the triangles are the same, a vertex is matched with itself. Otherwise it is with the nearest place at rest.
static void match_points(comparing_t *comparing)
{
    const soup_t *ours = &comparing->ours.gathered.soup, *other = &comparing->other.gathered.soup;
    const bool same = ours->point_count == other->point_count && ours->triangle_count == other->triangle_count &&
                      memcmp(ours->corners, other->corners, 3 * (size_t)ours->triangle_count * sizeof(int)) == 0;
    comparing->stride = same ? 1 : 1 + ours->point_count / MOST_COMPARED;
    if (same)
        return;
    const nearest_tree_t *tree = nearest_tree_build(comparing->scratch, other);
    comparing->matches = NEW(comparing->scratch, nearest_t, ours->point_count / comparing->stride + 1);
    for (int p = 0; p < ours->point_count; p += comparing->stride)
        comparing->matches[p / comparing->stride] = nearest_find(tree, ours->points[p]);
}

static float posed_distance(const comparing_t *comparing, const pose_t *pose, const pose_t *other_pose)
{
    const version_t *ours = &comparing->ours, *other = &comparing->other;
    if (!ours->deformer || !other->deformer)
        return -1;
    deform_points(ours->deformer, pose, ours->points);
    deform_points(other->deformer, other_pose, other->points);
    float furthest = 0;
    for (int p = 0; p < ours->gathered.soup.point_count; p += comparing->stride) {
        const nearest_t *match = comparing->matches ? &comparing->matches[p / comparing->stride] : NULL;
        vec3 place = match ? v3(0, 0, 0) : other->points[p];
        for (int k = 0; match && k < 3; k++)
            place =
                v3_step(place, other->points[other->gathered.soup.corners[3 * match->triangle + k]], match->shares[k]);
        furthest = greater(furthest, v3_distance(place, ours->points[p]));
    }
    return furthest;
}

const trial_t *trial_in(const review_t *other, const trial_t *trial)
{
    for (const trial_t *own = other->trials.items; own < other->trials.items + other->trials.count; own++)
        if (own->kind == trial->kind && text_equal(own->name, trial->name))
            return own;
    return NULL;
}

static void compare_trials(comparing_t *comparing, const review_t *review)
{
    float *distances = comparing->result.distances = NEW(comparing->arena, float, review->trials.count);
    int worst = 0;
    for (int t = 0; t < review->trials.count; t++) {
        const trial_t *trial = &review->trials.items[t], *twin = trial_in(comparing->result.other, trial);
        distances[t] = twin ? posed_distance(comparing, &trial->pose, &twin->pose) : -1;
        worst = distances[t] > distances[worst] ? t : worst;
    }
    if (distances[worst] > SAME_SIZE * comparing->ours.size)
        DIFFERENCE(comparing, "posed_vertices", "vertices lie up to %s apart, %s",
                   length_words(comparing->scratch, distances[worst]), review->trials.items[worst].title);
}

static void list_lone_events(comparing_t *comparing, const clip_t *one, const clip_t *other, const char *what)
{
    words_t lone = {0};
    for (int e = 0; one->terms && e < one->terms->events.count; e++) {
        const clip_event_t *event = &one->terms->events.items[e];
        bool found = false;
        for (int i = 0; other->terms && i < other->terms->events.count; i++)
            found |= text_equal(event->name, other->terms->events.items[i].name) &&
                     fabsf(event->time - other->terms->events.items[i].time) < SAME_TIME;
        if (!found)
            PUSH(comparing->scratch, lone,
                 arena_format(comparing->scratch, "%s at %.0f ms", event->name, 1000 * event->time));
    }
    list_difference(comparing, "events", what, &lone);
}

static void compare_clip(comparing_t *comparing, const char *label, const clip_t *clip, const clip_t *twin)
{
    arena_t *scratch = comparing->scratch;
    const float duration = clip_duration(clip);
    if (fabsf(duration - clip_duration(twin)) > SAME_TIME)
        DIFFERENCE(comparing, "clips", "'%s' lasts %.0f ms, and the other's %.0f ms", label, 1000 * duration,
                   1000 * clip_duration(twin));
    list_lone_events(comparing, clip, twin, arena_format(scratch, "events that only this '%s' has", label));
    list_lone_events(comparing, twin, clip, arena_format(scratch, "events that only the other '%s' has", label));
    pose_t pose = pose_at_rest(scratch, comparing->ours.document),
           other = pose_at_rest(scratch, comparing->other.document);
    float furthest = 0;
    for (int i = 0; i < CLIP_INSTANTS; i++) {
        const float time = duration * (float)i / (CLIP_INSTANTS - 1);
        pose_play(&pose, clip, time);
        pose_play(&other, twin, time);
        furthest = greater(furthest, posed_distance(comparing, &pose, &other));
    }
    if (furthest > SAME_SIZE * comparing->ours.size)
        DIFFERENCE(comparing, "posed_vertices", "vertices lie up to %s apart in '%s'", length_words(scratch, furthest),
                   label);
}

static void compare_clips(comparing_t *comparing)
{
    arena_t *scratch = comparing->scratch;
    const document_t *ours = comparing->ours.document, *other = comparing->other.document;
    words_t added = {0}, dropped = {0};
    for (int c = 0; c < other->clips.count; c++)
        if (clip_with_label(scratch, ours, clip_label(scratch, other, c)) < 0)
            PUSH(scratch, dropped, clip_label(scratch, other, c));
    for (int c = 0; c < ours->clips.count; c++) {
        const char *label = clip_label(scratch, ours, c);
        const int twin = clip_with_label(scratch, other, label);
        if (twin < 0)
            PUSH(scratch, added, label);
        else
            compare_clip(comparing, label, &ours->clips.items[c], &other->clips.items[twin]);
    }
    list_difference(comparing, "names", "clips that only this has", &added);
    list_difference(comparing, "names", "clips that only the other has", &dropped);
}

comparison_t reviews_compare(arena_t *arena, const review_t *review, const review_t *other)
{
    arena_t *scratch = arena_open(arena);
    comparing_t comparing = {arena, scratch, version_of(scratch, review->document),
                             version_of(scratch, other->document), .result = {.other = other}};
    compare_joints(&comparing);
    compare_meshes(&comparing);
    if (comparing.ours.deformer && comparing.other.deformer)
        match_points(&comparing);
    compare_trials(&comparing, review);
    compare_clips(&comparing);
    arena_close(scratch);
    return comparing.result;
}
