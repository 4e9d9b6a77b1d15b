#include "base/path.h"
#include "base/text.h"
#include "run/recipe/facts.h"
#include "run/target.h"

enum { MOST_STEPS = 1024, MOST_WORDS = 4096 };
static const char SOURCE_NAME[] = "model";

// The names that a step may refer to: the model's, and those of the steps before it.
static const char *const *earlier_names(arena_t *arena, const recipe_t *recipe)
{
    const char **names = NEW(arena, const char *, recipe->steps.count + 2);
    names[0] = SOURCE_NAME;
    for (int i = 0; i < recipe->steps.count; i++)
        names[i + 1] = recipe->steps.items[i].name;
    return names;
}

static int earlier_step(const recipe_t *recipe, form_t form, const char *name)
{
    return FROM_MODEL + form_word(form, "earlier step", name, earlier_names(form.arena, recipe));
}

static void require_ending(form_t form, const char *ending)
{
    if (!*ending || strpbrk(ending, "/\\:"))
        form_fail(form, "this is added to the result's name, as \"_low.fbx\" is, and cannot name a folder");
}

static const option_t *find_option(form_t options, const stage_t *stage, const char *name)
{
    spelling_t spelling = {.word = name};
    const option_t *option = stage ? command_option(stage, name, &spelling) : any_option(name, &spelling);
    if (!option)
        form_fail(options, "unknown option '%s'; %s", name,
                  spelling_advice(options.arena, &spelling, "the command's --help lists them"));
    if (option->info.common || (!stage && option->info.type == SINEW_OPTION_OUTPUT))
        form_fail(options, "'%s' cannot be set here; give --%s on the command line", name, name);
    return option;
}

// `stage` is NULL for the options of the whole recipe.
static wishes_given_t read_options(const recipe_t *recipe, form_t options, const stage_t *stage)
{
    wishes_given_t wishes = {0};
    if (options.json && json_kind(options.json) != JSON_OBJECT)
        form_fail(options, "expected an object whose keys are options, without their dashes");
    for (json_member_t member = json_first(options.json); member.key; member = json_next(member)) {
        const option_t *option = find_option(options, stage, member.key);
        const form_t value = form_field(options, member.key);
        const char *text = json_string(member.value, "");
        if (!member.value && stage) {
            PUSH(options.arena, wishes, {.option = option});
        } else if (option->info.type == SINEW_OPTION_OUTPUT) {
            require_ending(value, text);
            wish_add(options.arena, &wishes, option, text);
        } else if (option->info.type == SINEW_OPTION_MODEL && text[0] == '@') {
            earlier_step(recipe, value, text + 1);
            wish_add(options.arena, &wishes, option, text);
        } else {
            wish_from_form(options.arena, &wishes, option, value, recipe->folder);
        }
    }
    return wishes;
}

static texts_t read_texts(form_t list)
{
    texts_t texts = {0};
    for (int i = 0; i < form_count(list, MOST_WORDS); i++) {
        const char *text = json_string(json_at(list.json, i), NULL);
        if (!text)
            form_fail(form_item(list, i), "expected text");
        PUSH(list.arena, texts, text);
    }
    return texts;
}

static const stage_t *read_command(form_t form)
{
    texts_t names = {0};
    for (int i = 0; sinew_stage_at(i); i++)
        if (!stage_named(form.arena, sinew_stage_at(i)->name)->conducts)
            PUSH(form.arena, names, sinew_stage_at(i)->name);
    PUSH(form.arena, names, NULL);
    return stage_named(form.arena, names.items[form_word(form, "command", form_text(form, "run", ""), names.items)]);
}

