#include "run/recipe/facts.h"

#include "base/text.h"
#include "body/plan_names.h"
#include "io/formats.h"
#include "run/value.h"

enum { MOST_CONDITIONS = 256 };

// The value of one of convert's or inspect's options that is a number or a choice; 0 if it is not set.
static int wished_number(const chain_t *chain, const char *name)
{
    const wish_t *wish = wish_named(&chain->wishes, name);
    int value = 0;
    if (wish)
        value_store(chain->scratch, &wish->option->info, wish_text(wish), &value);
    return value;
}

const checklist_t *facts_checklist(facts_t *facts)
{
    const chain_t *start = facts->start;
    if (!facts->checklist) {
        const checklist_options_t options = {.kind = wished_number(start, "kind")};
        const checklist_t list = checklist_make(start->scratch, start->document, &options);
        facts->checklist = COPY(start->scratch, checklist_t, &list, 1);
    }
    return facts->checklist;
}

static bool fails_check(facts_t *facts, const char *id)
{
    const check_t *check = checklist_find(facts_checklist(facts), id);
    return check && check->count && check->weight != VERDICT_READY;
}

static bool is_rigged(facts_t *facts)
{
    return assets_of(facts->start->document) & ASSET_WEIGHTS;
}

static bool is_weighted(facts_t *facts)
{
    const document_t *document = facts->start->document;
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].mesh >= 0 && document->nodes.items[n].skin >= 0)
            return true;
    return false;
}

static bool is_animated(facts_t *facts)
{
    return assets_of(facts->start->document) & ASSET_CLIPS;
}

static bool is_over_budget(facts_t *facts)
{
    const int budget = wished_number(facts->start, "budget");
    return budget && document_triangle_count(facts->start->scratch, facts->start->document) > budget;
}

static bool has_usable_uvs(facts_t *facts)
{
    return (assets_of(facts->start->document) & ASSET_UVS) && !fails_check(facts, "uv_stretch");
}

static bool has_good_topology(facts_t *facts)
{
    return !fails_check(facts, "topology") && !fails_check(facts, "joint_loops");
}

static bool can_move(facts_t *facts)
{
    const format_t *format = format_to_write(arena_format(facts->start->scratch, "model%s", facts->start->extension));
    return format && !format->still;
}

static const struct {
    const char *key;
    bool (*holds)(facts_t *facts);
    const char *yes, *no;
} QUESTIONS[] = {
    {"rigged", is_rigged, "it has a rig", "it has no rig"},
    {"weighted", is_weighted, "a mesh follows its skeleton", "no mesh follows a skeleton"},
    {"animated", is_animated, "it has clips", "it has no clips"},
    {"over_budget", is_over_budget, "it is over the budget", "it is within the budget"},
    {"usable_uvs", has_usable_uvs, "its UVs are usable", "it has no usable UVs"},
    {"good_topology", has_good_topology, "its edges are well laid", "its edges are poorly laid"},
    {"format_moves", can_move, "the format holds motion", "the format holds no motion"},
};

typedef enum { ASK_KIND, ASK_PLAN, ASK_WITH, ASK_WITHOUT, ASK_AFTER, ASK_UNLESS_AFTER, ASK_COUNT } asking_t;
static const char *const ASKINGS[ASK_COUNT] = {"kind", "plan", "with", "without", "after", "unless_after"};

// Where a list may stand, one item stands for a list of one.
static int count_of(form_t form)
{
    return json_kind(form.json) == JSON_ARRAY ? form_count(form, MOST_CONDITIONS) : form.json != NULL;
}

static form_t item_of(form_t form, int index)
{
    return json_kind(form.json) == JSON_ARRAY ? form_item(form, index) : form;
}

static const char *option_name(arena_t *arena, const char *word)
{
    return text_copy(arena, word, strcspn(word, "="));
}

static void check_word(form_t form, asking_t asking, const char *const *earlier)
{
    const char *word = json_string(form.json, NULL);
    if (!word)
        form_fail(form, "expected text, or a list of texts");
    if (asking == ASK_WITH || asking == ASK_WITHOUT) {
        spelling_t spelling = {.word = option_name(form.arena, word)};
        if (!command_option(&run_stage, spelling.word, &spelling))
            form_fail(form, "unknown option '%s'; %s", spelling.word,
                      spelling_advice(form.arena, &spelling, "name it without its dashes"));
    } else if (asking == ASK_KIND || asking == ASK_PLAN) {
        form_word(form, ASKINGS[asking], word, (asking == ASK_KIND ? kind_choices : plan_choices) + 1);
    } else {
        form_word(form, "earlier step", word, earlier + 1);
    }
}

