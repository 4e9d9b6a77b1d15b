// A libFuzzer target for the readers. Whatever one accepts must also go through a writer. scripts/fuzz runs it.
#include "io/io.h"
#include "sinew/context.h"

#include <stdlib.h>

enum { MEMORY_LIMIT = 256 << 20 };

static const char *const OUTPUTS[] = {"a.glb", "a.fbx", "a.obj", "a.usda", "a.ply", "a.3mf", "a.stl", "a.gltf"};

typedef struct {
    arena_t *arena;
    bytes_t bytes;
} trial_t;

static void read_and_write(void *argument)
{
    const trial_t *trial = argument;
    findings_t findings = {.arena = trial->arena};
    const read_options_t options = {.limits = {.file_size = 1 << 24, .triangles = 100000, .nesting = 256}};
    uint8_t *copy = NEW(trial->arena, uint8_t, trial->bytes.size + 1); // aligned and ended, as `file_read` gives it
    memcpy(copy, trial->bytes.data, trial->bytes.size);
    const document_t *document =
        io_parse(trial->arena, "nowhere/model", (bytes_t){copy, trial->bytes.size}, &options, &findings);
    io_encode(trial->arena, document, OUTPUTS[trial->bytes.size % COUNT_OF(OUTPUTS)], NULL, &findings,
              &(file_set_t){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sinew_context *context = sinew_context_create();
    if (!context || sinew_context_set_threads(context, 1) != SINEW_OK)
        abort();
    sinew_context_set_memory_limit(context, MEMORY_LIMIT);
    trial_t trial = {arena_create(context), {data, size}};
    context_try(context, read_and_write, &trial);
    arena_close(trial.arena);
    sinew_context_destroy(context);
    return 0;
}
