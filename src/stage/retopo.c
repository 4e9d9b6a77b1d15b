// sinew retopo: rebuilds the mesh as quads, with loops at the joints.
#include "surface/retopo/retopo.h"
#include "measure/loops.h"
#include "stage/kind.h"
#include "surface/bake/bake.h"
#include "surface/face.h"
#include "surface/loops/joint_loops.h"
#include "surface/retopo/look.h"

#include <assert.h>
#include <limits.h>

enum { LEAST_FACES = 24, USUAL_FACES = 5000, MOST_FACES_UNASKED = 12000 };

typedef struct {
    int faces, budget, texture_size, kind;
    texts_t keep;
    bool no_bake, joints_only;
    const input_file_t *hints;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"faces", SINEW_OPTION_INTEGER, "N",
      "How many faces the rebuilt objects have together. A quad is two triangles. Without it, 5000, or as many as fit "
      "--budget up to 12000.",
      .low = LEAST_FACES, .high = 500000},
     FIELD(faces)},
    {{"budget", SINEW_OPTION_INTEGER, "N", "The most triangles that the asset should have.", .low = 1, .high = INT_MAX},
     FIELD(budget)},
    {{"keep", SINEW_OPTION_TEXT, "MESH", "Leave this object as it is: a node, with all under it, or a mesh.",
      .repeats = true},
     FIELD(keep)},
    {{"joints-only", SINEW_OPTION_FLAG,
      .help = "Rebuild nothing: cut loops round the joints that lack them, and keep the shape, UVs and textures."},
     FIELD(joints_only)},
    {{"no-bake", SINEW_OPTION_FLAG,
      .help = "Make no new UVs or textures. The old UVs and colours are carried over, as well as the new faces allow."},
     FIELD(no_bake)},
    {{"texture-size", SINEW_OPTION_INTEGER, "PIXELS",
      "The side of the square textures. Without it, 1024, or up to 4096 to match the model's own.", .low = 64,
      .high = 8192},
     FIELD(texture_size)},
    {{"hints", SINEW_OPTION_FILE, "FILE", .help = "Places that you have marked: joints, the eyes and the mouth."},
     FIELD(hints)},
    KIND_OPTION(settings_t),
};

static const sinew_result_info results[] = {
    {"faces", "How many the rebuilt objects have."},
    {"quads", "How many of those are quads."},
    {"regular", "The share of their vertices that have four edges, or three on a border."},
    {"error", "How far the source lies from the new faces on average, in metres."},
    {"worst_error", "And at most."},
    {"symmetric", "Whether an object was built as one half and its mirror image."},
    {"loops", "For each shoulder, elbow, hip and knee, its `role` and how many closed `loops` ring it."},
    {"least_faces", "The smallest budget found to work, if the one given is too small; else 0."},
    {"baked", "Whether the model was given new UVs and textures."},
};

// A creature with no rig borrows one, to learn where its joints and its face are.
static unsigned needs_now(const job_t *job)
{
    const settings_t *settings = job->settings;
    if (document_skeleton(job->scratch, job->document).joint_count)
        return 0;
    const bool bends = document_kind_quickly(job->scratch, job->document, settings->kind).kind == KIND_DEFORMING;
    return bends ? ASSET_SKELETON | ASSET_WEIGHTS : 0;
}

static skeleton_t find_skeleton(const job_t *job, const settings_t *settings, known_rig_t *rig)
{
    *rig = recover_rig(job->scratch, job->document);
    const bool bends = rig->skeleton.joints.count &&
                       document_kind_quickly(job->scratch, job->document, settings->kind).kind == KIND_DEFORMING;
    return bends ? rig->skeleton : (skeleton_t){0};
}

static face_hints_t find_face(const job_t *job, const settings_t *settings, const known_rig_t *rig, bool bends)
{
    const input_file_t *file = settings->hints;
    const face_hints_t hints = file ? hints_parse(job->scratch, file->path, file->bytes).face : (face_hints_t){0};
    return bends ? face_places(job->scratch, job->document, rig, &hints) : hints;
}

static const bool *choose_objects(const job_t *job, const settings_t *settings)
{
    bool *chosen = NEW(job->scratch, bool, job->given->nodes.count);
    for (int n = 0; n < job->given->nodes.count; n++)
        chosen[n] = true;
    for (int i = 0; i < settings->keep.count; i++) {
        const gathered_t kept = document_gather(job->scratch, job->given, settings->keep.items[i]);
        for (int s = 0; s < kept.span_count; s++)
            chosen[kept.spans[s].node] = false;
    }
    return chosen;
}

