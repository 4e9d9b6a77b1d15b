#include "trial.h"

#include "base/file.h"
#include "base/path.h"
#include "io/io.h"
#include "samples/export.h"
#include "sinew/sinew.h"

typedef struct {
    const char *input, *output;
    sinew_context *context;
    sinew_options *options;
    sinew_report *report;
    int checkpoints_left;
} session_t;

static session_t session_open(arena_t *arena)
{
    const char *folder = trial_folder(arena);
    session_t session = {.input = path_join(arena, folder, "bird.glb"), .output = path_join(arena, folder, "out.glb")};
    sample_options_t options = sample_defaults();
    options.triangles = 2000;
    const sample_t bird = sample_make(arena, SAMPLE_AVIAN, &options);
    io_write(arena, sample_document(arena, &bird), session.input, &(findings_t){.arena = arena});
    session.context = sinew_context_create();
    cr_assert_eq(sinew_options_create(session.context, "rig", &session.options), SINEW_OK);
    cr_assert_eq(sinew_report_create(session.context, &session.report), SINEW_OK);
    return session;
}

static void session_close(const session_t *session)
{
    sinew_options_destroy(session->options);
    sinew_report_destroy(session->report);
    cr_expect_eq(session->context->memory_used, 0);
    sinew_context_destroy(session->context);
}

TRIAL(api, a_result_outlives_the_documents_that_it_came_from)
{
    const session_t session = session_open(arena);
    sinew_document *bare = NULL, *rigged = NULL, *skinned = NULL;
    sinew_options *skin = NULL;
    cr_assert_eq(sinew_options_create(session.context, "skin", &skin), SINEW_OK);
    cr_assert_eq(sinew_document_read(session.context, session.input, NULL, NULL, &bare), SINEW_OK);
    cr_assert_eq(sinew_run(session.options, bare, session.report, &rigged), SINEW_OK);
    EXPECT_PART(sinew_report_summary(session.report), "joints");
    cr_expect_eq(sinew_run(skin, bare, session.report, &skinned), SINEW_ERROR_INPUT);
    cr_expect(!skinned && !sinew_report_summary(session.report)[0]);
    sinew_document_destroy(bare);
    cr_assert_eq(sinew_run(skin, rigged, NULL, &skinned), SINEW_OK);
    sinew_document_destroy(rigged);
    sinew_options_destroy(skin);
    cr_expect_eq(sinew_document_write(skinned, session.output, NULL), SINEW_OK);
    sinew_document_destroy(skinned);
    const read_options_t reading = {.limits = IO_DEFAULT_LIMITS};
    cr_expect_eq(io_read(arena, session.output, &reading, &(findings_t){.arena = arena})->history.count, 2);
    session_close(&session);
}

TRIAL(api, a_wrong_option_is_refused_at_once)
{
    const session_t session = session_open(arena);
    cr_expect_eq(sinew_options_set(session.options, "twsit", NULL), SINEW_ERROR_USAGE);
    EXPECT_PART(sinew_context_error(session.context), "did you mean 'twist'?");
    cr_expect_eq(sinew_options_set(session.options, "twist", "yes"), SINEW_ERROR_USAGE);
    cr_expect_eq(sinew_options_set(session.options, "plan", NULL), SINEW_ERROR_USAGE);
    session_close(&session);
}

static void count_down(void *user, const char *step, double fraction)
{
    session_t *session = user;
    cr_expect(step[0] && fraction >= 0 && fraction <= 1);
    if (session->checkpoints_left-- == 0)
        sinew_context_cancel(session->context);
}

TRIAL(api, a_run_can_be_cancelled_at_each_checkpoint)
{
    session_t session = session_open(arena);
    sinew_context_set_progress(session.context, count_down, &session);
    int cancelled = 0;
    for (sinew_status status; (status = sinew_run_file(session.options, session.input, session.output, NULL));) {
        cr_assert(status == SINEW_ERROR_CANCELLED && !file_exists(session.output));
        session.checkpoints_left = ++cancelled;
    }
    cr_expect(cancelled > 5 && file_exists(session.output));
    session_close(&session);
}

TRIAL(api, a_run_that_is_short_of_memory_gives_it_all_back)
{
    const session_t session = session_open(arena);
    const size_t held = session.context->memory_used;
    sinew_status status = SINEW_ERROR_MEMORY;
    for (size_t room = 1; status == SINEW_ERROR_MEMORY; room *= 3) {
        cr_assert(session.context->memory_used == held && !file_exists(session.output));
        sinew_context_set_memory_limit(session.context, held + room);
        status = sinew_run_file(session.options, session.input, session.output, NULL);
    }
    cr_expect_eq(status, SINEW_OK);
    session_close(&session);
}
