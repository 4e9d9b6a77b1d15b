// sinew convert: the same model in another format, or as an engine wants it.
#include "base/builtin.h"
#include "base/path.h"
#include "base/text.h"
#include "body/plan_names.h"
#include "doc/split.h"
#include "doc/tree.h"
#include "measure/deviation.h"
#include "motion/contract.h"
#include "skin/cap.h"
#include "stage/notes_options.h"
#include "stage/rig_form.h"
#include "stage/targets.h"
#include "stage/vrm_options.h"
#include "surface/shell/shell.h"
#include "surface/textures.h"

#include <limits.h>

typedef struct {
    const input_file_t *target;
    rig_form_t form;
    int format, units, axes, packing; // among their choices
    int influences, max_joints, budget, max_texture;
    bool split_clips, compress;
    const char *clip;
    print_options_t print;
    int import_script;
    bytes_t *save_contract;
    vrm_settings_t vrm;
    notes_settings_t notes;
} settings_t;

const char *const target_choices[] = {"unity", "unreal", "godot", "roblox", "blender",
                                      "maya",  "vrm",    "web",   "print",  NULL};
static const char *const formats[] = {"glb", "gltf", "fbx", "usda", "usdz", "vrm", "obj", "ply", "stl", "3mf", NULL};
static const char *const packings[] = {[PACKING_GLTF] = "gltf",
                                       [PACKING_UNITY] = "unity",
                                       [PACKING_UNREAL] = "unreal",
                                       [PACKING_SEPARATE] = "separate",
                                       NULL};

static const char *const engines[] = {"none", "unity", "unreal", "godot", NULL};
static const char *const import_scripts[] = {NULL, "SinewImport.cs", "sinew_import.py", "sinew_import.gd"};

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    {{"target", SINEW_OPTION_FILE, "ENGINE", "Give each option that is not set the value that this engine wants.",
      .choices = target_choices},
     FIELD(target)},
    {{"format", SINEW_OPTION_CHOICE, "FORMAT", "The format of the result, where -o does not name it.",
      .choices = formats},
     FIELD(format)},
    {{"units", SINEW_OPTION_CHOICE, "UNIT", "What one unit in the file is. glTF and VRM are always in metres.",
      .choices = unit_names},
     FIELD(units)},
    {{"axes", SINEW_OPTION_CHOICE, "AXES", "Which axis is up in the file. In glTF and VRM it is always Y.",
      .choices = axes_names},
     FIELD(axes)},
    RIG_FORM_OPTIONS(settings_t),
    {{"influences", SINEW_OPTION_INTEGER, "N", "The most joints that may move one vertex.", .low = 1,
      .high = RIG_MOST_INFLUENCES},
     FIELD(influences)},
    {{"max-joints", SINEW_OPTION_INTEGER, "N", "The most joints in the skin. More are reported, not removed.", .low = 1,
      .high = 1024},
     FIELD(max_joints)},
    {{"budget", SINEW_OPTION_INTEGER, "N",
      "The most triangles that the asset should have. More are reported, not removed.", .low = 1, .high = INT_MAX},
     FIELD(budget)},
    {{"max-texture", SINEW_OPTION_INTEGER, "PIXELS", "Shrink textures whose longer side is over this.", .low = 1,
      .high = 1 << 16},
     FIELD(max_texture)},
    {{"packing", SINEW_OPTION_CHOICE, "ENGINE",
      "Also write the metal, roughness and occlusion maps in this engine's channels, beside the model.",
      .choices = packings},
     FIELD(packing)},
    {{"split-clips", SINEW_OPTION_FLAG, .help = "Write the mesh once, and each clip as NAME@CLIP beside it."},
     FIELD(split_clips)},
    {{"clip", SINEW_OPTION_TEXT, "NAME", .help = "Which clip to keep, in a format that holds only one."},
     FIELD(clip),
     .once = true},
    {{"save-contract", SINEW_OPTION_OUTPUT, "FILE", .help = "Also write the contract of the skeleton and the clips."},
     FIELD(save_contract)},
    {{"import-script", SINEW_OPTION_CHOICE, "ENGINE",
      "For a model with clips, also write their contract, and the script that applies it in this engine.",
      .choices = engines},
     FIELD(import_script)},
    {{"compress", SINEW_OPTION_FLAG, .help = "Compress a GLB's or glTF's buffers with meshopt."}, FIELD(compress)},
    {{"min-wall", SINEW_OPTION_LENGTH, "LENGTH",
      "Make one solid for printing, and thicken it wherever it is thinner than this.", .low = 1e-5, .high = 1},
     FIELD(print.wall)},
    {{"height", SINEW_OPTION_LENGTH, "LENGTH", "How tall the model is to be.", .low = 1e-4, .high = 1e4},
     FIELD(print.height),
     .once = true},
    {{"base", SINEW_OPTION_FLAG, .help = "Make one solid for printing, on a round base."}, FIELD(print.base)},
    VRM_OPTIONS(settings_t),
    NOTES_OPTIONS(settings_t),
};

