#include "base/process.h"

#include <uv.h>

enum { WATCH_MS = 50, SIGNALLED = 128 };

typedef struct {
    uv_process_t process;
    uv_timer_t watch;
    context_t *context;
    int code;
} child_t;

static void close_child(child_t *child)
{
    uv_close((uv_handle_t *)&child->process, NULL);
    uv_close((uv_handle_t *)&child->watch, NULL);
}

static void on_end(uv_process_t *process, int64_t code, int signal)
{
    child_t *child = process->data;
    child->code = signal ? SIGNALLED + signal : (int)code;
    close_child(child);
}

static void on_watch(uv_timer_t *watch)
{
    child_t *child = watch->data;
    if (atomic_load(&child->context->cancelled))
        uv_process_kill(&child->process, SIGKILL);
}

// Returns its code, or libuv's negative error.
static int spawn_and_wait(context_t *context, const process_options_t *options, uv_file log)
{
    uv_loop_t loop;
    int error = uv_loop_init(&loop);
    if (error)
        return error;
    child_t child = {.process.data = &child, .watch.data = &child, .context = context};
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {UV_INHERIT_FD, .data.fd = log}, {UV_INHERIT_FD, .data.fd = log}};
    uv_timer_init(&loop, &child.watch);
    uv_timer_start(&child.watch, on_watch, WATCH_MS, WATCH_MS);
    error = uv_spawn(&loop, &child.process,
                     &(uv_process_options_t){.exit_cb = on_end,
                                             .file = options->arguments[0],
                                             .args = (char **)options->arguments,
                                             .cwd = options->folder,
                                             .stdio_count = COUNT_OF(streams),
                                             .stdio = streams});
    if (error)
        close_child(&child);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return error ? error : child.code;
}

int process_run(arena_t *arena, const process_options_t *options)
{
    context_t *context = arena_context(arena);
    uv_fs_t request;
    const uv_file log =
        uv_fs_open(NULL, &request, options->log, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, 0666, NULL);
    uv_fs_req_cleanup(&request);
    const int code = log < 0 ? log : spawn_and_wait(context, options, log);
    if (log >= 0) {
        uv_fs_close(NULL, &request, log, NULL);
        uv_fs_req_cleanup(&request);
    }
    checkpoint(context, options->arguments[0], 1);
    if (code < 0)
        fail(context, FAILURE_SYSTEM, "%s: cannot be started: %s; install it, or give its path", options->arguments[0],
             uv_strerror(code));
    return code;
}
