#include "run/recipe/steps.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "run/outputs.h"
#include "run/recipe/program.h"
#include "run/target.h"

static void add_own_wish(const cooking_t *cooking, chain_t *chain, wish_t wish)
{
    arena_t *arena = chain->scratch;
    if (wish.texts.count && wish.option->info.type == SINEW_OPTION_OUTPUT) {
        if (cooking->stem)
            wish_add(arena, &chain->wishes, wish.option, arena_format(arena, "%s%s", cooking->stem, wish_text(&wish)));
    } else if (wish.texts.count) {
        PUSH(arena, chain->wishes, wish);
    }
}

// A step's own wishes come before the run's.
static chain_t step_chain(const cooking_t *cooking, const recipe_step_t *step, const chain_t *from)
{
    const chain_t *start = cooking->facts.start;
    const bool has_target = wish_named(&step->wishes, "target");
    chain_t chain = chain_branch(from);
    chain.wishes.count = 0;
    chain.extension = start->extension;
    for (int i = 0; i < start->wishes.count; i++) {
        wish_t wish = start->wishes.items[i];
        const wish_t *own = wish_named(&step->wishes, wish.option->info.name);
        wish.taken = text_index(wish.option->info.name, from->spent.items, from->spent.count) >= 0;
        // Where a file goes is the user's to say.
        const bool stays = !own || (own->texts.count && wish.option->info.type == SINEW_OPTION_OUTPUT);
        if (stays && !(has_target && wish.implied))
            PUSH(chain.scratch, chain.wishes, wish);
    }
    for (int i = 0; i < step->wishes.count; i++)
        if (!wish_named(&chain.wishes, step->wishes.items[i].option->info.name))
            add_own_wish(cooking, &chain, step->wishes.items[i]);
    if (has_target)
        target_apply(&chain);
    // What a report advises is to be done to the result.
    if (step->stage && step->stage->product == PRODUCT_REPORT && cooking->stem && from->document != start->document) {
        const input_file_t result = {arena_format(chain.scratch, "%s%s", cooking->stem, start->extension),
                                     .choice = -1};
        chain.source = COPY(chain.scratch, input_file_t, &result, 1);
    }
    if (step->save && strchr(step->save, '.'))
        chain.extension = text_lower(chain.scratch, strrchr(step->save, '.'));
    else if (has_target || wish_named(&step->wishes, "format"))
        chain.extension = output_extension(&chain, &convert_stage, NULL);
    return chain;
}

static step_outcome_t do_step(const cooking_t *cooking, const recipe_step_t *step, chain_t *chain)
{
    if (!step->stage) {
        program_step(chain, cooking->recipe, step);
        return (step_outcome_t){json_new_object(chain->scratch), .summary = step->program.items[0]};
    }
    const job_t job = chain_step(chain, step->stage);
    return (step_outcome_t){job.results, job.summary, job.picture, job.gate_missed};
}

// A fresh result is taken from its entry too, so that the bytes do not depend on what the cache held.
static void do_step_cached(const cooking_t *cooking, const recipe_step_t *step, bool restarts, step_run_t *run)
{
    chain_t *chain = &run->chain;
    arena_t *arena = chain->scratch;
    const char *path = path_join(arena, cooking->cache, cache_key(chain, step));
    if (!restarts && file_exists(path) && cache_replay(chain, file_read(arena, path, SIZE_MAX - 1), &run->outcome)) {
        run->state = STEP_CACHED;
        return;
    }
    findings_t findings = {.arena = arena};
    chain_t after = chain_branch(chain);
    after.findings = &findings;
    const step_outcome_t outcome = do_step(cooking, step, &after);
    const bytes_t entry = cache_pack(chain, &after, &outcome);
    folder_make(arena, cooking->cache);
    file_write(arena, path, &entry, 1);
    cache_replay(chain, entry, &run->outcome);
}

static bool has_own_saving(const recipe_step_t *step, const chain_t *chain)
{
    for (int i = 0; i < step->wishes.count; i++) {
        const wish_t *wish = wish_named(&chain->wishes, step->wishes.items[i].option->info.name);
        if (wish && !wish->taken && stage_having(step->stage, wish->option) == &convert_stage)
            return true;
    }
    return false;
}

typedef struct {
    cooking_t *cooking;
    int index;
    bool restarts;
} attempt_t;

