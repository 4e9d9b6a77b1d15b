// sinew repair: mends the mesh.
#include "surface/repair/repair.h"
#include "body/plan_names.h"
#include "stage/stage.h"
#include "surface/limbs/limbs.h"
#include "surface/shell/shell.h"

typedef struct {
    repair_options_t mending;
    bool free_limbs;
    int plan; // in `plan_choices`
    const input_file_t *hints;
    bool solidify, watertight;
    float thickness;
    wrap_options_t wrap;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"merge-distance", SINEW_OPTION_LENGTH, "LENGTH",
      "Merge all vertices this near to each other. Without it, only hairline cracks are closed.", .low = 0,
      .high = 1e6},
     FIELD(mending.merge_distance)},
    {{"solidify", SINEW_OPTION_FLAG, .help = "Give single-sided cloth and fins a back and a rim."}, FIELD(solidify)},
    {{"thickness", SINEW_OPTION_LENGTH, "LENGTH", "How thick they become. Without it, 0.3% of the model's size.",
      .low = 1e-6, .high = 1e3},
     FIELD(thickness),
     .companion = "solidify"},
    {{"watertight", SINEW_OPTION_FLAG, .help = "Rebuild the visible surface as one closed mesh with no intersections."},
     FIELD(watertight)},
    {{"cells", SINEW_OPTION_INTEGER, "N", "How many grid cells that surface is divided into. Without it, 70000.",
      .low = 1000, .high = 2000000},
     FIELD(wrap.cells),
     .companion = "watertight"},
    {{"keep-holes", SINEW_OPTION_FLAG, .help = "Fill no hole."}, FIELD(mending.skipped[MEND_HOLES])},
    {{"keep-non-manifold", SINEW_OPTION_FLAG, .help = "Split no edge."}, FIELD(mending.skipped[MEND_NON_MANIFOLD])},
    {{"keep-flipped", SINEW_OPTION_FLAG, .help = "Turn no face, as for a room that is seen from inside."},
     FIELD(mending.skipped[MEND_FLIPPED])},
    {{"keep-degenerate", SINEW_OPTION_FLAG, .help = "Leave faces that have no area or repeat another."},
     FIELD(mending.skipped[MEND_DEGENERATE])},
    {{"keep-internal", SINEW_OPTION_FLAG, .help = "Leave pieces that are hidden inside others."},
     FIELD(mending.skipped[MEND_INTERNAL])},
    {{"keep-loose", SINEW_OPTION_FLAG, .help = "Leave floating specks."}, FIELD(mending.skipped[MEND_LOOSE])},
    {{"free-limbs", SINEW_OPTION_FLAG, .help = "Cut apart arms and legs that are fused to the body or to each other."},
     FIELD(free_limbs)},
    {{"plan", SINEW_OPTION_CHOICE, "PLAN",
      "The body plan by which --free-limbs finds the limbs of a model with no rig.", .preset = "auto",
      .choices = plan_choices},
     FIELD(plan)},
    {{"hints", SINEW_OPTION_FILE, "FILE", .help = "Likewise, pin the joints that this JSON file lists."}, FIELD(hints)},
};

static const sinew_result_info results[] = {
    {"changed", "Whether any mesh was changed."},
    {"merged", "Vertices that were moved onto others."},
    {"degenerate", "Triangles removed for having no area or repeating another."},
    {"non_manifold", "Edges that were split."},
    {"flipped", "Triangles that were turned."},
    {"holes", "Holes that were filled."},
    {"internal", "Hidden pieces that were removed."},
    {"loose", "Floating specks that were removed."},
    {"freed", "Fusions of limbs that were cut."},
    {"solidified", "Sheets that were given thickness."},
    {"triangles_before", "Triangles in the scene as it came."},
    {"triangles", "Triangles in it now."},
};

static const struct {
    const char *result, *verb, *noun, *plural;
} WORDS[MEND_KINDS] = {
    [MEND_MERGE] = {"merged", "merged", "vertex", "vertices"},
    [MEND_DEGENERATE] = {"degenerate", "removed", "degenerate face", "degenerate faces"},
    [MEND_NON_MANIFOLD] = {"non_manifold", "split", "non-manifold edge", "non-manifold edges"},
    [MEND_FLIPPED] = {"flipped", "turned", "flipped face", "flipped faces"},
    [MEND_HOLES] = {"holes", "filled", "hole", "holes"},
    [MEND_INTERNAL] = {"internal", "removed", "hidden piece", "hidden pieces"},
    [MEND_LOOSE] = {"loose", "removed", "speck", "specks"},
};

