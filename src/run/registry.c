#include "run/registry.h"

#include <limits.h>
#include <string.h>

// In the order that help lists them.
// clang-format off
static const stage_t *const stages[] = {
    &make_stage,
    &inspect_stage, &repair_stage, &normalize_stage, &parts_stage,
    &rig_stage, &skin_stage, &pose_stage, &correctives_stage,
    &retopo_stage, &unwrap_stage, &bake_stage, &lod_stage,
    &animate_stage, &retarget_stage, &polish_stage,
    &review_stage, &render_stage,
    &convert_stage, &run_stage,
};
// clang-format on

#define COMMON(name) .field = offsetof(common_settings_t, name)
static const option_t common_options[] = {
    {{"assets", SINEW_OPTION_FOLDER, "DIR",
      "A folder, besides the model's own, in which its textures and buffers may lie.", .common = true},
     COMMON(assets)},
    {{"object", SINEW_OPTION_TEXT, "NAME",
      .help = "Take this object of the scene, and leave the others out of the result.", .common = true},
     COMMON(object)},
    {{"input-units", SINEW_OPTION_CHOICE, "UNIT", "What one unit is in an OBJ, PLY, STL or BVH, which do not say.",
      .choices = unit_names, .common = true},
     COMMON(input_units)},
    {{"input-axes", SINEW_OPTION_CHOICE, "AXES", "Which axis is up in such a file.", .choices = axes_names,
      .common = true},
     COMMON(input_axes)},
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

const option_t *stage_option(const stage_t *stage, int index)
{
    if (index < 0 || index >= stage->option_count + COUNT_OF(common_options))
        return NULL;
    return index < stage->option_count ? &stage->options[index] : &common_options[index - stage->option_count];
}

static bool lends_to(const stage_t *lender, const stage_t *stage)
{
    if (stage->conducts)
        return !lender->conducts && (stage == &run_stage || lender->product != PRODUCT_PICTURE);
    for (unsigned asset = 1; asset <= stage->needs && !stage->insists; asset *= 2)
        if ((stage->needs & asset) && stage_making(asset) == lender)
            return true;
    return lender == &convert_stage && stage != lender && stage->product == PRODUCT_MODEL;
}

const stage_t *stage_lender(const stage_t *stage, int index)
{
    for (int i = 0; i < COUNT_OF(stages); i++)
        if (stages[i] != &convert_stage && lends_to(stages[i], stage) && index-- == 0)
            return stages[i];
    return index == 0 && lends_to(&convert_stage, stage) ? &convert_stage : NULL;
}

static const option_t *own_option(const stage_t *stage, const char *name, spelling_t *spelling)
{
    for (int i = 0; stage_option(stage, i); i++) {
        if (strcmp(stage_option(stage, i)->info.name, name) == 0)
            return stage_option(stage, i);
        spelling_offer(spelling, stage_option(stage, i)->info.name);
    }
    return NULL;
}

const option_t *command_option(const stage_t *stage, const char *name, spelling_t *spelling)
{
    const option_t *option = own_option(stage, name, spelling);
    if (!option && stage->conducts) // a target's keys are checked by this table too
        option = own_option(&convert_stage, name, spelling);
    for (int i = 0; !option && stage_lender(stage, i); i++)
        option = own_option(stage_lender(stage, i), name, spelling);
    return option;
}

const stage_t *stage_having(const stage_t *stage, const option_t *option)
{
    const stage_t *candidate = stage;
    for (int next = 0; candidate; candidate = stage_lender(stage, next++))
        for (int i = 0; i < candidate->option_count; i++)
            if (option == &candidate->options[i])
                return candidate;
    return NULL;
}

const option_t *any_option(const char *name, spelling_t *spelling)
{
    const option_t *option = own_option(&convert_stage, name, spelling);
    for (int i = 0; !option && i < COUNT_OF(stages); i++)
        option = stages[i]->conducts ? NULL : own_option(stages[i], name, spelling);
    return option;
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
    static const char *const NAMES[] = {"skeleton", "weights", "clips", "UVs"};
    return NAMES[__builtin_ctz(asset)];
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

const sinew_stage_info *sinew_stage_lender(const sinew_stage_info *stage, int index)
{
    const stage_t *lender = stage_lender(stage_of(stage), index);
    return lender ? &lender->info : NULL;
}

sinew_product sinew_stage_product(const sinew_stage_info *stage)
{
    return (sinew_product)stage_of(stage)->product;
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
