#include "doc/clip_names.h"

#include "base/spelling.h"
#include "base/text.h"

enum { MOST_LISTED = 24 };

const char *clip_label(arena_t *arena, const document_t *document, int clip)
{
    const clip_t *clips = document->clips.items;
    const char *name = clips[clip].name;
    if (!name || !*name)
        return arena_format(arena, "clip_%d", clip);
    for (int i = 0; i < clip; i++)
        if (text_equal(clips[i].name, name))
            return arena_format(arena, "%s_%d", name, clip);
    return name;
}

int clip_with_label(arena_t *arena, const document_t *document, const char *label)
{
    for (int c = 0; c < document->clips.count; c++)
        if (text_equal(clip_label(arena, document, c), label))
            return c;
    return -1;
}

int clip_find(arena_t *arena, const document_t *document, const char *name)
{
    const int exact = clip_with_label(arena, document, name);
    if (exact >= 0)
        return exact;
    spelling_t spelling = {.word = name};
    const char *labels = "";
    for (int c = 0; c < document->clips.count; c++) {
        const char *label = clip_label(arena, document, c);
        if (text_equal_any_case(label, name) || text_equal(arena_format(arena, "%d", c), name))
            return c;
        spelling_offer(&spelling, label);
        if (c <= MOST_LISTED)
            labels = c < MOST_LISTED ? arena_format(arena, "%s%s '%s'", labels, c ? "," : "", label)
                                     : arena_format(arena, "%s and more", labels);
    }
    if (!document->clips.count)
        fail(arena_context(arena), FAILURE_INPUT, "the model has no clips, so none named '%s'; leave out --clip", name);
    fail(arena_context(arena), FAILURE_INPUT, "no clip is named '%s'; there are%s; %s", name, labels,
         spelling_advice(arena, &spelling, "choose one"));
}
