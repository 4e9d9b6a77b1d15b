#include "run/registry.h"

#include "base/spelling.h"

#include <limits.h>
#include <string.h>

static const stage_t *const stages[] = {&rig_stage, &skin_stage, &convert_stage};

#define COMMON(name) .field = offsetof(common_settings_t, name)
static const option_t common_options[] = {
    {{"assets", SINEW_OPTION_FOLDER, "DIR",
      "A folder, besides the model's own, in which its textures and buffers may lie.", .common = true},
     COMMON(assets)},
    {{"max-file-mib", SINEW_OPTION_INTEGER, "MIB", "Refuse a file that is larger, as stored or once unpacked.",
      .preset = "1024", .low = 1, .high = 1 << 20, .common = true},
     COMMON(max_file_mib)},
    {{"max-triangles", SINEW_OPTION_INTEGER, "N", "Refuse a model with more triangles.", .preset = "20000000", .low = 1,
      .high = INT_MAX / 4, .common = true},
     COMMON(max_triangles)},
    {{"max-nesting", SINEW_OPTION_INTEGER, "N", "Refuse a model whose nodes or JSON nest deeper.", .preset = "256",
      .low = 1, .high = 4096, .common = true},
     COMMON(max_nesting)},
};

const stage_t *stage_named(arena_t *arena, const char *name)
{
    spelling_t spelling = {.word = name};
    for (int i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(stages[i]->info.name, name) == 0)
            return stages[i];
        spelling_offer(&spelling, stages[i]->info.name);
    }
    fail(arena_context(arena), FAILURE_USAGE, "unknown command '%s'; %s", name,
         spelling_advice(arena, &spelling, "'sinew --help' lists them"));
}

int stage_option_count(const stage_t *stage)
{
    return stage->option_count + COUNT_OF(common_options);
}

const option_t *stage_option(const stage_t *stage, int index)
{
    if (index < 0 || index >= stage_option_count(stage))
        return NULL;
    return index < stage->option_count ? &stage->options[index] : &common_options[index - stage->option_count];
}

const stage_t *stage_making(asset_t asset)
{
    for (int i = 0; i < COUNT_OF(stages); i++)
        if (stages[i]->makes & asset)
            return stages[i];
    return NULL;
}

const char *asset_name(asset_t asset)
{
    if (asset == ASSET_SKELETON)
        return "skeleton";
    return asset == ASSET_WEIGHTS ? "weights" : "clips";
}

// A stage's description is its first member.
static const stage_t *stage_of(const sinew_stage_info *info)
{
    return (const stage_t *)info;
}

const sinew_stage_info *sinew_stage_at(int index)
{
    return index >= 0 && index < COUNT_OF(stages) ? &stages[index]->info : NULL;
}

const sinew_option_info *sinew_stage_option(const sinew_stage_info *stage, int index)
{
    const option_t *option = stage_option(stage_of(stage), index);
    return option ? &option->info : NULL;
}

const sinew_result_info *sinew_stage_result(const sinew_stage_info *stage, int index)
{
    return index >= 0 && index < stage_of(stage)->result_count ? &stage_of(stage)->results[index] : NULL;
}

const char *sinew_stage_asset(const sinew_stage_info *stage, sinew_relation relation, int index)
{
    const unsigned assets[] = {stage_of(stage)->needs, stage_of(stage)->makes, stage_of(stage)->spoils};
    for (unsigned asset = 1; asset <= assets[relation]; asset *= 2)
        if ((assets[relation] & asset) && index-- == 0)
            return asset_name(asset);
    return NULL;
}