static const sinew_result_info results[] = {
    {"triangles", "How many the scene shows."},
    {"clips", "Their names."},
    {"plan", "The body plan of the rig, or null if there is none."},
    {"joints", "Parents first, each with its `name`, `role` and `parent` (an index, or -1)."},
};

static document_t *fit_shape(const job_t *job, document_t *document, known_rig_t *rig)
{
    const print_options_t *print = &((const settings_t *)job->settings)->print;
    document = print->wall > 0 || print->base ? document_for_print(job->arena, document, *print, job->findings)
                                              : document_at_height(job->arena, document, print->height);
    *rig = recover_rig(job->scratch, document);
    return document;
}

static void fit_weights(const job_t *job, document_t *document, int most)
{
    const document_t *before = document_derive(job->scratch, document);
    const int capped = cap_influences(job->arena, document, most);
    if (!capped)
        return;
    const char *effect = !document->clips.count
                             ? ""
                             : arena_format(job->scratch, "; in the clips, none moves by more than %.2g mm",
                                            1000 * clips_deviation(job->scratch, before, document));
    findings_add(job->findings, SEVERITY_INFO, "influences_capped", NULL,
                 "%d vertices followed more than %d joints, and keep their heaviest%s", capped, most, effect);
}

static void fit_textures(const job_t *job, document_t *document)
{
    const settings_t *settings = job->settings;
    const int shrunk =
        settings->max_texture ? shrink_textures(job->arena, document, settings->max_texture, job->findings) : 0;
    if (shrunk)
        findings_add(job->findings, SEVERITY_INFO, "textures_shrunk", "--max-texture sets the size",
                     "%d of the textures were shrunk to %d pixels", shrunk, settings->max_texture);
    const packed_maps_t maps = pack_textures(job->arena, document, settings->packing, job->findings);
    for (int i = 0; i < maps.count; i++)
        PUSH(job->arena, job->saving->attachments, {maps.items[i].ending, .bytes = maps.items[i].png});
    if (settings->packing == PACKING_UNREAL && text_equal(job->extension, ".fbx")) // other formats fix the convention
        flip_normal_maps(job->arena, document, job->findings);
}

static void check_budgets(const job_t *job, const document_t *document, const known_rig_t *rig)
{
    const settings_t *settings = job->settings;
    const int64_t triangles = document_triangle_count(job->scratch, document);
    if (settings->budget && triangles > settings->budget)
        findings_add(job->findings, SEVERITY_WARNING, "over_triangle_budget",
                     arena_format(job->scratch, "sinew lod MODEL --levels none --budget %d", settings->budget),
                     "the model has %lld triangles, and the budget is %d", (long long)triangles, settings->budget);
    if (settings->max_joints && rig->found.joint_count > settings->max_joints)
        findings_add(job->findings, SEVERITY_WARNING, "over_joint_budget",
                     arena_format(job->scratch, "sinew rig MODEL --max-joints %d", settings->max_joints),
                     "the rig has %d joints, and the budget is %d", rig->found.joint_count, settings->max_joints);
}

