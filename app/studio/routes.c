#include "studio/routes.h"

#include "base/builtin.h"
#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "studio/shelves.h"
#include "studio/stages.h"

#define UNUSED __attribute__((unused))

enum { LONGEST_JOB = 1 << 20, LONGEST_STATE = 64 << 20 }; // bytes

extern const builtin_t page_files[]; // what Vite made of web/

// The page may load nothing from elsewhere, nor be put in a frame, nor pass its address on.
const char STUDIO_HEADERS[] =
    "Content-Security-Policy: default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
    "Referrer-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Cache-Control: no-store\r\n";

// `rest` is what follows the route's path in the address.
typedef response_t route_t(const studio_t *studio, const request_t *request, const char *rest);

static response_t response_json(arena_t *arena, const json_t *value)
{
    return (response_t){HTTP_OK, "application/json", bytes_of_text(json_print(arena, value, false))};
}

static response_t not_found(void)
{
    return response_text(HTTP_NOT_FOUND, "the studio has no such thing");
}

static response_t get_page(const char *name)
{
    static const char *const extensions[] = {".html", ".js", ".css", ".svg"};
    static const char *const types[] = {"text/html", "text/javascript", "text/css", "image/svg+xml"};
    const int kind = text_index(path_extension(name), extensions, COUNT_OF(extensions));
    for (const builtin_t *file = page_files; file->name && kind >= 0; file++)
        if (text_equal(file->name, name))
            return (response_t){HTTP_OK, types[kind], file->bytes};
    return not_found();
}

static response_t get_session(const studio_t *studio, const request_t *request, UNUSED const char *rest)
{
    arena_t *arena = request->arena;
    json_t *session = json_new_object(arena);
    json_put_string(arena, session, "folder", studio->folder);
    json_put_int(arena, session, "upload_limit", (int64_t)studio->upload_limit);
    stages_describe(arena, json_put_array(arena, session, "stages"));
    if (studio->opening.name) {
        json_t *opening = json_put_object(arena, session, "opening");
        json_put_string(arena, opening, "name", studio->opening.name);
        json_put_string(arena, opening, "file", studio->opening.file);
        json_put_int(arena, opening, "job", studio->opening.job);
    }
    return response_json(arena, session);
}

static response_t get_state(const studio_t *studio, const request_t *request, UNUSED const char *rest)
{
    return (response_t){HTTP_OK, "application/json", state_read(request->arena, studio->folder)};
}

static response_t put_state(const studio_t *studio, const request_t *request, UNUSED const char *rest)
{
    state_write(request->arena, studio->folder, request_body(request, LONGEST_STATE));
    return response_text(HTTP_OK, "");
}

// A user's file is never given a type that a browser would run.
static response_t get_file(const studio_t *studio, const request_t *request, const char *name)
{
    const char *path = shelf_path(request->arena, studio->folder, name);
    if (!file_exists(path))
        return not_found();
    return (response_t){HTTP_OK, "application/octet-stream", file_read(request->arena, path, SIZE_MAX)};
}

static response_t put_file(const studio_t *studio, const request_t *request, const char *name)
{
    const bytes_t content = request_body(request, studio->upload_limit);
    file_write(request->arena, shelf_new_path(request->arena, studio->folder, name), &content, 1);
    return response_text(HTTP_OK, "");
}

static response_t post_job(const studio_t *studio, const request_t *request, UNUSED const char *rest)
{
    arena_t *arena = request->arena;
    const json_t *asked = json_parse(arena, request_body(request, LONGEST_JOB), JSON_DEFAULT_LIMITS);
    const job_request_t job = stages_read_request(arena, studio->folder, asked);
    const int64_t id = queue_submit(arena, queue_open(arena, studio->queue), studio->folder, &job);
    atomic_store(studio->submitted, true);
    return response_text(HTTP_OK, arena_format(arena, "%lld", (long long)id));
}

// The queue is shared, and the page sees only its own jobs.
static queued_job_t own_job(arena_t *arena, const studio_t *studio, queue_t *queue, const char *number)
{
    const char *end = number + strlen(number);
    int id = 0;
    const queued_job_t job =
        number_parse_int(number, end, &id) == end ? queue_job(arena, queue, id) : (queued_job_t){0};
    if (!text_equal(job.batch, studio->folder))
        fail(arena_context(arena), FAILURE_USAGE, "the studio has no job '%s'", number);
    return job;
}

static response_t get_job(const studio_t *studio, const request_t *request, const char *number)
{
    arena_t *arena = request->arena;
    const queued_job_t job = own_job(arena, studio, queue_open(arena, studio->queue), number);
    json_t *state = json_new_object(arena);
    json_put_string(arena, state, "state", job_state_name(job.state));
    json_put_string(arena, state, "step", job.step);
    json_put_double(arena, state, "fraction", job.fraction);
    json_put_string(arena, state, "message", job.message);
    if (job.state == JOB_DONE)
        json_put_copy(arena, state, "result", job.result);
    return response_json(arena, state);
}

static response_t cancel_job(const studio_t *studio, const request_t *request, const char *number)
{
    queue_t *queue = queue_open(request->arena, studio->queue);
    queue_cancel(request->arena, queue, own_job(request->arena, studio, queue, number).id);
    return response_text(HTTP_OK, "");
}

// A path that ends in a slash takes whatever follows it.
static const struct {
    const char *method, *path;
    route_t *answer;
} routes[] = {
    {"GET", "session", get_session}, {"GET", "state", get_state},     {"PUT", "state", put_state},
    {"GET", "files/", get_file},     {"PUT", "files/", put_file},     {"POST", "jobs", post_job},
    {"GET", "jobs/", get_job},       {"DELETE", "jobs/", cancel_job},
};

// Another site reaches a loopback port either under a name of its own, which Host shows, or by a request from its
// page, which Origin shows.
static bool comes_from_our_page(const request_t *request)
{
    arena_t *arena = request->arena;
    const char *host = request->host;
    if (!text_equal(host, arena_format(arena, "127.0.0.1:%d", request->port)) &&
        !text_equal(host, arena_format(arena, "localhost:%d", request->port)))
        return false;
    return !request->origin || text_equal(request->origin, arena_format(arena, "http://%s", host));
}

// What follows "/TOKEN/", or NULL. It takes as long wherever a wrong token differs.
static const char *after_token(const studio_t *studio, const request_t *request)
{
    const char *start = arena_format(request->arena, "/%s/", studio->token);
    const size_t length = strlen(start);
    if (strlen(request->path) < length)
        return NULL;
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned)(uint8_t)start[i] ^ (uint8_t)request->path[i];
    return difference ? NULL : request->path + length;
}

response_t studio_answer(const void *user, const request_t *request)
{
    const studio_t *studio = user;
    const char *path = after_token(studio, request);
    if (!path || !comes_from_our_page(request))
        return response_text(HTTP_FORBIDDEN, "Open the whole address that 'sinew studio' printed.");
    for (int r = 0; r < COUNT_OF(routes); r++) {
        const size_t length = strlen(routes[r].path);
        if (text_equal(request->method, routes[r].method) && text_starts_with(path, routes[r].path) &&
            (!path[length] || routes[r].path[length - 1] == '/'))
            return routes[r].answer(studio, request, path + length);
    }
    return text_equal(request->method, "GET") ? get_page(*path ? path : "index.html") : not_found();
}
