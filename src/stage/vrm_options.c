#include "stage/vrm_options.h"

#include "base/spelling.h"
#include "base/text.h"

const char *const vrm_version_choices[] = {"1.0", "0.x", NULL};
const char *const vrm_licence_choices[] = {"keep", "reserved", "cc0", "cc-by", "cc-by-nc", NULL};

static unsigned permit_called(arena_t *arena, const char *word)
{
    static const char *const NAMES[VRM_PERMIT_COUNT] = {"everyone",       "licensees",    "profit",   "commercial",
                                                        "redistribution", "modification", "violence", "sexual",
                                                        "political",      "antisocial",   "no-credit"};
    spelling_t spelling = {.word = word};
    for (unsigned i = 0; i < VRM_PERMIT_COUNT; i++) {
        if (text_equal_any_case(word, NAMES[i]))
            return 1U << i;
        spelling_offer(&spelling, NAMES[i]);
    }
    fail(arena_context(arena), FAILURE_USAGE, "--permit: unknown use '%s'; %s", word,
         spelling_advice(arena, &spelling, "--help lists them"));
}

const vrm_options_t *vrm_options_of(arena_t *arena, const vrm_settings_t *settings)
{
    vrm_options_t *options = COPY(arena, vrm_options_t, &settings->given, 1);
    for (const char *at = settings->permit; at && *(at += strspn(at, ", ")); at += strcspn(at, ", "))
        options->permits |= permit_called(arena, text_copy(arena, at, strcspn(at, ", ")));
    if (settings->hints)
        options->face = hints_parse(arena, settings->hints->path, settings->hints->bytes).face;
    return options;
}
