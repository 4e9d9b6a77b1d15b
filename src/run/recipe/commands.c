// The declarations of `make` and `run`, which run other stages and so have no function of their own.
#include "run/recipe/steps.h"

#define FIELD(name) .field = offsetof(conducting_t, name)
// clang-format off
#define SHARED_OPTIONS                                                                                                 \
    {{"dry-run", SINEW_OPTION_FLAG, .help = "Show the steps and why each would run or not, and write nothing."},       \
     FIELD(dry_run)},                                                                                                  \
    {{"skip", SINEW_OPTION_TEXT, "STEP", "Leave out the steps with these names or commands.", .repeats = true,         \
      .list = true}, FIELD(skip)},                                                                                     \
    {{"rerig", SINEW_OPTION_FLAG, .help = "Replace the rig that the model has. Its clips come along."}, FIELD(rerig)}, \
    {{"force", SINEW_OPTION_FLAG, .help = "Give a result that fails its review its own name, not a draft's."},         \
     FIELD(force)},                                                                                                    \
    {{"cache", SINEW_OPTION_FOLDER, "DIR", .help = "Keep each step's result here, and run only what has changed."},    \
     FIELD(cache), .group = 1},                                                                                        \
    {{"restart-at", SINEW_OPTION_TEXT, "STEP", .help = "Run this step and all that follow from it, cached or not."},   \
     FIELD(restart_at)},                                                                                               \
    {{"allow-commands", SINEW_OPTION_FLAG, .help = "Let the recipe run the programs that it names."},                  \
     FIELD(allow_commands)}
// clang-format on

static const char *const recipes[] = {"make", "rig", NULL};

static const option_t make_options[] = {
    SHARED_OPTIONS,
    {{"recipe", SINEW_OPTION_FILE, "FILE", .help = "Follow another recipe; rig only normalizes and rigs.",
      .choices = recipes},
     FIELD(recipe)},
};

static const option_t run_options[] = {
    {{"model", SINEW_OPTION_TEXT, "MODEL", .help = "The model to start from, if not the one that the recipe names."},
     FIELD(model)},
    SHARED_OPTIONS,
    {{"no-cache", SINEW_OPTION_FLAG, .help = "Keep no results. Otherwise they go in .sinew-cache, beside the result."},
     FIELD(no_cache),
     .group = 1},
};

static const sinew_result_info results[] = {
    {"kind", "`deforming`, `mechanical` or `static`; null if no step depended on it."},
    {"plan", "The body plan, or null."},
    {"runner_up", "The next likeliest plan, if the model was rigged; else null."},
    {"confidence", "In that rig, from 0 to 1; else null."},
    {"height", "Of the result, in metres."},
    {"triangles", "How many the result shows."},
    {"status", "Of the last review, or null."},
    {"read_back", "`matches` or `differs`; null for a format that Sinew does not read."},
    {"draft", "Whether the result was written as NAME.draft.EXT."},
    {"notes", "The model's, as `inspect` gives them."},
    {"steps", "Each with its `name`, `run`, `why` and `state`: `done`, `cached`, `skipped` or `planned`. One that ran "
              "has its `summary` and `results`."},
};

const stage_t make_stage = {
    .info = {"make", "Take a raw model to a finished asset.",
             "Finds what the model is, and does only what that kind needs: repair, rig, rest pose, retopology, UVs, "
             "baking, clips, parts, levels of detail and review. The export is read back and compared, and the report "
             "lies beside it. A result that fails its review is written as a draft, with exit code 3.",
             "sinew make goblin.glb --target unity --height 1.2m"},
    .options = make_options,
    .option_count = COUNT_OF(make_options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(conducting_t),
    .conducts = true,
};

const stage_t run_stage = {
    .info = {"run", "Follow a recipe: a JSON graph of steps.",
             "Takes a recipe's path where other commands take a model's. Each step's result is cached by content, so "
             "changing an option runs only what follows from it.",
             "sinew run crowd.json --model guard.glb"},
    .options = run_options,
    .option_count = COUNT_OF(run_options),
    .results = results,
    .result_count = COUNT_OF(results),
    .settings_size = sizeof(conducting_t),
    .conducts = true,
};
