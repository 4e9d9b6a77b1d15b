// sinew parts: the pieces of a model that move or come off, as named nodes on their pivots.
#include "base/text.h"
#include "doc/tree.h"
#include "stage/kind.h"
#include "surface/parts/bones.h"
#include "surface/parts/detach.h"
#include "surface/parts/listing.h"
#include "surface/parts/slots.h"

typedef struct {
    int kind, slots_by;
    bool as_bones, materials;
    const input_file_t *hints;
    bytes_t *save_hints;
} settings_t;

static const char *const slot_rules[] = {"auto", "piece", "color", NULL}; // as in slot_rule_t

#define FIELD(name) .field = offsetof(settings_t, name)
static const option_t options[] = {
    KIND_OPTION(settings_t),
    {{"hints", SINEW_OPTION_FILE, "FILE", .help = "Add or correct the parts that this JSON file lists."}, FIELD(hints)},
    {{"save-hints", SINEW_OPTION_OUTPUT, "FILE", .help = "Also write the parts as a hints file to start from."},
     FIELD(save_hints)},
    {{"as-bones", SINEW_OPTION_FLAG, .help = "Give the mechanism as one rigidly skinned mesh, with a joint a part."},
     FIELD(as_bones)},
    {{"materials", SINEW_OPTION_FLAG, .help = "Split each material into several slots that look the same."},
     FIELD(materials)},
    {{"slots-by", SINEW_OPTION_CHOICE, "RULE",
      "How --materials splits. Left to itself, it goes by piece where there are a few, and else by colour.",
      .choices = slot_rules},
     FIELD(slots_by),
     .companion = "materials"},
};

static const sinew_result_info results[] = {
    {"kind", "`deforming`, `mechanical` or `static`."},
    {"parts", "Parents first, each with its `name`, `type` (`hinge`, `spin`, `slide` or `fixed`), `parent` (a name, or "
              "null) and `pivot`, and if it moves its `axis` and free `range`, in radians or metres. In world space."},
    {"caps", "How many cuts were closed."},
    {"slots", "How many material slots were added."},
};

static bool has_skeleton(const job_t *job, const document_t *document)
{
    return document_skeleton(job->scratch, document).joint_count > 0;
}

static bool parts_are_bones(const job_t *job)
{
    const bool *joints = nodes_in_skins(job->scratch, job->document);
    for (int n = 0; n < job->document->nodes.count; n++)
        if (joints[n] && job->document->nodes.items[n].part.type)
            return true;
    return false;
}

static partition_t find_parts(const job_t *job, const document_t *document, kind_t kind, const hints_t *hints)
{
    partition_t partition = partition_whole(job->scratch, document);
    if (kind == KIND_DEFORMING)
        partition.parts.items[0].motion.type = MOVE_NONE;
    const bool saved = document_has_parts(document);
    if (saved)
        partition_as_saved(job->scratch, &partition);
    else if (kind == KIND_DEFORMING)
        partition_gear(job->scratch, &partition);
    const settings_t *settings = job->settings;
    const bool may_move = kind == KIND_MECHANICAL || (kind == KIND_STATIC && !settings->kind && !saved);
    if (may_move && partition.parts.count == 1 && !(saved && hints->parts.count))
        partition_mechanism(job->scratch, &partition, hints, job->findings);
    else
        partition_add_hinted(job->scratch, &partition, hints);
    partition_correct(job->scratch, &partition, hints);
    return partition;
}

// A mechanism's rig, and its clips, are given up only when --kind asks for that.
static bool keeps_bones(const job_t *job, kind_t kind)
{
    const settings_t *settings = job->settings;
    return parts_are_bones(job) || (kind != KIND_DEFORMING && !settings->kind && has_skeleton(job, job->document));
}

static document_t *leave_bones(const job_t *job, const hints_t *hints)
{
    const char *fix = parts_are_bones(job) ? "to change them, start from the model that it was made from"
                                           : "to give up the rig and its clips for nodes, add --kind mechanical";
    if (hints->parts.count)
        fail(arena_context(job->scratch), FAILURE_INPUT, "--hints: this model's parts are bones already; %s", fix);
    findings_add(job->findings, SEVERITY_INFO, "parts_are_bones", fix,
                 "this model's parts are bones already, so they were left as they are");
    return document_derive(job->arena, job->document);
}

