// Carries over what an element's source holds and the document does not model.
#pragma once

#include "base/json.h"

// Copies the members of `source`, which may be NULL, but for those among the words of `modelled`, those that are null
// or an empty list, and extensions that reading unpacked.
void carry_members(arena_t *arena, json_t *object, const json_t *source, const char *modelled);

// The same, into a new object under `parent`.
json_t *carry_object(arena_t *arena, json_t *parent, const char *key, const json_t *source, const char *modelled);

// Appends an object to one of `parent`'s lists, with its name if it has one.
json_t *carry_element(arena_t *arena, json_t *parent, const char *list, const char *name, const json_t *source,
                      const char *modelled);

// The object's `extras.sinew`, made if need be. What the source had there is never carried over.
json_t *own_extras(arena_t *arena, json_t *object);
