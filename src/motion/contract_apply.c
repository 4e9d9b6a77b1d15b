#include "base/text.h"
#include "motion/contract.h"
#include "pose/take.h"

enum { MOST_CLIPS = 4096, MOST_JOINTS = 1 << 16, FASTEST_RATE = 1000 };

static void check_skeleton_keys(form_t skeleton)
{
    form_allow(skeleton, (const char *[]){"plan", "units", "up", "forward", "root", "influences", "joints", NULL});
    (void)form_choice(skeleton, "units", (const char *[]){"m", NULL}, 0);
    const form_t joints = form_field(skeleton, "joints");
    for (int j = 0; j < form_count(joints, MOST_JOINTS); j++) {
        const form_t joint = form_item(joints, j);
        form_allow(joint, (const char *[]){"name", "parent", "role", "position", "rotation", NULL});
        if (!form_text(joint, "name", NULL))
            form_fail(joint, "a joint needs a \"name\"");
    }
}

form_t contract_open(arena_t *arena, const char *path, bytes_t text)
{
    const form_t contract = form_open(arena, path, text, "a contract", CONTRACT_VERSION);
    form_allow(contract, (const char *[]){"version", "clips", "skeleton", NULL});
    check_skeleton_keys(form_field(contract, "skeleton"));
    const form_t clips = form_field(contract, "clips");
    for (int c = 0; c < form_count(clips, MOST_CLIPS); c++) {
        const form_t clip = form_item(clips, c);
        form_allow(clip, (const char *[]){"name", "from", "fps", "range", TERMS_KEYS, NULL});
        const char *name = form_text(clip, "name", "");
        if (!*name)
            form_fail(clip, "a clip needs a \"name\"");
        for (int other = 0; other < c; other++)
            if (text_equal(json_string(json_get(json_at(clips.json, other), "name"), NULL), name))
                form_fail(clip, "clips[%d] is named '%s' too; rename one", other, name);
    }
    return contract;
}

static int source_of(const document_t *document, form_t entry)
{
    const char *name = form_text(entry, "name", NULL), *from = form_text(entry, "from", name);
    const int found = clip_with_label(entry.arena, document, from);
    if (found >= 0)
        return found;
    const char **labels = NEW(entry.arena, const char *, document->clips.count + 1);
    for (int c = 0; c < document->clips.count; c++)
        labels[c] = clip_label(entry.arena, document, c);
    if (!document->clips.count)
        form_fail(entry, "the model has no clips, so none named '%s'", from);
    return form_word(entry, "clip", from, labels);
}

static clip_t cut_clip(arena_t *arena, const document_t *document, const clip_t *clip, float rate, const float range[2])
{
    arena_t *scratch = arena_open(arena);
    const take_t take = take_at_rest(scratch, document, (int)(range[1] - range[0]) + 1, rate);
    for (int f = 0; f < take.frame_count; f++)
        pose_play(&take.frames[f], clip, (range[0] + (float)f) / rate);
    clip_t cut = clip_of_take(arena, document, &take, NULL);
    cut.source = clip->source;
    arena_close(scratch);
    return cut;
}

static bool states_terms(form_t entry)
{
    static const char *const KEYS[] = {TERMS_KEYS};
    for (int i = 0; i < COUNT_OF(KEYS); i++)
        if (json_has(entry.json, KEYS[i]))
            return true;
    return false;
}

static clip_t clip_of_entry(arena_t *arena, const document_t *document, const clip_t *source, form_t entry)
{
    const float rate = (float)form_number(entry, "fps", 1, FASTEST_RATE, clip_frame_rate(source));
    const float duration = clip_duration(source), last = roundf(duration * rate);
    float range[2] = {0, last};
    form_numbers(entry, "range", range, 2);
    const bool whole = range[0] == 0 && range[1] == last;
    if (!whole && (range[0] < 0 || range[0] >= range[1] || range[1] > last || range[0] != floorf(range[0]) ||
                   range[1] != floorf(range[1])))
        form_fail(entry, "\"range\" must be a first and a later last frame, from 0 to %.0f", last);
    if (!whole)
        take_require_room(arena, document, source, rate);
    clip_terms_t *terms = NEW(arena, clip_terms_t, 1);
    *terms = terms_parse(arena, entry, source->terms ? *source->terms : (clip_terms_t){0});
    if (terms->events.count && terms->events.items[terms->events.count - 1].time > duration + 1 / rate)
        form_fail(entry, "the event '%s' comes after the clip's end; times are seconds, and it lasts %d ms",
                  terms->events.items[terms->events.count - 1].name, (int)lesser(1000 * duration, 1e9f));
    if (!whole)
        *terms = terms_between(arena, terms, duration, range[0] / rate, range[1] / rate);
    clip_t clip = whole ? *source : cut_clip(arena, document, source, rate, range);
    clip.name = arena_format(arena, "%s", form_text(entry, "name", NULL));
    clip.terms = source->terms || states_terms(entry) ? terms : NULL;
    return clip;
}

void contract_apply(arena_t *arena, document_t *document, form_t contract, findings_t *findings)
{
    const form_t entries = form_field(contract, "clips");
    if (!entries.json)
        return;
    const document_t *before = document_derive(contract.arena, document);
    bool *used = NEW(contract.arena, bool, before->clips.count);
    document->clips.count = 0;
    for (int c = 0; c < json_count(entries.json); c++) {
        const form_t entry = form_item(entries, c);
        const int source = source_of(before, entry);
        used[source] = true;
        PUSH(arena, document->clips, clip_of_entry(arena, before, &before->clips.items[source], entry));
    }
    for (int c = 0; c < before->clips.count; c++)
        if (!used[c])
            findings_add(findings, SEVERITY_INFO, "clip_dropped", "list it in the contract to keep it",
                         "the contract does not list the clip '%s', so it was dropped",
                         clip_label(contract.arena, before, c));
}
