#include "motion/animate/script.h"

#include "base/builtin.h"
#include "base/path.h"
#include "base/text.h"
#include "body/plan_names.h"
#include "motion/animate/carriage.h"

enum { CLIP_FILE_VERSION = 1, MOST_VARIANTS = 256, MOST_WORDS = 64 };
static const float UPRIGHT_TRUNK = 0.3f; // an ape's is more so, and a dinosaur's less
static const char *const MAKERS[] = {[MAKER_GAIT] = "gait",     [MAKER_FLIGHT] = "flight", [MAKER_WAVE] = "wave",
                                     [MAKER_ACTION] = "action", [MAKER_PROP] = "prop",     NULL};

bytes_t clip_file_text(const char *name)
{
    return text_equal(name, "moods") || strchr(name, '/') ? (bytes_t){0} : builtin_file("clips/%s.json", name);
}

clip_file_names_t clip_file_names(arena_t *arena)
{
    clip_file_names_t names = {0};
    for (const builtin_t *file = builtin_files; file->name; file++)
        if (text_starts_with(file->name, "clips/") && clip_file_text(path_stem(arena, file->name)).size)
            PUSH(arena, names, path_stem(arena, file->name));
    return names;
}

form_t clip_file_checked(form_t file)
{
    form_allow(file, (const char *[]){"version", "about", "terms", "faster", "variants", NULL});
    (void)form_whole(file, "version", 1, CLIP_FILE_VERSION, CLIP_FILE_VERSION);
    if (!form_count(form_field(file, "variants"), MOST_VARIANTS))
        form_fail(file, "a clip file needs \"variants\"; --save-clip writes one to start from");
    return file;
}

form_t clip_file_open(arena_t *arena, const char *path, bytes_t text)
{
    return clip_file_checked(form_open(arena, path, text, "a clip file", CLIP_FILE_VERSION));
}

form_t clip_file_builtin(arena_t *arena, const char *name)
{
    const bytes_t text = clip_file_text(name);
    return text.size ? clip_file_open(arena, arena_format(arena, "%s.json", name), text) : (form_t){.arena = arena};
}

// With the keys of the earlier variant that it is like, but for those that say whom it suits.
static form_t variant_in_full(arena_t *arena, form_t variant, const form_t *earlier, int count)
{
    static const char *const OWN[] = {"name", "plans", "needs", "slowest", "fastest"};
    if (json_kind(variant.json) != JSON_OBJECT)
        form_fail(variant, "expected an object in braces");
    const char *like = form_text(variant, "like", NULL);
    if (!like)
        return variant;
    for (int i = 0; i < count; i++) {
        if (!text_equal(form_text(earlier[i], "name", NULL), like))
            continue;
        json_t *full = json_copy_object(arena, variant.json);
        for (json_member_t member = json_first(earlier[i].json); member.key; member = json_next(member))
            if (!json_has(full, member.key) && text_index(member.key, OWN, COUNT_OF(OWN)) < 0)
                json_put_copy(arena, full, member.key, member.value);
        return (form_t){arena, variant.place, full};
    }
    form_fail(variant, "\"like\" names no earlier variant; give one \"name\": \"%s\"", like);
}

static bool suits_plan(form_t plans, const char *plan)
{
    const char *known[PLAN_COUNT + 3] = {[PLAN_COUNT] = "mechanical", [PLAN_COUNT + 1] = "static"};
    for (plan_t p = 0; p < PLAN_COUNT; p++)
        known[p] = plan_name(p);
    bool suits = !plans.json;
    for (int i = 0; i < form_count(plans, MOST_WORDS); i++)
        suits |= text_equal(known[form_word(plans, "plan", json_string(json_at(plans.json, i), ""), known)], plan);
    return suits;
}

static bool meets_needs(form_t needs, const performer_t *performer)
{
    bool meets = true;
    for (int i = 0; i < form_count(needs, MOST_WORDS); i++) {
        const char *need = json_string(json_at(needs.json, i), "");
        role_t role;
        if (text_equal(need, "upright"))
            meets &= performer && trunk_uprightness(&performer->puppet, performer->stand) > UPRIGHT_TRUNK;
        else if (text_equal(need, "footless"))
            meets &= performer && !performer_has_feet(performer);
        else if (role_parse(need, &role))
            meets &= performer && puppet_bone(&performer->puppet, role) >= 0;
        else
            form_fail(form_item(needs, i), "expected \"upright\", \"footless\" or a role, such as \"wing[0].left[0]\"");
    }
    return meets;
}

static clip_terms_t terms_over(arena_t *arena, form_t owner, clip_terms_t base)
{
    const form_t terms = form_field(owner, "terms");
    form_allow(terms, (const char *[]){TERMS_KEYS, NULL});
    return terms_parse(arena, terms, base);
}

static script_t script_of(arena_t *arena, form_t file, form_t variant, maker_t maker, const intent_t *intent)
{
    script_t script = {maker, variant, terms_over(arena, variant, terms_over(arena, file, (clip_terms_t){0}))};
    script.terms.loop = intent_loops(intent, script.terms.loop);
    if (intent->state)
        script.terms.state = arena_format(arena, "%s", intent->state);
    return script;
}

bool script_choose(arena_t *arena, form_t file, const cast_t *cast, const intent_t *intent, script_t *script)
{
    const form_t list = form_field(file, "variants");
    const float froude = cast->performer ? square(intent->speed) / (GRAVITY * cast->performer->leg_length) : 0;
    form_t *variants = NEW(arena, form_t, json_count(list.json));
    bool found = false;
    for (int i = 0; i < json_count(list.json); i++) {
        const form_t variant = variants[i] = variant_in_full(arena, form_item(list, i), variants, i);
        const int maker = form_choice(variant, "maker", MAKERS, -1);
        if (maker < 0)
            form_fail(variant, "a variant needs a \"maker\", such as \"gait\"");
        if (!suits_plan(form_field(variant, "plans"), cast->plan) ||
            !meets_needs(form_field(variant, "needs"), cast->performer) || (maker != MAKER_PROP && !cast->performer))
            continue;
        *script = script_of(arena, file, variant, (maker_t)maker, intent);
        found = true;
        if (intent->speed == 0 || (froude >= form_number(variant, "slowest", 0, 1e6, 0) &&
                                   froude <= form_number(variant, "fastest", 0, 1e6, INFINITY)))
            return true;
    }
    const char *faster = form_text(file, "faster", NULL);
    if (faster && !clip_file_text(faster).size)
        form_fail(file, "\"faster\" must name a built-in clip, such as \"run\"");
    if (found && faster)
        (void)script_choose(arena, clip_file_builtin(arena, faster), cast, intent, script);
    return found;
}
