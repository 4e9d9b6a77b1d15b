// sinew unwrap: a UV atlas, with the model's textures carried over to it.
#include "surface/atlas/unwrap.h"
#include "stage/stage.h"
#include "surface/bake/bake.h"

typedef struct {
    int texture_size, padding;
    bool no_bake;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"texture-size", SINEW_OPTION_INTEGER, "PIXELS",
      "The side of the square textures. Without it, 1024, or up to 4096 to match the model's own.", .low = 64,
      .high = 8192},
     FIELD(texture_size)},
    {{"padding", SINEW_OPTION_INTEGER, "PIXELS",
      "The least gap between two charts. Without it, 4 for each 1024 of the texture's side.", .low = 1, .high = 64},
     FIELD(padding)},
    {{"no-bake", SINEW_OPTION_FLAG, .help = "Do not carry the model's textures over to the new UVs."}, FIELD(no_bake)},
};

static const sinew_result_info results[] = {
    {"charts", "How many separate pieces the atlas has."},
    {"fill", "The share of the square that they cover."},
    {"stretch", "Sander's L2 stretch: 1 if every length is kept, up to one scale."},
    {"density", "Pixels a metre."},
    {"padding", "The least gap between charts, in pixels."},
    {"texture_size", "The side of the texture that those pixels are of."},
    {"baked", "Whether the model's textures were carried over."},
};

static void report(job_t *job, const unwrap_figures_t *figures, int side, bool baked)
{
    arena_t *arena = job->scratch;
    json_put_int(arena, job->results, "charts", figures->charts);
    json_put_float(arena, job->results, "fill", figures->fill);
    json_put_float(arena, job->results, "stretch", figures->stretch);
    json_put_float(arena, job->results, "density", figures->density);
    json_put_int(arena, job->results, "padding", figures->padding);
    json_put_int(arena, job->results, "texture_size", side);
    json_put_bool(arena, job->results, "baked", baked);
    job->summary =
        arena_format(arena, "%d chart%s, filling %.0f%% of the texture%s", figures->charts,
                     figures->charts == 1 ? "" : "s", 100 * figures->fill, baked ? "; textures carried over" : "");
}

static document_t *unwrap(job_t *job)
{
    const settings_t *settings = job->settings;
    const int side = settings->texture_size ? settings->texture_size : texture_side_for(job->document);
    const bool textured = document_has_textures(job->scratch, job->document);
    unwrap_figures_t figures;
    document_t *result = document_unwrap(job->arena, job->document, &(unwrap_options_t){side, settings->padding},
                                         &figures, job->findings);
    report(job, &figures, side, textured && !settings->no_bake);
    if (textured && settings->no_bake)
        findings_add(job->findings, SEVERITY_WARNING, "textures_stale", "leave out --no-bake, or run 'sinew bake'",
                     "the model's textures were made for its old UVs, and do not fit the new ones");
    if (!textured || settings->no_bake)
        return result;
    const bake_options_t baking = {side, .no_occlusion = true, .same_shape = true};
    return document_bake(job->arena, result, job->document, &baking, NULL, job->findings);
}

const stage_t unwrap_stage = {
    .info = {"unwrap", "Make a UV atlas with few charts, hidden seams and even texel density.",
             "Cuts the whole scene into charts, lays them flat and packs them into one square, with no overlap. Faces, "
             "weights and morph targets stay as they are. A textured model's look is baked onto the new UVs.",
             "sinew unwrap statue.obj --texture-size 2048 -o statue.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .makes = ASSET_UVS,
    .run = unwrap,
};
