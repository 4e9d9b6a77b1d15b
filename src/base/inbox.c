// A thread reads, since that alone works on pipes, files and terminals on every system.
#include "base/inbox.h"

#include <stdlib.h>
#include <uv.h>

enum { CHUNK = 1 << 16 };

struct inbox {
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t changed;
    size_t size; // of the chunk, which is the reader's while this is 0
    bool ended;
    char chunk[CHUNK];
};

static void read_all(void *argument)
{
    inbox_t *inbox = argument;
    for (bool ended = false; !ended;) {
        uv_fs_t request;
        const int size = uv_fs_read(NULL, &request, 0, &(uv_buf_t){.base = inbox->chunk, .len = CHUNK}, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        uv_mutex_lock(&inbox->lock);
        ended = inbox->ended = size <= 0;
        inbox->size = ended ? 0 : (size_t)size;
        uv_cond_signal(&inbox->changed);
        while (inbox->size)
            uv_cond_wait(&inbox->changed, &inbox->lock);
        uv_mutex_unlock(&inbox->lock);
    }
}

// A read cannot be interrupted, so a thread that is still in one keeps its memory until the process ends.
static void close_inbox(void *argument)
{
    inbox_t *inbox = argument;
    uv_mutex_lock(&inbox->lock);
    const bool ended = inbox->ended;
    uv_mutex_unlock(&inbox->lock);
    if (!ended)
        return;
    uv_thread_join(&inbox->thread);
    uv_cond_destroy(&inbox->changed);
    uv_mutex_destroy(&inbox->lock);
    free(inbox);
}

inbox_t *inbox_open(arena_t *arena)
{
    inbox_t *inbox = calloc(1, sizeof *inbox);
    if (!inbox || uv_mutex_init(&inbox->lock) || uv_cond_init(&inbox->changed) ||
        uv_thread_create(&inbox->thread, read_all, inbox)) {
        free(inbox);
        fail(arena_context(arena), FAILURE_SYSTEM, "no thread could be started to read standard input");
    }
    arena_adopt(arena, inbox, close_inbox);
    return inbox;
}

bool inbox_take(inbox_t *inbox, buffer_t *into, int milliseconds)
{
    uv_mutex_lock(&inbox->lock);
    if (!inbox->size && !inbox->ended)
        (void)uv_cond_timedwait(&inbox->changed, &inbox->lock, (uint64_t)milliseconds * 1000000U);
    const size_t size = inbox->size;
    const bool ended = inbox->ended;
    uv_mutex_unlock(&inbox->lock);
    if (size) {
        buffer_add(into, inbox->chunk, size);
        uv_mutex_lock(&inbox->lock);
        inbox->size = 0;
        uv_cond_signal(&inbox->changed);
        uv_mutex_unlock(&inbox->lock);
    }
    return !ended;
}
