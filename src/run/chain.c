#include "run/chain.h"

#include "base/text.h"
#include "run/settings.h"

#include <assert.h>

chain_t chain_begin(arena_t *arena, arena_t *scratch, const sinew_options *options, findings_t *findings)
{
    chain_t chain = {.arena = arena,
                     .scratch = scratch,
                     .findings = findings,
                     .reading = options_for_reading(options),
                     .extension = ""};
    chain.reading.opened = NEW(scratch, file_names_t, 1);
    for (int i = 0; i < options->wishes.count; i++)
        PUSH(scratch, chain.wishes, options->wishes.items[i]);
    return chain;
}

chain_t chain_branch(const chain_t *from)
{
    chain_t chain = *from;
    OWN(chain.scratch, chain.wishes);
    OWN(chain.scratch, chain.outputs);
    OWN(chain.scratch, chain.spent);
    OWN(chain.arena, chain.saving.attachments);
    return chain;
}

static bool has_uvs(const document_t *document)
{
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++) {
            const primitive_t *primitive = &document->meshes.items[m].primitives[p];
            if (primitive->shape == SHAPE_TRIANGLES && !attributes_find(primitive->attributes, "TEXCOORD_0"))
                return false;
        }
    return true;
}

unsigned assets_of(const document_t *document)
{
    return (document->skins.count ? ASSET_SKELETON | ASSET_WEIGHTS : 0) | (document->clips.count ? ASSET_CLIPS : 0) |
           (has_uvs(document) ? ASSET_UVS : 0);
}

static void supply(chain_t *chain, const stage_t *stage, unsigned needs)
{
    for (unsigned missing; (missing = needs & ~assets_of(chain->document));) {
        const asset_t first = missing & -missing;
        const stage_t *supplier = stage_making(first);
        if (stage->insists)
            fail(arena_context(chain->scratch), FAILURE_INPUT, "%s has no %s; 'sinew %s' makes %s",
                 chain->source ? chain->source->path : "the model", asset_name(first), supplier->info.name,
                 first == ASSET_SKELETON ? "one" : "them");
        const job_t job = chain_step(chain, supplier);
        findings_add(chain->findings, SEVERITY_INFO, "need_supplied", NULL,
                     "the model had no %s, so 'sinew %s' ran first: %s", asset_name(first), supplier->info.name,
                     job.summary);
    }
}

typedef struct {
    const stage_t *stage;
    job_t job;
    unsigned needs;
    document_t *result;
} step_call_t;

static void ask_needs(void *argument)
{
    step_call_t *call = argument;
    call->needs = call->stage->needs_now ? call->stage->needs_now(&call->job) : call->stage->needs;
}

static void run(void *argument)
{
    step_call_t *call = argument;
    call->result = call->stage->run(&call->job);
}

// A stage knows no paths, so the model's is put before what it says of the model.
static void call_naming_source(const chain_t *chain, void (*body)(void *argument), step_call_t *call)
{
    context_t *context = arena_context(chain->scratch);
    if (context_try(context, body, call))
        return;
    if (chain->source && context->failure != FAILURE_USAGE && context->failure != FAILURE_CANCELLED)
        fail(context, context->failure, "%s: %s", chain->source->path, context->message);
    fail_again(context);
}

job_t chain_step(chain_t *chain, const stage_t *stage)
{
    const taken_t taken = take_settings(chain, stage);
    step_call_t call = {.stage = stage,
                        .job = {.arena = chain->arena,
                                .scratch = chain->scratch,
                                .document = chain->document,
                                .given = chain->document,
                                .source = chain->source,
                                .extension = chain->extension,
                                .settings = taken.settings,
                                .findings = chain->findings,
                                .saving = &chain->saving,
                                .results = json_new_object(chain->scratch)}};
    call_naming_source(chain, ask_needs, &call);
    supply(chain, stage, call.needs & ~taken.brought);
    call.job.document = chain->document;
    call_naming_source(chain, run, &call);
    for (int i = 0; i < stage->result_count; i++)
        assert(json_has(call.job.results, stage->results[i].name));
    chain->document = call.result ? call.result : call.job.given;
    assert((assets_of(chain->document) & stage->makes) == stage->makes);
    if (call.result) {
        call.result->notes = call.result->notes ? call.result->notes : call.job.given->notes;
        document_record(chain->arena, call.result, stage->info.name, taken.history);
    }
    return call.job;
}

static bool awaits(const chain_t *chain, const stage_t *stage)
{
    for (int i = 0; i < stage->option_count; i++) {
        const wish_t *wish = wish_named(&chain->wishes, stage->options[i].info.name);
        if (wish_text(wish) && !wish->taken)
            return true;
    }
    return false;
}

static bool owes_contract(const chain_t *chain)
{
    for (int i = 0; i < chain->saving.attachments.count; i++)
        if (text_equal(chain->saving.attachments.items[i].ending, CONTRACT_ENDING))
            return false;
    return document_has_terms(chain->document) && !io_holds_terms(chain->extension);
}

void chain_finish(chain_t *chain)
{
    if (owes_contract(chain) || awaits(chain, &convert_stage))
        chain_step(chain, &convert_stage);
}

void chain_report_untaken(const chain_t *chain, const stage_t *command)
{
    for (int i = 0; i < chain->wishes.count; i++) {
        const wish_t *wish = &chain->wishes.items[i];
        const stage_t *owner = stage_having(command, wish->option);
        if (owner && wish_text(wish) && !wish->taken && !wish->implied && !wish->unremarked)
            findings_add(chain->findings, SEVERITY_WARNING, "option_unused",
                         arena_format(chain->scratch, "run 'sinew %s' with it first", owner->info.name),
                         "--%s had no effect, since this model did not need 'sinew %s'", wish->option->info.name,
                         owner->info.name);
    }
}
