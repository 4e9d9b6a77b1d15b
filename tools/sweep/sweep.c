// Fails each allocation, and cancels at each checkpoint, of the command lines on standard input.
//
//   sinew-sweep [DEPTH] < commands.txt
//
// The process forks at each such point, and the child takes the failure. It must end in that error, with all memory
// given back, no new file in out/, and the document as it was. Of the points that share their last DEPTH callers, only
// the first is tried; with no DEPTH, all are.
#include "base/digest.h"
#include "io/io.h"
#include "run/document.h"
#include "sweep/line.h"

#include <dirent.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_FRAMES = 32, SEEN_BITS = 22 };
#ifdef __SANITIZE_ADDRESS__
enum { OWN_FRAMES = 5 }; // it wraps `backtrace`, and the arena is inlined less
#else
enum { OWN_FRAMES = 3 };
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizers choose these names
void *__real_calloc(size_t count, size_t size);
int __real_uv_fs_unlink(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback);
int __real_uv_fs_rmdir(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback);
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);

static struct {
    int depth;
    uint64_t seen[1U << SEEN_BITS];
    bool armed;
    sinew_status expected; // in a child; SINEW_OK in the parent
    void *frames[MOST_FRAMES];
    int frame_count;
    long tried[SINEW_ERROR_CANCELLED + 1], failed;
} sweep;

static bool is_new_place(void)
{
    uint64_t key = 1;
    for (int i = 0; i < sweep.frame_count; i++)
        key = (key ^ (uintptr_t)sweep.frames[i]) * 0x9E3779B97F4A7C15U;
    size_t slot = key >> (64U - SEEN_BITS);
    while (sweep.seen[slot] && sweep.seen[slot] != key)
        slot = (slot + 1) % COUNT_OF(sweep.seen);
    const bool is_new = !sweep.seen[slot];
    sweep.seen[slot] = key;
    return is_new;
}

// Returns true in the child.
static bool branch(sinew_status failure)
{
    if (!sweep.armed)
        return false;
    sweep.frame_count = backtrace(sweep.frames, sweep.depth ? OWN_FRAMES + sweep.depth : MOST_FRAMES);
    if (sweep.depth && !is_new_place())
        return false;
    const pid_t child = fork();
    if (child == 0) {
        sweep.armed = false;
        sweep.expected = failure;
        return true;
    }
    int status = 1;
    waitpid(child, &status, 0);
    sweep.tried[failure]++;
    if (status) {
        sweep.failed++;
        backtrace_symbols_fd(sweep.frames, sweep.frame_count, STDERR_FILENO);
    }
    return false;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return branch(SINEW_ERROR_MEMORY) ? NULL : __real_calloc(count, size);
}

// A child must leave the parent its temporary files.
int __wrap_uv_fs_unlink(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback)
{
    return __real_uv_fs_unlink(loop, request, sweep.expected ? "" : path, callback);
}

int __wrap_uv_fs_rmdir(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb callback)
{
    return __real_uv_fs_rmdir(loop, request, sweep.expected ? "" : path, callback);
}

static size_t heap_size(void)
{
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : 0;
}

// Other libraries keep caches, so a heap that has grown is only a reason to look.
static bool leaked_since(size_t size)
{
    return heap_size() > size && __lsan_do_recoverable_leak_check();
}
// NOLINTEND(bugprone-reserved-identifier)

static void at_checkpoint(void *context, const char *step, double fraction)
{
    (void)step, (void)fraction;
    if (branch(SINEW_ERROR_CANCELLED))
        sinew_context_cancel(context);
}

static int count_results(void)
{
    int count = 0;
    DIR *folder = opendir("out");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

typedef struct {
    const char *line;
    sinew_context *context;
    arena_t *arena;
    sinew_report *report;
    sinew_document *input, *result;
    const char *digest; // of the input, once it is read
    int results;        // in out/, before the call that is under way
} run_t;

static const char *digest_of_input(const run_t *run)
{
    return digest_of(run->arena, (bytes_t[]){io_encode_glb(run->arena, run->input->document)}, 1);
}

static void run_in_memory(run_t *run, const invocation_t *invocation)
{
    const front_call_t *call = &invocation->call;
    require_ok(run->context, sinew_document_read(run->context, call->operands.items[0], invocation->options,
                                                 run->report, &run->input));
    sweep.armed = false;
    run->digest = digest_of_input(run);
    sweep.armed = !sweep.expected;
    require_ok(run->context, sinew_run(invocation->options, run->input, run->report, &run->result));
    run->results = count_results();
    if (call->output)
        require_ok(run->context, sinew_document_write(run->result, call->output, run->report));
}

static void run_line(void *argument)
{
    run_t *run = argument;
    run->arena = arena_create(run->context);
    require_ok(run->context, sinew_report_create(run->context, &run->report));
    const invocation_t *invocation = line_read(run->arena, run->line);
    const sinew_stage_info *stage = sinew_options_stage(invocation->options);
    if (sinew_stage_product(stage) == SINEW_PRODUCT_PICTURE || stage_option_called(stage, "dry-run"))
        require_ok(run->context, sinew_run_file(invocation->options, invocation->call.operands.items[0],
                                                invocation->call.output, run->report));
    else
        run_in_memory(run, invocation);
    run->results = count_results();
    require_ok(run->context, sinew_report_json(run->report, &(const char *){NULL}));
}

static void compare_input(void *argument)
{
    const run_t *run = argument;
    atomic_store(&run->context->cancelled, false);
    if (run->digest && strcmp(run->digest, digest_of_input(run)) != 0)
        fail(run->context, FAILURE_INPUT, "the document has changed");
}

static bool complain(const run_t *run, const char *problem)
{
    (void)fprintf(stderr, "%s%s: %s\n", run->line, problem, run->context->message);
    return false;
}

static bool ends_well(run_t *run)
{
    run->results = count_results();
    sweep.armed = true;
    context_try(run->context, run_line, run);
    sweep.armed = false;
    bool well = (sinew_status)run->context->failure == sweep.expected || complain(run, "not the expected outcome");
    well = well && (count_results() == run->results || complain(run, "a file was left"));
    well = well && (context_try(run->context, compare_input, run) || complain(run, "afterwards"));
    sinew_document_destroy(run->result);
    sinew_document_destroy(run->input);
    sinew_report_destroy(run->report);
    arena_close(run->arena);
    return well && (!run->context->memory_used || complain(run, "memory was kept"));
}

int main(int count, char **arguments)
{
    sweep.depth = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 0;
    if (sweep.depth < 0 || sweep.depth > MOST_FRAMES - OWN_FRAMES)
        return 2;
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        const size_t heap = heap_size();
        run_t run = {line, .context = sinew_context_create()};
        if (!run.context || sinew_context_set_threads(run.context, 1) != SINEW_OK)
            return 2;
        sinew_context_set_progress(run.context, at_checkpoint, run.context);
        const bool well = ends_well(&run);
        sinew_context_destroy(run.context);
        if (sweep.expected)
            _exit(!well || leaked_since(heap));
        sweep.failed += !well;
    }
    printf("%ld allocations failed, %ld checkpoints cancelled, %ld ended badly\n", sweep.tried[SINEW_ERROR_MEMORY],
           sweep.tried[SINEW_ERROR_CANCELLED], sweep.failed);
    return sweep.failed != 0;
}
