#include "run/recipe/cook.h"

#include "base/builtin.h"
#include "base/path.h"
#include "base/text.h"
#include "run/outputs.h"
#include "run/recipe/account.h"
#include "run/settings.h"

static const char USUAL_CACHE[] = ".sinew-cache";

static input_file_t recipe_file(chain_t *chain, const stage_t *command, const conducting_t *settings, const char *input)
{
    if (command == &make_stage && settings->recipe && settings->recipe->choice < 0)
        return *settings->recipe;
    if (command == &make_stage) {
        const char *name =
            arena_format(chain->scratch, "recipes/%s.json", settings->recipe ? settings->recipe->path : "make");
        return (input_file_t){path_name(name), builtin_file(name), -1};
    }
    if (!input)
        fail(arena_context(chain->scratch), FAILURE_USAGE,
             "run takes a recipe's path; in memory, give make a \"recipe\"");
    PUSH(chain->scratch, *chain->reading.opened, input);
    if (io_can_read(input))
        fail(arena_context(chain->scratch), FAILURE_USAGE,
             "%s: run takes a recipe first, as in 'sinew run recipe.json --model %s'", input, path_name(input));
    return (input_file_t){input, file_read(chain->scratch, input, chain->reading.limits.file_size), -1};
}

static void check_request(arena_t *arena, const recipe_t *recipe, const conducting_t *settings)
{
    for (int i = 0; i < settings->skip.count; i++)
        recipe_require_step(arena, recipe, "skip", settings->skip.items[i]);
    if (settings->restart_at)
        recipe_require_step(arena, recipe, "restart-at", settings->restart_at);
    for (int i = 0; i < recipe->steps.count && !settings->allow_commands && !settings->dry_run; i++) {
        const recipe_step_t *step = &recipe->steps.items[i];
        if (!step->stage && !step_is_skipped(settings, step))
            fail(arena_context(arena), FAILURE_USAGE,
                 "%s: the step '%s' runs the program %s; if you trust it, give --allow-commands", recipe->path,
                 step->name, step->program.items[0]);
    }
}

cooking_t *cooking_begin(chain_t *chain, const stage_t *command, const char *input)
{
    arena_t *arena = chain->scratch;
    const conducting_t *settings = take_settings(chain, command).settings;
    const input_file_t file = recipe_file(chain, command, settings, input);
    const recipe_t recipe = recipe_read(arena, file.path, file.bytes);
    check_request(arena, &recipe, settings);
    for (int i = 0; i < recipe.wishes.count; i++)
        if (!wish_named(&chain->wishes, recipe.wishes.items[i].option->info.name)) {
            PUSH(arena, chain->wishes, recipe.wishes.items[i]);
            chain->wishes.items[chain->wishes.count - 1].unremarked = true;
        }
    cooking_t cooking = {command, COPY(arena, recipe_t, &recipe, 1), settings, input, .cache = settings->cache};
    if (command == &run_stage)
        cooking.model = settings->model ? settings->model : recipe.model;
    if (command == &run_stage && !cooking.model)
        fail(arena_context(arena), FAILURE_USAGE, "%s names no \"model\"; give one with --model", input);
    return COPY(arena, cooking_t, &cooking, 1);
}

static const char *without_extension(arena_t *arena, const char *path)
{
    return text_copy(arena, path, strlen(path) - strlen(path_extension(path)));
}

// The chain as it is once its document has been made ready for a file with this extension.
static chain_t ready_to_save(const chain_t *from, const char *extension)
{
    chain_t chain = chain_branch(from);
    chain.extension = extension;
    chain_finish(&chain);
    return chain;
}

