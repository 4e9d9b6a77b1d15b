// Checked reading of the JSON files that users write: hints, profiles, recipes and the like. A form knows its place in
// its file, so that every failure can name it: "hero.json: joints[2]: ...".
#pragma once

#include "base/json.h"

typedef struct {
    arena_t *arena;
    const char *place;
    const json_t *json; // NULL where the file has nothing, and then every field is absent
} form_t;

// The file must be an object with a "version" from 1 to `version`. `kind` is for messages: "a hints file".
form_t form_open(arena_t *arena, const char *path, bytes_t text, const char *kind, int version);

_Noreturn void form_fail(form_t form, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails unless the form is absent, or an object with no other keys. Lists of words end with NULL.
void form_allow(form_t form, const char *const *keys);

// The word's position among `words`. Fails, with the nearest, if it has none.
int form_word(form_t form, const char *kind, const char *word, const char *const *words);

form_t form_field(form_t form, const char *key);
form_t form_item(form_t list, int index);
int form_count(form_t list, int most); // fails unless it is absent or a list

// Each gives the fallback for a field that is absent, and fails for one of another kind or out of range.
const char *form_text(form_t form, const char *key, const char *fallback);
bool form_flag(form_t form, const char *key, bool fallback);
double form_number(form_t form, const char *key, double low, double high, double fallback);
int form_whole(form_t form, const char *key, int low, int high, int fallback);
int form_choice(form_t form, const char *key, const char *const *choices, int fallback);

// Returns false, and leaves the values, if the field is absent.
bool form_numbers(form_t form, const char *key, float *values, int count);
