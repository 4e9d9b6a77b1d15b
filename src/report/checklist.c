#include "base/buffer.h"
#include "base/tasks.h"
#include "base/text.h"
#include "measure/flow.h"
#include "report/checklist_draft.h"

#include <string.h>

enum { DEFORMING = 1U << KIND_DEFORMING, MECHANICAL = 1U << KIND_MECHANICAL, ANY_KIND = (1U << KIND_COUNT) - 1 };

static const struct {
    void (*enter)(checklist_draft_t *draft);
    unsigned kinds;
} checks[] = {
    {check_integrity, ANY_KIND},   {check_topology, ANY_KIND},   {check_joint_loops, DEFORMING},
    {check_rest_pose, DEFORMING},  {check_scale, ANY_KIND},      {check_transforms, ANY_KIND},
    {check_orientation, ANY_KIND}, {check_parts, MECHANICAL},    {check_pivots, ANY_KIND},
    {check_materials, ANY_KIND},   {check_uv_stretch, ANY_KIND}, {check_format, ANY_KIND},
};

void checklist_enter(checklist_draft_t *draft, check_t check)
{
    if (!check.count) {
        PUSH(draft->arena, draft->list.checks, (check_t){.id = check.id, .title = check.title});
        return;
    }
    const int kept = clamp_int(check.point_count, 0, MOST_CHECK_POINTS);
    vec3 *sample = NEW(draft->arena, vec3, kept);
    for (int i = 0; i < kept; i++)
        sample[i] = check.points[(int64_t)i * check.point_count / kept];
    check.points = sample;
    check.point_count = kept;
    check.triangles = check.triangle_count ? COPY(draft->arena, int, check.triangles, check.triangle_count) : NULL;
    if (!check.place && kept)
        check.place = checklist_place(draft, sample, kept);
    PUSH(draft->arena, draft->list.checks, check);
    draft->list.verdict = check.weight > draft->list.verdict ? check.weight : draft->list.verdict;
}

// Double quotes serve every shell, but only single ones keep a POSIX shell from expanding what is inside.
static const char *shell_word(arena_t *arena, const char *path)
{
    if (!strpbrk(path, "$`\"!"))
        return strpbrk(path, " \t\n\\()&;'#*?[]{}<>|~") ? arena_format(arena, "\"%s\"", path) : path;
    buffer_t word = {.arena = arena};
    for (const char *letter = path; *letter; letter++)
        if (*letter == '\'')
            buffer_text(&word, "'\\''");
        else
            buffer_char(&word, *letter);
    return arena_format(arena, "'%s'", buffer_string(&word));
}

const char *command_words(arena_t *arena, const char *path, const char *command, const char *options)
{
    return arena_format(arena, "sinew %s %s%s%s", command, shell_word(arena, path ? path : "MODEL"),
                        *options ? " " : "", options);
}

const char *checklist_command(const checklist_draft_t *draft, const char *command, const char *options)
{
    return command_words(draft->arena, draft->options->path, command, options);
}

static void measure_soundness(arena_t *arena, void *argument)
{
    checklist_draft_t *draft = argument;
    draft->integrity = integrity_check(arena, draft->document, &draft->gathered);
}

static void measure_form(arena_t *arena, void *argument)
{
    checklist_draft_t *draft = argument;
    const survey_options_t options = {.choice = draft->options->kind};
    const model_survey_t *survey = &draft->survey;
    draft->survey = survey_model(arena, draft->document, &draft->gathered, &options);
    draft->upright = find_upright(arena, survey, v3(0, 0, 0), v3(0, 0, 0));
    draft->loops = count_joint_loops(arena, &survey->surface, &survey->skeleton);
    if (survey->kind.kind == KIND_DEFORMING && survey->surface.triangle_count <= MOST_BENDING_TRIANGLES)
        draft->flow = edge_flow(arena, &survey->surface);
    draft->stretch = measure_uv_stretch(arena, draft->document, &draft->gathered);
}

checklist_t checklist_make(arena_t *arena, const document_t *document, const checklist_options_t *options)
{
    arena_t *scratch = arena_open(arena);
    checklist_draft_t draft = {arena, scratch, document, options, .gathered = document_gather(scratch, document, NULL)};
    checkpoint(arena_context(arena), "inspecting", 0.1);
    const task_t tasks[] = {{measure_soundness, &draft}, {measure_form, &draft}};
    run_tasks(scratch, tasks, COUNT_OF(tasks));
    draft.list = (checklist_t){draft.survey.kind,
                               draft.gathered.soup.triangle_count,
                               draft.upright.extent,
                               .history = document->history.items,
                               .step_count = document->history.count,
                               .notes = document->notes};
    for (int c = 0; c < COUNT_OF(checks); c++)
        if (checks[c].kinds & 1U << draft.list.kind.kind)
            checks[c].enter(&draft);
    arena_close(scratch);
    return draft.list;
}

const check_t *checklist_find(const checklist_t *checklist, const char *id)
{
    for (int c = 0; c < checklist->checks.count; c++)
        if (text_equal(checklist->checks.items[c].id, id))
            return &checklist->checks.items[c];
    return NULL;
}
