// The review as a page: the verdict, what is behind it, the checklist, and a picture of each trial.
#include "base/page.h"
#include "render/render.h"
#include "report/checklist_draft.h"
#include "report/review/record.h"

enum { PICTURE_SIDE = 440, PICTURE_QUALITY = 88, PITCH = 12 };
static const float RING = 0.035f; // of the picture's height
static const rgb_t RGB_CAUTION = 0xF08C00;

static tone_t tone_of(status_t status)
{
    return (tone_t)(TONE_GOOD + status);
}

static void write_verdict(buffer_t *page, const review_t *review, const char *name)
{
    static const char *const MEANINGS[STATUS_COUNT] = {
        "Nothing stands in the way of using it.",
        "It can be used, if what is listed below does not matter in your game.", "It needs mending before it is used.",
        "Making it again is likely to be quicker than mending it."};
    static const char *const ADVICE[] = {NULL, "rig it", "retopologise it, then rig it", "use it as a static prop",
                                         "generate it again"};
    page_write(page, "<header class=\"%s\"><strong>%s</strong><h1>%s</h1>\n<p>%s", tone_class(tone_of(review->status)),
               status_names[review->status], name, MEANINGS[review->status]);
    if (review->advice)
        page_write(page, " Advice: <b>%s</b>.", ADVICE[review->advice]);
    page_write(page, "</p>\n<p class=\"faint\">A %s model: %s.</p></header>\n",
               review->plan ? review->plan : kind_name(review->kind), review_tally(page->arena, review));
}

static void write_concerns(buffer_t *page, const review_t *review)
{
    if (!review->concerns.count)
        return;
    page_write(page, "<h2>Concerns</h2>\n<table><tr><th>Calls for<th>Evidence<th>Next action\n");
    for (int i = 0; i < review->concerns.count; i++) {
        const concern_t *concern = &review->concerns.items[i];
        page_write(page, "<tr><td>");
        page_badge(page, concern->owner ? TONE_PLAIN : tone_of(concern->status),
                   concern->owner ? "accepted" : status_names[concern->status]);
        page_write(page, "<td>%s<small><code>%s</code>", concern->message, concern_id(page->arena, concern));
        if (concern->trial >= 0)
            page_write(page, " &middot; <a href=\"#trial%d\">picture</a>", concern->trial);
        page_write(page, "</small><td>%s%s\n", concern->owner ? "owned by " : "",
                   concern->owner ? concern->owner : concern->fix);
    }
    page_write(page, "</table>\n");
}

static void write_differences(buffer_t *page, const comparison_t *comparison)
{
    page_write(page, "<h2>Against the other version</h2>\n<p>The other gets ");
    page_badge(page, tone_of(comparison->other->status), status_names[comparison->other->status]);
    page_write(page, " and is on the right in each picture.%s</p>\n<table>\n",
               comparison->differences.count ? "" : " No difference was found.");
    for (int i = 0; i < comparison->differences.count; i++)
        page_write(page, "<tr><th>%s<td>%s\n", comparison->differences.items[i].subject,
                   comparison->differences.items[i].message);
    page_write(page, "</table>\n");
}

static void write_checklist(buffer_t *page, const checklist_t *checklist)
{
    const char *passed = "";
    page_write(page, "<h2>Checklist</h2>\n<table>\n");
    for (const check_t *check = checklist->checks.items; check < checklist->checks.items + checklist->checks.count;
         check++) {
        if (!check->count) {
            passed = arena_format(page->arena, "%s%s%s", passed, *passed ? " \xC2\xB7 " : "", check->title);
            continue;
        }
        page_write(page, "<tr><td>");
        page_badge(page, check->weight ? (tone_t)(TONE_GOOD + check->weight) : TONE_PLAIN,
                   check->weight ? verdict_name(check->weight) : "note");
        page_write(page, "<td><b>%s</b>: %s<small>%s</small><td>%s\n", check->title, check->message, check->place,
                   check->fix);
    }
    page_write(page, "<tr><td>");
    page_badge(page, TONE_GOOD, "passed");
    page_write(page, "<td colspan=\"2\">%s\n</table>\n", passed);
}

typedef struct {
    subject_t *subject;
    int triangle_count;
} sitter_t;

static sitter_t sitter_of(arena_t *arena, const review_t *review)
{
    return (sitter_t){subject_create(arena, review->document, true),
                      (int)document_triangle_count(arena, review->document)};
}

static camera_t camera_for(const sitter_t *sitter, const trial_t *trial)
{
    const view_t view = {.yaw = trial->yaw, .pitch = PITCH};
    subject_pose(sitter->subject, &trial->pose);
    return trial->focus_radius > 0 && !trial->concerns.count
               ? camera_aimed(sitter->subject, view, trial->focus, trial->focus_radius)
               : camera_framing(sitter->subject, view, 1);
}

