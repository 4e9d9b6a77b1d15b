#include "front/front.h"

#include "base/number.h"
#include "base/text.h"

#include <assert.h>

void words_append(arena_t *arena, words_t *words, words_t more)
{
    for (int i = 0; i < more.count; i++)
        PUSH(arena, *words, more.items[i]);
}

void words_to_json(arena_t *arena, json_t *list, words_t words)
{
    for (int i = 0; i < words.count; i++)
        json_put_string(arena, list, NULL, words.items[i]);
}

words_t words_from_json(arena_t *arena, const json_t *list)
{
    words_t words = {0};
    for (int i = 0; i < json_count(list); i++)
        PUSH(arena, words, json_string(json_at(list, i), ""));
    return words;
}

static const sinew_option_info *own_option(const front_t *front, const char *name)
{
    int index = 0;
    while (!text_equal(front->options[index].name, name)) {
        index++;
        assert(index < front->option_count);
    }
    return &front->options[index];
}

words_t front_texts(const front_call_t *call, const char *name)
{
    words_t values = {0};
    for (int i = 0; i < call->given.count; i++)
        if (call->given.items[i].option == own_option(call->front, name))
            PUSH(call->arena, values, call->given.items[i].value);
    return values;
}

const char *front_text(const front_call_t *call, const char *name)
{
    const words_t values = front_texts(call, name);
    return values.count ? values.items[values.count - 1] : own_option(call->front, name)->preset;
}

int front_number(const front_call_t *call, const char *name)
{
    const char *text = front_text(call, name);
    int value = 0;
    if (text)
        number_parse_int(text, text + strlen(text), &value);
    return value;
}

bool front_flag(const front_call_t *call, const char *name)
{
    return front_texts(call, name).count > 0;
}

void require_ok(context_t *context, sinew_status status)
{
    if (status != SINEW_OK)
        fail(context, (failure_t)status, "%s", sinew_context_error(context));
}

const sinew_stage_info *stage_called(const char *name)
{
    int index = 0;
    while (sinew_stage_at(index) && !text_equal(sinew_stage_at(index)->name, name))
        index++;
    return sinew_stage_at(index);
}

const sinew_option_info *stage_option_at(const sinew_stage_info *stage, int index)
{
    const sinew_stage_info *owner = stage;
    for (int next = 0; owner; owner = sinew_stage_lender(stage, next++))
        for (int i = 0; sinew_stage_option(owner, i); i++)
            if (index-- == 0)
                return sinew_stage_option(owner, i);
    return NULL;
}

const sinew_option_info *stage_option_called(const sinew_stage_info *stage, const char *name)
{
    const sinew_stage_info *owner = stage;
    for (int next = 0; owner; owner = sinew_stage_lender(stage, next++))
        for (int i = 0; sinew_stage_option(owner, i); i++)
            if (text_equal(sinew_stage_option(owner, i)->name, name))
                return sinew_stage_option(owner, i);
    return NULL;
}

bool stage_writes(const sinew_stage_info *stage)
{
    return sinew_stage_product(stage) != SINEW_PRODUCT_REPORT;
}

static void destroy_options(void *options)
{
    sinew_options_destroy(options);
}

void options_to_words(arena_t *arena, const sinew_stage_info *stage, given_options_t options, words_t *words)
{
    context_t *context = arena_context(arena);
    arena_t *scratch = arena_open(arena);
    sinew_options *trial = NULL;
    require_ok(context, sinew_options_create(context, stage->name, &trial));
    arena_adopt(scratch, trial, destroy_options);
    for (int i = 0; i < options.count; i++) {
        const char *name = options.items[i].option->name, *value = options.items[i].value;
        require_ok(context, sinew_options_set(trial, name, value));
        PUSH(arena, *words, arena_format(arena, "--%s%s%s", name, value ? "=" : "", value ? value : ""));
    }
    arena_close(scratch);
}
