#include "fuzz/trial.h"

#include "base/clock.h"
#include "base/text.h"
#include "sweep/line.h"

#include <assert.h>

enum { MEMORY_LIMIT = 256 << 20 };
static const double PATIENCE = 2; // seconds, after which a run is cancelled, and must end

typedef struct {
    sinew_context *context;
    arena_t *arena;
    bytes_t input;
    double deadline;
} trial_t;

static bool is_harmless(const invocation_t *invocation)
{
    for (int i = 0; i < invocation->call.passed.count; i++) {
        const sinew_option_info *option = invocation->call.passed.items[i].option;
        if (option->type == SINEW_OPTION_OUTPUT || text_equal(option->name, "cache") ||
            text_equal(option->name, "allow-commands"))
            return false;
    }
    return invocation->action == ACTION_RUN && invocation->options;
}

void trial_run(arena_t *arena, const char *line)
{
    const invocation_t *invocation = line_read(arena, line);
    if (is_harmless(invocation))
        sinew_run_file(invocation->options, invocation->call.operands.items[0],
                       stage_writes(sinew_options_stage(invocation->options)) ? "out/result.*" : NULL, NULL);
}

static void watch_time(void *user, const char *step, double fraction)
{
    (void)step, (void)fraction;
    const trial_t *trial = user;
    if (clock_seconds() > trial->deadline)
        sinew_context_cancel(trial->context);
}

static void try_input(void *argument)
{
    trial_t *trial = argument;
    trial->arena = arena_create(trial->context);
    uint8_t *copy = NEW(trial->arena, uint8_t, trial->input.size + 1); // aligned and ended, as `file_read` gives it
    memcpy(copy, trial->input.data, trial->input.size);
    fuzz(trial->arena, (bytes_t){copy, trial->input.size});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const HERE[] = {".", NULL};
    trial_t trial = {sinew_context_create(), NULL, {data, size}, clock_seconds() + PATIENCE};
    sinew_context_set_threads(trial.context, 1);
    sinew_context_set_memory_limit(trial.context, MEMORY_LIMIT);
    sinew_context_set_progress(trial.context, watch_time, &trial);
    sinew_context_confine(trial.context, HERE);
    context_try(trial.context, try_input, &trial);
    arena_close(trial.arena);
    assert(trial.context->memory_used == 0);
    sinew_context_destroy(trial.context);
    return 0;
}