static const char *counted(const job_t *job, int kind, int count)
{
    return arena_format(job->scratch, "%d %s", count, count == 1 ? WORDS[kind].noun : WORDS[kind].plural);
}

// Adds to the summary, which stays NULL while nothing has changed.
static void say(job_t *job, const char *deed)
{
    job->summary = job->summary ? arena_format(job->scratch, "%s, %s", job->summary, deed) : deed;
}

static document_t *mend(job_t *job, const document_t *document, const settings_t *settings)
{
    const repaired_t repaired = document_repair(job->arena, document, &settings->mending);
    for (int kind = 0; kind < MEND_KINDS; kind++) {
        json_put_int(job->scratch, job->results, WORDS[kind].result, repaired.mended[kind]);
        if (repaired.mended[kind])
            say(job, arena_format(job->scratch, "%s %s", WORDS[kind].verb, counted(job, kind, repaired.mended[kind])));
        if (repaired.left[kind] && !settings->watertight)
            findings_add(job->findings, SEVERITY_WARNING, "faults_left", "rebuild the surface with --watertight",
                         "%s could not be mended", counted(job, kind, repaired.left[kind]));
    }
    if (settings->watertight)
        return repaired.document;
    if (repaired.openings)
        findings_add(job->findings, SEVERITY_INFO, "openings_kept", "to close everything, add --watertight",
                     "openings that look deliberate, such as cuffs, sockets and rims, were kept: %d",
                     repaired.openings);
    if (repaired.pieces)
        findings_add(job->findings, SEVERITY_INFO, "pieces_kept", NULL,
                     "hidden or floating pieces that look deliberate, such as eyes and teeth, were kept: %d",
                     repaired.pieces);
    return repaired.document;
}

static document_t *free_limbs(job_t *job, document_t *document, const settings_t *settings)
{
    freed_limbs_t limbs = {.document = document};
    if (settings->free_limbs) {
        const input_file_t *hints = settings->hints;
        const wishes_t wishes = {
            .fit = {.plan_given = settings->plan > 0, .plan = settings->plan > 0 ? settings->plan - 1 : PLAN_BIPED},
            .hints = hints ? hints_parse(job->scratch, hints->path, hints->bytes) : (hints_t){0},
            .convention = convention_builtin(job->scratch, "auto")};
        limbs = document_free_limbs(job->arena, document, &wishes, job->findings);
    }
    json_put_int(job->scratch, job->results, "freed", limbs.freed);
    if (limbs.freed)
        say(job, arena_format(job->scratch, "cut %d %s", limbs.freed, limbs.freed == 1 ? "fusion" : "fusions"));
    return limbs.document;
}

static document_t *make_solid(job_t *job, document_t *document, const settings_t *settings)
{
    int sheets = 0;
    if (settings->solidify)
        document = document_solidify(job->arena, document, settings->thickness, &sheets);
    json_put_int(job->scratch, job->results, "solidified", sheets);
    if (sheets)
        say(job, arena_format(job->scratch, "thickened %d sheet%s", sheets, sheets == 1 ? "" : "s"));
    if (!settings->watertight)
        return document;
    say(job, "rebuilt as a closed shell");
    return document_watertight(job->arena, document, settings->wrap, job->findings);
}

static void report(job_t *job, const document_t *document)
{
    json_put_bool(job->scratch, job->results, "changed", job->summary != NULL);
    json_put_int(job->scratch, job->results, "triangles_before", document_triangle_count(job->scratch, job->document));
    json_put_int(job->scratch, job->results, "triangles", document_triangle_count(job->scratch, document));
    if (!job->summary)
        job->summary = "nothing to mend";
}

static document_t *repair(job_t *job)
{
    const settings_t *settings = job->settings;
    document_t *document = mend(job, job->document, settings);
    document = free_limbs(job, document, settings);
    document = make_solid(job, document, settings);
    report(job, document);
    return document;
}

const stage_t repair_stage = {
    .info = {"repair", "Mend a mesh: holes, flipped faces, non-manifold edges and debris.",
             "Closes cracks, fills holes, winds faces outward, splits non-manifold edges, and removes degenerate "
             "faces, hidden shells and floating specks. Eyes, teeth and deliberate openings stay. UVs, materials, "
             "morph targets and weights follow, and a clean model comes back unchanged.",
             "sinew repair generated.glb -o mended.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = repair,
};