static void read_program(const recipe_t *recipe, form_t form, recipe_step_t *step)
{
    form_allow(form, (const char *[]){"program", "format", "reads", "name", "from", "when", "why", "save", NULL});
    step->program = read_texts(form_field(form, "program"));
    if (!step->program.count)
        form_fail(form,
                  "\"program\" lists the program and its arguments, as in [\"paint\", \"{input}\", \"{output}\"]");
    step->reads = read_texts(form_field(form, "reads"));
    for (int i = 0; i < step->reads.count; i++)
        if (!path_is_absolute(step->reads.items[i]))
            step->reads.items[i] = path_join(form.arena, recipe->folder, step->reads.items[i]);
    step->extension = arena_format(form.arena, ".%s", form_text(form, "format", "glb"));
    const char *name = arena_format(form.arena, "model%s", step->extension);
    if (!text_equal(path_extension(name), step->extension) || !io_can_read(name) || !io_can_write(name))
        form_fail(form, "\"format\" must be one that Sinew both writes and reads, such as glb, fbx or obj");
}

static recipe_step_t read_step(const recipe_t *recipe, form_t form)
{
    recipe_step_t step = {.when = form_field(form, "when")};
    if (json_has(form.json, "program")) {
        read_program(recipe, form, &step);
    } else {
        form_allow(form, (const char *[]){"run", "program", "options", "name", "from", "when", "why", "save", NULL});
        if (!json_has(form.json, "run"))
            form_fail(form, "a step needs \"run\" with a command, or \"program\"");
        step.stage = read_command(form);
        step.wishes = read_options(recipe, form_field(form, "options"), step.stage);
    }
    const char *const *earlier = earlier_names(form.arena, recipe);
    step.name = form_text(form, "name", step.stage ? step.stage->info.name : "program");
    if (text_index(step.name, earlier, recipe->steps.count + 1) >= 0)
        form_fail(form, "the name '%s' is taken; give this step another \"name\"", step.name);
    step.from = earlier_step(recipe, form, form_text(form, "from", earlier[recipe->steps.count]));
    step.why = form_text(form, "why", NULL);
    step.save = form_text(form, "save", NULL);
    if (step.save)
        require_ending(form_field(form, "save"), step.save);
    if (step.stage && step.stage->product == PRODUCT_PICTURE && !step.save)
        form_fail(form, "a picture needs \"save\", with an ending such as \".png\"");
    conditions_check(step.when, earlier);
    return step;
}

recipe_t recipe_read(arena_t *arena, const char *path, bytes_t text)
{
    const form_t form = form_open(arena, path, text, "a recipe", RECIPE_VERSION);
    form_allow(form, (const char *[]){"version", "about", "model", "options", "steps", NULL});
    recipe_t recipe = {path, path_folder(arena, path), .model = form_text(form, "model", NULL)};
    if (recipe.model && !path_is_absolute(recipe.model))
        recipe.model = path_join(arena, recipe.folder, recipe.model);
    recipe.wishes = read_options(&recipe, form_field(form, "options"), NULL);
    const form_t steps = form_field(form, "steps");
    for (int i = 0; i < form_count(steps, MOST_STEPS); i++)
        PUSH(arena, recipe.steps, read_step(&recipe, form_item(steps, i)));
    if (!recipe.steps.count)
        form_fail(form, "it needs \"steps\", such as [{\"run\": \"repair\"}, {\"run\": \"rig\"}]");
    return recipe;
}

bool step_answers_to(const recipe_step_t *step, const char *word)
{
    return text_equal(step->name, word) || (step->stage && text_equal(step->stage->info.name, word));
}

void recipe_require_step(arena_t *arena, const recipe_t *recipe, const char *option, const char *word)
{
    spelling_t spelling = {.word = word};
    for (int i = 0; i < recipe->steps.count; i++) {
        if (step_answers_to(&recipe->steps.items[i], word))
            return;
        spelling_offer(&spelling, recipe->steps.items[i].name);
    }
    fail(arena_context(arena), FAILURE_USAGE, "--%s: there is no step '%s'; %s", option, word,
         spelling_advice(arena, &spelling, "--dry-run lists them"));
}
