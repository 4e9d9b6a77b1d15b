// Most changes to the bytes of JSON only break its syntax. Where an input holds some, this changes one of its values.
#include "base/buffer.h"
#include "base/json.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { GLB_TEXT_AT = 20, LONGEST_TEXT = 64 };

typedef struct {
    arena_t *arena;
    uint32_t random;
    bytes_t input;
    buffer_t output;
    LIST(const json_t *) values;
    const json_t *chosen;
} mutation_t;

static int below(mutation_t *mutation, int count)
{
    mutation->random = mutation->random * 1664525U + 1013904223U;
    return (int)((mutation->random >> 8U) % (uint32_t)count);
}

static void list_values(mutation_t *mutation, const json_t *value)
{
    PUSH(mutation->arena, mutation->values, value);
    for (int i = 0; i < json_count(value); i++)
        list_values(mutation, json_at(value, i));
    for (json_member_t member = json_first(value); member.key; member = json_next(member))
        list_values(mutation, member.value);
}

static const json_t *any_value(mutation_t *mutation)
{
    return mutation->values.items[below(mutation, mutation->values.count)];
}

static void put_changed(mutation_t *mutation, json_t *parent, const char *key, const json_t *value)
{
    static const double ODD[] = {0, 1, -1, 2, 3, 0.5, 1e-9, 1e-38, 255, 65536, 2147483647, -2147483649.0, 3e38, 1e300};
    arena_t *arena = mutation->arena;
    const int way = below(mutation, 8);
    if (way == 0)
        return;
    if (way == 1 || (way == 2 && key)) {
        json_put_copy(arena, parent, key, any_value(mutation));
    } else if (json_kind(value) == JSON_STRING && way > 2) {
        char text[LONGEST_TEXT + 1] = "";
        const size_t length = strlen(strncpy(text, json_string(value, ""), LONGEST_TEXT));
        text[LLVMFuzzerMutate((uint8_t *)text, length, LONGEST_TEXT)] = 0;
        json_put_string(arena, parent, key, text);
    } else if (json_kind(value) == JSON_NUMBER && way > 2) {
        const double odd = ODD[below(mutation, COUNT_OF(ODD))], number = json_number(value, 0);
        json_put_double(arena, parent, key, way < 6 ? odd : way == 6 ? number * odd : number + below(mutation, 5) - 2);
    } else {
        const char *other_key = json_first(any_value(mutation)).key;
        json_put_copy(arena, parent, key, value);
        json_put_copy(arena, parent, key && other_key ? other_key : key, value);
    }
}

static void put_value(mutation_t *mutation, json_t *parent, const char *key, const json_t *value)
{
    if (value == mutation->chosen) {
        put_changed(mutation, parent, key, value);
    } else if (json_kind(value) == JSON_ARRAY) {
        json_t *copy = json_put_array(mutation->arena, parent, key);
        for (int i = 0; i < json_count(value); i++)
            put_value(mutation, copy, NULL, json_at(value, i));
    } else if (json_kind(value) == JSON_OBJECT) {
        json_t *copy = json_put_object(mutation->arena, parent, key);
        for (json_member_t member = json_first(value); member.key; member = json_next(member))
            put_value(mutation, copy, member.key, member.value);
    } else {
        json_put_copy(mutation->arena, parent, key, value);
    }
}

static void add_mutated(mutation_t *mutation, bytes_t text)
{
    const json_t *tree = json_parse(mutation->arena, text, (json_limits_t){32, 1U << 24U});
    json_t *holder = json_new_array(mutation->arena);
    list_values(mutation, tree);
    mutation->chosen = any_value(mutation);
    put_value(mutation, holder, NULL, tree);
    buffer_text(&mutation->output, json_print(mutation->arena, json_at(holder, 0), false));
}

// The JSON is a GLB's first chunk, or all that follows the first brace.
static void mutate(void *argument)
{
    mutation_t *mutation = argument;
    buffer_t *output = &mutation->output;
    const bytes_t input = mutation->input;
    const bool is_glb = bytes_match(input, 0, "glTF") && input.size >= GLB_TEXT_AT;
    const uint8_t *start = is_glb ? input.data + GLB_TEXT_AT : memchr(input.data, '{', input.size < 2 ? input.size : 2);
    if (!start)
        return;
    bytes_t text = bytes_after(input, (size_t)(start - input.data));
    uint32_t words[GLB_TEXT_AT / 4] = {0}; // mark, version, size, the text's size, its mark
    if (is_glb)
        memcpy(words, input.data, sizeof words);
    text.size = is_glb && words[3] < text.size ? words[3] : text.size;
    buffer_add(output, input.data, (size_t)(start - input.data));
    add_mutated(mutation, text);
    if (!is_glb)
        return;
    buffer_add(output, "   ", -output->size % 4);
    words[3] = (uint32_t)(output->size - GLB_TEXT_AT);
    buffer_add(output, text.data + text.size, input.size - GLB_TEXT_AT - text.size);
    words[2] = (uint32_t)output->size;
    memcpy(output->data, words, sizeof words);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    context_t context = {0};
    mutation_t mutation = {arena_create(&context), seed, .input = {data, size}};
    mutation.output.arena = mutation.arena;
    const bool done = below(&mutation, 8) && context_try(&context, mutate, &mutation) && mutation.output.size &&
                      mutation.output.size <= room;
    if (done)
        memcpy(data, mutation.output.data, mutation.output.size);
    arena_close(mutation.arena);
    return done ? mutation.output.size : LLVMFuzzerMutate(data, size, room);
}