void conditions_check(form_t when, const char *const *earlier)
{
    const char *keys[ASK_COUNT + COUNT_OF(QUESTIONS) + 1] = {0};
    memcpy(keys, ASKINGS, sizeof ASKINGS);
    for (int q = 0; q < COUNT_OF(QUESTIONS); q++)
        keys[ASK_COUNT + q] = QUESTIONS[q].key;
    for (int c = 0; c < count_of(when); c++) {
        const form_t condition = item_of(when, c);
        form_allow(condition, keys);
        for (int q = 0; q < COUNT_OF(QUESTIONS); q++)
            form_flag(condition, QUESTIONS[q].key, false);
        for (asking_t asking = 0; asking < ASK_COUNT; asking++) {
            const form_t words = form_field(condition, ASKINGS[asking]);
            for (int w = 0; w < count_of(words); w++)
                check_word(item_of(words, w), asking, earlier);
        }
    }
}

// "name", or "name=value".
static bool is_wished(const chain_t *chain, const char *word)
{
    const char *text = wish_text(wish_named(&chain->wishes, option_name(chain->scratch, word)));
    return text && (!strchr(word, '=') || text_equal(text, strchr(word, '=') + 1));
}

// The kind or the plan.
static const char *nature(facts_t *facts, asking_t asking, const char *plan)
{
    if (asking == ASK_PLAN && plan)
        return plan;
    const model_kind_t *kind = &facts_checklist(facts)->kind;
    if (asking == ASK_KIND || kind->kind != KIND_DEFORMING)
        return kind_name(kind->kind);
    const char *wished = wish_text(wish_named(&facts->start->wishes, "plan"));
    return wished && !text_equal(wished, "auto") ? wished : plan_name(kind->plan);
}

// A list holds if any of its words does, and is negated as a whole.
static const char *word_objection(facts_t *facts, asking_t asking, form_t words, const char *plan)
{
    arena_t *arena = words.arena;
    const bool of_nature = asking <= ASK_PLAN, of_option = asking == ASK_WITH || asking == ASK_WITHOUT;
    const char *word = NULL;
    bool found = false;
    for (int w = 0; w < count_of(words) && !found; w++) {
        word = json_string(item_of(words, w).json, "");
        if (of_nature)
            found = text_equal(word, nature(facts, asking, plan));
        else
            found =
                of_option ? is_wished(facts->start, word) : text_index(word, facts->ran.items, facts->ran.count) >= 0;
    }
    if (!word || found != (asking == ASK_WITHOUT || asking == ASK_UNLESS_AFTER))
        return NULL;
    if (of_nature)
        return arena_format(arena, "it is %s", nature(facts, asking, plan));
    return of_option ? arena_format(arena, "--%s is %s", word, found ? "set" : "not set")
                     : arena_format(arena, "%s %s", word, found ? "runs" : "is skipped");
}

// The first entry that does not hold, so a recipe's author decides which reason is given.
static const char *objection(facts_t *facts, form_t condition, const char *plan)
{
    const char *said = NULL;
    for (json_member_t entry = json_first(condition.json); entry.key && !said; entry = json_next(entry)) {
        const int asking = text_index(entry.key, ASKINGS, ASK_COUNT);
        if (asking >= 0)
            said = word_objection(facts, (asking_t)asking, form_field(condition, entry.key), plan);
        for (int q = 0; q < COUNT_OF(QUESTIONS); q++)
            if (text_equal(entry.key, QUESTIONS[q].key) &&
                QUESTIONS[q].holds(facts) != json_boolean(entry.value, false))
                said = json_boolean(entry.value, false) ? QUESTIONS[q].no : QUESTIONS[q].yes;
    }
    return said;
}

const char *conditions_objection(facts_t *facts, form_t when, const char *plan)
{
    const char *all = NULL;
    for (int c = 0; c < count_of(when); c++) {
        const char *one = objection(facts, item_of(when, c), plan);
        if (!one)
            return NULL;
        if (!all || !strstr(all, one))
            all = all ? arena_format(when.arena, "%s; %s", all, one) : one;
    }
    return all;
}
