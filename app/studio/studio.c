// Civetweb's threads answer the page and queue its jobs, and this one has the workers run them.
#include "studio/studio.h"

#include "base/clock.h"
#include "base/desktop.h"
#include "base/digest.h"
#include "base/entropy.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "queue/serve.h"
#include "studio/routes.h"
#include "studio/shelves.h"

enum { NAP_MS = 10, NAPS_BETWEEN_LOOKS = 100 }; // a look finds jobs that others queued, as `sinew jobs retry` does

typedef struct {
    front_call_t *call;
    arena_t *arena;
    queue_t *queue;
    studio_t studio;
    atomic_bool submitted;
    const char *address;
} session_t;

static const char *given_model(const front_call_t *call)
{
    context_t *context = arena_context(call->arena);
    if (call->operands.count > 1)
        fail(context, FAILURE_USAGE, "name one model, and drop the others on the page");
    const char *model = call->operands.count ? call->operands.items[0] : NULL;
    if (model && !file_exists(model))
        fail(context, FAILURE_SYSTEM, "%s: there is no such file; check the path", model);
    return model ? folder_resolve(call->arena, model) : NULL;
}

static void take_folder(const session_t *session)
{
    arena_t *scratch = arena_open(session->arena);
    if (!queue_take_post(scratch, session->queue, session->studio.folder, POST_SERVER))
        fail(arena_context(scratch), FAILURE_SYSTEM,
             "%s: another studio is using this folder; drop the model on its page, or give this one a --folder",
             session->studio.folder);
    arena_close(scratch);
    serve_begin(session->arena, session->queue, session->studio.folder);
}

// A job's result is of use only to the page that asked for it.
static void forget_jobs(const session_t *session)
{
    const queued_jobs_t jobs = queue_jobs(session->arena, session->queue, session->studio.folder);
    for (int i = 0; i < jobs.count; i++) {
        queue_cancel(session->arena, session->queue, jobs.items[i].id);
        queue_forget(session->arena, session->queue, jobs.items[i].id);
    }
}

// Its shelf is named after the file as it is now, so that opening it again finds the edits that were made to it.
static void bring_in(session_t *session, const char *model)
{
    arena_t *arena = session->arena;
    studio_t *studio = &session->studio;
    const char *digest =
        digest_of(arena, (bytes_t[]){bytes_of_text(model), bytes_of_text(file_stamp(arena, model))}, 2);
    studio->opening.name = path_name(model);
    studio->opening.file = arena_format(arena, "%.*s/%s.glb", SHELF_DIGITS, digest, path_stem(arena, model));
    job_request_t request = {.name = studio->opening.name,
                             .output = shelf_new_path(arena, studio->folder, studio->opening.file)};
    PUSH(arena, request.arguments, "convert");
    PUSH(arena, request.arguments, model);
    studio->opening.job = queue_submit(arena, session->queue, studio->folder, &request);
}

static void browse(void *argument)
{
    const session_t *session = argument;
    desktop_browse(session->arena, session->address);
}

// With no browser to start, the address is there to be copied.
static void announce(session_t *session)
{
    const front_call_t *call = session->call;
    if (!call->json)
        console_text(call->console, arena_format(session->arena, "%s\n", session->address));
    if (!call->quiet)
        console_finding(call->console,
                        (finding_t){"studio_open", SEVERITY_INFO,
                                    arena_format(session->arena, "the studio is at %s until you press Ctrl-C",
                                                 call->json ? session->address : "that address"),
                                    NULL, 1});
    if (call->console->terminal && !front_flag(call, "no-browser"))
        context_try(arena_context(session->arena), browse, session);
}

static _Noreturn void work(void *argument)
{
    session_t *session = argument;
    for (;;) {
        serve_jobs(session->arena, session->queue, &(serving_t){.batch = session->studio.folder});
        for (int nap = 0; nap < NAPS_BETWEEN_LOOKS && !atomic_exchange(&session->submitted, false); nap++) {
            checkpoint(arena_context(session->arena), "serving", 0);
            clock_sleep(NAP_MS);
        }
    }
}

void studio_serve(front_call_t *call)
{
    context_t *context = arena_context(call->arena);
    const char *model = given_model(call), *folder = front_text(call, "folder");
    folder = folder ? folder : path_join(call->arena, folder_of_state(call->arena), "studio");
    folder_make(call->arena, folder);
    context->on_progress = NULL; // the page shows it

    session_t *session = NEW(call->arena, session_t, 1); // the server's threads may outlast a failure
    arena_t *arena = session->arena = arena_open(call->arena);
    session->call = call;
    session->queue = queue_open(arena, front_text(call, "queue"));
    session->studio = (studio_t){entropy_token(arena), folder_resolve(arena, folder), queue_path(session->queue),
                                 (size_t)front_number(call, "max-upload-mib") << 20U, .submitted = &session->submitted};
    take_folder(session);
    forget_jobs(session);
    shelves_prune(arena, session->studio.folder);
    if (model)
        bring_in(session, model);

    arena_t *listening = arena_open(arena);
    const int port = http_serve(listening, front_number(call, "port"), STUDIO_HEADERS, studio_answer, &session->studio);
    session->address = arena_format(arena, "http://127.0.0.1:%d/%s/", port, session->studio.token);
    announce(session);
    context_try(context, work, session);
    arena_close(listening);
    if (context->failure != FAILURE_CANCELLED)
        fail_again(context);
    forget_jobs(session);
    arena_close(arena);
}
