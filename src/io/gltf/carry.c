#include "io/gltf/carry.h"

#include "base/text.h"
#include "io/gltf/schema.h"

static bool is_among(const char *key, const char *words)
{
    const size_t length = strlen(key);
    for (const char *at = words; length && (at = strstr(at, key)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static void carry_extensions(arena_t *arena, json_t *object, const json_t *extensions)
{
    for (json_member_t member = json_first(extensions); member.key; member = json_next(member))
        if (!extension_is_unpacked(member.key) && json_kind(member.value) == JSON_OBJECT)
            json_put_copy(arena, json_open_object(arena, object, "extensions"), member.key, member.value);
}

static void carry_extras(arena_t *arena, json_t *object, const json_t *extras)
{
    json_t *copy = json_put_copy(arena, object, "extras", extras);
    json_remove(copy, "sinew");
    if (json_get(extras, "sinew") && !json_first(copy).key)
        json_remove(object, "extras");
}

void carry_members(arena_t *arena, json_t *object, const json_t *source, const char *modelled)
{
    for (json_member_t member = json_first(source); member.key; member = json_next(member)) {
        const json_kind_t kind = json_kind(member.value);
        if (kind == JSON_NULL || is_among(member.key, modelled) ||
            (text_equal(member.key, "name") && kind != JSON_STRING))
            continue;
        if (text_equal(member.key, "extensions"))
            carry_extensions(arena, object, member.value);
        else if (text_equal(member.key, "extras"))
            carry_extras(arena, object, member.value);
        else if (kind != JSON_ARRAY || json_count(member.value))
            json_put_copy(arena, object, member.key, member.value);
    }
}

json_t *carry_object(arena_t *arena, json_t *parent, const char *key, const json_t *source, const char *modelled)
{
    json_t *object = json_put_object(arena, parent, key);
    carry_members(arena, object, source, modelled);
    return object;
}

json_t *carry_element(arena_t *arena, json_t *parent, const char *list, const char *name, const json_t *source,
                      const char *modelled)
{
    json_t *object = json_put_object(arena, json_open_array(arena, parent, list), NULL);
    if (name)
        json_put_string(arena, object, "name", name);
    carry_members(arena, object, source, modelled);
    return object;
}

// Extras that are not an object move into one, as its "value".
json_t *own_extras(arena_t *arena, json_t *object)
{
    const json_t *old = json_get(object, "extras");
    if (old && json_kind(old) != JSON_OBJECT) {
        json_t *wrapped = json_new_object(arena);
        json_put_copy(arena, wrapped, "value", old);
        json_put_copy(arena, object, "extras", wrapped);
    }
    return json_open_object(arena, json_open_object(arena, object, "extras"), "sinew");
}