static void report(job_t *job, const document_t *document, const known_rig_t *rig)
{
    arena_t *arena = job->scratch;
    const skeleton_t *skeleton = &rig->skeleton;
    const int64_t triangles = document_triangle_count(arena, document);
    json_put_int(arena, job->results, "triangles", triangles);
    json_t *clips = json_put_array(arena, job->results, "clips");
    for (int c = 0; c < document->clips.count; c++)
        json_put_string(arena, clips, NULL, document->clips.items[c].name);
    json_put_string(arena, job->results, "plan", skeleton->joints.count ? plan_name(skeleton->plan) : NULL);
    json_t *joints = json_put_array(arena, job->results, "joints");
    for (int j = 0; j < skeleton->joints.count; j++) {
        json_t *entry = json_put_object(arena, joints, NULL);
        json_put_string(arena, entry, "name", rig->found.joints[j].joint.name);
        json_put_string(arena, entry, "role", role_text(skeleton->joints.items[j].role).text);
        json_put_int(arena, entry, "parent", rig->found.joints[j].joint.parent);
    }
    job->summary = arena_format(arena, "%lld triangles, %d joints, %d clip%s", (long long)triangles,
                                skeleton->joints.count, document->clips.count, document->clips.count == 1 ? "" : "s");
}

static void attach_contract(const job_t *job, const document_t *document, const known_rig_t *rig)
{
    const settings_t *settings = job->settings;
    const char *script = document->clips.count ? import_scripts[settings->import_script] : NULL;
    const bool goes_beside = script || (document_has_terms(document) && !io_holds_terms(job->extension));
    if (!goes_beside && !settings->save_contract)
        return;
    const bytes_t contract = bytes_of_text(contract_print(job->arena, document, rig));
    if (settings->save_contract)
        *settings->save_contract = contract;
    if (goes_beside)
        PUSH(job->arena, job->saving->attachments, {CONTRACT_ENDING, .bytes = contract});
    if (script)
        PUSH(job->arena, job->saving->attachments, {.name = script, .bytes = builtin_file("engines/%s", script)});
}

static void split_clips(const job_t *job, document_t *document)
{
    file_labels_t labels = {0};
    for (int c = 0; c < document->clips.count; c++) {
        const char *label = path_label(job->scratch, &labels, clip_label(job->scratch, document, c), "clip");
        PUSH(job->arena, job->saving->attachments,
             {arena_format(job->arena, "@%s", label), .document = document_of_clip(job->arena, document, c)});
    }
    document->clips.count = 0;
}

// Their rigs have their form already, and their materials are the model's.
static void fit_levels(const job_t *job, const document_t *document)
{
    const settings_t *settings = job->settings;
    for (int i = 0; i < job->saving->attachments.count; i++) {
        attachment_t *attachment = &job->saving->attachments.items[i];
        if (!attachment->is_level)
            continue;
        document_t *level = document_derive(job->arena, attachment->document);
        if (settings->print.wall > 0 || settings->print.base) {
            level = document_for_print(job->arena, level, settings->print, job->findings);
        } else {
            level->materials = document->materials;
            level->textures = document->textures;
            level->images = document->images;
            level = settings->print.height > 0 ? document_at_height(job->arena, level, settings->print.height) : level;
        }
        level->notes = document->notes;
        if (settings->influences)
            cap_influences(job->arena, level, settings->influences);
        if (settings->split_clips)
            level->clips.count = 0;
        attachment->document = level;
    }
}

static document_t *convert(job_t *job)
{
    const settings_t *settings = job->settings;
    job->saving->options =
        (write_options_t){.unit = unit_lengths[settings->units],
                          .axes = settings->axes,
                          .compress = settings->compress,
                          .clip = settings->clip ? arena_format(job->arena, "%s", settings->clip) : NULL,
                          .vrm = vrm_options_of(job->arena, &settings->vrm)};
    known_rig_t rig = recover_rig(job->scratch, job->document);
    document_t *document = rig_take_form(job, &settings->form, &rig);
    if (settings->print.wall > 0 || settings->print.base || settings->print.height > 0)
        document = fit_shape(job, document, &rig);
    if (settings->influences)
        fit_weights(job, document, settings->influences);
    fit_textures(job, document);
    document->notes = job->document->notes;
    notes_apply(job->arena, document, &settings->notes);
    fit_levels(job, document);
    check_budgets(job, document, &rig);
    report(job, document, &rig);
    attach_contract(job, document, &rig);
    if (settings->split_clips)
        split_clips(job, document);
    return document;
}

const stage_t convert_stage = {
    .info =
        {"convert", "Save a model in another format, or as an engine wants it.",
         "The extension of -o chooses the format, and what that cannot hold is reported. A rig from anywhere has its "
         "roles recovered, and can take an engine's names, joints and rest pose with its clips carried along.",
         "sinew convert hero.glb --target unreal -o hero.fbx"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = convert,
};
