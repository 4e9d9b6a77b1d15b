// sinew bake: the look of a detailed model, as textures on a simple one.
#include "surface/bake/bake.h"
#include "base/buffer.h"
#include "stage/stage.h"

typedef struct {
    const document_t *high;
    int texture_size;
    bool no_occlusion;
} settings_t;

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"high", SINEW_OPTION_MODEL, "MODEL",
      .help = "The detailed model to take the look from, in the same place and pose. Without it, the model's own "
              "colours and occlusion are baked."},
     FIELD(high)},
    {{"texture-size", SINEW_OPTION_INTEGER, "PIXELS",
      "The side of the square textures. Without it, 1024, or up to 4096 to match the source's.", .low = 64,
      .high = 8192},
     FIELD(texture_size)},
    {{"no-occlusion", SINEW_OPTION_FLAG,
      .help = "Cast no ambient occlusion. A map that the source has is still baked."},
     FIELD(no_occlusion)},
};

static const sinew_result_info results[] = {
    {"maps", "Which were made, of color, metallic_roughness, normal, occlusion and emissive."},
    {"texture_size", "Their side, in pixels."},
    {"distance", "How far the source is from the model on average, in metres."},
    {"missed", "The share of the model's surface that has no source near it."},
};

static void report(job_t *job, const bake_figures_t *figures, int side)
{
    static const char *const KEYS[MAP_COUNT] = {"color", "metallic_roughness", "normal", "occlusion", "emissive"};
    static const char *const WORDS[MAP_COUNT] = {"colour", "metal and roughness", "normals", "occlusion", "emission"};
    arena_t *arena = job->scratch;
    json_t *maps = json_put_array(arena, job->results, "maps");
    buffer_t line = {.arena = arena};
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++)
        if (figures->maps[kind]) {
            json_put_string(arena, maps, NULL, KEYS[kind]);
            buffer_format(&line, "%s, ", WORDS[kind]);
        }
    buffer_format(&line, "at %d pixels", side);
    json_put_int(arena, job->results, "texture_size", side);
    json_put_float(arena, job->results, "distance", figures->distance);
    json_put_float(arena, job->results, "missed", figures->missed);
    job->summary = json_count(maps) ? buffer_string(&line) : "no maps, since the look is the same all over";
}

static document_t *bake(job_t *job)
{
    const settings_t *settings = job->settings;
    const document_t *source = settings->high ? settings->high : job->document;
    const bake_options_t baking = {settings->texture_size ? settings->texture_size : texture_side_for(source),
                                   settings->no_occlusion, .same_shape = !settings->high};
    bake_figures_t figures;
    document_t *result = document_bake(job->arena, job->document, source, &baking, &figures, job->findings);
    report(job, &figures, baking.side);
    return result;
}

const stage_t bake_stage = {
    .info = {"bake", "Carry the look of a detailed model over to a simple one, as textures.",
             "Bakes base colour, opacity, metal and roughness, emission, a MikkTSpace normal map and ambient occlusion "
             "onto the model's UVs, which are made first if it has none. A source that does not line up is refused.",
             "sinew bake low.glb --high sculpt.glb -o game.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .needs = ASSET_UVS,
    .settles = "textures_stale",
    .run = bake,
};