static void report_loops(const job_t *job, const document_t *result, const skeleton_t *skeleton)
{
    const gathered_t gathered = document_gather(job->scratch, result, NULL);
    const surface_t surface = surface_weld(job->scratch, &gathered.soup);
    const loop_counts_t counts = count_joint_loops(job->scratch, &surface, skeleton);
    json_t *list = json_put_array(job->scratch, job->results, "loops");
    const char *bare = NULL;
    for (int i = 0; i < counts.count; i++) {
        json_t *entry = json_put_object(job->scratch, list, NULL);
        assert(counts.items[i].joint < skeleton->joints.count && skeleton->joints.items);
        const role_text_t role = role_text(skeleton->joints.items[counts.items[i].joint].role);
        json_put_string(job->scratch, entry, "role", role.text);
        json_put_int(job->scratch, entry, "loops", counts.items[i].loops);
        if (!counts.items[i].loops)
            bare = arena_format(job->scratch, "%s%s%s", bare ? bare : "", bare ? ", " : "", role.text);
    }
    if (bare)
        findings_add(job->findings, SEVERITY_INFO, "joints_without_loops",
                     "if a limb is fused to the body, run 'sinew repair --free-limbs' first",
                     "no loop rings these joints, where the limb does not stand free: %s", bare);
}

static void report(job_t *job, const retopo_figures_t *figures, bool baked)
{
    json_put_int(job->scratch, job->results, "faces", figures->faces);
    json_put_int(job->scratch, job->results, "quads", figures->faces);
    json_put_float(job->scratch, job->results, "regular", figures->regular);
    json_put_float(job->scratch, job->results, "error", figures->distance);
    json_put_float(job->scratch, job->results, "worst_error", figures->worst);
    json_put_bool(job->scratch, job->results, "symmetric", figures->symmetric);
    json_put_int(job->scratch, job->results, "least_faces", figures->least_faces);
    json_put_bool(job->scratch, job->results, "baked", baked);
    job->summary = arena_format(job->scratch, "%d quads, %.2g mm from the source on average%s%s", figures->faces,
                                1000 * figures->distance, figures->symmetric ? ", symmetric" : "",
                                baked ? ", unwrapped and baked" : "");
}

static document_t *add_loops(job_t *job, const skeleton_t *skeleton, const bool *chosen)
{
    loop_figures_t figures;
    document_t *result = document_add_joint_loops(job->arena, job->given, skeleton, chosen, &figures);
    report_loops(job, result, skeleton);
    report(job, &(retopo_figures_t){.faces = figures.faces, .regular = figures.regular}, false);
    json_put_int(job->scratch, job->results, "quads", figures.quads);
    if (!skeleton->joints.count)
        findings_add(job->findings, SEVERITY_WARNING, "no_joints", "if it is a creature, add --kind deforming",
                     "the model has no joints that bend, so no loop was cut");
    job->summary = arena_format(job->scratch, "%d loop%s cut", figures.loops, figures.loops == 1 ? "" : "s");
    return result;
}

// The count may come out a tenth over, and must then still be within the budget.
static int faces_wanted(const settings_t *settings)
{
    if (settings->faces || !settings->budget)
        return settings->faces ? settings->faces : USUAL_FACES;
    return clamp_int(settings->budget / 11 * 5, LEAST_FACES, MOST_FACES_UNASKED);
}

static document_t *retopo(job_t *job)
{
    const settings_t *settings = job->settings;
    known_rig_t rig;
    const skeleton_t skeleton = find_skeleton(job, settings, &rig);
    const bool *chosen = choose_objects(job, settings);
    if (settings->joints_only)
        return add_loops(job, &skeleton, chosen);
    const bool bakes = !settings->no_bake && chosen_have_look(job->scratch, job->given, chosen);
    const retopo_options_t wishes = {faces_wanted(settings), chosen, &skeleton,
                                     find_face(job, settings, &rig, skeleton.joints.count), !bakes};
    retopo_figures_t figures;
    document_t *result = document_retopologise(job->arena, job->given, &wishes, &figures, job->findings);
    report_loops(job, result, &skeleton);
    report(job, &figures, bakes);
    const int side = settings->texture_size ? settings->texture_size : texture_side_for(job->given);
    return bakes ? document_restore_look(job->arena, result, job->given, chosen, side, job->findings) : result;
}

const stage_t retopo_stage = {
    .info = {"retopo", "Rebuild a mesh as quads at a budget, with loops at the joints.",
             "Edges follow the limbs, closed loops ring the joints, eyes and mouth, and faces are smaller where the "
             "model bends or is thin. A symmetric model stays symmetric and a prop keeps its sharp edges. Weights, "
             "morph targets, materials and objects follow, and textures and colours are baked to new UVs.",
             "sinew retopo generated.glb --faces 5000 -o game.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_SKELETON | ASSET_WEIGHTS,
    .needs_now = needs_now,
    .run = retopo,
};
