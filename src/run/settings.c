#include "run/settings.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "run/value.h"

const input_file_t *open_input(chain_t *chain, const sinew_option_info *option, const char *text)
{
    input_file_t file = {text, .choice = -1};
    if (value_is_choice(option, text))
        file.choice = value_choice(chain->scratch, option, text);
    else
        file.bytes = file_read(chain->arena, text, chain->reading.limits.file_size);
    if (file.choice < 0)
        PUSH(chain->scratch, *chain->reading.opened, text);
    return COPY(chain->scratch, input_file_t, &file, 1);
}

static const document_t *open_model(chain_t *chain, const char *path)
{
    for (int i = 0; chain->named_models && i < chain->named_models->count; i++)
        if (text_equal(chain->named_models->items[i].path, path))
            return chain->named_models->items[i].document;
    PUSH(chain->scratch, *chain->reading.opened, path);
    return io_read(chain->arena, path, &chain->reading, chain->findings);
}

void open_models(chain_t *chain, const char *path, input_models_t *models)
{
    folder_require_allowed(chain->scratch, path);
    const file_names_t names = file_list(chain->scratch, path);
    const int before = models->count;
    for (int i = 0; i < names.count; i++) {
        const char *inside = path_join(chain->scratch, path, names.items[i]);
        if (names.items[i][0] != '.' && io_can_read(inside) && file_exists(inside))
            PUSH(chain->scratch, *models, {inside, open_model(chain, inside)});
    }
    if (names.count && models->count == before)
        fail(arena_context(chain->scratch), FAILURE_INPUT, "%s: this folder has no file that Sinew reads; name another",
             path);
    if (!names.count)
        PUSH(chain->scratch, *models, {path, open_model(chain, path)});
}

bytes_t *open_output(chain_t *chain, const sinew_option_info *option, const char *path)
{
    for (int i = 0; i < chain->outputs.count; i++)
        if (text_equal(chain->outputs.items[i].option, option->name) && text_equal(chain->outputs.items[i].path, path))
            return chain->outputs.items[i].bytes;
    bytes_t *bytes = NEW(chain->scratch, bytes_t, 1);
    PUSH(chain->scratch, chain->outputs, {option->name, path, bytes});
    return bytes;
}

static void fill(chain_t *chain, const sinew_option_info *option, const char *text, void *field)
{
    if (option->type == SINEW_OPTION_MODEL && option->repeats)
        open_models(chain, text, field);
    else if (option->type == SINEW_OPTION_MODEL)
        *(const document_t **)field = open_model(chain, text);
    else if (option->type == SINEW_OPTION_FILE)
        *(const input_file_t **)field = open_input(chain, option, text);
    else if (option->type == SINEW_OPTION_OUTPUT)
        *(bytes_t **)field = open_output(chain, option, text);
    else
        value_store(chain->scratch, option, text, field);
}

static void record(arena_t *arena, json_t *history, const sinew_option_info *option, const wish_t *wish)
{
    const bool is_path = option->type == SINEW_OPTION_MODEL ||
                         (option->type == SINEW_OPTION_FILE && !value_is_choice(option, wish_text(wish)));
    if (option->type == SINEW_OPTION_FLAG || is_path) {
        json_put_bool(arena, history, option->name, true);
    } else if (option->repeats) {
        json_t *values = json_put_array(arena, history, option->name);
        for (int v = 0; v < wish->texts.count; v++)
            json_put_string(arena, values, NULL, wish->texts.items[v]);
    } else if (option->type != SINEW_OPTION_OUTPUT) {
        json_put_string(arena, history, option->name, wish_text(wish));
    }
}

taken_t take_settings(chain_t *chain, const stage_t *stage)
{
    char *settings = arena_alloc(chain->scratch, 1, stage->settings_size);
    taken_t taken = {.settings = settings, .history = json_new_object(chain->scratch)};
    for (int i = 0; i < stage->option_count; i++) {
        const option_t *option = &stage->options[i];
        wish_t *wish = wish_named(&chain->wishes, option->info.name);
        if (!wish || (option->once && wish->taken)) {
            if (option->info.preset)
                fill(chain, &option->info, option->info.preset, settings + option->field);
            continue;
        }
        wish->taken = true;
        if (!wish_text(wish))
            continue;
        for (int v = 0; v < wish->texts.count; v++)
            fill(chain, &option->info, wish->texts.items[v], settings + option->field);
        record(chain->scratch, taken.history, &option->info, wish);
        taken.brought |= option->brings;
    }
    return taken;
}