static document_t *split_parts(const job_t *job, kind_t kind, const hints_t *hints, int *caps)
{
    const document_t *document = job->document;
    if (kind != KIND_DEFORMING && has_skeleton(job, document))
        document = document_remove_rig(job->arena, document, job->findings);
    partition_t partition = find_parts(job, document, kind, hints);
    document_t *result = detach_parts(job->arena, &partition, job->findings, caps);
    if (partition.parts.count > 1 && (!document_has_parts(document) || hints->parts.count))
        give_parts_slots(job->arena, result);
    return result;
}

static bool slots_were_split(const document_t *document)
{
    for (int i = 0; i < document->history.count; i++)
        if (text_equal(document->history.items[i].stage, "parts") &&
            json_boolean(json_get(document->history.items[i].options, "materials"), false))
            return true;
    return false;
}

static void split_materials(const job_t *job, document_t *document, slot_rule_t rule)
{
    if (!slots_were_split(document) && !split_slots(job->arena, document, rule))
        findings_add(job->findings, SEVERITY_INFO, "slots_unsplit", NULL,
                     "no material covers several pieces or colours to split it by");
}

static void report_parts(job_t *job, const document_t *document, kind_t kind)
{
    arena_t *arena = job->scratch;
    const settings_t *settings = job->settings;
    const listed_parts_t parts = list_parts(arena, document);
    int moving = 0;
    for (int p = 0; p < parts.count; p++)
        moving += part_moves(&parts.items[p].motion);
    if (kind == KIND_MECHANICAL && !moving && !keeps_bones(job, kind))
        findings_add(job->findings, SEVERITY_WARNING, "no_moving_part", "mark one with a \"box\" in --hints FILE",
                     "nothing that moves was found");
    kind = kind == KIND_STATIC && moving ? KIND_MECHANICAL : kind;
    json_put_string(arena, job->results, "kind", kind_name(kind));
    listed_parts_to_json(arena, json_put_array(arena, job->results, "parts"), &parts, false);
    job->summary = arena_format(arena, "%s, %d part%s, %d moving", kind_name(kind), parts.count,
                                parts.count == 1 ? "" : "s", moving);
    if (settings->save_hints) {
        json_t *file = json_new_object(arena);
        json_put_int(arena, file, "version", HINTS_VERSION);
        listed_parts_to_json(arena, json_put_array(arena, file, "parts"), &parts, true);
        *settings->save_hints = bytes_of_text(arena_format(arena, "%s\n", json_print(arena, file, true)));
    }
}

static document_t *parts(job_t *job)
{
    const settings_t *settings = job->settings;
    const hints_t hints =
        settings->hints ? hints_parse(job->scratch, settings->hints->path, settings->hints->bytes) : (hints_t){0};
    const kind_t kind = document_kind_quickly(job->scratch, job->document, settings->kind).kind;
    const bool boned = keeps_bones(job, kind);
    if (settings->as_bones && kind == KIND_DEFORMING && !boned)
        fail(arena_context(job->scratch), FAILURE_INPUT,
             "--as-bones is for mechanisms, and this model bends; use 'sinew rig', or add --kind mechanical");
    int caps = 0;
    document_t *result = boned ? leave_bones(job, &hints) : split_parts(job, kind, &hints, &caps);
    if (settings->materials)
        split_materials(job, result, (slot_rule_t)settings->slots_by);
    if (settings->as_bones && !boned)
        result = parts_as_bones(job->arena, result);
    report_parts(job, result, kind);
    json_put_int(job->scratch, job->results, "caps", caps);
    json_put_int(job->scratch, job->results, "slots", result->materials.count - job->document->materials.count);
    return result;
}

const stage_t parts_stage = {
    .info = {"parts", "Split a model into named parts, each on its pivot.",
             "A mechanism's wheels, doors and lids become nodes with a type, an axis and a free range. A character's "
             "weapon, hat or base is detached, and a static prop gets one pivot. Cuts are capped, and no vertex moves.",
             "sinew parts truck.glb -o truck-parts.glb"},
    .options = options,
    .option_count = COUNT_OF(options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(settings_t),
    .run = parts,
};
