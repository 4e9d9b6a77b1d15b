#include "run/target.h"

#include "base/builtin.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "run/settings.h"
#include "run/value.h"

enum { TARGET_VERSION = 1, MOST_VALUES = 4096 };

typedef struct {
    arena_t *arena;
    wishes_given_t *wishes;
    const option_t *option;
    const char *text;
} adding_t;

static void add(void *argument)
{
    const adding_t *adding = argument;
    wish_add(adding->arena, adding->wishes, adding->option, adding->text);
}

static const char *text_of(form_t value, const sinew_option_info *option, const char *folder)
{
    if (json_kind(value.json) == JSON_BOOL || json_kind(value.json) == JSON_NUMBER)
        return json_print(value.arena, value.json, false);
    if (json_kind(value.json) != JSON_STRING)
        form_fail(value, "expected text, a number, true or false");
    const char *text = json_string(value.json, "");
    const bool is_path = option->type == SINEW_OPTION_MODEL || option->type == SINEW_OPTION_FOLDER ||
                         option->type == SINEW_OPTION_OUTPUT ||
                         (option->type == SINEW_OPTION_FILE && !value_is_choice(option, text));
    return is_path && *text && !path_is_absolute(text) ? path_join(value.arena, folder, text) : text;
}

wish_t *wish_from_form(arena_t *arena, wishes_given_t *wishes, const option_t *option, form_t value, const char *folder)
{
    context_t *context = arena_context(arena);
    const bool listed = option->info.repeats && json_count(value.json);
    for (int i = 0; i < (listed ? form_count(value, MOST_VALUES) : 1); i++) {
        adding_t adding = {arena, wishes, option, text_of(listed ? form_item(value, i) : value, &option->info, folder)};
        if (!context_try(context, add, &adding))
            fail(context, context->failure == FAILURE_USAGE ? FAILURE_INPUT : context->failure, "%s: %s", value.place,
                 context->message);
    }
    return wish_named(wishes, option->info.name);
}

static wishes_given_t read_target(arena_t *arena, const input_file_t *file)
{
    const bytes_t text = file->choice >= 0 ? builtin_file("targets/%s.json", file->path) : file->bytes;
    const form_t target = form_open(arena, file->path, text, "a target", TARGET_VERSION);
    wishes_given_t wishes = {0};
    for (json_member_t member = json_first(target.json); member.key; member = json_next(member)) {
        if (text_equal(member.key, "version") || text_equal(member.key, "about"))
            continue;
        spelling_t spelling = {.word = member.key};
        const option_t *option = any_option(member.key, &spelling);
        if (!option)
            form_fail(target, "unknown key '%s'; %s", member.key,
                      spelling_advice(arena, &spelling, "a key is the name of an option, without its dashes"));
        if (option->info.common || option->info.type == SINEW_OPTION_OUTPUT || text_equal(member.key, "target"))
            form_fail(target, "a target cannot set '%s'; give --%s on the command line", member.key, member.key);
        wish_from_form(arena, &wishes, option, form_field(target, member.key), path_folder(arena, file->path))
            ->implied = true;
    }
    return wishes;
}

static bool overridden(arena_t *arena, const wishes_given_t *wishes, const char *name)
{
    for (int i = 0; i < wishes->count; i++) {
        const char *names = wishes->items[i].option->overrides;
        if (names && wish_text(&wishes->items[i]) &&
            strstr(arena_format(arena, " %s ", names), arena_format(arena, " %s ", name)))
            return true;
    }
    return false;
}

void target_apply(chain_t *chain)
{
    arena_t *arena = chain->scratch;
    const wish_t *target = wish_named(&chain->wishes, "target");
    if (!target)
        return;
    const wishes_given_t implied = read_target(arena, open_input(chain, &target->option->info, wish_text(target)));
    for (int i = 0; i < implied.count; i++) {
        const char *name = implied.items[i].option->info.name;
        if (!wish_named(&chain->wishes, name) && !overridden(arena, &chain->wishes, name) &&
            !overridden(arena, &implied, name))
            PUSH(arena, chain->wishes, implied.items[i]);
    }
}