static void draw_trial(buffer_t *page, const sitter_t *sitter, const trial_t *trial, const camera_t *camera)
{
    arena_t *scratch = arena_open(page->arena);
    const rgb_t colour = concerns_status(&trial->concerns) > STATUS_CONDITIONAL ? RGB_ALARM : RGB_CAUTION;
    rgb_t *marks = trial->marked ? NEW(scratch, rgb_t, sitter->triangle_count) : NULL;
    for (int t = 0; marks && t < sitter->triangle_count; t++)
        marks[t] = trial->marked[t] ? colour : 0;
    LIST(ring_t) rings = {0};
    for (const concern_t *concern = trial->concerns.items; concern < trial->concerns.items + trial->concerns.count;
         concern++)
        if (concern->located)
            PUSH(scratch, rings,
                 {concern->point, RING * camera->span, concern->status > STATUS_CONDITIONAL ? RGB_ALARM : RGB_CAUTION});
    const look_t look = {PICTURE_SIDE,
                         PICTURE_SIDE,
                         .ground = trial->kind != TRIAL_POSE,
                         .skeleton = trial->kind == TRIAL_REST,
                         .marks = marks,
                         .rings = rings.items,
                         .ring_count = rings.count};
    subject_pose(sitter->subject, &trial->pose);
    const pixels_t picture = render_picture(scratch, sitter->subject, camera, &look);
    page_image(page, pixels_to_jpeg(scratch, &picture, PICTURE_QUALITY), "image/jpeg", trial->title);
    arena_close(scratch);
}

static void write_caption(buffer_t *page, const trial_t *trial, float distance)
{
    const status_t status = concerns_status(&trial->concerns);
    page_write(page, "<figcaption>");
    page_badge(page, tone_of(status), status_names[status]);
    page_write(page, " <b>%s</b>", trial->title);
    for (int i = 0; i < trial->concerns.count; i++)
        page_write(page, "<small>%s</small>", trial->concerns.items[i].message);
    if (distance >= 0)
        page_write(page, "<small>up to %s from the other</small>", length_words(page->arena, distance));
    page_write(page, "</figcaption>");
}

static void write_trials(buffer_t *page, const review_t *review, const comparison_t *comparison)
{
    arena_t *scratch = arena_open(page->arena);
    const sitter_t sitter = sitter_of(scratch, review),
                   other = comparison ? sitter_of(scratch, comparison->other) : sitter;
    page_write(page, "<h2>Pictures</h2>\n<div class=\"cards%s\">\n", comparison ? " wide" : "");
    for (int t = 0; t < review->trials.count; t++) {
        checkpoint(arena_context(scratch), "drawing", 0.7 + 0.25 * t / review->trials.count);
        const trial_t *trial = &review->trials.items[t], *twin = comparison ? trial_in(comparison->other, trial) : NULL;
        const camera_t camera = camera_for(&sitter, trial);
        page_write(page, "<figure id=\"trial%d\">", t);
        draw_trial(page, &sitter, trial, &camera);
        if (twin) {
            const bool overlaid = comparison->distances[t] >= 0 && comparison->distances[t] < camera.span / 4;
            const camera_t others = overlaid ? camera : camera_for(&other, twin);
            draw_trial(page, &other, twin, &others);
        }
        write_caption(page, trial, comparison ? comparison->distances[t] : -1);
        page_write(page, "</figure>\n");
    }
    page_write(page, "</div>\n");
    arena_close(scratch);
}

static void write_release(buffer_t *page, const release_t *release)
{
    const char *const rows[][2] = {
        {"File", release->file},         {"Hash", release->hash},
        {"Revision", release->revision}, {"Reviewer", release->reviewer},
        {"Sinew", SINEW_VERSION},        {"Settings", json_print(page->arena, release->settings, false)}};
    page_write(page, "<h2>Record</h2>\n<table>\n");
    for (int i = 0; i < COUNT_OF(rows); i++)
        if (rows[i][1])
            page_write(page, "<tr><th>%s<td><code>%s</code>\n", rows[i][0], rows[i][1]);
    page_write(page, "</table>\n");
}

bytes_t review_page(arena_t *arena, const review_t *review, const comparison_t *comparison, const release_t *release)
{
    buffer_t page = {.arena = arena};
    const char *name = release->file ? release->file : "The model";
    page_begin(&page, arena_format(arena, "%s: %s", name, status_names[review->status]));
    write_verdict(&page, review, name);
    write_concerns(&page, review);
    if (comparison)
        write_differences(&page, comparison);
    if (review->checklist)
        write_checklist(&page, review->checklist);
    write_trials(&page, review, comparison);
    write_release(&page, release);
    return page_end(&page);
}