static void attempt_step(void *argument)
{
    const attempt_t *attempt = argument;
    cooking_t *cooking = attempt->cooking;
    const recipe_step_t *step = &cooking->recipe->steps.items[attempt->index];
    step_run_t *run = &cooking->runs[attempt->index];
    run->state = STEP_DONE;
    // How a file is to be written has no place in an entry.
    if (cooking->cache && step->stage != &convert_stage)
        do_step_cached(cooking, step, attempt->restarts, run);
    else
        run->outcome = do_step(cooking, step, &run->chain);
    if (step->stage && step->stage->settles)
        findings_withdraw(run->chain.findings, step->stage->settles);
    if (has_own_saving(step, &run->chain))
        chain_step(&run->chain, &convert_stage);
    for (int i = 0; i < run->chain.wishes.count; i++)
        if (run->chain.wishes.items[i].taken)
            PUSH(run->chain.scratch, run->chain.spent, run->chain.wishes.items[i].option->info.name);
}

static void run_step(cooking_t *cooking, int index, bool restarts)
{
    context_t *context = arena_context(cooking->facts.start->scratch);
    const progress_span_t whole = context->progress_span;
    const double share = 1.0 / cooking->recipe->steps.count;
    context->progress_span = (progress_span_t){index * share, 1 - (index + 1) * share};
    const bool done = context_try(context, attempt_step, &(attempt_t){cooking, index, restarts});
    context->progress_span = whole;
    if (!done && context->failure == FAILURE_CANCELLED)
        fail_again(context);
    if (!done)
        fail(context, context->failure, "step '%s': %s", cooking->recipe->steps.items[index].name, context->message);
}

bool step_is_skipped(const conducting_t *settings, const recipe_step_t *step)
{
    for (int i = 0; i < settings->skip.count; i++)
        if (step_answers_to(step, settings->skip.items[i]))
            return true;
    return false;
}

static const char *reason_to_skip(cooking_t *cooking, const recipe_step_t *step, const chain_t *from)
{
    if (step_is_skipped(cooking->settings, step))
        return "--skip names it";
    return conditions_objection(&cooking->facts, step->when, from->document->plan);
}

// Whether it is the step that --restart-at names, or follows from one that is.
static bool must_restart(const cooking_t *cooking, const recipe_step_t *step, const bool *restarted)
{
    return step_answers_to(step, cooking->settings->restart_at) || (step->from != FROM_MODEL && restarted[step->from]);
}

// Every step is told the kind that the conditions went by, which also spares it the search.
static void pass_on_kind(const cooking_t *cooking, chain_t *chain)
{
    if (cooking->facts.checklist && !wish_named(&chain->wishes, "kind"))
        wish_add(chain->scratch, &chain->wishes, any_option("kind", &(spelling_t){.word = "kind"}),
                 kind_name(cooking->facts.checklist->kind.kind))
            ->implied = true;
}

void cook_steps(cooking_t *cooking)
{
    const chain_t *start = cooking->facts.start;
    arena_t *arena = start->scratch;
    const int count = cooking->recipe->steps.count;
    cooking->runs = NEW(arena, step_run_t, count);
    bool *restarted = NEW(arena, bool, count);
    input_models_t *named = NEW(arena, input_models_t, 1);
    PUSH(arena, *named, {"@model", start->document});
    for (int i = 0; i < count; i++) {
        const recipe_step_t *step = &cooking->recipe->steps.items[i];
        const chain_t *from = step->from == FROM_MODEL ? start : &cooking->runs[step->from].chain;
        step_run_t *run = &cooking->runs[i];
        restarted[i] = must_restart(cooking, step, restarted);
        *run = (step_run_t){STEP_SKIPPED, reason_to_skip(cooking, step, from), *from, {0}};
        if (!run->why) {
            *run = (step_run_t){STEP_PLANNED, step->why, step_chain(cooking, step, from), {0}};
            run->chain.named_models = named;
            pass_on_kind(cooking, &run->chain);
            PUSH(arena, cooking->facts.ran, step->name);
            if (!cooking->settings->dry_run)
                run_step(cooking, i, restarted[i]);
        }
        PUSH(arena, *named, {arena_format(arena, "@%s", step->name), run->chain.document});
    }
}
