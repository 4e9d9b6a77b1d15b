// JSON trees, over json-c. A tree belongs to the arena that its root was made in.
//
// NULL is both JSON's null and a missing value, and every reader accepts it, so look-ups can be chained.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct json_object json_t;

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } json_kind_t;

typedef struct {
    int nesting;
    size_t memory; // bytes that the tree may take
} json_limits_t;

#define JSON_DEFAULT_LIMITS ((json_limits_t){.nesting = 256, .memory = (size_t)1 << 30U})

// Fails with the line and column, but no file name.
json_t *json_parse(arena_t *arena, bytes_t text, json_limits_t limits);

// Always valid: bytes that are not UTF-8 become U+FFFD.
char *json_print(arena_t *arena, const json_t *value, bool indented);

json_kind_t json_kind(const json_t *value);
const json_t *json_get(const json_t *object, const char *key);
bool json_has(const json_t *object, const char *key); // even if its value is null
const json_t *json_at(const json_t *array, int index);
int json_count(const json_t *array); // 0 for anything but an array

// Each returns `fallback` for a value of another kind. A number may be NaN or infinite.
bool json_boolean(const json_t *value, bool fallback);
double json_number(const json_t *value, double fallback);
const char *json_string(const json_t *value, const char *fallback);

// for (json_member_t member = json_first(object); member.key; member = json_next(member))
typedef struct {
    const char *key;
    const json_t *value;
    const void *entry;
} json_member_t;

json_member_t json_first(const json_t *object);
json_member_t json_next(json_member_t member);

json_t *json_new_object(arena_t *arena);
json_t *json_new_array(arena_t *arena);

// A copy to edit; a new object if `value` is not one.
json_t *json_copy_object(arena_t *arena, const json_t *value);

// Each sets `key` in an object or, with a NULL key, appends to an array. Numbers that are not finite become null.
json_t *json_put_object(arena_t *arena, json_t *parent, const char *key);
json_t *json_put_array(arena_t *arena, json_t *parent, const char *key);
json_t *json_put_copy(arena_t *arena, json_t *parent, const char *key, const json_t *value);
void json_put_bool(arena_t *arena, json_t *parent, const char *key, bool value);
void json_put_int(arena_t *arena, json_t *parent, const char *key, int64_t value);
void json_put_double(arena_t *arena, json_t *parent, const char *key, double value);
void json_put_float(arena_t *arena, json_t *parent, const char *key, float value); // in a float's few digits
void json_put_floats(arena_t *arena, json_t *parent, const char *key, const float *values, int count);
void json_put_string(arena_t *arena, json_t *parent, const char *key, const char *value); // NULL becomes null

// The object or array under `key`, made if there is none.
json_t *json_open_object(arena_t *arena, json_t *parent, const char *key);
json_t *json_open_array(arena_t *arena, json_t *parent, const char *key);

void json_remove(json_t *object, const char *key);