static void save_variants(const cooking_t *cooking, const char *stem, file_set_t *files)
{
    for (int i = 0; i < cooking->recipe->steps.count; i++) {
        const recipe_step_t *step = &cooking->recipe->steps.items[i];
        const step_run_t *run = &cooking->runs[i];
        arena_t *arena = run->chain.scratch;
        if (!step->save || run->state == STEP_SKIPPED)
            continue;
        const char *path =
            arena_format(arena, "%s%s%s", stem, step->save, strchr(step->save, '.') ? "" : run->chain.extension);
        if (run->outcome.picture.size) {
            PUSH(arena, *files, {path, &run->outcome.picture, 1});
            continue;
        }
        const chain_t chain = ready_to_save(&run->chain, run->chain.extension);
        file_set_t more = {0};
        encode_result(arena, chain.document, &chain.saving, path, chain.findings, &more);
        for (int f = 0; f < more.count; f++)
            PUSH(arena, *files, more.items[f]);
    }
}

// Gives `into` the further files that `from` made, and marks the wishes that it took.
static void gather_from(chain_t *into, const chain_t *from)
{
    for (int i = 0; i < from->outputs.count; i++) {
        bool known = false;
        for (int old = 0; old < into->outputs.count; old++)
            known = known || text_equal(into->outputs.items[old].path, from->outputs.items[i].path);
        if (!known)
            PUSH(into->scratch, into->outputs, from->outputs.items[i]);
    }
    for (int i = 0; i < into->wishes.count; i++) {
        const wish_t *wish = wish_named(&from->wishes, into->wishes.items[i].option->info.name);
        into->wishes.items[i].taken |= wish && wish->taken;
    }
}

static void save_all(const cooking_t *cooking, const chain_t *result, const char **output, file_set_t *files,
                     dish_t *dish)
{
    arena_t *arena = result->scratch;
    const char *extension = path_extension(*output), *draft = arena_format(arena, "%s.draft", cooking->stem);
    file_set_t own = {0};
    if (!dish->gate_missed || cooking->settings->force) {
        encode_result(arena, result->document, &result->saving, *output, result->findings, &own);
        dish->readback = read_back(result, &own);
        dish->gate_missed |= dish->readback == READBACK_DIFFERS;
    }
    dish->is_draft = dish->gate_missed && !cooking->settings->force;
    if (dish->is_draft) {
        *output = arena_format(arena, "%s%s", draft, extension);
        own.count = 0;
        encode_result(arena, result->document, &result->saving, *output, result->findings, &own);
        dish->readback = dish->readback ? dish->readback : read_back(result, &own);
        findings_add(result->findings, SEVERITY_WARNING, "draft_written",
                     "mend what the findings name, or give --force to keep it as it is",
                     "the result is not fit for use, so it was written as a draft");
    }
    save_variants(cooking, dish->is_draft ? draft : cooking->stem, files);
    for (int f = 0; f < own.count; f++)
        PUSH(arena, *files, own.items[f]);
}

job_t cook(cooking_t *cooking, chain_t *chain, const char **output, file_set_t *files)
{
    arena_t *arena = chain->scratch;
    const conducting_t *settings = cooking->settings;
    const int count = cooking->recipe->steps.count;
    cooking->facts.start = chain;
    cooking->stem = files ? without_extension(arena, *output) : NULL;
    if (!cooking->cache && !settings->no_cache && cooking->command == &run_stage)
        cooking->cache = path_join(arena, path_folder(arena, *output), USUAL_CACHE);
    cook_steps(cooking);
    dish_t dish = {.document = chain->document};
    if (settings->dry_run) {
        *output = NULL;
        return account_of(cooking, &dish);
    }
    const chain_t result = ready_to_save(&cooking->runs[count - 1].chain, chain->extension);
    dish.document = result.document;
    for (int i = 0; i < count; i++) {
        dish.gate_missed |= cooking->runs[i].outcome.gate_missed;
        gather_from(chain, &cooking->runs[i].chain);
    }
    gather_from(chain, &result);
    chain_report_untaken(chain, cooking->command);
    if (files)
        save_all(cooking, &result, output, files, &dish);
    const job_t job = account_of(cooking, &dish);
    chain->document = result.document;
    chain->saving = result.saving;
    return job;
}
