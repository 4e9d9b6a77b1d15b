#include "base/process.h"

#include <stdlib.h>
#include <uv.h>

enum { WATCH_MS = 50, READ_SIZE = 1 << 16, MOST_KEPT = 64 << 20, LONGEST_PATH = 4096 };

struct processes {
    uv_loop_t loop;
    uv_timer_t timer;
};

// Its memory is not an arena's, since libuv's callbacks must not fail.
typedef struct {
    uv_pipe_t pipe;
    char *data;
    size_t size;
} stream_t;

struct process {
    processes_t *set;
    uv_process_t handle;
    stream_t streams[2];
    int open_handles, code;
    bool exited;
};

static void close_set(void *argument)
{
    processes_t *set = argument;
    uv_close((uv_handle_t *)&set->timer, NULL);
    uv_run(&set->loop, UV_RUN_DEFAULT);
    uv_loop_close(&set->loop);
}

processes_t *processes_open(arena_t *arena)
{
    processes_t *set = NEW(arena, processes_t, 1);
    const int error = uv_loop_init(&set->loop);
    if (error)
        fail(arena_context(arena), FAILURE_SYSTEM, "no program can be started: %s", uv_strerror(error));
    uv_timer_init(&set->loop, &set->timer);
    arena_adopt(arena, set, close_set);
    return set;
}

static void on_closed(uv_handle_t *handle)
{
    ((process_t *)handle->data)->open_handles--;
}

static void close_handle(void *handle)
{
    if (!uv_is_closing(handle))
        uv_close(handle, on_closed);
}

static void on_end(uv_process_t *handle, int64_t code, int signal)
{
    process_t *process = handle->data;
    process->code = signal ? PROCESS_SIGNALLED + signal : (int)code;
    process->exited = true;
    close_handle(handle);
}

static void make_room(uv_handle_t *pipe, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    stream_t *stream = (stream_t *)pipe;
    if (stream->size > 2 * (size_t)MOST_KEPT) {
        memmove(stream->data, stream->data + stream->size - MOST_KEPT, MOST_KEPT);
        stream->size = MOST_KEPT;
    }
    char *data = realloc(stream->data, stream->size + READ_SIZE);
    stream->data = data ? data : stream->data;
    *room = uv_buf_init(data ? data + stream->size : NULL, data ? READ_SIZE : 0);
}

static void on_read(uv_stream_t *pipe, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    if (count >= 0)
        ((stream_t *)pipe)->size += (size_t)count;
    else
        close_handle(pipe);
}

void process_kill(process_t *process)
{
    if (!process->exited)
        uv_process_kill(&process->handle, SIGKILL);
    for (int i = 0; i < COUNT_OF(process->streams); i++) // its own children may hold them open
        close_handle(&process->streams[i].pipe);
}

static void release_process(void *argument)
{
    process_t *process = argument;
    process_kill(process);
    while (process->open_handles)
        uv_run(&process->set->loop, UV_RUN_ONCE);
    for (int i = 0; i < COUNT_OF(process->streams); i++)
        free(process->streams[i].data);
}

static _Noreturn void fail_starting(arena_t *arena, const char *program, int error)
{
    fail(arena_context(arena), FAILURE_SYSTEM, "%s: cannot be started: %s; install it, or give its path", program,
         uv_strerror(error));
}

process_t *process_start(arena_t *arena, processes_t *processes, const char *const *arguments, const char *folder)
{
    process_t *process = NEW(arena, process_t, 1);
    *process = (process_t){.set = processes, .handle.data = process, .open_handles = 1 + COUNT_OF(process->streams)};
    uv_stdio_container_t stdio[3] = {{.flags = UV_IGNORE}};
    for (int i = 0; i < COUNT_OF(process->streams); i++) {
        uv_pipe_t *pipe = &process->streams[i].pipe;
        uv_pipe_init(&processes->loop, pipe, 0);
        pipe->data = process;
        stdio[1 + i] = (uv_stdio_container_t){UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)pipe};
    }
    const int error = uv_spawn(&processes->loop, &process->handle,
                               &(uv_process_options_t){.exit_cb = on_end,
                                                       .file = arguments[0],
                                                       .args = (char **)arguments,
                                                       .cwd = folder,
                                                       .flags = UV_PROCESS_WINDOWS_HIDE,
                                                       .stdio_count = COUNT_OF(stdio),
                                                       .stdio = stdio});
    if (error)
        on_end(&process->handle, error, 0);
    arena_adopt(arena, process, release_process);
    if (error)
        fail_starting(arena, arguments[0], error);
    for (int i = 0; i < COUNT_OF(process->streams); i++)
        uv_read_start((uv_stream_t *)&process->streams[i].pipe, make_room, on_read);
    return process;
}

static void wake(uv_timer_t *timer)
{
    (void)timer;
}

void processes_wait(processes_t *processes, int milliseconds)
{
    uv_update_time(&processes->loop);
    uv_timer_start(&processes->timer, wake, (uint64_t)milliseconds, (uint64_t)milliseconds);
    uv_run(&processes->loop, UV_RUN_ONCE);
    uv_timer_stop(&processes->timer);
}

bool process_ended(const process_t *process)
{
    return !process->open_handles;
}

int process_code(const process_t *process)
{
    return process->code;
}

static bytes_t stream_bytes(const stream_t *stream)
{
    return stream->data ? (bytes_t){(const uint8_t *)stream->data, stream->size} : bytes_of_text("");
}

bytes_t process_output(const process_t *process)
{
    return stream_bytes(&process->streams[0]);
}

bytes_t process_errors(const process_t *process)
{
    return stream_bytes(&process->streams[1]);
}

process_t *process_run(arena_t *arena, const char *const *arguments, const char *folder)
{
    context_t *context = arena_context(arena);
    processes_t *set = processes_open(arena);
    process_t *process = process_start(arena, set, arguments, folder);
    while (!process_ended(process)) {
        processes_wait(set, WATCH_MS);
        if (atomic_load(&context->cancelled))
            process_kill(process);
    }
    if (atomic_load(&context->cancelled))
        fail(context, FAILURE_CANCELLED, "cancelled");
    return process;
}

void process_detach(arena_t *arena, const char *const *arguments)
{
    arena_t *scratch = arena_open(arena);
    processes_t *set = processes_open(scratch);
    uv_process_t *handle = NEW(scratch, uv_process_t, 1);
    const int error = uv_spawn(&set->loop, handle,
                               &(uv_process_options_t){.file = arguments[0],
                                                       .args = (char **)arguments,
                                                       .flags = UV_PROCESS_DETACHED | UV_PROCESS_WINDOWS_HIDE});
    uv_close((uv_handle_t *)handle, NULL);
    arena_close(scratch);
    if (error)
        fail_starting(arena, arguments[0], error);
}

const char *process_self(arena_t *arena)
{
    char path[LONGEST_PATH];
    const int error = uv_exepath(path, &(size_t){sizeof path});
    if (error)
        fail_starting(arena, "sinew", error);
    return arena_format(arena, "%s", path);
}

int core_count(void)
{
    return (int)uv_available_parallelism();
}
