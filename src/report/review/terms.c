// Holds a model to what a game has asked for: a contract, and an engine's budgets.
#include "image/pixels.h"
#include "motion/contract.h"
#include "report/review/examiner.h"

void examine_contract(examiner_t *examiner)
{
    const review_options_t *options = examiner->options;
    if (!options->contract.json)
        return;
    const document_t *document = options->given ? options->given : examiner->document;
    findings_t breaches = {.arena = examiner->arena};
    contract_check(examiner->scratch, document, options->given ? &(known_rig_t){0} : &examiner->rig, options->contract,
                   &breaches);
    for (int i = 0; i < breaches.list.count; i++) {
        const finding_t *breach = &breaches.list.items[i];
        const char *message = breach->count == 1 ? breach->message
                                                 : arena_format(examiner->arena, "%s, and %d more of the kind",
                                                                breach->message, breach->count - 1);
        PUSH(examiner->arena, examiner->review.concerns,
             {breach->code, NULL, message, breach->fix, STATUS_REVISE, .trial = -1});
    }
}

static int longest_texture_side(const document_t *document)
{
    int longest = 0, width, height;
    for (int i = 0; i < document->images.count; i++)
        if (image_measure(document->images.items[i].bytes, &width, &height))
            longest = clamp_int(width > height ? width : height, longest, INT32_MAX);
    return longest;
}

void examine_budgets(examiner_t *examiner)
{
    const budgets_t *budgets = &examiner->options->budgets;
    const bool rigged = !examiner->options->given && examiner->puppet.has_skin;
    const struct {
        const char *code, *what;
        int count, most;
        const char *command, *option;
    } rows[] = {
        {"over_triangle_budget", "triangles", examiner->gathered.soup.triangle_count, budgets->triangles, "retopo",
         "--faces"},
        {"over_joint_budget", "joints", rigged ? examiner->puppet.bone_count : 0, budgets->joints, "rig",
         "--max-joints"},
        {"over_influence_budget", "joints on one vertex",
         rigged && budgets->influences ? most_influences(examiner->scratch, examiner->document) : 0,
         budgets->influences, "convert", "--influences"},
        {"over_texture_budget", "pixels along a texture", longest_texture_side(examiner->document), budgets->texture,
         "convert", "--max-texture"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (!rows[i].most || rows[i].count <= rows[i].most)
            continue;
        const int wanted = i ? rows[i].most : rows[i].most / 2; // a face is two triangles
        examiner_raise(examiner,
                       (concern_t){rows[i].code, NULL,
                                   arena_format(examiner->arena, "the model has %d %s, and the budget is %d",
                                                rows[i].count, rows[i].what, rows[i].most),
                                   examiner_command(examiner, rows[i].command,
                                                    arena_format(examiner->scratch, "%s %d", rows[i].option, wanted)),
                                   STATUS_REVISE, (float)rows[i].count, (float)rows[i].most, .trial = -1});
    }
}
